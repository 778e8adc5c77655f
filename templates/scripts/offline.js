// The site's service worker. It keeps one whole release, and serves the page from that alone.
/* global RELEASE, PARTS, EXTRAS */

import { cacheOf } from "./cache_name.js";

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
const [family, cacheName] = [cacheOf(scope, ""), cacheOf(scope, RELEASE)];
const [FOLDER, PAGE] = [scope, `${scope}index.html`];

/** @param {RequestInfo} request @param {string} name Of the cache. */
const kept = (request, name = cacheName) => caches.match(request, { cacheName: name, ignoreSearch: true, ignoreVary: true });
const isWhole = async () => (await Promise.all([FOLDER, PAGE, ...Object.keys(PARTS)].map((address) => kept(address)))).every(Boolean);
const otherReleases = async () => (await caches.keys()).filter((name) => name.startsWith(family) && name !== cacheName);

/**
 * The page, if the host has this release at that address. It has no hash, since some hosts add lines of their own.
 * It is copied, because a browser refuses to show an answer that came by a redirect.
 * @param {string} address
 */
async function fetchPage(address) {
  const response = await fetch(address, { cache: "no-cache" }).catch(() => null);
  if (!response?.ok || !(await response.clone().text()).includes(RELEASE)) return null;
  return new Response(await response.blob(), { headers: response.headers });
}

/** Fetches what the cache lacks. It fails if the host has another release, or is half way through an update. */
async function keepRelease() {
  if (await isWhole()) return;
  const atFolder = await fetchPage(FOLDER);
  const page = atFolder?.clone() ?? (await fetchPage(PAGE));
  if (!page) throw new Error("The host has no page of this release.");
  const cache = await caches.open(cacheName);
  const add = (/** @type {string[]} */ [address, integrity]) => cache.add(new Request(address, { integrity, cache: "no-cache" }));
  await Promise.all(Object.entries(PARTS).map(add));
  await Promise.allSettled(Object.entries(EXTRAS).map(add)); // Some hosts rewrite pictures, and the app runs without them.
  await cache.put(PAGE, page);
  // Shared links are made from the page's address, so it must be one that the host answers too.
  await cache.put(FOLDER, atFolder ?? Response.redirect(PAGE));
  // Without its last slash, the address is beyond any worker's scope. But the browser may keep the host's redirect.
  await fetch(FOLDER.slice(0, -1), { redirect: "manual" }).catch(() => {});
}

/** A release waits its turn only behind one that can still show its page, and offer the player the change. */
async function install() {
  await keepRelease();
  const pages = await Promise.all((await otherReleases()).map((name) => kept(FOLDER, name)));
  if (!pages.some((page) => page && !page.redirected)) worker.skipWaiting();
}

async function dropOlderReleases() {
  await Promise.all((await otherReleases()).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** Whatever is wrong with the cache, the host is still asked. @param {Request} request */
async function answer(request) {
  const fromCache = async () => (request.mode !== "navigate" || (await isWhole()) ? kept(request) : undefined);
  return (await fromCache().catch(() => undefined)) ?? fetch(request);
}

/** A browser may empty the cache and leave the worker, so each page asks. @param {ExtendableMessageEvent} event */
async function report({ source }) {
  source?.postMessage({ worksOffline: await keepRelease().then(() => true, () => false) });
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOlderReleases()));
worker.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
worker.addEventListener("message", (event) => event.waitUntil(event.data === "take over" ? worker.skipWaiting() : report(event)));
