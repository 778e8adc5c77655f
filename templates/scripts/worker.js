// Runs gboh under Pyodide, off the page's thread.
/* global LOCK_FILE */

import "./worker_setup.js";
import { loadPyodide } from "pyodide";
// @ts-expect-error: The runtime's loader comes without types.
import createPyodideModule from "pyodide/pyodide.asm.mjs";

const NOWHERE = "gboh://engine/";

/** @param {unknown} error */
const fail = (error) => postMessage({ error: String(error) });

/** A damaged part is reported here, since Pyodide would wait for ever. @param {ArrayBuffer} part */
function unpacked(part) {
  const { readable, writable } = new DecompressionStream("gzip");
  new Response(part).body?.pipeTo(writable).catch(fail);
  return readable;
}

/** They are not blobs, which WebKit's workers cannot read in a page from disk.
 * @param {{wasm: ArrayBuffer, python: ArrayBuffer}} parts */
async function boot({ wasm, python }) {
  // Pyodide asks for its files by address. They are all here, and nothing else can be fetched.
  const files = {
    "pyodide.asm.wasm": new Response(unpacked(wasm), { headers: { "Content-Type": "application/wasm" } }),
    "python_stdlib.zip": new Response(unpacked(python)),
  };
  globalThis.fetch = async (address) => files[/** @type {keyof files} */ (String(address).slice(NOWHERE.length))];
  const pyodide = await loadPyodide({ indexURL: NOWHERE, lockFileContents: LOCK_FILE, createPyodideModule });
  pyodide.runPython("import unpack_gboh");
  return pyodide.pyimport("gboh.web.in_browser").answer;
}

onmessage = ({ data: parts }) =>
  boot(parts).then((answer) => {
    onmessage = ({ data }) => {
      try {
        postMessage({ answer: answer(data, (/** @type {number[]} */ ...progress) => postMessage({ progress })) });
      } catch (error) {
        fail(error);
      }
    };
    postMessage({ ready: true });
  }, fail);
