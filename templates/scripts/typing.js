// What the player types is his, until gboh has taken it. Till then no answer rewrites it, and it waits for him in
// storage if he leaves. The inputs within `data-live` are sent as he types, and the others with their form.

import * as store from "./store.js";

/**
 * @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Input
 * @typedef {{address: string, tab?: object, names: Record<string, string>}} Unsent A request, with each input's name.
 */

const INPUTS = "main :is(input, select, textarea)[name]:not([type=file], [type=hidden])";
const { typed: TYPED } = store.table;

/** @type {Map<string, string>} His text, by input. */
let unsaved = new Map();
/** @type {Map<string, string>} The last text of each live input that gboh has answered for, even if it refused it. */
let answered = new Map();
let key = ""; // of this page's entry
/** @type {string | null} That entry as this tab knows it. Another tab may be on the same page. */
let known = null;
/** @type {WeakSet<Input>} */
const typedIn = new WeakSet();

const inputs = () => /** @type {Input[]} */ ([...document.querySelectorAll(INPUTS)]);
/** @param {unknown} target @returns {target is Input} */
export const isInput = (target) => target instanceof Element && target.matches(INPUTS);
/** @param {Input} input @returns {input is HTMLInputElement} */
const isTick = (input) => input.type === "checkbox";
/** @param {Input} input */
const isLive = (input) => Boolean(input.closest("[data-live]"));
/** @param {Input} input */
const idOf = (input) => [input.form?.getAttribute("id"), input.name, isTick(input) ? input.value : ""].join("|");
/** @param {Input} input */
const now = (input) => (isTick(input) ? (input.checked ? "1" : "") : input.value);

/** What the page gives it. @param {Input} input */
function given(input) {
  if (input instanceof HTMLSelectElement) return ([...input.options].find((one) => one.defaultSelected) ?? input.options[0])?.value ?? "";
  return isTick(input) ? (input.defaultChecked ? "1" : "") : input.defaultValue;
}

/** In a tab that he has turned from, an input is no longer being typed in. @param {Input} input */
const hasCaret = (input) => input === document.activeElement && document.hasFocus() && !isTick(input) && input.type !== "select-one";

/** Let an input show his text, or else the page's. @param {Input} input */
export function follow(input) {
  const text = unsaved.get(idOf(input)) ?? given(input);
  if (hasCaret(input) || now(input) === text) return;
  if (isTick(input)) input.checked = Boolean(text);
  else input.value = text;
  if (input instanceof HTMLSelectElement && input.selectedIndex < 0) input.value = given(input);
}

/** @param {HTMLFormElement | null} form */
function forgetFiles(form) {
  for (const input of form?.querySelectorAll("input") ?? []) if (input.type === "file") input.value = "";
}

/** He has changed an input. A `code` takes the place of a file that he has chosen before it. @param {Input} input */
export function note(input) {
  typedIn.add(input);
  if (input.name === "code") forgetFiles(input.form);
  if (isLive(input) || now(input) !== given(input)) unsaved.set(idOf(input), now(input));
  else unsaved.delete(idOf(input));
}

export const hasText = () => unsaved.size > 0;

/** The form with live inputs that gboh has yet to hear of. */
export const unsentForm = () => inputs().find((input) => isLive(input) && unsaved.has(idOf(input)) && unsaved.get(idOf(input)) !== answered.get(idOf(input)))?.form;

/**
 * What a form sends. Of its live inputs that is only those he has changed, so that two tabs never clash. Under
 * `data-live="all"` it is every input, and `typed` names those that he has changed. @param {HTMLFormElement} form
 */
export function fields(form) {
  const live = inputs().filter((input) => input.form === form && isLive(input));
  const names = new Set(live.map((input) => input.name));
  const changed = live.filter((input) => unsaved.has(idOf(input)));
  const all = live.filter((input) => input.closest("[data-live=all]"));
  return /** @type {[string, string | File][]} */ ([
    ...[...new FormData(form)].filter(([name]) => !names.has(name)),
    ...(all.length ? all : changed).map((input) => [input.name, now(input)]),
    ...(all.length && changed.length ? [["typed", changed.map((input) => input.name).join(" ")]] : []),
  ]);
}

/**
 * Call this when a form is sent, and what it returns when gboh has answered: with the names of the inputs that it has
 * refused, or with null if it did nothing. The inputs within `data-stays` are never used up, and one with `data-enter`
 * is used up only by that button. A button that leads to another page saves no live input.
 * @param {HTMLFormElement} form @param {HTMLElement | null} pressed
 */
export function sending(form, pressed) {
  const isUsed = (/** @type {Input} */ input) =>
    isLive(input)
      ? !pressed?.hasAttribute("formaction")
      : pressed && !input.closest("[data-stays]") && (input.dataset.enter ?? pressed.id) === pressed.id;
  const sent = inputs().filter((input) => input.form === form && unsaved.has(idOf(input)) && isUsed(input));
  const texts = sent.map((input) => ({ id: idOf(input), name: input.name, text: now(input) }));
  return (/** @type {string[] | null} */ refused) => {
    for (const { id, name, text } of texts) {
      answered.set(id, text);
      if (!refused || refused.includes(name) || unsaved.get(id) !== text) continue;
      unsaved.delete(id);
      answered.delete(id);
    }
    if (pressed && (refused || form.elements.namedItem("code"))) forgetFiles(form); // or a bad file would hide his code
  };
}

/** Have gboh say again what is wrong with the inputs that it has refused. */
export const askAgain = () => answered.clear();

/** Store his text, with the request that would save it. @param {(form: HTMLFormElement) => {address: string, tab?: object}} saving */
export function keep(saving) {
  if (!key || (!unsaved.size && (!known || store.get(key) !== known))) return;
  const form = unsentForm();
  const request = form && saving(form);
  const names = Object.fromEntries(inputs().flatMap((input) => (isLive(input) && unsaved.has(idOf(input)) ? [[idOf(input), input.name]] : [])));
  const unsent = request && { address: request.address, tab: request.tab, names };
  store.write(TYPED, unsaved.size ? { boxes: Object.fromEntries(unsaved), changed: Date.now(), unsent } : null, key);
  known = store.get(key);
}

/**
 * Change the page, and keep what he has typed. `change` says whether it is still the same work, whatever its key.
 * Gives the key of the page that he has left, if he has left one.
 * @param {string} next @param {() => boolean} change
 */
export function following(next, change) {
  const [left, focused] = [key, inputs().find(hasCaret)];
  if (focused && !typedIn.has(focused)) focused.value = now(focused); // From then on it ignores what the page gives it.
  const goesOn = change() || next === key;
  if (goesOn && next !== key && known && store.get(key) === known) store.write(TYPED, null, key);
  key = next;
  if (!goesOn) {
    const early = left ? [] : unsaved; // typed into the page as it came, before gboh's first answer
    [unsaved, answered, known] = [new Map([...Object.entries(store.read(TYPED, key)?.boxes ?? {}), ...early]), new Map(), store.get(key)];
    if (left) focused?.blur(); // An input that two pages share would go on with the other's text.
    for (const input of inputs()) if (unsaved.has(idOf(input))) input.closest("details")?.setAttribute("open", "");
  }
  inputs().forEach(follow);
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
