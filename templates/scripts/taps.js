// A tap shows at once that it was taken. The mark counts an element's taps that gboh has yet to answer.

export const TAKEN = "data-taken";

/** @param {Element} element @param {number} step */
function count(element, step) {
  const taps = Number(element.getAttribute(TAKEN)) + step;
  if (taps > 0) element.setAttribute(TAKEN, String(taps));
  else element.removeAttribute(TAKEN);
}

/** Mark a tap. What it returns takes the mark back, and may be called again. @param {Element | null} element */
export function take(element) {
  if (element) count(element, 1);
  return () => {
    if (element) count(element, -1);
    element = null;
  };
}

const marked = () => document.querySelectorAll(`[${TAKEN}]`);
export const areWaiting = () => marked().length > 0;
export const forget = () => marked().forEach((element) => element.removeAttribute(TAKEN));
