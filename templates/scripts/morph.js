// Changing a page into another by its differences, which keeps the focus, the scroll and what is unfolded.

import { TAKEN } from "./taps.js";

const UNCHANGED = "data-unchanged";
const PANEL = /<section class="panel" id="(\w+)">.*?<\/section>/gs;
let lastPage = "";

/**
 * A page with a stub for each of the builder's panels that the last page had too. A pick changes one of the three, and
 * to parse the others would take longer than to draw it. Every page that is shown must pass through here.
 * @param {string} html
 */
export function abridged(html) {
  const [last, name] = [lastPage, html.match(/data-page="[^"]*"/)?.[0]];
  lastPage = html;
  if (!name || !last.includes(name)) return html; // Another page takes the place of the last, and is not morphed.
  return html.replace(PANEL, (panel, id) => (last.includes(panel) ? `<section id="${id}" ${UNCHANGED}></section>` : panel));
}

/** @param {Node} node */
const idOf = (node) => (node instanceof Element ? node.getAttribute("id") : null);

/** @param {Element} parent @param {Element | DocumentFragment} model */
export function morphChildren(parent, model) {
  let next = parent.firstChild;
  for (const wanted of [...model.childNodes]) {
    while (next?.nodeName === "FONT") next = dropped(next); // A translator's, around text that comes anew.
    let match = next;
    while (idOf(wanted) && match && idOf(match) !== idOf(wanted)) match = match.nextSibling;
    if (!match || match.nodeName !== wanted.nodeName || idOf(match) !== idOf(wanted)) {
      parent.insertBefore(wanted, next);
      continue;
    }
    while (next && next !== match) next = dropped(next);
    next = match.nextSibling;
    morph(match, wanted);
  }
  while (next) next = dropped(next);
}

/** @param {ChildNode} node */
function dropped(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}

/** @param {Node} node @param {Node} model */
function morph(node, model) {
  if (node.isEqualNode(model) || (model instanceof Element && model.hasAttribute(UNCHANGED))) return;
  if (!(node instanceof Element && model instanceof Element)) {
    node.nodeValue = model.nodeValue;
    return;
  }
  for (const name of new Set([...node.getAttributeNames(), ...model.getAttributeNames()])) {
    const value = model.getAttribute(name);
    if (name === "open" || name === TAKEN || value === node.getAttribute(name)) continue;
    if (name === "tabindex" && value === null && node === document.activeElement) continue; // or a heading loses the focus
    if (value === null) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
  morphChildren(node, model);
}
