"""The site on hosts that have ways of their own, and in a browser that loses what it kept."""

import gzip
import json
import re
import shutil
from pathlib import Path

import pytest
from browsing import SUB_PATH, built, button, click, hosted, press, visit
from helpers import edit, read, write
from other_browsers import webkit
from playwright.sync_api import Error, expect

pytestmark = pytest.mark.engine("shared", offline=True)

FOLDER, PAGE = f"/{SUB_PATH}", f"/{SUB_PATH}index.html"
NOT_FOUND = (404, {}, b"")
# It keeps the page as the host gave it, by a redirect or not, and from then on shows nothing else.
WORKER_THAT_LOCKS_OUT = b"""
const cache = caches.open(`gboh ${registration.scope} older`);
oninstall = (event) => event.waitUntil(cache.then((it) => it.add("./")));
onactivate = () => clients.claim();
onfetch = (event) => event.request.mode === "navigate" && event.respondWith(cache.then((it) => it.match("./")));
"""
# Goes before the worker's script, and notes what each small module of WebAssembly exports, as it is compiled.
SPY = """{
  const { compile, Module } = WebAssembly;
  const noted = (module) => (postMessage({ exports: Module.exports(module).map(({ name }) => name) }), module);
  WebAssembly.compile = (bytes) => compile(bytes).then(noted);
  WebAssembly.Module = new Proxy(Module, { construct: (_, [bytes]) => noted(new Module(bytes)) });
}"""
# Gives those exports once gboh is up, but for `f`, by which any function of JavaScript is wrapped.
START_THE_WORKER = """async (parts) => {
  const [wasm, python] = await Promise.all(parts.map(async (part) => (await fetch(part)).arrayBuffer()));
  const [worker, names] = [new Worker("worker.js"), []];
  worker.postMessage({ wasm, python });
  return new Promise((done) => (worker.onmessage = ({ data }) => {
    if (data.exports) names.push(...data.exports.filter((name) => name !== "f"));
    else done(data.error ?? names);
  }));
}"""


def moved_to(path):
    return 301, {"Location": path}, b""


def rewritten(content_type):
    return 200, {"Content-Type": content_type}, b"{}"


@pytest.fixture
def copy():
    return Path(shutil.copytree(built() / "site", "host")).resolve()


def next_release(*files):
    old = re.search(r'gboh-release" content="(\w+)', read(built() / "site" / "index.html"))[1]
    for file in files:
        edit(file, old, "0123456789ab")


def works_offline(page, address):
    """Opens the page, and gives the service worker's word to it."""
    page.add_init_script("navigator.serviceWorker?.addEventListener('message', ({ data }) => (window.word = data))")
    page.goto(address)
    return page.wait_for_function("() => window.word").json_value()["worksOffline"]


def let_the_new_worker_take_over(page):
    """It looks for one at once, which a browser does some time after each visit."""
    page.evaluate("""async () => {
      navigator.serviceWorker.oncontrollerchange = () => (window.isTakenOver = true);
      await (await navigator.serviceWorker.ready).update();
    }""")
    page.wait_for_function("() => window.isTakenOver")


def lose(page, part=None):
    """One part of the engine, or the whole cache."""
    script = """async (part) => {
      const [name] = await caches.keys();
      if (!part) return caches.delete(name);
      return (await caches.open(name)).delete(document.getElementById(part).dataset.address);
    }"""
    assert page.evaluate(script, part)
    page.goto("about:blank")


def opens_whole(page, address):
    """The page and all the engine's parts, with nothing from the browser's ordinary cache."""
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    page.goto("about:blank")
    page.goto(address)
    parts = "[...document.querySelectorAll('[data-address]')].map((part) => fetch(part.dataset.address))"
    return page.evaluate(f"async () => (await Promise.all({parts})).map((part) => part.ok)") == [True] * 4


@pytest.mark.parametrize(
    "instead",
    [
        pytest.param({FOLDER: moved_to(PAGE)}, id="folder to page"),
        pytest.param({PAGE: moved_to(FOLDER)}, id="page to folder"),
        pytest.param({FOLDER: rewritten("text/html")}, id="a listing at the folder"),
        pytest.param(
            {f"{FOLDER}icon-192.png": rewritten("image/png"), f"{FOLDER}manifest.json": rewritten("text/json")},
            id="rewritten extras",
        ),
    ],
)
def test_it_opens_offline_at_both_its_addresses(page, instead):
    with hosted(built() / "site", instead) as (site, _):
        assert works_offline(page, f"{site}index.html")
        expect(page.locator("#online-only")).to_be_hidden()
    assert opens_whole(page, site)
    assert opens_whole(page, f"{site}index.html?from=a-forum")


@pytest.mark.engine("own")
def test_a_shared_link_opens_on_a_host_with_no_folder_index(page):
    with hosted(built() / "site", {FOLDER: NOT_FOUND}) as (site, _):
        assert works_offline(page, f"{site}index.html")
    press(click(visit(page, site), "a[href*='nation=early-macedonian']"), "buy companion")
    assert button(page, "Share").input_value("#link").startswith(f"{site}index.html#gboh1-")


def test_without_its_last_slash_the_address_opens_offline_if_the_host_has_moved_it_for_good(page):
    with hosted(built() / "site", {FOLDER[:-1]: moved_to(FOLDER)}) as (site, _):
        assert works_offline(page, site)
    page.goto(site[:-1])
    assert (page.url, page.title()) == (site, "Choose a nation · gboh")


def test_a_player_who_was_locked_out_gets_back_in_though_an_older_tab_is_open(page):
    script = f"{FOLDER}offline.js"
    instead = {FOLDER: moved_to(PAGE), script: (200, {"Content-Type": "text/javascript"}, WORKER_THAT_LOCKS_OUT)}
    with hosted(built() / "site", instead) as (site, _):
        page.goto(site)
        page.evaluate("localStorage.setItem('gboh/mine', 'kept')")
        page.wait_for_function("() => navigator.serviceWorker.controller")
        with pytest.raises(Error, match="ERR_FAILED"):
            page.context.new_page().goto(site)
        del instead[script]
        let_the_new_worker_take_over(page)
    later = page.context.new_page()
    assert opens_whole(later, site)
    assert later.evaluate("({ ...localStorage })") == {"gboh/mine": "kept"}


@pytest.mark.parametrize("lost", [None, "part-wasm"])
def test_what_the_cache_has_lost_is_fetched_again(page, lost):
    with hosted(built() / "site") as (site, _):
        assert works_offline(page, site)
        lose(page, lost)
        assert works_offline(page, site)
    assert opens_whole(page, site)


def test_an_emptied_cache_takes_nothing_of_another_release_and_gives_way_to_it(page, copy):
    with hosted(copy) as (site, _):
        assert works_offline(page, site)
        lose(page)
        next_release(copy / "index.html")
        assert not works_offline(page, site)
        expect(page.locator("#online-only")).to_be_visible()
        assert page.evaluate("caches.keys()") == []
        next_release(copy / "offline.js")
        let_the_new_worker_take_over(page)
        expect(page.locator("#online-only")).to_be_hidden()
        expect(page.locator("#update")).to_be_hidden()
    assert opens_whole(page, site)


@pytest.mark.parametrize("cause", ["no https", "no worker", "another release"])
def test_the_player_is_told_when_it_cannot_work_offline(page, copy, cause):
    if cause == "no https":
        page.add_init_script("delete Navigator.prototype.serviceWorker")
    elif cause == "no worker":
        (copy / "offline.js").unlink()
    else:
        next_release(copy / "offline.js")
    with hosted(copy) as (site, _):
        page.goto(site)
        expect(page.get_by_text("gboh cannot work offline")).to_be_visible()
        expect(page.locator("#trouble")).to_be_hidden()


@pytest.mark.engine("own")
def test_webkit_runs_the_engine_without_webassemblys_garbage_collection(page, copy):
    (script,) = copy.glob("engine/worker-*")
    write(copy / "worker.js", SPY + gzip.decompress(script.read_bytes()).decode())
    write(copy / "empty.html", "")
    parts = json.dumps([f"engine/{next(copy.glob(f'engine/{name}-*')).name}" for name in ("wasm", "python")])
    with hosted(copy) as (site, _), webkit() as browser:
        browser.open(f"{site}empty.html")
        assert browser.run(f"return ({START_THE_WORKER})({parts})") == []
        page.goto(f"{site}empty.html")
        assert {"trampoline_call", "JsvError_Check"} <= set(page.evaluate(f"({START_THE_WORKER})({parts})"))


def test_the_app_and_the_terminal_read_toml_1_1(run, page, site):
    write("army.toml", 'nation = "greek"\nname = "\\x41thens"\nelite = {\n  # over several lines\n}\n')
    assert "Athens" in run("check army.toml", code=1).out
    visit(page, site).set_input_files("[type=file]", "army.toml")
    expect(button(page, "Open").locator("h1")).to_contain_text("Athens")
