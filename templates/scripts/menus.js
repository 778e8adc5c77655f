// A menu is a <details>, so it opens without a script. This closes it again, as people expect of one.

/** @param {EventTarget | null} [within] The menu around this stays open. */
function close(within) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (within instanceof Node && menu.contains(within)) continue;
    if (menu.contains(document.activeElement)) menu.querySelector("summary")?.focus({ preventScroll: true });
    menu.removeAttribute("open");
  }
}

document.addEventListener("click", ({ target }) => close(target instanceof Element && target.closest("a[href]") ? null : target));
document.addEventListener("focusin", ({ target }) => close(target));
document.addEventListener("submit", () => close());
document.addEventListener("keydown", ({ key }) => key === "Escape" && close());
