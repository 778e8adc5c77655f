// What the player types is his, until gboh has taken it. Till then no answer rewrites it, and it waits for him in
// storage if he leaves. The boxes within `data-live` are sent as he types, and the others with their form.

import * as store from "./store.js";

/**
 * @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Box
 * @typedef {{address: string, tab?: object, names: Record<string, string>}} Unsent A request, with each box's name.
 */

const BOXES = "main :is(input, select, textarea)[name]:not([type=file], [type=hidden])";
const { typed: TYPED } = store.table;

/** @type {Map<string, string>} His text, by box. */
let his = new Map();
/** @type {Map<string, string>} The last text of each live box that gboh has answered for, even if it refused it. */
let answered = new Map();
let key = ""; // of this page's entry
/** @type {string | null} That entry as this tab knows it. Another tab may be on the same page. */
let known = null;
/** @type {WeakSet<Box>} */
const typedIn = new WeakSet();

const boxes = () => /** @type {Box[]} */ ([...document.querySelectorAll(BOXES)]);
/** @param {unknown} target @returns {target is Box} */
export const isBox = (target) => target instanceof Element && target.matches(BOXES);
/** @param {Box} box @returns {box is HTMLInputElement} */
const isTick = (box) => box.type === "checkbox";
/** @param {Box} box */
const isLive = (box) => Boolean(box.closest("[data-live]"));
/** @param {Box} box */
const idOf = (box) => [box.form?.getAttribute("id"), box.name, isTick(box) ? box.value : ""].join("|");
/** @param {Box} box */
const now = (box) => (isTick(box) ? (box.checked ? "1" : "") : box.value);

/** What the page gives it. @param {Box} box */
function given(box) {
  if (box instanceof HTMLSelectElement) return ([...box.options].find((one) => one.defaultSelected) ?? box.options[0])?.value ?? "";
  return isTick(box) ? (box.defaultChecked ? "1" : "") : box.defaultValue;
}

/** In a tab that he has turned from, a box is no longer being typed in. @param {Box} box */
const hasCaret = (box) => box === document.activeElement && document.hasFocus() && !isTick(box) && box.type !== "select-one";

/** Let a box show his text, or else the page's. @param {Box} box */
export function follow(box) {
  const text = his.get(idOf(box)) ?? given(box);
  if (hasCaret(box) || now(box) === text) return;
  if (isTick(box)) box.checked = Boolean(text);
  else box.value = text;
  if (box instanceof HTMLSelectElement && box.selectedIndex < 0) box.value = given(box);
}

/** @param {HTMLFormElement | null} form */
function forgetFiles(form) {
  for (const box of form?.querySelectorAll("input") ?? []) if (box.type === "file") box.value = "";
}

/** He has changed a box. A `code` takes the place of a file that he has chosen before it. @param {Box} box */
export function note(box) {
  typedIn.add(box);
  if (box.name === "code") forgetFiles(box.form);
  if (isLive(box) || now(box) !== given(box)) his.set(idOf(box), now(box));
  else his.delete(idOf(box));
}

export const hasText = () => his.size > 0;

/** The form with live boxes that gboh has yet to hear of. */
export const unsentForm = () => boxes().find((box) => isLive(box) && his.has(idOf(box)) && his.get(idOf(box)) !== answered.get(idOf(box)))?.form;

/**
 * What a form sends. Of its live boxes that is only those he has changed, so that two tabs never clash. Under
 * `data-live="all"` it is every box, and `typed` names those that he has changed. @param {HTMLFormElement} form
 */
export function fields(form) {
  const live = boxes().filter((box) => box.form === form && isLive(box));
  const names = new Set(live.map((box) => box.name));
  const changed = live.filter((box) => his.has(idOf(box)));
  const all = live.filter((box) => box.closest("[data-live=all]"));
  return /** @type {[string, string | File][]} */ ([
    ...[...new FormData(form)].filter(([name]) => !names.has(name)),
    ...(all.length ? all : changed).map((box) => [box.name, now(box)]),
    ...(all.length && changed.length ? [["typed", changed.map((box) => box.name).join(" ")]] : []),
  ]);
}

/**
 * Call this when a form is sent, and what it returns when gboh has answered: with the names of the boxes that it has
 * refused, or with null if it did nothing. The boxes within `data-stays` are never used up, and one with `data-enter`
 * is used up only by that button. A button that leads to another page saves no live box.
 * @param {HTMLFormElement} form @param {HTMLElement | null} pressed
 */
export function sending(form, pressed) {
  const isUsed = (/** @type {Box} */ box) =>
    isLive(box)
      ? !pressed?.hasAttribute("formaction")
      : pressed && !box.closest("[data-stays]") && (box.dataset.enter ?? pressed.id) === pressed.id;
  const sent = boxes().filter((box) => box.form === form && his.has(idOf(box)) && isUsed(box));
  const texts = sent.map((box) => ({ id: idOf(box), name: box.name, text: now(box) }));
  return (/** @type {string[] | null} */ refused) => {
    for (const { id, name, text } of texts) {
      answered.set(id, text);
      if (!refused || refused.includes(name) || his.get(id) !== text) continue;
      his.delete(id);
      answered.delete(id);
    }
    if (pressed && (refused || form.elements.namedItem("code"))) forgetFiles(form); // or a bad file would hide his code
  };
}

/** Have gboh say again what is wrong with the boxes that it has refused. */
export const askAgain = () => answered.clear();

/** Store his text, with the request that would save it. @param {(form: HTMLFormElement) => {address: string, tab?: object}} saving */
export function keep(saving) {
  if (!key || (!his.size && (!known || store.get(key) !== known))) return;
  const form = unsentForm();
  const request = form && saving(form);
  const names = Object.fromEntries(boxes().flatMap((box) => (isLive(box) && his.has(idOf(box)) ? [[idOf(box), box.name]] : [])));
  const unsent = request && { address: request.address, tab: request.tab, names };
  store.write(TYPED, his.size ? { boxes: Object.fromEntries(his), changed: Date.now(), unsent } : null, key);
  known = store.get(key);
}

/**
 * Change the page, and keep what he has typed. `change` says whether it is still the same work, whatever its key.
 * Gives the key of the page that he has left, if he has left one.
 * @param {string} next @param {() => boolean} change
 */
export function following(next, change) {
  const [left, focused] = [key, boxes().find(hasCaret)];
  if (focused && !typedIn.has(focused)) focused.value = now(focused); // From then on it ignores what the page gives it.
  const goesOn = change() || next === key;
  if (goesOn && next !== key && known && store.get(key) === known) store.write(TYPED, null, key);
  key = next;
  if (!goesOn) {
    const early = left ? [] : his; // typed into the page as it came, before gboh's first answer
    [his, answered, known] = [new Map([...Object.entries(store.read(TYPED, key)?.boxes ?? {}), ...early]), new Map(), store.get(key)];
    if (left) focused?.blur(); // A box that two pages share would go on with the other's text.
    for (const box of boxes()) if (his.has(idOf(box))) box.closest("details")?.setAttribute("open", "");
  }
  boxes().forEach(follow);
  return goesOn ? "" : left;
}

/** The keys of all pages that were left before their text was saved. */
export const leftBehind = () => store.keys().filter((one) => one.startsWith(TYPED.key) && store.read(TYPED, one)?.unsent);

/**
 * Save the text of a page that he has left. What gboh refuses waits there for him.
 * @param {string} page @param {(request: Unsent) => Promise<string[] | null>} send Gives the names that were refused.
 */
export async function saveLeft(page, send) {
  const [text, entry] = [store.get(page), store.read(TYPED, page)];
  if (!entry?.unsent) return;
  const refused = await send(entry.unsent);
  if (store.get(page) !== text) return; // He is still at it, in another tab.
  for (const [id, name] of Object.entries(entry.unsent.names ?? {})) if (refused && !refused.includes(name)) delete entry.boxes[id];
  store.write(TYPED, Object.keys(entry.boxes).length ? { ...entry, unsent: undefined } : null, page);
}
