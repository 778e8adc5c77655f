// The tracker of the roster, the match sheet and Play. It only notes taps and adds up: gboh worked out every figure.
// Pages include this file as a template, so it has no double braces.

/**
 * @typedef { {get(key: string): string | null, set(key: string, text: string): unknown, isUnstored(key: string): boolean, keys(): string[]} } Keeper
 * @typedef { {points: Record<string, number>, routs_at: number | null, weight: number} } Tally
 * @typedef { {key: string, sides: Tally[], start: object | null, file: string} } Tracking As in sheets/table/game.py.
 * @typedef {typeof NEW_GAME} Progress As in documents/stored.py, with the two figures that may be typed on a roster.
 * @typedef { Progress & {past: Partial<Progress>[], file?: string, changed?: number} } Entry Each step has what it replaced.
 */

const FORMAT = 2;
const MOST_UNDO_STEPS = 100;
const REPLACED = 9000; // as in documents/stored.py
const NONE = /** @type {string[]} */ ([]);
const NEW_GAME = { lost: NONE, routed: NONE, acted: NONE, turn: 1, over: false, level: 0, allies: 0 };

/** @type {(selector: string, within?: ParentNode) => HTMLInputElement[]} */
const all = (selector, within = document) => /** @type {HTMLInputElement[]} */ ([...within.querySelectorAll(selector)]);

/** Unchanged text is left alone, or a screen reader would say it again. @type {(place: Element, text?: string) => void} */
const say = (place, text = "") => void (place.textContent === text || (place.textContent = text));

/** @type {(ticks: string[], tick: string, isIn: boolean) => string[]} */
const withTick = (ticks, tick, isIn) => ticks.filter((one) => one !== tick).concat(isIn ? [tick] : []);

/** A tick less its number. @param {string} tick */
const rowOf = (tick) => tick.replace(/\/\d+$/, "");

/** The deaths of a row's officers who are back in play. @param {string} row @param {string[]} lost */
const replacedIn = (row, lost) => lost.filter((tick) => rowOf(tick) === row && Number(tick.slice(row.length + 1)) >= REPLACED);

/** What a change would replace. @type {(now: Progress, change: Partial<Progress>) => Partial<Progress>} */
const partOf = (now, change) => Object.fromEntries(Object.entries(now).filter(([name]) => name in change));

/** For a page that stands alone. Where the browser keeps nothing, the losses last until a reload. @returns {Keeper} */
export function fileStorage() {
  const unstored = new Map();
  /** @template T @param {() => T} use @param {T} otherwise */
  function ifAllowed(use, otherwise) {
    try {
      return use();
    } catch {
      return otherwise;
    }
  }
  return {
    keys: () => ifAllowed(() => Object.keys(localStorage), []),
    get: (key) => unstored.get(key) ?? ifAllowed(() => localStorage.getItem(key), null),
    set(key, text) {
      unstored.set(key, text);
      ifAllowed(() => (localStorage.setItem(key, text), unstored.delete(key)), false);
    },
    isUnstored: (key) => unstored.has(key),
  };
}

/**
 * Upgrade an entry of format 1. A saved roster or match sheet has no Python, so this cannot be in gboh/upgrade/.
 * A step had only the lost ticks, and `last` had the figures that a new game had cleared.
 * @param { {past?: string[][], last?: {steps: number, level?: number, allies?: number} } } stored
 */
function fromFormat1({ past = [], last, ...rest }) {
  const steps = past.map((lost) => ({ lost }));
  if (last) Object.assign(steps[last.steps - 1] ?? {}, { level: last.level ?? 0, allies: last.allies ?? 0 });
  return { ...rest, past: steps };
}

/** The entry in a stored text, or null if it is damaged or from a later gboh. @param {string | null} text @returns {Entry | null} */
function parsed(text) {
  try {
    const { format, ...stored } = JSON.parse(text ?? "");
    const entry = { ...NEW_GAME, past: [], ...(format === 1 ? fromFormat1(stored) : stored) };
    return format <= FORMAT && [entry.lost, entry.routed, entry.acted, entry.past].every(Array.isArray) ? entry : null;
  } catch {
    return null;
  }
}

/** The page's game, in its storage. It is always read afresh, since another tab may have it too. @param {Keeper} keeper */
function keptIn(keeper) {
  const [root] = all("[data-tracker]");
  if (!root) return null;
  /** @type {Tracking} */
  const { key, sides, start, file } = JSON.parse(root.dataset.tracker ?? "");
  const own = file ? `${key}-${file}${location.pathname}` : key;
  /** @returns {Entry} */
  const read = () => parsed(keeper.get(own)) ?? { ...NEW_GAME, ...start, past: [] };

  /**
   * The latest game of this file at another path, of the file that it has replaced, or of another file from the same
   * game of the app, until he plays in this one.
   * A page cannot tell a move from a copy, nor a new handicap from a new game, so he is asked.
   */
  function earlier() {
    if (!file || read().past.length) return;
    const isAkin = (/** @type {string} */ one) => (start ? one !== key : ["", location.pathname].includes(one.slice(key.length).replace(/^-\w+/, "")));
    const entries = keeper.keys().flatMap((one) => {
      const entry = one.startsWith(key) && one !== own ? parsed(keeper.get(one)) : null;
      return entry && (entry.file === file || isAkin(one)) ? [entry] : [];
    });
    const [latest] = entries.sort((a, b) => (b.changed ?? 0) - (a.changed ?? 0));
    return latest && (latest.lost.length || latest.routed.length || latest.turn > 1) ? partOf(latest, NEW_GAME) : undefined;
  }

  /** @param {Partial<Entry>} change */
  function write(change) {
    const entry = { format: FORMAT, ...read(), ...change, ...(file && { file, changed: Date.now() }) };
    keeper.set(own, JSON.stringify(entry));
  }

  /** A change that Undo takes back. @param {Partial<Progress>} change */
  function step(change) {
    const now = read();
    write({ ...change, past: [...now.past, partOf(now, change)].slice(-MOST_UNDO_STEPS) });
  }

  function undo() {
    const { past } = read();
    write({ ...past.at(-1), past: past.slice(0, -1) });
  }

  return { sides, isUnstored: () => keeper.isUnstored(own), read, earlier, write, step, undo };
}

/** What a page may show of one side. @param {Tally} side @param {Progress} progress */
function figuresOf({ points, routs_at, weight }, { lost, routed, allies, level: typed }) {
  const worth = (/** @type {string[]} */ ticks) => ticks.reduce((sum, tick) => sum + (points[rowOf(tick)] ?? 0), 0);
  const [total, level] = [worth(lost) + allies, typed || routs_at || 0];
  return { total, weighed: total * weight, level, left: level - total, risk: worth(routed), passed: level > 0 && total >= level };
}

/** Track whichever game the page shows. Call `draw` when the page has changed. @param {Keeper} keeper */
export function tracker(keeper) {
  let askedAt = "";

  /** Play's odds offer only counters that are left, so gboh draws them again when those run short. @param {Progress} now */
  function renewOdds({ lost }) {
    const [page] = all("[data-holds-for]");
    /** @type {[string, number[]][]} */
    const ranges = Object.entries(JSON.parse(page?.dataset.holdsFor ?? "{}"));
    const count = (/** @type {string} */ row) => lost.filter((tick) => rowOf(tick) === row).length;
    const now = ranges.some(([row, [fewest, most]]) => count(row) < fewest || count(row) > most) ? JSON.stringify(lost) : "";
    if (now && now !== askedAt) dispatchEvent(new Event("outdated"));
    askedAt = now;
  }

  function draw() {
    const game = keptIn(keeper);
    if (!game) return;
    const now = game.read();
    const sides = game.sides.map((side) => figuresOf(side, now));
    const passed = all("output[data-side]").filter((output) => sides[Number(output.dataset.side)].passed);
    const [unstored, earlier] = [game.isUnstored(), game.earlier()];
    const over = now.over && passed.length > 0; // A handicap may have saved him since.
    /** @type {(part: Element) => Record<string, number | boolean>} */
    const factsAt = (part) => ({ scripts: true, unstored, earlier: Boolean(earlier), earlierLost: earlier?.lost?.length ?? 0, turn: now.turn, over, ...sides[Number(part.closest("[data-side]")?.getAttribute("data-side"))] });

    for (const part of all("[data-figure]")) say(part, String(factsAt(part)[part.dataset.figure ?? ""]));
    for (const part of all("[data-if]")) part.hidden = !factsAt(part)[part.dataset.if ?? ""];
    for (const part of all("[data-unless]")) part.hidden = Boolean(factsAt(part)[part.dataset.unless ?? ""]);
    for (const bar of all("[data-bar]")) for (const name of ["total", "risk", "level"]) bar.style.setProperty(`--${name}`, String(factsAt(bar)[name]));
    for (const input of all("[data-typed]:not(:focus)")) input.value = String(input.dataset.typed === "level" ? now.level || "" : now.allies || "");
    for (const button of all("[data-undo]")) button.disabled = !canUndo(now);
    for (const bar of all(".tracker")) bar.classList.toggle("routed", passed.length > 0);
    for (const line of all("[data-outcome]")) say(line, outcome(line, passed, sides, over));
    for (const track of all("[data-track]")) drawTrack(track, factsAt(track));
    drawTicks(now);
    drawLeaders({ ...now, over });
    renewOdds(now);
  }

  /** @param {Element} target @param {Entry} now @param {Tally[]} sides @returns {Partial<Progress> | undefined} */
  function changeBy(target, now, sides) {
    const [row, leader] = [target.closest("[data-row]"), target.getAttribute("data-acts")];
    const dead = target.closest("[data-replace]")?.getAttribute("data-replace");
    const death = replacedIn(target.closest("[data-replaced] button")?.parentElement?.dataset.replaced ?? "", now.lost).at(-1);
    const question = target.closest("[data-new-game]")?.getAttribute("data-new-game");
    if (row) return marked(row, target, now);
    if (leader) return { acted: withTick(now.acted, leader, !now.acted.includes(leader)) };
    if (dead) return replacing(dead, now);
    if (death) return { lost: withTick(now.lost, death, false), over: false };
    if (question) return !now.lost.length || confirm(question) ? NEW_GAME : undefined;
    if (!target.closest("[data-end-turn]")) return;
    return sides.some((side) => figuresOf(side, now).passed) ? { over: true } : { turn: now.turn + 1, acted: [], over: false };
  }

  document.addEventListener("click", ({ target, detail }) => {
    const game = keptIn(keeper);
    if (!game || !(target instanceof Element) || (detail > 1 && target.closest("[data-end-turn]"))) return;
    const change = target.closest("[data-carry-on]") ? game.earlier() : changeBy(target, game.read(), game.sides);
    if (change) game.step(change);
    else if (target.closest("[data-undo]")) game.undo();
    else return;
    draw();
  });
  document.addEventListener("input", ({ target }) => {
    if (!(target instanceof HTMLInputElement) || !target.dataset.typed) return;
    keptIn(keeper)?.write({ [target.dataset.typed]: Math.max(0, Math.min(99_999, Math.trunc(Number(target.value)) || 0)) });
    draw();
  });
  addEventListener("storage", draw);
  addEventListener("pageshow", draw);
  return { draw };
}

/**
 * A tap marks a fresh tick as lost or as routed, whichever the page has chosen, and clears a tick that is marked. A tap on
 * a row's name marks its next tick. @param {Element} row @param {Element} target @param {Progress} now
 */
function marked(row, target, { lost, routed }) {
  const ticks = all("[data-box]", row).map((input) => input.dataset.box ?? "");
  const isRout = all("[data-routing]:checked").length > 0 && !row.hasAttribute("data-leader");
  const isFresh = (/** @type {string} */ one) => !lost.includes(one) && !routed.includes(one);
  const tapped = target.getAttribute("data-box");
  const tick = tapped ?? ticks.find(isFresh) ?? ticks.find((one) => !isRout && routed.includes(one));
  if (!tick) return;
  const marks = !tapped || isFresh(tick);
  return { lost: withTick(lost, tick, marks && !isRout), routed: withTick(routed, tick, marks && isRout), over: false };
}

/** An officer's death still counts, under a tick of its own, and he acts again from the next turn. @param {string} tick @param {Progress} now */
function replacing(tick, { lost, acted }) {
  const death = `${rowOf(tick)}/${REPLACED + replacedIn(rowOf(tick), lost).length}`;
  return { lost: [...withTick(lost, tick, false), death], acted: withTick(acted, tick, true) };
}

/** The roster of a game under way shows one army and no turn, so its Undo takes back only taps on that army. @param {Entry} now */
function canUndo({ past, lost, routed }) {
  const step = past.at(-1);
  if (!step || !all("[data-undo=own]").length) return Boolean(step);
  const ticks = all("[data-box]").map((input) => input.dataset.box ?? "");
  return !step.acted && ticks.some((tick) => step.lost?.includes(tick) === !lost.includes(tick) || step.routed?.includes(tick) === !routed.includes(tick));
}

/**
 * Which of the page's sentences holds. Each side's score has those about that side, and the line has those about both.
 * @param {HTMLElement} line @param {HTMLElement[]} passed The scores of the sides that are past their levels.
 * @param { {weighed: number}[] } sides @param {boolean} over
 */
function outcome(line, passed, sides, over) {
  if (passed.length < 2) return passed[0]?.dataset[over ? "routed" : "passed"];
  const lighter = passed.find((_, n) => sides[n].weighed < sides[1 - n].weighed);
  return over ? (lighter ?? line).dataset.bothRouted : line.dataset.passed;
}

/** @param {Progress} now */
function drawTicks({ lost, routed }) {
  for (const input of all("[data-box]")) {
    input.checked = lost.includes(input.dataset.box ?? "");
    input.indeterminate = routed.includes(input.dataset.box ?? "");
  }
  for (const line of all("[data-replaced]")) {
    const deaths = replacedIn(line.dataset.replaced ?? "", lost).length;
    line.hidden = !deaths;
    say(line.children[0], String(deaths));
  }
  for (const row of all("[data-row]")) row.classList.toggle("all-lost", !row.querySelector("input:not(:checked)"));
}

/** Next is the first rank with a leader left. Once one side has begun it, that is the other's. @param {Progress} now */
function drawLeaders({ acted, lost, over }) {
  for (const input of all("[data-acts]")) {
    input.checked = acted.includes(input.dataset.acts ?? "");
    input.disabled = lost.includes(input.dataset.acts ?? "");
  }
  for (const button of all("[data-replace]")) button.hidden = !lost.includes(button.dataset.replace ?? "");
  const waiting = (/** @type {Element} */ rank) => all("[data-acts]:enabled:not(:checked)", rank);
  const rank = all("[data-rank]").find((one) => !over && waiting(one).length);
  const inputs = rank ? all("[data-acts]", rank) : [];
  const last = acted.flatMap((tick) => inputs.filter((input) => input.dataset.acts === tick)).at(-1);
  const others = rank ? waiting(rank).filter((input) => input.dataset.of !== last?.dataset.of) : [];
  const next = others.length || !rank ? others : waiting(rank);
  for (const input of all("[data-acts]")) input.closest("li")?.classList.toggle("next", next.includes(input));
}

/** A roster's loss track, drawn anew if he has typed another level. @param {HTMLElement} track @param {Record<string, unknown>} facts */
function drawTrack(track, facts) {
  const [level, total] = [Number(facts.level), Number(facts.total)];
  if (track.lastElementChild?.getAttribute("data-passed-at") !== String(level)) {
    const step = Math.floor(level / Number(track.dataset.track)) + 1;
    const figures = Array.from({ length: Math.ceil(level / step) }, (_, n) => Math.min(level, (n + 1) * step));
    track.innerHTML = figures.map((n) => `<span data-passed-at="${n}">${n}</span>`).join("");
  }
  for (const cell of all("[data-passed-at]", track)) cell.classList.toggle("passed", Number(cell.dataset.passedAt) <= total);
}
