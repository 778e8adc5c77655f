// What a game needs besides its tracker: a die, and a screen that stays on.
// Pages include this file as a template, so it has no double braces.

const ROLLS_SHOWN = 3;
/** @type {number[]} The latest first. */
let rolls = [];
/** @type {Promise<WakeLockSentinel | undefined>} */
let awake = Promise.resolve(undefined);

/** Call this when the page has changed. */
export function setTable() {
  for (const [n, face] of document.querySelectorAll("[data-face]").entries()) face.textContent = String(rolls[n] ?? "");
  awake = awake.then(keptOn).catch(() => undefined); // A browser may refuse, to save its battery or until a tap.
}

/** The browser lets go of the lock whenever the page is out of sight. @param {WakeLockSentinel | undefined} lock */
async function keptOn(lock) {
  if (document.hidden || !document.querySelector("[data-tracker]")) return void (await lock?.release());
  return lock && !lock.released ? lock : navigator.wakeLock?.request("screen");
}

document.addEventListener("click", ({ target }) => {
  const die = target instanceof Element ? target.closest("[data-die]") : null;
  if (die) rolls = [Math.floor(Math.random() * Number(die.getAttribute("data-die"))), ...rolls].slice(0, ROLLS_SHOWN);
  // The same number twice must still look like a new roll.
  die?.querySelector("[data-face]")?.animate({ opacity: [0, 1] }, 300);
  setTable();
});
document.addEventListener("visibilitychange", setTable);
