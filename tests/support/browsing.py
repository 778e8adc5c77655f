"""The app in a real browser: serving it, and pressing its buttons."""

import contextlib
import functools
import http.server
import json
import os
import threading
from pathlib import Path

from helpers import ROOT, need
from playwright.sync_api import expect

DIST = Path(os.environ.get("GBOH_DIST", ROOT / "dist"))
SUB_PATH = "club/app/"
UNFOLD = """(it) => {
  const tab = document.querySelector(`#tab-${it.closest(".panel")?.id} input`);
  if (tab) tab.checked = true;
  while ((it = it.parentElement?.closest("details"))) it.open = true;
}"""
expect.set_options(timeout=30_000)


def built():
    need((DIST / "gboh.html").exists(), "The app from 'make site'")
    return DIST


class _Handler(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path in self.server.instead:
            self._answer(*self.server.instead[self.path])
        else:
            super().do_GET()

    def _answer(self, status, headers, body):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def translate_path(self, path):
        return super().translate_path(path.replace(SUB_PATH, "", 1) if path.startswith(f"/{SUB_PATH}") else "/none")

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def hosted(folder, instead=()):
    """A plain static host, with the folder under a sub-path. Gives its address, and a way to shut it down.

    `instead` has a status, headers and a body for each path at which the host does something else.
    """
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(_Handler, directory=folder))
    server.instead = instead
    threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()

    def stop():
        server.shutdown()
        server.server_close()

    try:
        yield f"http://127.0.0.1:{server.server_port}/{SUB_PATH}", stop
    finally:
        stop()


def settle(page):
    """Wait until gboh has answered all that was asked."""
    page.wait_for_selector("body[aria-busy=false]", state="attached", timeout=60_000)
    return page


def has_snapshot(page, wanted=True):
    """Wait until the site has a snapshot for its next start, or until it has none."""
    assert page.evaluate(f"async () => {{ {await_snapshot(wanted)} }}")
    return page


def await_snapshot(wanted=True):
    """The body of an async function, which says whether that came about."""
    return f"""for (let tries = 0; tries < 500; tries++) {{
      const checksum = (await caches.match("engine/snapshot"))?.headers.get("Checksum");
      if ({"" if wanted else "!"}checksum) return true;
      await new Promise((later) => setTimeout(later, 200));
    }}"""


def visit(page, address):
    page.goto(address)
    return settle(page)


def unfolded(page, selector):
    """The first such element, with every menu, fold and tab that hides it opened."""
    target = page.locator(selector).first
    target.evaluate(UNFOLD)
    return target


def click(page, selector):
    unfolded(page, selector).click()
    return settle(page)


def press(page, value):
    return click(page, f'button[value="{value}"]:not(.unseen)')


def button(page, text):
    return click(page, f'main :is(button, a):text-is("{text}")')


def nav(page, text):
    return click(page, f"nav >> text={text}")


def downloaded(page, selector):
    with page.expect_download() as download:
        click(page, selector)
    download.value.save_as(download.value.suggested_filename)
    return download.value.suggested_filename


def stored(page):
    return page.evaluate("Object.fromEntries(Object.entries(localStorage).filter(([key]) => key !== 'gboh/screen'))")


def armies(page):
    return [json.loads(text) for key, text in stored(page).items() if key.startswith("gboh/army/")]


def begin(page, app, nation="early-macedonian"):
    return click(visit(page, app), f"a[href*='nation={nation}']")


def type_in(page, name, text):
    unfolded(page, f"#names [name={name}]").fill(text)


PHONE = {"width": 360, "height": 700}

STORE = "(all) => Object.entries(all).forEach(([key, text]) => localStorage.setItem(key, text))"


def with_entries(page, site, entries, address):
    page.goto(f"{site}manifest.json")
    page.evaluate(STORE, entries)
    return visit(page, f"{site}#{address}")
