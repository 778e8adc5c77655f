// Forms that save as the player types. Only what he has changed is sent, and all else follows the page.

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Box */

/** @type {WeakMap<Box, string>} */
const sent = new WeakMap();

/** @param {ParentNode} within */
const boxes = (within) =>
  /** @type {Box[]} */ ([...within.querySelectorAll("[data-live] :is(input, select, textarea):not([type=file], [type=hidden])")]);

/** @param {EventTarget | null} target */
export const liveForm = (target) => boxes(document).find((box) => box === target)?.form;

/** @param {Box} box @returns {box is HTMLInputElement} */
const isTick = (box) => box.type === "checkbox";

/** @param {Box} box */
const now = (box) => (isTick(box) ? (box.checked ? "1" : "") : box.value);

/** What the page gives it. @param {Box} box */
function given(box) {
  if (box instanceof HTMLSelectElement) return ([...box.options].find((one) => one.defaultSelected) ?? box.options[0]).value;
  return isTick(box) ? (box.defaultChecked ? "1" : "") : box.defaultValue;
}

/** @param {Box} box */
const isUnsent = (box) => now(box) !== (sent.get(box) ?? given(box));

/** @param {Box} box */
const isRefused = (box) => box.hasAttribute("aria-invalid");

/** What a form sends. A refused box goes again, since another change may have put it right.
 * A form that stores nothing has `data-live="all"`, and sends every box. @param {HTMLFormElement} form */
export function fields(form) {
  const all = [...new FormData(form)];
  const own = boxes(form);
  const changed = own.filter((box) => isUnsent(box) || isRefused(box) || box.closest("[data-live=all]"));
  for (const box of changed) sent.set(box, now(box));
  const names = new Set(own.map((box) => box.name));
  return [...all.filter(([name]) => !names.has(name)), ...changed.map((box) => [box.name, now(box)])];
}

/** Change the page, and keep what he is still typing. @param {() => void} change */
export function following(change) {
  const unsent = new Set(boxes(document).filter(isUnsent));
  change();
  for (const box of boxes(document)) {
    const isTyping = box === document.activeElement && sent.has(box) && !isTick(box) && box.type !== "select-one";
    if (unsent.has(box) || isRefused(box) || isTyping) continue;
    sent.delete(box);
    if (now(box) === given(box)) continue;
    if (isTick(box)) box.checked = box.defaultChecked;
    else box.value = given(box);
  }
}
