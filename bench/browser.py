"""The app from `make site`, in Chromium. Times are taken within the page."""

import contextlib
import gzip
import itertools
import random
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

import gboh
from bench.checkouts import OURS
from bench.measure import RUNS, Wait, in_megabytes
from bench.shock import two_armies
from gboh.armies import shipped
from gboh.documents.links import as_query, to_code, to_pairs
from gboh.documents.stored import ARMY, SavedArmy
from gboh.rules.ruleset import RULES_1996
from gboh.sheets.render.pdf import find_browser

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests" / "support"))
from browsing import DIST, SUB_PATH, button, click, has_snapshot, hosted, press, settle, visit

HERE = Path(__file__).resolve().parent
PYODIDE = HERE.parent / "node_modules" / "pyodide"
PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
PLAIN = b"<!doctype html><title>Plain</title><p id=plain>One line of text</p>"
LOOP = "sum(n * n for n in range(200_000))"
# Notes when each thing is first on screen. It chooses the Persians at once, and then buys a counter.
WATCH = """
window.marks = {};
const look = () => {
  const see = (name, selector, then) => {
    const found = !marks[name] && document.querySelector(selector);
    if (found) marks[name] = -1, setTimeout(() => { marks[name] = performance.now(); then?.(found); });
  };
  see("nations", "a[href*=persian]");
  see("chosen", "body[aria-busy] a[href*=persian]", (link) => link.click());
  see("builder", "[value='buy kinsmen']", (plus) => plus.click());
  see("click", "li.held");
  see("game", "[data-box]:checked");
  see("plain", "#plain");
};
const everything = { childList: true, subtree: true, attributes: true };
new MutationObserver(() => requestAnimationFrame(look)).observe(document, everything);
"""
# From the tap until the frames that show it taken and answered have been drawn, and until gboh has no more to add.
TAP = """async (value) => {
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const changed = (node, options, test = () => true) => new Promise((done) =>
    new MutationObserver((_, watch) => test() && (watch.disconnect(), done())).observe(node, options))
    .then(frame).then(() => performance.now() - start);
  const button = document.querySelector(`.rows [value="${value}"]`);
  document.querySelector(`#tab-${button.closest("section").id} input`)?.click();
  button.scrollIntoView({ block: "center" });
  await frame().then(frame);
  const start = performance.now();
  const marks = Promise.all([
    changed(button.closest("li"), { subtree: true, attributes: true, characterData: true }),
    changed(document.getElementById("verdict"), { subtree: true, characterData: true }),
    changed(document.body, { attributes: true }, () => document.body.ariaBusy === "false"),
  ]);
  button.click();
  const [taken, drawn, settled] = await marks;
  return { taken, drawn, settled };
}"""
UNFOLD = "document.querySelectorAll('.group, .group details').forEach((group) => (group.open = true))"
FETCHED = "performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)"
# Until the sheet has been drawn, and until its edge and grid have.
GO = """async (address) => {
  const start = performance.now();
  const drawn = async (selector) => {
    while (!document.querySelector(selector)) await new Promise(requestAnimationFrame);
    return (performance.now() - start) / 1000;
  };
  location.hash = address;
  return [await drawn("#handicap"), await drawn(".grid")];
}"""
TO_MY_ARMIES = """(stored) => new Promise((done) => {
  Object.assign(localStorage, stored);
  const start = performance.now();
  const drawn = () => setTimeout(() => done(performance.now() - start));
  const look = () => (document.querySelector("#cards a") ? drawn() : requestAnimationFrame(look));
  document.querySelector("nav a[href$='/armies']").click();
  look();
})"""
PHONE = {"width": 360, "height": 700}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def launched(playwright, profile=None):
    if profile is None:
        return playwright.chromium.launch(executable_path=find_browser(), args=QUIET)
    return playwright.chromium.launch_persistent_context(
        profile, executable_path=find_browser(), args=QUIET, viewport=PHONE
    )


def marks_of(context, address, last):
    page = context.new_page()
    page.add_init_script(WATCH)
    page.goto(address)
    page.wait_for_function(f"() => marks.{last} > 0", polling=500)
    marks = {name: ms / 1000 for name, ms in page.evaluate("marks").items()} | {"bytes": page.evaluate(FETCHED)}
    page.close()
    return marks


def one_visit(playwright, profile, address):
    """The marks of a visit in a browser that has just been started, with what its profile has kept."""
    with launched(playwright, profile) as browser:
        browser.pages[0].wait_for_timeout(1000)  # until the browser itself has started
        return marks_of(browser, address, "click")


def keep_the_app(playwright, profile, address):
    """A first visit that lasts until the browser has all that the next one can use."""
    with launched(playwright, profile) as browser:
        page = press(click(visit(browser.pages[0], address), "a[href*=persian]"), "finish")
        page.wait_for_function("() => navigator.serviceWorker.controller")
        has_snapshot(page)


@contextlib.contextmanager
def both_sites(other):
    """Playwright, and the addresses of our site and of the other checkout's, which take turns."""
    with hosted(OURS.site) as (site, _), hosted(other.site) as (its_site, _), sync_playwright() as playwright:
        yield playwright, (site, its_site)


def starts(other):
    def beside(what, runs, mark):
        ours, its = ([marks[mark] for marks in side] for side in zip(*runs, strict=True))
        return Wait.of(what, ours, other.name, its)

    with both_sites(other) as (playwright, sites), TemporaryDirectory() as folder:
        profiles = (Path(folder, str(number)) for number in itertools.count())
        first = [[one_visit(playwright, next(profiles), site) for site in sites] for _ in range(RUNS)]
        yield beside("First visit: the nations on screen", first, "nations")
        yield beside("First visit: a nation's counters on screen", first, "builder")
        yield beside("First visit: a counter bought", first, "click")
        yield beside("First visit: fetched by then", first, "bytes")._replace(written=in_megabytes)
        kept = {site: next(profiles) for site in sites}
        for site, profile in kept.items():
            keep_the_app(playwright, profile, site)
        later = [[one_visit(playwright, kept[site], site) for site in sites] for _ in range(RUNS)]
        yield beside("Return visit: a counter bought", later, "click")


def timed_taps(browser, sites):
    """Whole Persian armies, the largest list, picked in a random order with every group unfolded."""
    dice, times = random.Random(6), []
    pages = [visit(browser.new_context(viewport=PHONE).new_page(), site) for site in sites]
    for page in pages:
        has_snapshot(page).reload()
    for seed in range(3):
        for page in pages:
            page.dispatch_event("a[href='#/']", "click")
            click(settle(page), "a[href*=persian]").evaluate(UNFOLD)
        ids = gboh.build("persian", seed=seed).all_ids
        times += [[page.evaluate(TAP, f"buy {id_}") for page in pages] for id_ in dice.sample(ids, len(ids))]
    return times


def taps(other):
    with both_sites(other) as (playwright, sites), launched(playwright) as browser:
        times = timed_taps(browser, sites)
    slow = len(times) * 99 // 100
    ours, its = (
        {mark: sorted(tap[mark] / 1000 for tap in side) for mark in side[0]} for side in zip(*times, strict=True)
    )
    yield Wait("A slow tap shown as taken", ours["taken"][slow], other.name, its["taken"][slow])
    yield Wait.of("A tap drawn", ours["drawn"], other.name, its["drawn"])
    yield Wait("A slow tap drawn", ours["drawn"][slow], other.name, its["drawn"][slow])
    yield Wait.of("A tap's dead ends all marked", ours["settled"], other.name, its["settled"])


def saved_game(page, address, bare):
    """Each time in a new tab. The enemy is a Persian army."""
    press(click(visit(page, address), "a[href*=persian]"), "finish")
    press(click(visit(page, address), "a[href*=roman]"), "finish")
    button(button(page, "Play"), "Start the game").check("#view-0")
    page.click("[data-row] .name")
    tabs = page.context
    pairs = [
        (marks_of(tabs, f"{address}#/play", "game")["game"], marks_of(tabs, f"{bare}plain", "plain")["plain"])
        for _ in range(RUNS)
    ]
    seconds, plain = zip(*pairs, strict=True)
    return Wait.of("App: a saved game back on screen", seconds, "Plain page", plain, "0.5 s")


def match_up(browser, address, loop):
    """From the address of the match sheet until it is drawn, in a new window that has just started gboh."""
    first, second = (to_code(army, RULES_1996) for army in two_armies())
    seconds, loops = [], []
    for _ in range(RUNS):
        with browser.new_context(viewport=PHONE) as window:
            page = visit(window.new_page(), f"{address}#/armies")
            seconds.append(page.evaluate(GO, f"/match?a1_code={first}&b1_code={second}"))
            loops += [loop() for _ in range(RUNS)]  # One is too short to meet what the sheet has met.
    sheet, edge = zip(*seconds, strict=True)
    yield Wait.of("App: a match sheet", sheet, "Python loop", loops, "1 s")
    yield Wait.of("App: its edge", edge, "Python loop", loops, "4 s")


def many_armies(browser, address, loop):
    """From the link to My armies until it is drawn, in a new window that has just started gboh."""
    nations, stored, seconds, loops = shipped.catalog().ids, {}, [], []
    for number in range(300):
        army = gboh.build(nations[number % len(nations)], seed=number)
        army = army if number % 3 else replace(army, infantry=army.infantry[:8], leaders=())
        stored |= ARMY.entry(SavedArmy(as_query(to_pairs(army, RULES_1996)), changed=number), str(number))
    for _ in range(RUNS):
        with browser.new_context(viewport=PHONE) as window:
            page = visit(window.new_page(), f"{address}#/bin")
            seconds.append(page.evaluate(TO_MY_ARMIES, stored) / 1000)
            loops += [loop() for _ in range(RUNS)]
    return Wait.of("App: My armies, with 300", seconds, "Python loop", loops, "1 s")


def waits(of_the_file=False):
    pages = {"": (HERE / "yardstick.html").read_bytes(), "plain": PLAIN}
    yardstick = {f"/{SUB_PATH}{name}": (200, {"Content-Type": "text/html"}, body) for name, body in pages.items()}
    with (
        sync_playwright() as playwright,
        hosted(DIST / "site") as (site, _),
        hosted(PYODIDE, yardstick) as (bare, _),
        launched(playwright) as browser,
    ):
        address = (DIST / "gboh.html").as_uri() if of_the_file else site
        python, page = browser.new_page(), browser.new_context(viewport=PHONE).new_page()
        python.goto(bare)
        python.wait_for_selector("#started", timeout=60_000)

        def loop():
            return python.evaluate("python", LOOP) / 1000

        yield saved_game(page, address, bare)
        yield from match_up(browser, address, loop)
        yield many_armies(browser, address, loop)


def downloads():
    bare = sum(len(gzip.compress((PYODIDE / name).read_bytes())) for name in PYODIDE_FILES)
    size = (DIST / "gboh.html").stat().st_size
    yield Wait("Download: `gboh.html`", size, "Bare Pyodide", bare, "10 MB", in_megabytes)
