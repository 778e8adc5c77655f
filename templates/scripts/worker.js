// Runs gboh under Pyodide, off the page's thread.
/* global LOCK_FILE */

import "./worker_setup.js";
import { loadPyodide } from "pyodide";
// @ts-expect-error: The runtime's loader comes without types.
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { withoutZeros, withZeros } from "./blocks.js";

const NOWHERE = "gboh://engine/";

/** @param {unknown} error */
const fail = (error) => postMessage({ error: String(error) });

/** A damaged part is reported here, since Pyodide would wait for ever. @param {ArrayBuffer} part */
function unpacked(part) {
  const { readable, writable } = new DecompressionStream("gzip");
  new Response(part).body?.pipeTo(writable).catch(fail);
  return readable;
}

/**
 * The parts are not blobs, which WebKit's workers cannot read in a page from disk.
 * @typedef {{wasm: ArrayBuffer, python: ArrayBuffer, snapshot?: ArrayBuffer, makesSnapshot?: boolean}} Order
 * @param {Order} order
 */
async function boot({ wasm, python, snapshot, makesSnapshot }) {
  // Pyodide asks for its files by address. They are all here, and nothing else can be fetched.
  const files = {
    "pyodide.asm.wasm": new Response(unpacked(wasm), { headers: { "Content-Type": "application/wasm" } }),
    "python_stdlib.zip": new Response(unpacked(python)),
  };
  globalThis.fetch = async (address) => files[/** @type {keyof files} */ (String(address).slice(NOWHERE.length))];
  const pyodide = await loadPyodide({
    indexURL: NOWHERE,
    lockFileContents: LOCK_FILE,
    createPyodideModule: withRoom,
    _loadSnapshot: snapshot && withZeros(snapshot),
    _makeSnapshot: makesSnapshot,
  });
  pyodide.runPython("import unpack_gboh; from gboh.web import in_browser");
  if (snapshot) pyodide.runPython("unpack_gboh.unpack(); in_browser.wake_up()");
  return pyodide;
}

/** Pyodide asks for as much memory as its snapshot needs, but its runtime takes no notice. @param {any} settings */
async function withRoom(settings) {
  const needed = settings.INITIAL_MEMORY;
  const runtime = await createPyodideModule(settings);
  if (needed > runtime.HEAP8.length) runtime.growMemory(needed);
  return runtime;
}

/** @param {Order} order */
async function serve(order) {
  const { answer, tidy_up } = (await boot(order)).globals.get("in_browser");
  onmessage = ({ data }) => {
    try {
      postMessage({ answer: answer(data, (/** @type {number[]} */ ...progress) => postMessage({ progress })) });
      tidy_up();
    } catch (error) {
      fail(error);
    }
  };
  postMessage({ ready: true });
}

/** @param {Order} order */
async function makeSnapshot(order) {
  const pyodide = await boot(order);
  pyodide.runPython("in_browser.warm_up()");
  const snapshot = withoutZeros(pyodide.makeMemorySnapshot());
  postMessage({ snapshot }, { transfer: [snapshot] });
}

onmessage = ({ data: order }) => (order.makesSnapshot ? makeSnapshot : serve)(order).catch(fail);
