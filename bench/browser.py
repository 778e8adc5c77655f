"""The app from `make site`, in Chromium. Times are taken within the page."""

import gzip
import random
import sys
from dataclasses import replace
from pathlib import Path

import gboh
from bench.measure import RUNS, Wait
from bench.shock import two_armies
from gboh.core import shipped
from gboh.notation.links import as_query, to_code, to_pairs
from gboh.notation.stored import ARMY, SavedArmy
from gboh.render.pdf import find_browser
from gboh.rules.ruleset import RULES_1996

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from browsing import DIST, SUB_PATH, button, click, hosted, press, visit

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
  see("game", ".game input:checked");
  see("plain", "#plain");
  see("started", "#started");
};
const everything = { childList: true, subtree: true, attributes: true };
new MutationObserver(() => requestAnimationFrame(look)).observe(document, everything);
"""
# From the click until the frame that shows it has been drawn, and until gboh has no more to add.
CLICK = """async (value) => {
  const changed = (node, options, test) => new Promise((done) =>
    new MutationObserver((_, watch) => test() && (watch.disconnect(), done())).observe(node, options));
  const drawn = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))
    .then(() => performance.now() - start);
  const start = performance.now();
  document.querySelector(`[value="${value}"]`).click();
  return Promise.all([
    changed(document.getElementById("verdict"), { subtree: true, characterData: true }, () => true).then(drawn),
    changed(document.body, { attributes: true }, () => document.body.ariaBusy === "false").then(drawn),
  ]);
}"""
GO = """(address) => new Promise((done) => {
  const start = performance.now();
  const look = () => document.querySelector(".grid") ? done(performance.now() - start) : requestAnimationFrame(look);
  location.hash = address;
  look();
})"""
TO_MY_ARMIES = """(stored) => new Promise((done) => {
  Object.assign(localStorage, stored);
  const start = performance.now();
  const drawn = () => setTimeout(() => done(performance.now() - start));
  const look = () => (document.querySelector("#cards a") ? drawn() : requestAnimationFrame(look));
  document.querySelector("nav a[href$='/armies']").click();
  look();
})"""
PHONE = {"width": 360, "height": 700}


def marks_of(context, address, last):
    page = context.new_page()
    page.add_init_script(WATCH)
    page.goto(address)
    page.wait_for_function(f"() => marks.{last} > 0", polling=500)
    marks = page.evaluate("marks")
    page.close()
    return {name: ms / 1000 for name, ms in marks.items()}


def first_visits(launch, *visits):
    """The marks of each address, up to its last. They are in a new browser, with nothing cached."""
    with launch() as browser:
        browser.new_page().wait_for_timeout(1000)  # until the browser itself has started
        marks = {}
        for address, last in visits:
            marks |= marks_of(browser.new_context(viewport=PHONE), address, last)
        return marks


def start(launch, address, bare):
    yardsticks = (f"{bare}plain", "plain"), (bare, "started")
    runs = [first_visits(launch, (address, "click")) | first_visits(launch, *yardsticks) for _ in range(RUNS)]
    for what, mark, yardstick, its_mark, target in (
        ("App: the nations on screen", "nations", "Plain page", "plain", "0.5 s"),
        ("App: started, and a first counter bought", "click", "Bare Pyodide", "started", "3 s"),
    ):
        yield Wait.of(what, [run[mark] for run in runs], yardstick, [run[its_mark] for run in runs], target)


def clicks(page, address, loop):
    """Whole Persian armies, the largest list, picked in a random order with every group unfolded."""
    dice, times = random.Random(6), []
    for seed in range(3):
        click(visit(page, address), "a[href*=persian]")
        page.evaluate("document.querySelectorAll('.group').forEach((group) => (group.open = true))")
        ids = gboh.build("persian", seed=seed).all_ids
        for id_ in dice.sample(ids, len(ids)):
            times.append([*(ms / 1000 for ms in page.evaluate(CLICK, f"buy {id_}")), loop()])
    drawn, settled, loops = map(sorted, zip(*times, strict=True))
    slow = len(drawn) * 99 // 100
    yield Wait.of("App: a click drawn", drawn, "Python loop", loops, "100 ms")
    yield Wait("App: a slow click drawn", drawn[slow], "Python loop", loops[slow], "100 ms")
    yield Wait.of("App: a click's dead ends all marked", settled, "Python loop", loops)


def saved_game(page, address, bare):
    """Each time in a new tab. The enemy is a legal Persian army, which `clicks` must have left saved."""
    press(click(visit(page, address), "a[href*=roman]"), "finish")
    button(button(page, "Play"), "Start the game").click("[data-row] .name")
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
            seconds.append(page.evaluate(GO, f"/match?a1_code={first}&b1_code={second}") / 1000)
            loops += [loop() for _ in range(RUNS)]  # One is too short to meet what the sheet has met.
    return Wait.of("App: a match sheet", seconds, "Python loop", loops, "2 s")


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
    from playwright.sync_api import sync_playwright

    pages = {"": (HERE / "yardstick.html").read_bytes(), "plain": PLAIN}
    yardstick = {f"/{SUB_PATH}{name}": (200, {"Content-Type": "text/html"}, body) for name, body in pages.items()}
    with sync_playwright() as playwright, hosted(DIST / "site") as (site, _), hosted(PYODIDE, yardstick) as (bare, _):
        address = (DIST / "gboh.html").as_uri() if of_the_file else site

        def launch():
            quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
            return playwright.chromium.launch(executable_path=find_browser(), args=quiet)

        yield from start(launch, address, bare)
        with launch() as browser:
            python, page = browser.new_page(), browser.new_context(viewport=PHONE).new_page()
            python.goto(bare)
            python.wait_for_selector("#started", timeout=60_000)

            def loop():
                return python.evaluate("python", LOOP) / 1000

            yield from clicks(page, address, loop)
            yield saved_game(page, address, bare)
            yield match_up(browser, address, loop)
            yield many_armies(browser, address, loop)


def downloads():
    def compressed(paths):
        return sum(len(gzip.compress(path.read_bytes())) for path in paths if path.is_file())

    bare = compressed(PYODIDE / name for name in PYODIDE_FILES)
    for what, size, target in (
        ("Download: the site, compressed", compressed((DIST / "site").rglob("*")), "7 MB"),
        ("Download: `gboh.html`", (DIST / "gboh.html").stat().st_size, "10 MB"),
    ):
        yield Wait(what, size, "Bare Pyodide", bare, target, lambda size: f"{size / 1e6:.1f} MB")
