// The loss tracker of the roster, the match sheet and Play. It only adds up: gboh worked out every figure.
// Pages include this file as a template, so it has no double braces.

/**
 * @typedef { {get(key: string): string | null, set(key: string, text: string): boolean} } Keeper
 * @typedef { {format: 1, lost: string[], past: string[][], level?: number, allies?: number, last?: LastGame} } Losses
 * @typedef { {steps: number, level?: number, allies?: number} } LastGame Its typed figures, and how many steps to undo it left.
 */

const MOST_UNDO_STEPS = 100;

/** For a page that stands alone. Where the browser keeps nothing, the losses last until a reload. @returns {Keeper} */
export function fileStorage() {
  const unstored = new Map();
  return {
    get(key) {
      try {
        return unstored.get(key) ?? localStorage.getItem(key);
      } catch {
        return null;
      }
    },
    set(key, text) {
      try {
        localStorage.setItem(key, text);
        unstored.delete(key);
        return true;
      } catch {
        unstored.set(key, text);
        return false;
      }
    },
  };
}

/** Track whichever game the page shows. Call `draw` when the page has changed. @param {Keeper} keeper */
export function tracker(keeper) {
  /** @type {(selector: string) => HTMLInputElement[]} */
  const all = (selector) => /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll(selector)]);

  function key() {
    const [root] = all("[data-tracker]");
    return root && `${root.dataset.tracker}${"byFile" in root.dataset ? location.pathname : ""}`;
  }

  /** Always read afresh, since another tab may have the same game. @returns {Losses} */
  function read() {
    try {
      const stored = JSON.parse(keeper.get(key()) ?? "");
      if (stored.format === 1 && [stored.lost, stored.past, ...stored.past].every(Array.isArray)) return stored;
    } catch {
      // Nothing usable is stored.
    }
    return { format: 1, lost: [], past: [] };
  }

  /** @param {Losses} losses */
  function write(losses) {
    const isStored = keeper.set(key(), JSON.stringify(losses));
    for (const warning of all("[data-unstored]")) warning.hidden = isStored;
    draw();
  }

  function draw() {
    if (!key()) return;
    const { lost, past, level, allies } = read();
    for (const part of all("[data-with-scripts]")) part.hidden = false;
    for (const part of all("[data-without-scripts]")) part.hidden = true;
    for (const box of all("[data-box]")) box.checked = lost.includes(box.dataset.box ?? "");
    for (const row of all("[data-row]")) row.classList.toggle("all-lost", !row.querySelector("input:not(:checked)"));
    for (const input of all("[data-level]:not(:focus)")) input.value = String(level || "");
    for (const input of all("[data-allies]:not(:focus)")) input.value = String(allies || "");
    for (const button of all("[data-undo]")) button.disabled = !past.length;
    const routed = all("output[data-side]").filter((output) => {
      const ticked = all(`[data-box][data-side="${output.dataset.side}"]:checked`);
      const total = ticked.reduce((sum, box) => sum + Number(box.dataset.loss), Number(allies) || 0);
      const routsAt = Number(level) || Number(output.dataset.routsAt);
      const left = routsAt ? ` · ${routsAt - total}\u00a0to\u00a0rout` : "";
      const hasRouted = routsAt > 0 && total >= routsAt;
      say(output, hasRouted ? `ROUTED: losses ${total}` : `Losses ${total}${left}`);
      for (const cell of all("[data-passed-at]")) cell.classList.toggle("passed", Number(cell.dataset.passedAt) <= total);
      return hasRouted;
    });
    for (const bar of all(".tracker")) bar.classList.toggle("routed", routed.length > 0);
    for (const line of all("[data-outcome]")) say(line, routed.length > 1 ? line.dataset.both : routed[0]?.dataset.routed);
  }

  /** Unchanged text is left alone, or a screen reader would say it again. @type {(place: Element, text?: string) => void} */
  const say = (place, text = "") => void (place.textContent === text || (place.textContent = text));

  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element) || !key()) return;
    const now = read();
    const row = target.closest("[data-row]");
    const question = target.closest("[data-new-game]")?.getAttribute("data-new-game");
    if (row) {
      const boxes = [...row.querySelectorAll("input")];
      const tapped = boxes.find((box) => box === target);
      const box = (tapped ?? boxes.find((one) => !now.lost.includes(one.dataset.box ?? "")))?.dataset.box;
      if (!box) return;
      const others = now.lost.filter((one) => one !== box);
      const lost = tapped && !tapped.checked ? others : [...others, box];
      write({ ...now, lost, past: [...now.past, now.lost].slice(-MOST_UNDO_STEPS) });
    } else if (target.closest("[data-undo]")) {
      const figures = now.last?.steps === now.past.length ? { level: now.last.level, allies: now.last.allies, last: undefined } : {};
      write({ ...now, ...figures, lost: now.past.at(-1) ?? now.lost, past: now.past.slice(0, -1) });
    } else if (question && (!now.lost.length || confirm(question))) {
      const { lost, past: earlier, level, allies } = read(); // Another tab may have ticked more meanwhile.
      const past = [...earlier, lost].slice(-MOST_UNDO_STEPS / 2);
      write({ format: 1, lost: [], past, last: { steps: past.length, level, allies } });
    }
  });
  document.addEventListener("input", ({ target }) => {
    if (!(target instanceof HTMLInputElement)) return;
    const number = Math.max(0, Math.trunc(Number(target.value)) || 0);
    if ("level" in target.dataset) write({ ...read(), level: number });
    if ("allies" in target.dataset) write({ ...read(), allies: number });
  });
  addEventListener("storage", draw);
  addEventListener("pageshow", draw);
  return { draw };
}
