"""The app from `make site`, in Chromium. Times are taken within the page."""

import gzip
import random
import statistics
import sys
from pathlib import Path

import gboh
from bench.measure import RUNS, report, report_spread
from bench.shock import two_armies
from gboh.files.links import to_code
from gboh.render.pdf import find_browser
from gboh.rules.ruleset import RULES_1996

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from browsing import DIST, button, click, hosted, press, visit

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
PHONE = {"width": 360, "height": 700}


def marks_of(context, address, last):
    page = context.new_page()
    page.add_init_script(WATCH)
    page.goto(address)
    page.wait_for_function(f"() => marks.{last} > 0", polling=500)
    marks = page.evaluate("marks")
    page.close()
    return marks


def first_visit(launch, address):
    """Each in a new browser, with nothing cached."""
    runs = []
    for _ in range(RUNS):
        browser = launch()
        browser.new_page().wait_for_timeout(1000)  # until the browser itself has started
        runs.append(marks_of(browser.new_context(viewport=PHONE), address, "click"))
        browser.close()
    return {name: statistics.median(run[name] for run in runs) / 1000 for name in ("nations", "click")}


def clicks(page, address):
    """Whole Persian armies, the largest list, picked in a random order with every group unfolded."""
    dice, seconds = random.Random(6), []
    for seed in range(3):
        click(visit(page, address), "a[href*=persian]")
        page.evaluate("document.querySelectorAll('.group').forEach((group) => (group.open = true))")
        ids = gboh.build("persian", seed=seed).all_ids
        seconds += [[ms / 1000 for ms in page.evaluate(CLICK, f"buy {id_}")] for id_ in dice.sample(ids, len(ids))]
    return zip(*seconds, strict=True)


def saved_game(page, address):
    press(click(visit(page, address), "a[href*=roman]"), "finish")
    button(button(page, "Play"), "Start the game").click("[data-row] .name")
    return statistics.median(marks_of(page.context, f"{address}#/play", "game")["game"] for _ in range(RUNS)) / 1000


def match_up(launch, address):
    """From the address of the match sheet until it is drawn, in a new browser that has just started gboh."""
    first, second = (to_code(army, RULES_1996) for army in two_armies())
    seconds = []
    for _ in range(RUNS):
        browser = launch()
        page = visit(browser.new_context(viewport=PHONE).new_page(), f"{address}#/armies")
        seconds.append(page.evaluate(GO, f"/match?a1_code={first}&b1_code={second}") / 1000)
        browser.close()
    return statistics.median(seconds)


def measure():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, hosted(DIST / "site") as (site, _):

        def launch():
            quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
            return playwright.chromium.launch(executable_path=find_browser(), args=quiet)

        for name, address in {"site": site, "file": (DIST / "gboh.html").as_uri()}.items():
            first = first_visit(launch, address)
            report(f"The {name}: nations on screen", f"{first['nations']:.2f} s", "0.5 s")
            report(f"The {name}: a nation chosen and its first counter bought", f"{first['click']:.2f} s", "3 s")
            browser = launch()
            page = browser.new_context(viewport=PHONE).new_page()
            drawn, settled = clicks(page, address)
            report_spread(f"The {name}: a click drawn", drawn, "100 ms")
            report_spread(f"The {name}: its dead ends settled too", settled, "")
            report(f"The {name}: a saved game back on screen", f"{saved_game(page, address):.2f} s", "0.5 s")
            browser.close()
            report(f"The {name}: that match sheet", f"{match_up(launch, address):.2f} s", "2 s")
    files = [path.read_bytes() for path in (DIST / "site").rglob("*") if path.is_file()]
    report("The site, compressed", f"{sum(len(gzip.compress(data)) for data in files) / 1e6:.1f} MB", "7 MB")
    report("The file", f"{(DIST / 'gboh.html').stat().st_size / 1e6:.1f} MB", "10 MB")
