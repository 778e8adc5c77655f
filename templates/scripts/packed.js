// The app when it brings its own copy of gboh, which runs in a worker.

import { start } from "./app.js";
import { workOffline } from "./releases.js";
import { byId, unreachable } from "./screen.js";

const isSite = Boolean(document.querySelector("link[rel=manifest]"));
const parsed = new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));

/** One part of the engine, fetched from the site or taken from this very file. @param {string} name */
async function part(name) {
  await parsed;
  const holder = byId(`part-${name}`);
  if (!holder.dataset.address) return bytes(holder.textContent).buffer;
  const response = await fetch(holder.dataset.address);
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return response.arrayBuffer();
}

/** @param {string} base64 */
function bytes(base64) {
  if ("fromBase64" in Uint8Array) return /** @type {any} */ (Uint8Array).fromBase64(base64);
  const letters = atob(base64);
  const data = new Uint8Array(letters.length);
  for (let n = 0; n < letters.length; n++) data[n] = letters.charCodeAt(n);
  return data;
}

// They are held for as long as the page lives, so that a worker which is started again is of the same release.
const parts = Promise.all(["worker", "wasm", "python"].map(part));
let isReady = false;
/** @type {{resolve(answer: any): void, reject(error: unknown): void, progress(used: number, most: number): void} | null} */
let underWay = null;

/** @returns {Promise<Worker>} */
async function startWorker() {
  isReady = false;
  const [script, wasm, python] = await parts;
  const source = await new Response(new Blob([script]).stream().pipeThrough(new DecompressionStream("gzip"))).blob();
  const worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  await new Promise((resolve, reject) => {
    worker.onerror = (error) => (underWay ?? { reject }).reject(new Error(error.message));
    worker.onmessage = ({ data }) => {
      if (data.ready) resolve(null);
      else if (data.progress) underWay?.progress(data.progress[0], data.progress[1]);
      else if (data.answer) underWay?.resolve(JSON.parse(data.answer));
      else (underWay ?? { reject }).reject(new Error(data.error));
    };
    worker.postMessage({ wasm, python });
  });
  isReady = true;
  return worker;
}

let engine = startWorker();
engine.catch(unreachable);

/** A search cannot be interrupted from outside, so its worker is ended and another is started. */
function restart() {
  engine.then((worker) => worker.terminate());
  engine = startWorker();
}

/** A shared link has only the code after its # sign. */
function address() {
  const hash = location.hash.slice(1);
  return hash.startsWith("/") ? hash : hash ? `/open?code=${hash}` : "/";
}

if (address() !== "/") document.querySelector("main")?.replaceChildren();

start({
  root: "#",
  home: isSite ? location.origin + location.pathname : "", // Not every host answers at the folder's address.
  address,
  isReady: () => isReady,
  cancel() {
    underWay?.reject(new DOMException("Cancelled", "AbortError"));
    restart();
  },
  async ask(ask, progress) {
    const worker = await engine;
    try {
      return await new Promise((resolve, reject) => {
        underWay = { resolve, reject, progress };
        worker.postMessage(JSON.stringify(ask));
      });
    } finally {
      underWay = null;
    }
  },
});

if (isSite) parts.then(workOffline, () => {}); // The engine has told the player of a missing part.
