// Connects the page to gboh: links and forms become requests, and answers become pages, history and stored entries.

import { abridged } from "./morph.js";
import { byId, download, notice, reveal, show, trouble, unreachable } from "./screen.js";
import * as store from "./store.js";
import * as taps from "./taps.js";
import * as typing from "./typing.js";

/**
 * @typedef {object} Answer
 * @property {string} title
 * @property {string} html
 * @property {string} notice
 * @property {string} address
 * @property {boolean} same_step
 * @property {boolean} ask_again
 * @property {string} problem
 * @property {string} question
 * @property {string[]} refused The inputs whose text was not saved.
 * @property {string} typed_key Where the page's unsaved text is kept.
 * @property {Record<string, string | null>} writes
 * @property {object} tab
 * @property {{name: string, data: string} | null} download
 *
 * @typedef {object} Host Where gboh runs: on a server, or in a worker.
 * @property {(ask: object, progress: (used: number, most: number) => void) => Promise<Answer>} ask
 * @property {() => void} cancel Ends the request under way, which then fails with an AbortError.
 * @property {() => boolean} isReady
 * @property {() => Promise<unknown>} [whenReady]
 * @property {(address: string) => Promise<{title: string, html: string} | undefined>} [preview] A page that needs no engine.
 * @property {() => string} address Of the page, as the browser has it now.
 * @property {string} root Goes before a page's address in a link.
 * @property {string} home
 *
 * @typedef {object} Request
 * @property {string} address
 * @property {"link" | "button" | "history" | "refresh"} by
 * @property {object} [tab]
 * @property {File[]} [files]
 * @property {HTMLFormElement} [form]
 * @property {HTMLElement | null} [pressed]
 * @property {() => void} [answered]
 */

const TYPING_MS = 300;
const PATIENCE_MS = 250;
const HISTORY_RETRY_MS = 1000;

/** @param {Host} host */
export function start(host) {
  let queue = Promise.resolve(); // A quick second click waits, so that it acts on the result of the first.
  let waiting = 0;
  let cancels = 0; // Cancel drops whatever was asked before it.
  let moves = 0; // What he pressed before Back or Forward is still done, but makes no step in the history.
  let isRefreshDue = false;
  let isUntouched = true; // gboh has answered nothing yet, and has no action waiting.
  let isPreviewed = false; // the page on show
  let ledAway = false; // His last single click has put something else under his finger.
  /** @type {{address: string, tab?: object}} The page on show. */
  let here = { address: host.address(), tab: history.state?.tab };
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let typingTimer, /** @type {typeof typingTimer} */ historyTimer;

  /** @param {(isLate: () => boolean) => Promise<void> | void} task It is late once he has moved in the history. */
  function enqueue(task) {
    const before = { cancels, moves };
    document.body.setAttribute("aria-busy", String(++waiting > 0));
    queue = queue
      .then(() => (before.cancels === cancels ? task(() => before.moves !== moves) : undefined))
      .catch((error) => {
        if (error?.name === "AbortError") return;
        console.error(error);
        if (host.isReady()) trouble(byId("trouble").dataset.failed ?? "");
        else unreachable();
      })
      .finally(() => document.body.setAttribute("aria-busy", String(--waiting > 0)));
    return queue;
  }

  /** @param {Element | null} tapped @param {() => Request | null} toRequest It is called when its turn has come. */
  function enqueueTap(tapped, toRequest) {
    const answered = taps.take(tapped);
    enqueue((isLate) => {
      const request = toRequest();
      return request ? run({ ...request, answered }, isLate) : undefined;
    }).then(answered);
  }

  /** @param {Request} request @param {() => boolean} isLate */
  async function run(request, isLate) {
    const { by, form, pressed = null } = request;
    const bytes = request.files?.reduce((sum, file) => sum + file.size, 0) ?? 0;
    if (bytes > store.table.mostUploadBytes) return trouble(byId("trouble").dataset.tooLarge ?? "");
    if (isLate() && by !== "button") return;
    const taken = form && typing.sending(form, pressed);
    const answer = await answerTo(request);
    request.answered?.();
    if (isLate() && by !== "button") return;
    isUntouched = isPreviewed = false;
    const problem = by === "button" ? answer.problem : "";
    if (by !== "refresh") trouble(problem);
    if (answer.download) download(answer.download);
    if (!answer.html || problem) {
      if (problem) taken?.(null);
      return typing.keep(saving);
    }
    taken?.(answer.refused);
    typing.keep(saving);

    const address = answer.address || (by === "button" ? here.address : request.address);
    const isStep = (by === "link" || by === "button") && !answer.same_step && address !== here.address;
    here = { address, tab: answer.tab };
    if (!isLate()) record(isStep);
    if (by !== "refresh") notice(answer.notice);
    const left = typing.following(answer.typed_key, () => show(abridged(answer.html), answer.title, pressed) && by === "button");
    typing.keep(saving);
    if (left) await saveLeft(left);
    if (by === "link" || by === "history") typing.askAgain(), saveTyped();
    if (document.querySelector("[data-at-once]")) {
      store.write(store.table.screen, { game: store.get(store.table.game.key), html: answer.html, title: answer.title });
    }
    if (answer.ask_again) {
      await new Promise((drawn) => (requestAnimationFrame(() => setTimeout(drawn)), setTimeout(drawn, PATIENCE_MS)));
      // A further click goes first, and will ask again itself.
      if (waiting === 1) await run({ ...here, by: "refresh", pressed }, isLate);
    }
  }

  /** Tell the history where he is. WebKit takes only 100 of these in 10 s, so it may have to wait. @param {boolean} isStep */
  function record(isStep) {
    clearTimeout(historyTimer);
    const [state, address] = [{ tab: here.tab }, host.root + here.address];
    if (!isStep && here.address === host.address() && JSON.stringify(state) === JSON.stringify(history.state)) return;
    try {
      history[isStep ? "pushState" : "replaceState"](state, "", address);
    } catch {
      historyTimer = setTimeout(record, HISTORY_RETRY_MS, isStep);
    }
  }

  /** A preview or the game is of use before gboh has started, until the player asks for something more. */
  const isAwaited = () => (isPreviewed ? taps.areWaiting() : waiting > 1 || !document.querySelector("[data-at-once]"));

  /** He has acted on a preview, and the answer to that will draw the page anyway. */
  const isOvertaken = () => isPreviewed && !isUntouched && waiting > 1;

  /** A preview is of the standard game, and must not take away a page that a tap or his text is meant for. */
  const mayPreview = () => isUntouched && !typing.hasText() && !store.hasOwnSetup() && !store.get(store.table.collection.key);

  /** Show the page before gboh has answered for it. That answer then changes it in place. @param {typeof here} there */
  async function preview(there) {
    const [before, isOfSavedWork] = [moves, Object.keys(there.tab ?? {}).length > 0];
    const page = isOfSavedWork ? undefined : await host.preview?.(there.address);
    if (before !== moves || !mayPreview()) return;
    isPreviewed = Boolean(page);
    if (!page) return;
    here = there;
    taps.forget();
    show(abridged(page.html), page.title);
  }

  /** Until gboh has started, a link does not wait for the one before it. @param {Element} link @param {string} address */
  function skipTo(link, address) {
    if (address !== host.address()) history.pushState(null, "", host.root + address);
    moves++;
    taps.forget();
    visit().then(taps.take(link));
  }

  /**
   * The answer, once its writes are made. gboh is asked again if another tab has changed one of their entries
   * meanwhile, if storage refuses them, and if the player says yes to a question.
   * @param {Request} request
   */
  async function answerTo({ address, by, tab = {}, files = [] }) {
    const [path, query] = split(address);
    const uploads = await Promise.all(files.map(async (file) => ({ name: file.name, data: await base64(file) })));
    const action = { acting: by === "button", refreshing: by === "refresh", refusals: 0, agreed: /** @type {string[]} */ ([]) };
    async function askAndStore() {
      for (;;) {
        const stored = store.everything();
        const clock = { now: Date.now(), behind_utc: new Date().getTimezoneOffset() };
        const browser = { ...action, ...clock, stored, tab, writer: store.writer, home: host.home, durable: store.durable };
        const answer = await host.ask({ path, params: pairs(query), files: uploads, browser }, progress);
        const outcome = store.commit(answer.writes, stored);
        if (outcome === "done") return answer;
        if (outcome === "refused") action.refusals++;
      }
    }
    const patience = setInterval(() => banner(host.isReady() ? "working" : isAwaited() ? "starting" : ""), PATIENCE_MS);
    try {
      await host.whenReady?.();
      if (by === "history" && isOvertaken()) throw new DOMException("Overtaken", "AbortError");
      for (;;) {
        const answer = await (action.acting ? store.alone(askAndStore) : askAndStore());
        if (!answer.question) return answer;
        banner("");
        if (!confirm(answer.question)) throw new DOMException("Declined", "AbortError");
        action.agreed.push(answer.question);
      }
    } finally {
      clearInterval(patience);
      banner("");
      progress(0, 0);
    }
  }

  /** @param {HTMLFormElement} form @param {{action?: string | null, name?: string, value?: string}} button @returns {Request} */
  function request(form, { action, name, value = "" }) {
    const fields = [...typing.fields(form), ...(name ? [[name, value]] : [])];
    const query = new URLSearchParams(/** @type {string[][]} */ (fields.filter(([, value]) => typeof value === "string")));
    const files = fields.flatMap(([, value]) => (value instanceof File && value.name ? [value] : []));
    action ??= form.getAttribute("action") ?? "/";
    return { address: `${action}?${query}`, by: "button", tab: action === "/open" ? {} : here.tab, files, form };
  }

  /** The request that saves a form's live inputs. @param {HTMLFormElement} form */
  const saving = (form) => ({ ...request(form, { name: "do", value: "set" }), files: [] });

  function saveTyped() {
    clearTimeout(typingTimer);
    if (!typing.unsentForm()) return;
    isUntouched = false;
    enqueue((isLate) => {
      const form = typing.unsentForm();
      return form ? run(saving(form), isLate) : undefined;
    });
  }

  /** @param {string} page */
  const saveLeft = (page) =>
    typing.saveLeft(page, async (unsent) => {
      const answer = await answerTo({ ...unsent, by: "button" });
      return answer.problem ? null : answer.refused;
    });

  /** Show the page that the browser is at. */
  function visit() {
    const there = { address: host.address(), tab: history.state?.tab };
    preview(there);
    return enqueue((isLate) => run({ ...there, by: "history" }, isLate));
  }

  document.addEventListener("submit", (event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    const button = /** @type {HTMLButtonElement | null} */ (event.submitter);
    const asPressed = { action: button?.getAttribute("formaction"), name: button?.name, value: button?.value };
    if (button?.hasAttribute("aria-disabled") && !typing.unsentForm()) return;
    saveTyped();
    isUntouched = false;
    enqueueTap(button, () => (form.isConnected ? { ...request(form, asPressed), pressed: button } : null));
  });

  document.addEventListener("click", (event) => {
    const button = event.target instanceof Element ? event.target.closest(":is(main, #notice) button") : null;
    if (!button || !event.detail) return;
    // The second click of a double click would land on whatever the first has put there. Only buying is meant so.
    if (event.detail > 1 && (ledAway || !button.matches(".rows *, [value=undo]"))) event.preventDefault();
    if (typing.isInput(document.activeElement)) document.activeElement.blur(); // On an iPhone, a button takes no focus.
  });

  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a[href]:not([download])") : null;
    const href = link?.getAttribute("href");
    if (event.detail === 1) ledAway = Boolean(link || (event.target instanceof Element && event.target.closest("[data-to-top], .picture, .rows [for], .says")));
    if (!link || !href || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (!href.startsWith(`${host.root}/`)) return reveal(byId(href.slice(1)));
    const address = href.slice(host.root.length);
    saveTyped();
    if (mayPreview() && !host.isReady()) skipTo(link, address);
    else enqueueTap(link, () => ({ address, by: "link" }));
  });

  document.addEventListener("input", ({ target }) => {
    if (!typing.isInput(target)) return;
    typing.note(target);
    typing.keep(saving);
    clearTimeout(typingTimer);
    typingTimer = setTimeout(saveTyped, TYPING_MS);
  });
  document.addEventListener("change", saveTyped);
  document.addEventListener("visibilitychange", saveTyped);
  document.addEventListener("focusout", ({ target }) => typing.isInput(target) && typing.follow(target));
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

  function cancel() {
    if (byId("working").hidden) return;
    cancels++;
    isRefreshDue = false;
    host.cancel();
  }

  byId("cancel").addEventListener("click", cancel);
  addEventListener("popstate", () => {
    clearTimeout(historyTimer);
    cancel();
    saveTyped();
    moves++;
    visit();
  });

  /** A page that follows the storage may name one more entry that it is made from, such as its game's losses. */
  const follows = () => document.querySelector("[data-follows-storage]")?.getAttribute("data-follows-storage");

  function refresh() {
    if (isRefreshDue) return;
    isRefreshDue = true;
    enqueue(async (isLate) => {
      isRefreshDue = false;
      if (follows() === undefined) return;
      await run({ ...here, by: "refresh" }, isLate);
      typing.askAgain();
      saveTyped();
    });
  }

  addEventListener("outdated", () => host.isReady() && refresh()); // Until then, his first request is still to be answered.
  window.addEventListener("storage", ({ key }) => (key === null || key === follows() || store.kindOf(key)?.redraws) && refresh());

  showGameAtOnce(host);
  const leftBehind = typing.leftBehind();
  isUntouched = !leftBehind.length; // It may be a change to his rules.
  enqueue(async () => {
    for (const page of leftBehind) await saveLeft(page);
  });
  // The nations of the standard game come with the page.
  if (store.hasOwnSetup() && document.querySelector("[data-page=nations]")) document.querySelector("main")?.replaceChildren();
  if (leftBehind.length || !document.querySelector("[data-page=nations]")) visit();
}

/** @param {Host} host */
function showGameAtOnce(host) {
  const screen = store.read(store.table.screen);
  if (split(host.address())[0] === "/play" && screen?.game && screen.game === store.get(store.table.game.key)) show(abridged(screen.html), screen.title);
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

/** Ticked inputs of one name are joined. @param {string} query */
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
