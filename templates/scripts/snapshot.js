// Keeps the engine's snapshot. It lies in the cache of its release, and so is thrown away with that.

import { cacheOf } from "./cache_name.js";
import { isSite } from "./parts.js";

const SPARE_BYTES = 200e6; // With less room than this, all of it is left to the player's armies.
const MOST_FAILURES = 2; // The first may be damage. After the second, this browser does without.

const release = document.querySelector("meta[name=gboh-release]")?.getAttribute("content") ?? "";
const cacheName = () => cacheOf(new URL(".", location.href).href, release);
const ADDRESS = "engine/snapshot";
// The memory records what the browser can do, so a snapshot does not outlast the browser's version.
const BROWSER = encodeURIComponent(navigator.userAgent);

/** The entry, unless another browser has made it. After a failure it is empty. */
async function entry() {
  const found = isSite ? await caches.match(ADDRESS, { cacheName: cacheName() }) : undefined;
  return found?.headers.get("Browser") === BROWSER ? found : undefined;
}

/** @param {Response | undefined} found */
const failuresOf = (found) => Number(found?.headers.get("Failures") ?? 0);
/** @param {Response | undefined} found */
const isThere = (found) => Boolean(found?.headers.get("Checksum"));
/** @param {ArrayBuffer} snapshot */
const checksum = async (snapshot) => new Uint32Array(await crypto.subtle.digest("SHA-256", snapshot)).join("-");

/** Only the service worker makes a cache. @param {ArrayBuffer | null} snapshot @param {number} failures */
async function put(snapshot, failures) {
  const headers = { Browser: BROWSER, Failures: String(failures), Checksum: snapshot ? await checksum(snapshot) : "" };
  if (await caches.has(cacheName())) await (await caches.open(cacheName())).put(ADDRESS, new Response(snapshot, { headers }));
}

/** Whether there is room to spare. Chrome makes its quota up, so an empty file also asks for that room, and is not kept. */
async function hasRoom() {
  const { quota = Infinity, usage = 0 } = (await navigator.storage?.estimate?.()) ?? {};
  if (quota - usage <= SPARE_BYTES) return false;
  try {
    const file = await (await navigator.storage.getDirectory()).getFileHandle("gboh-room", { create: true });
    const writing = await file.createWritable();
    await writing.truncate(SPARE_BYTES).finally(() => writing.abort());
    return true;
  } catch (error) {
    return !(error instanceof DOMException && error.name === "QuotaExceededError"); // Safari may have no such files.
  }
}

/** The snapshot, if there is one and it is sound. */
export async function read() {
  const found = await entry();
  if (!found || !isThere(found)) return;
  const snapshot = await found.arrayBuffer().catch(() => new ArrayBuffer(0));
  if ((await checksum(snapshot)) === found.headers.get("Checksum")) return snapshot;
  await discard();
}

/** Throw away a snapshot that has failed. */
export const discard = () => entry().then((found) => put(null, failuresOf(found) + 1)).catch(() => {});

/** Make a snapshot if one is lacking, or give up its room if that is short. @param {() => Promise<ArrayBuffer>} make */
export async function tend(make) {
  if (!(await caches.has(cacheName()))) return;
  const found = await entry();
  const failures = failuresOf(found);
  if (!(await hasRoom())) return put(null, failures);
  if (isThere(found) || failures >= MOST_FAILURES) return;
  await make().then((snapshot) => put(snapshot, failures)).catch(discard);
}
