// The site's service worker. It keeps one whole release, and serves the page from that alone.
/* global RELEASE, FILES */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const family = `gboh ${worker.registration.scope} `; // Another copy of the site may share this host.
const cacheName = family + RELEASE;

/**
 * A host that is half way through an update installs nothing: each file must have its hash, and the page, to which
 * some hosts add lines of their own, must name this release.
 */
async function install() {
  const cache = await caches.open(cacheName);
  const requests = Object.entries(FILES).map(([address, integrity]) => new Request(address, { integrity, cache: "no-cache" }));
  await cache.addAll([new Request("./", { cache: "no-cache" }), ...requests]);
  if (!(await (await cache.match("./"))?.text())?.includes(RELEASE)) throw new Error("The page is of another release.");
}

async function dropOlderReleases() {
  const names = (await caches.keys()).filter((name) => name.startsWith(family) && name !== cacheName);
  await Promise.all(names.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  const isPage = new URL(request.url).pathname === new URL("index.html", worker.registration.scope).pathname;
  const cache = await caches.open(cacheName);
  return (await cache.match(isPage ? "./" : request, { ignoreSearch: true, ignoreVary: true })) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOlderReleases()));
worker.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
worker.addEventListener("message", () => worker.skipWaiting());
