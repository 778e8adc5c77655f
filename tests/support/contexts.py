"""A browser of its own for each test, on which neither the date nor the machine's speed has a bearing."""

import time

from browsing import built, visit

TODAY = 1_798_192_800_000  # in milliseconds; the day of the files in saved/, some of which expire
# Time goes on from that day, in step in all of a context's tabs. In the engine's worker it stands still.
CLOCKS = """(shift) => {
  const [{ now }, { createObjectURL }] = [Date, URL];
  Date.now = () => now() + shift;
  URL.createObjectURL = (blob) =>
    createObjectURL(blob.type === "text/javascript" ? new Blob([blob, "\\nperformance.now = () => 0"], blob) : blob);
}"""
KEEP_THE_WORKER = "Worker = new Proxy(Worker, { construct: (Plain, [script]) => (window.worker = new Plain(script)) })"
ASK_THE_WORKER = """(ask) => window.turn = Promise.resolve(window.turn).then(() => new Promise((answered) => {
  worker.onmessage = ({ data }) => data.progress || answered(data);
  worker.postMessage(ask);
}))"""
# The first message to a worker holds its parts, and each later one is a request. No snapshot ever comes.
BORROW_THE_WORKER = """Worker = class {
  terminate() {}
  async postMessage(message) {
    if (message.makesSnapshot) return;
    this.onmessage({ data: message.wasm ? { ready: true } : await askTheEngine(message) });
  }
}"""
# A page that borrows the worker has no use for the engine's megabytes, neither to fetch nor to keep for offline use.
WITHOUT_THE_PARTS = """{
  const fetchPlainly = fetch;
  fetch = async (address, ...more) =>
    /engine\\/(wasm|python)-/.test(address) ? new Response() : fetchPlainly(address, ...more);
  if (navigator.serviceWorker) navigator.serviceWorker.register = () => new Promise(() => {});
}"""


def new_context(browser):
    context = browser.new_context()
    context.add_init_script(f"({CLOCKS})({TODAY - time.time_ns() // 10**6})")
    return context


class Engine:
    """The app's engine, started once, to answer the pages of many tests. Each request brings all that is stored."""

    def __init__(self, browser):
        self._page = new_context(browser).new_page()
        self._page.add_init_script(KEEP_THE_WORKER)
        visit(self._page, f"{(built() / 'gboh.html').as_uri()}#/armies")

    def serve(self, context, offline=False):
        """Answer the pages of a context. Only with `offline` does its service worker keep the site."""
        context.expose_function("askTheEngine", lambda ask: self._page.evaluate(ASK_THE_WORKER, ask))
        context.add_init_script(BORROW_THE_WORKER)
        if not offline:
            context.add_init_script(WITHOUT_THE_PARTS)
