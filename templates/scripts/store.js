// The browser's storage, by the table that the page brings. Where the browser keeps nothing, this tab does.

/**
 * @typedef {{key: string, format: number}} Named
 * @typedef {{key: string, text: string | null, before: string | null, growth: number}} Write
 * @type {{
 *   kinds: {pattern: string, place: "BROWSER" | "TAB" | "SCRIPT", redraws: boolean, givesWay: boolean, isBin: boolean}[],
 *   ownSetup: string, collection: Named, game: Named, typed: Named, screen: Named, writer: Named,
 *   unsaved: Named, mostUploadBytes: number,
 * }}
 */
export const table = JSON.parse(document.body.dataset.table ?? "");

const PATIENCE_MS = 2000; // for another tab, which may be in a long search
const kinds = table.kinds.map((kind) => ({ ...kind, keys: new RegExp(`^(${kind.pattern})$`) }));
/** @param {string} key */
export const kindOf = (key) => kinds.find((kind) => kind.keys.test(key));

/** @param {() => Storage} area Even to name one can be forbidden. */
function ifAllowed(area) {
  try {
    return area();
  } catch {
    return null;
  }
}

const [shared, own] = [ifAllowed(() => localStorage), ifAllowed(() => sessionStorage)];
/** @param {string} key */
const areaOf = (key) => (kindOf(key)?.place === "TAB" ? own : shared);
/** @type {Map<string, string>} What no storage has taken. */
const unstored = new Map();

const isAtRisk = () => [...unstored.keys()].some((key) => kindOf(key)?.place === "BROWSER");
let isFull = false; // whether the last refusal was for want of room
let wasRefused = false; // the writes of the last answer that had any

function tell() {
  const why = !shared || wasRefused || isAtRisk() ? (isFull ? "full" : "refused") : "";
  for (const kind of ["refused", "full"]) document.getElementById(`storage-${kind}`)?.toggleAttribute("hidden", kind !== why);
}

tell();
addEventListener("beforeunload", (event) => {
  if (isAtRisk() || keys().some((key) => key.startsWith(table.unsaved.key))) event.preventDefault();
});

export const keys = () => [...new Set([shared, own].flatMap((area) => Object.keys(area ?? {})).concat([...unstored.keys()]))];
export const hasOwnSetup = () => keys().some((key) => new RegExp(`^(${table.ownSetup})$`).test(key));

/** @param {string} key */
export const get = (key) => unstored.get(key) ?? areaOf(key)?.getItem(key) ?? null;

/** Whether only this tab has the entry. @param {string} key */
export const isUnstored = (key) => unstored.has(key);

/** The value of an entry that a script has written, or null. @param {Named} kind */
export function read(kind, key = kind.key) {
  try {
    const value = JSON.parse(get(key) ?? "");
    return value.format === kind.format ? value : null;
  } catch {
    return null;
  }
}

/** @param {Named} kind @param {object | null} value */
export const write = (kind, value, key = kind.key) => set(key, value && JSON.stringify({ format: kind.format, ...value }));

/** Whether the storage took it. @param {Storage | null} area @param {string} key @param {string | null} text */
function put(area, key, text) {
  try {
    if (text === null) area?.removeItem(key);
    else area?.setItem(key, text);
    return Boolean(area);
  } catch (error) {
    isFull = error instanceof DOMException && error.name === "QuotaExceededError";
    return false;
  }
}

/** Write one entry, and say whether it is safely stored. If not, this tab holds it. @param {string} key @param {string | null} text */
export function set(key, text) {
  const isStored = put(areaOf(key), key, text);
  if (isStored || text === null) unstored.delete(key);
  else unstored.set(key, text);
  tell();
  return isStored;
}

/** All that gboh makes its pages from. @returns {Record<string, string>} */
export function everything() {
  const sent = keys().filter((key) => (kindOf(key)?.place ?? "SCRIPT") !== "SCRIPT");
  return Object.fromEntries(sent.map((key) => [key, get(key)]).filter(([, text]) => text !== null));
}

/**
 * Make all of an answer's writes, or none. They are stale if another tab has changed one of their entries since `seen`.
 * @param {Record<string, string | null>} writes @param {Record<string, string>} seen
 */
export function commit(writes, seen) {
  const entries = Object.entries(writes);
  if (entries.some(([key]) => kindOf(key) && get(key) !== (seen[key] ?? null))) return "stale";
  const lasting = entries.filter(([key]) => shared && areaOf(key) === shared);
  if (shared && lasting.length) {
    wasRefused = !putAll(shared, lasting);
    if (!wasRefused) for (const [key] of lasting) unstored.delete(key);
    for (const [key, text] of [...unstored]) set(key, text); // There may be room for them now.
    tell();
    if (wasRefused) return "refused";
    if (!hasEntries) askToKeep();
    hasEntries = true;
  }
  for (const [key, text] of entries) if (!shared || areaOf(key) !== shared) set(key, text);
  return "done";
}

/**
 * New entries go first, and then those that grow most. So a refusal comes before anything has been removed, and going
 * back needs no room. If that fails and the storage shows that it would take the outcome, what leaves the bin goes first.
 * @param {Storage} area @param {[string, string | null][]} entries
 */
function putAll(area, entries) {
  const size = (/** @type {string} */ key, /** @type {string | null} */ text) => (text === null ? 0 : key.length + text.length);
  const rank = (/** @type {Write} */ { text, before, growth }) => (text === null ? -1e9 : before === null ? 1e9 : growth);
  const writes = entries.map(([key, text]) => {
    const before = area.getItem(key);
    return { key, text, before, growth: size(key, text) - size(key, before) };
  });
  if (inTurn(area, writes.sort((a, b) => rank(b) - rank(a)))) return true;
  for (const key of Object.keys(area).filter((one) => kindOf(one)?.givesWay && !entries.some(([written]) => written === one))) {
    unstored.set(key, get(key) ?? "");
    put(area, key, null);
  }
  const hasRoom = put(area, "?", "?".repeat(Math.max(0, writes.reduce((sum, { growth }) => sum + growth, 0))));
  put(area, "?", null);
  const leaving = writes.filter(({ key, text }) => text === null && kindOf(key)?.isBin);
  return hasRoom && inTurn(area, [...new Set([...leaving, ...writes])]);
}

/** Make the writes in their order, and if one is refused take back the others. @param {Storage} area @param {Write[]} writes */
function inTurn(area, writes) {
  const refused = writes.findIndex(({ key, text }) => !put(area, key, text));
  for (const { key, before } of writes.slice(0, Math.max(refused, 0)).reverse()) set(key, before);
  return refused < 0;
}

/**
 * Tabs hear of each other's writes a moment late, so they also take turns, where they can.
 * @template T @param {() => Promise<T>} change @returns {Promise<T>}
 */
export async function alone(change) {
  let hasBegun = false;
  try {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    return await navigator.locks.request("gboh", { signal }, () => ((hasBegun = true), change()));
  } catch (error) {
    if (hasBegun) throw error;
    return change();
  }
}

/** It tells this tab from the others, even after a reload. @type {string} */
export const writer = read(table.writer)?.id ?? crypto.getRandomValues(new Uint32Array(2)).join("-");
// A duplicate of this tab gets a copy of its storage, so the name is there only while the tab is out of sight.
const leaveName = () => write(table.writer, document.hidden ? { id: writer } : null);
document.addEventListener("visibilitychange", leaveName);
addEventListener("pagehide", () => write(table.writer, { id: writer }));
leaveName();

export let durable = false;
navigator.storage?.persisted?.().then((answer) => (durable = answer), () => {});

// Some browsers put this question to the player, so it comes only with his first entry. Others say yes only to an app
// that is installed, which he may do at any time.
const askToKeep = () => navigator.storage?.persist?.().then((answer) => (durable = answer), () => {});
let hasEntries = Object.keys(shared ?? {}).some((key) => kindOf(key)?.redraws);
addEventListener("appinstalled", askToKeep);
if (matchMedia("(display-mode: standalone)").matches) askToKeep();
