// The browser's storage. What it refuses is kept in this tab, and the player is told.

/** Whether gboh's pages are made from it. @param {string} key */
export const isSent = (key) => /^gboh\/((army|list|earlier|event|event-files)\/|(game|rules|collection|author|losses\/[\w-]+)$)/.test(key);
export const hasOwnGame = () => keys().some((key) => /^gboh\/(rules$|list\/)/.test(key));
/** @type {Map<string, string | null>} */
const unstored = new Map();

/** @param {"refused" | "full" | null} why */
function tell(why) {
  for (const kind of ["refused", "full"]) document.getElementById(`storage-${kind}`)?.toggleAttribute("hidden", kind !== why);
}

function keys() {
  try {
    return Object.keys(localStorage);
  } catch {
    tell("refused");
    return [];
  }
}

/** @param {string} key */
export function get(key) {
  try {
    return unstored.has(key) ? (unstored.get(key) ?? null) : localStorage.getItem(key);
  } catch {
    return null;
  }
}

/** Whether it is safely stored. What was refused earlier is tried again. @param {string} key @param {string | null} text */
export function set(key, text) {
  unstored.set(key, text);
  const removalsFirst = [...unstored].sort(([, a], [, b]) => Number(a !== null) - Number(b !== null));
  try {
    for (const [waiting, value] of removalsFirst) {
      if (value === null) localStorage.removeItem(waiting);
      else localStorage.setItem(waiting, value);
      unstored.delete(waiting);
    }
    tell(null);
  } catch (error) {
    tell(error instanceof DOMException && error.name === "QuotaExceededError" ? "full" : "refused");
  }
  return !unstored.has(key);
}

/** For what only saves time, and is not missed. @param {string} key @param {string} text */
export function setIfRoom(key, text) {
  try {
    localStorage.setItem(key, text);
  } catch {
    // It will be made again.
  }
}

/** @returns {Record<string, string>} */
export function everything() {
  const pairs = [...new Set([...keys(), ...unstored.keys()])].filter(isSent).map((key) => [key, get(key)]);
  return Object.fromEntries(pairs.filter(([, text]) => text !== null));
}

/**
 * Make the writes, unless another tab has changed one of their entries since `seen`.
 * @param {Record<string, string | null>} writes @param {Record<string, string>} seen
 */
export function commit(writes, seen) {
  const entries = Object.entries(writes);
  if (entries.some(([key]) => get(key) !== (seen[key] ?? null))) return false;
  for (const [key, text] of entries) set(key, text);
  if (entries.length && !Object.keys(seen).length) askToKeep();
  return true;
}

/**
 * Tabs hear of each other's writes a moment late, so for what must not be lost they also take turns, where they can.
 * @template T @param {() => Promise<T>} change @returns {Promise<T>}
 */
export async function alone(change) {
  let hasBegun = false;
  try {
    return await navigator.locks.request("gboh", () => ((hasBegun = true), change()));
  } catch (error) {
    if (hasBegun) throw error;
    return change();
  }
}

export let durable = false;
navigator.storage?.persisted?.().then((answer) => (durable = answer), () => {});

function askToKeep() {
  navigator.storage?.persist?.().then((answer) => (durable = answer), () => {});
}
