// Connects the page to gboh: links and forms become requests, and answers become pages, history and stored entries.

import * as live from "./live.js";
import { byId, download, focus, show, trouble, typedBoxes, unreachable } from "./screen.js";
import * as store from "./store.js";

/**
 * @typedef {object} Answer
 * @property {string} title
 * @property {string} html
 * @property {string} address
 * @property {boolean} same_step
 * @property {boolean} ask_again
 * @property {string} problem
 * @property {Record<string, string | null>} writes
 * @property {object} tab
 * @property {{name: string, data: string} | null} download
 *
 * @typedef {object} Host Where gboh runs: on a server, or in a worker.
 * @property {(ask: object, progress: (used: number, most: number) => void) => Promise<Answer>} ask
 * @property {() => void} cancel Ends the request under way, which then fails with an AbortError.
 * @property {() => boolean} isReady
 * @property {() => string} address Of the page, as the browser has it now.
 * @property {string} root Goes before a page's address in a link.
 * @property {string} home
 *
 * @typedef {object} Request
 * @property {string} address
 * @property {"new" | "same"} step Whether it makes a step in the history.
 * @property {object} [tab]
 * @property {boolean} [acting]
 * @property {File[]} [files]
 * @property {HTMLFormElement} [form]
 * @property {HTMLElement | null} [pressed]
 */

const SCREEN = "gboh/screen"; // the game's page, to show before gboh has started
const MOST_FILE_BYTES = 5_000_000;
const TYPING_MS = 300;
const PATIENCE_MS = 250;

/** @param {Host} host */
export function start(host) {
  const writer = crypto.getRandomValues(new Uint32Array(2)).join("-");
  let queue = Promise.resolve(); // A quick second click waits, so that it acts on the result of the first.
  let era = 0; // Back and Cancel drop whatever was asked before them.
  let waiting = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let typing;
  /** @type {HTMLFormElement | null} The live form that has changes to send. */
  let edited = null;

  /** @param {() => Request | null} make Called when its turn comes. */
  function enqueue(make) {
    const its = era;
    document.body.setAttribute("aria-busy", String(++waiting > 0));
    queue = queue
      .then(() => {
        const request = its === era && make();
        return request ? run(request, its) : undefined;
      })
      .catch((error) => {
        if (error?.name === "AbortError") return;
        console.error(error);
        unreachable();
      })
      .finally(() => document.body.setAttribute("aria-busy", String(--waiting > 0)));
  }

  /** @param {Request} request @param {number} its */
  async function run(request, its) {
    const bytes = request.files?.reduce((sum, file) => sum + file.size, 0) ?? 0;
    if (bytes > MOST_FILE_BYTES) return trouble(byId("trouble").dataset.tooLarge ?? "");
    const typedBefore = JSON.stringify(history.state?.typed);
    const answer = await (request.acting && request.address.startsWith("/event") ? store.alone(() => answerTo(request)) : answerTo(request));
    if (its !== era) return;
    trouble(request.acting ? answer.problem : "");
    if (answer.download) download(answer.download);
    if (!answer.html || (request.acting && answer.problem)) return;
    if (request.form?.hasAttribute("data-reset")) request.form.reset();
    const typed = history.state?.typed;
    const isTyping = typed && !(request.acting && JSON.stringify(typed) === typedBefore); // and not yet saved
    const address = answer.address || (request.acting ? host.address() : request.address);
    const state = { tab: answer.tab, typed: isTyping ? typed : undefined };
    const isStep = request.step === "new" && !answer.same_step && address !== host.address();
    history[isStep ? "pushState" : "replaceState"](state, "", host.root + address);
    live.following(() => show(answer.html, answer.title, request.pressed));
    if (!isTyping) for (const box of typedBoxes()) box.value === box.defaultValue || (box.value = box.defaultValue);
    if (answer.ask_again) {
      await new Promise((drawn) => (requestAnimationFrame(() => setTimeout(drawn)), setTimeout(drawn, PATIENCE_MS)));
      // A further click goes first, and will ask again itself.
      if (waiting === 1) await run({ address, step: "same", tab: answer.tab, pressed: request.pressed }, its);
    }
    if (document.querySelector("[data-at-once]")) {
      store.setIfRoom(SCREEN, JSON.stringify({ game: store.get("gboh/game"), html: answer.html, title: answer.title }));
    }
  }

  /** The game is of use before gboh has started, until the player asks for something more. */
  const isAwaited = () => waiting > 1 || !document.querySelector("[data-at-once]");

  /** If another tab changes an entry meanwhile, gboh is asked again. @param {Request} request */
  async function answerTo({ address, tab = {}, acting = false, files = [] }) {
    const [path, query] = split(address);
    const uploads = await Promise.all(files.map(async (file) => ({ name: file.name, data: await base64(file) })));
    const patience = setInterval(() => banner(host.isReady() ? "working" : isAwaited() ? "starting" : ""), PATIENCE_MS);
    try {
      for (;;) {
        const stored = store.everything();
        const browser = { stored, tab, writer, acting, now: Date.now(), home: host.home, durable: store.durable };
        const answer = await host.ask({ path, params: pairs(query), files: uploads, browser }, progress);
        if (store.commit(answer.writes, stored)) return answer;
      }
    } finally {
      clearInterval(patience);
      banner("");
      progress(0, 0);
    }
  }

  /** @param {HTMLFormElement} form @param {string} action @param {[string, string] | null} button @param {HTMLElement | null} pressed */
  function submit(form, action, button, pressed) {
    clearTimeout(typing);
    edited = null;
    enqueue(() => {
      if (!form.isConnected) return null;
      const fields = [...live.fields(form), ...(button ? [button] : [])];
      const query = new URLSearchParams(/** @type {string[][]} */ (fields.filter(([, value]) => typeof value === "string")));
      const files = fields.flatMap(([, value]) => (value instanceof File && value.name ? [value] : []));
      const tab = action === "/open" ? {} : history.state?.tab;
      return { address: `${action}?${query}`, step: "new", tab, acting: true, files, form, pressed };
    });
  }

  function saveTyped() {
    const form = typedBoxes()[0]?.form;
    if (form && history.state?.typed) submit(form, "/army", ["do", "rename"], null);
    if (edited) submit(edited, edited.getAttribute("action") ?? "", ["do", "set"], null);
  }

  /** Show the page that the browser is at. Text that was typed just before a reload is saved after it. */
  function visit() {
    const typed = history.state?.typed;
    enqueue(() => ({ address: host.address(), step: "same", tab: history.state?.tab }));
    if (!typed) return;
    enqueue(() => {
      for (const box of typedBoxes()) box.value = typed[box.name] ?? box.value;
      noteTyping();
      return null;
    });
  }

  function noteTyping() {
    history.replaceState({ ...history.state, typed: Object.fromEntries(typedBoxes().map((box) => [box.name, box.value])) }, "");
    clearTimeout(typing);
    typing = setTimeout(saveTyped, TYPING_MS);
  }

  document.addEventListener("submit", (event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    const button = /** @type {HTMLButtonElement | null} */ (event.submitter);
    if (button?.hasAttribute("aria-disabled") || (button?.dataset.confirm && !confirm(button.dataset.confirm))) return;
    if (!button?.name || edited) saveTyped();
    const action = button?.getAttribute("formaction") ?? form.getAttribute("action") ?? "/";
    submit(form, action, button?.name ? [button.name, button.value] : null, button);
  });

  // The second click of a double click would land on whatever the first has put there. Only buying is meant so.
  document.addEventListener("click", (event) => {
    const button = event.target instanceof Element ? event.target.closest("main button") : null;
    if (event.detail > 1 && button && !button.matches(".rows *, [value=undo]")) event.preventDefault();
  });

  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a[href]:not([download])") : null;
    const href = link?.getAttribute("href");
    if (!href || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (href.startsWith(`${host.root}/`)) {
      saveTyped();
      enqueue(() => ({ address: href.slice(host.root.length), step: "new" }));
    } else {
      byId(href.slice(1)).scrollIntoView();
      focus(byId(href.slice(1)));
    }
  });

  document.addEventListener("input", ({ target }) => {
    if (typedBoxes().some((box) => box === target)) noteTyping();
    edited = live.liveForm(target) ?? edited;
    if (!edited) return;
    clearTimeout(typing);
    typing = setTimeout(saveTyped, TYPING_MS);
  });
  document.addEventListener("change", () => edited && saveTyped());
  document.addEventListener("focusout", ({ target }) => typedBoxes().some((box) => box === target) && saveTyped());
  document.addEventListener("keydown", (event) => {
    const button = event.key === "Enter" && event.target instanceof HTMLElement && event.target.dataset.enter;
    if (!button) return;
    event.preventDefault();
    byId(button).click();
  });

  // Files that are dropped anywhere on a page with a place for them are sent at once.
  for (const kind of /** @type {const} */ (["dragover", "drop"])) {
    document.addEventListener(kind, (event) => {
      const box = /** @type {HTMLInputElement | null} */ (document.querySelector(".drop [type=file]"));
      if (!box || !event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (kind === "dragover") return;
      box.files = event.dataTransfer.files;
      box.form?.requestSubmit(box.form.querySelector("button"));
    });
  }

  function drop() {
    era++;
    edited = null;
    clearTimeout(typing);
    if (!byId("working").hidden) host.cancel();
  }

  byId("cancel").addEventListener("click", drop);
  addEventListener("popstate", () => {
    drop();
    visit();
  });
  window.addEventListener("storage", ({ key }) => {
    const isShown = key === null || (store.isSent(key) && !key.startsWith("gboh/losses/"));
    if (isShown && document.querySelector("[data-follows-storage]")) visit();
  });

  showGameAtOnce(host);
  enqueue(() => null);
  // The nations of the standard game come with the page.
  if (store.hasOwnGame() && document.querySelector("[data-page=nations]")) document.querySelector("main")?.replaceChildren();
  if (!document.querySelector("[data-page=nations]")) visit();
}

/** @param {Host} host */
function showGameAtOnce(host) {
  try {
    const { game, html, title } = JSON.parse(store.get(SCREEN) ?? "");
    if (host.address() === "/play" && game === store.get("gboh/game")) show(html, title);
  } catch {
    // gboh will make the page when it has started.
  }
}

/** @param {string} id */
function banner(id) {
  for (const one of ["starting", "working"]) byId(one).hidden = one !== id;
}

/** @param {number} used @param {number} most */
function progress(used, most) {
  byId("seconds").textContent = most ? `${Math.round(used)} s of ${most} at most` : "";
}

/** @param {string} address */
function split(address) {
  const at = (address + "?").indexOf("?");
  return [address.slice(0, at), address.slice(at + 1)];
}

/** Ticked boxes of one name are joined. @param {string} query */
function pairs(query) {
  const params = new URLSearchParams(query);
  return Object.fromEntries([...params.keys()].map((key) => [key, key === "without" ? params.getAll(key).join(",") : params.get(key)]));
}

/** @param {File} file @returns {Promise<string>} */
function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,?/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(new Blob([file], { type: "application/octet-stream" }));
  });
}
