"""How the app starts: from a snapshot or without one, and what the player can do meanwhile."""

import json
import shutil
from pathlib import Path

import pytest
from browsing import await_snapshot, built, click, has_snapshot, hosted, nav, press, settle, visit
from contexts import new_context
from other_browsers import HELPERS, firefox, webkit
from playwright.sync_api import expect

GREEKS, MACEDONIANS = "a[href*='nation=greek']", "a[href*='nation=early-macedonian']"
COMPANION = ".rows button[value='buy companion']"
PHALANX = ".rows button[value='buy macedon-ph']"
# Notes how each worker is started. With `?deaf`, one from a snapshot fails at every request.
WATCH = """
window.starts = [];
const post = Worker.prototype.postMessage;
Worker.prototype.postMessage = function (message) {
  if (message.wasm) starts.push((this.how = message.makesSnapshot ? "maker" : message.snapshot ? "fast" : "plain"));
  post.call(this, !message.wasm && this.how === "fast" && location.search === "?deaf" ? "no JSON" : message);
};
"""
# The engine starts only when the test calls `letStart()`.
HOLD = """{
  const [post, held] = [Worker.prototype.postMessage, new Promise((go) => (window.letStart = go))];
  Worker.prototype.postMessage = function (message) { held.then(() => post.call(this, message)) };
}"""
# Puts the good snapshot back, or one with a byte changed. If it is `sealed`, it gets the right checksum.
CHANGE = """async ({ byte, sealed, headers }) => {
  const cache = await caches.open((await caches.keys())[0]);
  const old = await cache.match("engine/snapshot");
  window.good ??= { headers: Object.fromEntries(old.headers), body: new Uint8Array(await old.arrayBuffer()) };
  const body = good.body.slice();
  if (byte !== undefined) body[byte] ^= 1;
  if (sealed) headers = { checksum: new Uint32Array(await crypto.subtle.digest("SHA-256", body)).join("-") };
  await cache.put("engine/snapshot", new Response(body, { headers: { ...good.headers, ...headers } }));
}"""
BUILD_AND_COUNT_FAILURES = """
await click("a[href*='nation=greek']");
await click("button[value=finish]");
await find("#print");
return (await caches.match("engine/snapshot")).headers.get("Failures");
"""
SHORT_OF_ROOM = "navigator.storage.estimate = async () => ({ quota: 100e6, usage: 20e6 })"


def links(page):
    entries = page.evaluate("({ ...localStorage })")
    return [json.loads(text)["link"] for key, text in entries.items() if key.startswith("gboh/army/")]


@pytest.fixture(scope="module")
def first_visit(browser):
    """A tab that has made a snapshot, and holds on to a good copy of it. The host is gone by then."""
    with new_context(browser) as context:
        context.add_init_script(WATCH)
        with hosted(built() / "site") as (site, _):
            page = has_snapshot(visit(context.new_page(), site))
        assert page.evaluate("starts") == ["plain", "maker"]
        page.evaluate(CHANGE, {})
        yield page


@pytest.fixture
def come_back(first_visit):
    """Opens the app in a new tab, after a change to its snapshot."""
    pages = []

    def come_back(query="", script="", **change):
        first_visit.evaluate(CHANGE, change)
        pages.append(page := first_visit.context.new_page())
        page.add_init_script(script)
        return visit(page, f"{first_visit.url.partition('#')[0]}{query}#/armies")

    yield come_back
    for page in pages:
        page.close()
    first_visit.evaluate("localStorage.clear()")


def surprise(page):
    press(click(nav(page, "Build"), MACEDONIANS), "finish")
    expect(page.locator("#trouble")).to_be_hidden()
    return page.url


def test_two_starts_from_one_snapshot_give_different_armies(come_back):
    one, other = come_back(), come_back()
    assert surprise(one) != surprise(other)
    assert len(links(one)) == 2
    assert one.evaluate("starts") == other.evaluate("starts") == ["fast"]
    assert "Persian" in click(nav(one, "Club"), "main a[href$=lists]").inner_text(
        "main"
    )  # The snapshot lacks its module.


@pytest.mark.parametrize(
    ("change", "starts"),
    [
        pytest.param({"byte": 9_000_000}, ["plain"], id="damaged"),
        pytest.param({"byte": 4, "sealed": True}, ["fast", "plain"], id="refused by Pyodide"),
        pytest.param({"query": "?deaf"}, ["fast", "plain"], id="fails at a request"),
        pytest.param({"headers": {"browser": "an older one"}}, ["plain"], id="of another browser"),
        pytest.param({"script": "caches.match = () => Promise.reject(new Error('No'))"}, ["plain"], id="unreadable"),
    ],
)
def test_the_plain_start_takes_over_unnoticed(come_back, change, starts):
    page = come_back(**change)
    expect(page.locator("[data-page=armies]")).to_be_visible()
    expect(page.locator("#trouble")).to_be_hidden()
    assert page.evaluate("starts")[: len(starts)] == starts


def test_a_damaged_snapshot_is_made_again(come_back):
    page = has_snapshot(come_back(byte=9_000_000))
    page.reload()
    assert surprise(settle(page)) and page.evaluate("starts") == ["fast"]


def test_the_snapshot_gives_up_its_room_when_that_is_short(come_back):
    page = has_snapshot(come_back(script=SHORT_OF_ROOM), False)
    assert page.evaluate("starts") == ["fast"]


def test_so_it_does_in_chrome_which_makes_its_quota_up(first_visit, come_back):
    chrome, site = first_visit.context.new_cdp_session(first_visit), {"origin": first_visit.evaluate("origin")}
    chrome.send("Storage.overrideQuotaForOrigin", site | {"quotaSize": 150e6})
    try:
        has_snapshot(come_back(), False)
    finally:
        chrome.send("Storage.overrideQuotaForOrigin", site)


def test_the_snapshot_goes_with_its_release(page):
    host = Path(shutil.copytree(built() / "site", "host")).resolve()
    with hosted(host) as (site, _):
        old = has_snapshot(visit(page, site)).get_attribute("meta[name=gboh-release]", "content")
        for file in (host / "index.html", host / "offline.js"):
            file.write_bytes(file.read_bytes().replace(old.encode(), b"0123456789ab"))
        page.add_init_script(WATCH)
        page.evaluate("async () => void (await navigator.serviceWorker.ready).update()")
        with page.expect_navigation():
            page.click("#update button")
        assert nav(page, "My armies").evaluate("starts")[0] == "plain"
        assert old not in str(page.evaluate("caches.keys()"))


@pytest.mark.parametrize("launch", [firefox, webkit])
def test_other_browsers_start_from_a_snapshot(launch):
    """A snapshot that failed would be thrown away."""
    with hosted(built() / "site") as (site, stop), launch(optimising=True) as other:
        other.open(site)
        assert other.run(await_snapshot()) is True
        stop()
        other.open(site)
        assert other.run(HELPERS + BUILD_AND_COUNT_FAILURES) == "0"


@pytest.fixture
def early(page, site):
    """The nations, with an engine that has yet to start."""
    page.add_init_script(HOLD)
    page.goto(site)
    return page


def started(page):
    page.evaluate("letStart()")
    return settle(page)


@pytest.mark.engine("shared")
def test_he_reads_the_nations_and_his_taps_are_kept(early):
    early.click(GREEKS)
    expect(early.locator("[data-page='army greek']")).to_be_visible()
    early.go_back()
    early.click(MACEDONIANS)
    for selector in (PHALANX, PHALANX, COMPANION):
        early.click(selector)
    assert [early.get_attribute(one, "data-taken") for one in (PHALANX, COMPANION)] == ["2", "1"]
    expect(early.locator("#starting")).to_be_visible()
    (link,) = links(started(early))
    assert "2%2Amacedon-ph" in link and "companion" in link and early.url.endswith(link)
    assert not early.locator("[data-taken]").count()
    assert "companion" not in press(early, "undo").url and "2%2Amacedon-ph" in early.url


@pytest.mark.engine("shared")
@pytest.mark.parametrize("leave", [lambda page: page.go_back(), lambda page: page.click("nav >> text=Build")])
def test_a_tap_is_kept_though_he_leaves_its_page(early, leave):
    early.click(MACEDONIANS)
    early.click(PHALANX)
    leave(early)
    (link,) = links(started(early))
    assert "macedon-ph" in link
    expect(early.locator("[data-page=nations]")).to_be_visible()


@pytest.mark.engine("shared")
def test_a_tap_is_kept_though_he_leaves_its_page_and_comes_back(early):
    early.click(MACEDONIANS)
    early.click(PHALANX)
    early.go_back()
    early.go_forward()
    (link,) = links(started(early))
    assert "macedon-ph" in link
    assert "companion" in press(early, "buy companion").url


@pytest.mark.engine("shared")
def test_the_engines_answer_leaves_the_focus_where_it_is(early):
    early.click(GREEKS)
    expect(early.locator("#army h1")).to_be_focused()
    expect(started(early).locator("#army h1")).to_be_focused()


@pytest.mark.engine("shared")
def test_a_double_click_on_a_nation_buys_nothing(early):
    early.click(MACEDONIANS)
    early.locator(PHALANX).dispatch_event("click", {"detail": 2})
    assert not links(started(early))


@pytest.mark.engine("shared")
@pytest.mark.parametrize("key", ["gboh/rules", "gboh/list/0123456789ab", "gboh/collection"])
def test_no_page_of_the_standard_game_is_shown_to_a_player_with_his_own(early, site, key):
    early.click(MACEDONIANS)
    address = early.url
    early.evaluate("(key) => localStorage.setItem(key, '{}')", key)
    early.goto("about:blank")
    early.goto(address)
    expect(early.locator("#starting")).to_be_visible()
    expect(early.locator("main")).to_be_empty()
    expect(started(early).locator(PHALANX)).to_be_visible()
