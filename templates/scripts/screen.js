// What the player sees: the page that gboh has made, and the banners around it.

import "./menus.js";
import { morphChildren } from "./morph.js";
import * as store from "./store.js";
import { setTable } from "./table.js";
import { tracker } from "./tracker.js";

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const main = () => /** @type {HTMLElement} */ (document.querySelector("main"));
const losses = tracker(store);

/** Show a page, and say whether it is the one that was there. @param {string} html @param {string} title @param {HTMLElement | null} pressed */
export function show(html, title, pressed = null) {
  const model = document.createElement("template");
  model.innerHTML = html;
  const [before, after] = [main(), model.content].map((page) => page.firstElementChild?.getAttribute("data-page"));
  const hadFocus = main().contains(document.activeElement);
  const picture = document.activeElement?.closest(".says")?.parentElement?.querySelector(".picture");
  const top = pressed?.getBoundingClientRect().top;
  main().style.removeProperty("--slack");
  if (before === after) {
    const isToTop = pressed?.closest("[data-to-top]");
    morphChildren(main(), model.content);
    if (isToTop) scrollTo(0, 0);
    else if (pressed?.isConnected && top !== undefined) holdStill(pressed, top);
    pressed?.closest("li:has(> .says)")?.scrollIntoView({ block: "nearest" });
    if (hadFocus && !main().contains(document.activeElement)) focus(picture?.isConnected ? picture : (main().querySelector("#verdict") ?? heading()));
  } else {
    main().replaceChildren(model.content);
    scrollTo(0, 0);
    focus(heading());
  }
  markPlace();
  document.title = `${title} · gboh`;
  const said = [...document.querySelectorAll("[data-spoken], #verdict")].map((part) => part.textContent).join(" ");
  if (byId("spoken").textContent !== said) byId("spoken").textContent = said;
  losses.draw();
  setTable();
  return before === after;
}

/**
 * Keep a button under his finger. At the top of the page, a row that has risen is pushed down again by a gap.
 * @param {HTMLElement} button @param {number} top
 */
function holdStill(button, top) {
  const risen = () => top - button.getBoundingClientRect().top;
  scrollBy(0, -risen());
  if (risen() > 1 && button.closest(".rows")) main().style.setProperty("--slack", `${risen()}px`);
}

/** Mark the link at the top that the page on show belongs under. */
function markPlace() {
  const page = main().firstElementChild?.getAttribute("data-page")?.split(/[ /]/)[0] ?? "";
  for (const link of document.querySelectorAll("nav a")) {
    if (link.getAttribute("data-pages")?.split(" ").includes(page)) link.setAttribute("aria-current", "true");
    else link.removeAttribute("aria-current");
  }
}
markPlace();

/** @param {string} html */
export function notice(html) {
  byId("notice").innerHTML = html;
}

const heading = () => main().querySelector("h1");

/** @param {Element | null} place */
function focus(place) {
  if (!(place instanceof HTMLElement)) return;
  if (place.tabIndex < 0) place.tabIndex = -1;
  place.focus({ preventScroll: true });
}

/** Follow a link to a place on this page, which may be folded away. @param {HTMLElement} place */
export function reveal(place) {
  for (let fold = place.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) fold.open = true;
  place.scrollIntoView();
  focus(place);
}

/** @param {string} text */
export function trouble(text) {
  byId("trouble").children[0].textContent = text;
  byId("trouble").hidden = !text;
}

/** @param {{name: string, data: string}} file */
export function download({ name, data }) {
  const link = document.createElement("a");
  const bytes = Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {HTMLElement} button */
async function copy(button) {
  const area = /** @type {HTMLTextAreaElement} */ (byId(button.dataset.copy ?? ""));
  area.select();
  try {
    await navigator.clipboard.writeText(area.value);
  } catch {
    if (!document.execCommand("copy")) return; // The text stays selected, to copy by hand.
  }
  button.textContent = byId("spoken").textContent = button.dataset.copied ?? "";
}

// A translator wraps a button's text in elements of its own, so the target may be within the button.
document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element)) return;
  if (target.closest("[data-row], [data-acts], [data-end-turn], [data-undo]")) notice(""); // Once a game has begun, the only Undo on show is its own.
  const button = target.closest("button");
  if (!button) return;
  if ("print" in button.dataset) print();
  if ("copy" in button.dataset) copy(button);
  if ("close" in button.dataset) (button.closest("#notice") ? notice : trouble)("");
});

// What a tab brings into view is read from its top.
document.addEventListener("change", ({ target }) => {
  const shown = target instanceof HTMLElement && target.dataset.shows ? byId(target.dataset.shows) : null;
  if (shown && shown.getBoundingClientRect().top < (parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop) || 0)) shown.scrollIntoView();
});

export const unreachable = () => trouble(byId("trouble").dataset.unreachable ?? "");
