// The parts that the page needs besides itself. The site fetches them, and the single file has them inside.

import { byId } from "./screen.js";

export const isSite = Boolean(document.querySelector("link[rel=manifest]"));
const parsed = new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));

/** It is still packed. @param {string} name @returns {Promise<ArrayBuffer>} */
export async function part(name) {
  if (!isSite) return parsed.then(() => bytes(byId(`part-${name}`).textContent).buffer);
  const response = await fetch(byId(`part-${name}`).dataset.address ?? "");
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return response.arrayBuffer();
}

/** @param {ArrayBuffer} packed */
export const unpacked = (packed) => new Response(new Response(packed).body?.pipeThrough(new DecompressionStream("gzip")));

/** @param {string} base64 */
function bytes(base64) {
  if ("fromBase64" in Uint8Array) return /** @type {any} */ (Uint8Array).fromBase64(base64);
  const letters = atob(base64);
  const data = new Uint8Array(letters.length);
  for (let n = 0; n < letters.length; n++) data[n] = letters.charCodeAt(n);
  return data;
}
