"""Firefox and WebKit, each with just enough of its own protocol to open a page and run a script in it.

Their optimising compilers for WebAssembly are off unless a test asks for them: a short visit never repays that work.
"""

import contextlib
import itertools
import json
import os
import shutil
import signal
import socket
import subprocess
import time
import urllib.request
from pathlib import Path

from helpers import need

SECONDS = 120
BACKSPACE = "\ue003"
# With no graphics card, WebKit would imitate one, at more cost than all its other drawing.
PLAIN_DRAWING = {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "WEBKIT_SKIA_ENABLE_CPU_RENDERING": "1"}
HELPERS = """
const find = async (selector) => {
  for (let tries = 0; tries < 5000; tries++) {
    const found = document.body.getAttribute("aria-busy") === "false" && document.querySelector(selector);
    if (found) return found;
    await new Promise((later) => setTimeout(later, 20));
  }
  throw new Error(`${selector} never came: ${document.body.innerText.slice(0, 300)}`);
};
const click = async (selector) => (await find(selector)).click();
"""


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _when_up(connect):
    deadline = time.monotonic() + SECONDS
    while True:
        try:
            return connect()
        except OSError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.2)


@contextlib.contextmanager
def _running(command, **environment):
    silent = subprocess.DEVNULL
    child = subprocess.Popen(
        command, stdout=silent, stderr=silent, env=os.environ | environment, start_new_session=True
    )
    try:
        yield
    finally:
        os.killpg(child.pid, signal.SIGTERM)
        child.wait()


class Driver:
    def __init__(self, send):
        self._send = send

    def open(self, address):
        self._send("url", {"url": "about:blank"})
        self._send("url", {"url": address})

    def keys(self, keys, pause=0):
        """Press each key, and wait so many milliseconds after it."""
        each = ({"type": "keyDown"}, {"type": "keyUp"}, {"type": "pause", "duration": pause})
        actions = [action if "duration" in action else action | {"value": key} for key in keys for action in each]
        self._send("actions", {"actions": [{"type": "key", "id": "keyboard", "actions": actions}]})

    def reload(self):
        self._send("refresh", {})

    def run(self, script):
        """The body of an async function."""
        wrapped = (
            f"const done = arguments[0]; (async () => {{ {script} }})().then(done, (error) => done(String(error)));"
        )
        return self._send("script", {"script": wrapped, "args": []})


@contextlib.contextmanager
def firefox(optimising=False):
    """Over Marionette, in which each message is its length, a colon and JSON."""
    program, port, numbers = (
        need(shutil.which("firefox-esr") or shutil.which("firefox"), "Firefox"),
        _free_port(),
        itertools.count(),
    )
    profile = Path("firefox-profile").resolve()
    profile.mkdir()
    # With a proxy that nobody answers, it calls no other address. Its own computer goes direct.
    settings = {"marionette.port": port, "network.proxy.type": 1, "network.dns.disablePrefetch": True}
    settings |= {f"network.proxy.{kind}": "127.0.0.1" for kind in ("http", "ssl")}
    settings |= {f"network.proxy.{kind}_port": _free_port() for kind in ("http", "ssl")}
    settings["javascript.options.wasm_optimizingjit"] = optimising
    (profile / "user.js").write_text(
        "".join(f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in settings.items())
    )
    with (
        _running([program, "--headless", "--marionette", "--profile", str(profile)], HOME=str(profile)),
        _when_up(lambda: socket.create_connection(("127.0.0.1", port), SECONDS)) as link,
        link.makefile("rb") as stream,
    ):

        def receive():
            return json.loads(stream.read(int(b"".join(iter(lambda: stream.read(1) or b":", b":")))))

        def send(command, values):
            name = {"url": "Navigate", "script": "ExecuteAsyncScript"}.get(command, command)
            message = json.dumps([0, next(numbers), f"WebDriver:{name}", values]).encode()
            link.sendall(b"%d:%s" % (len(message), message))
            _, _, error, result = receive()
            assert not error, error
            return result.get("value")

        receive()
        send("NewSession", {"timeouts": {"script": SECONDS * 1000}})
        yield Driver(send)


@contextlib.contextmanager
def webkit(optimising=False):
    """WebKitGTK, over WebDriver, on a virtual screen."""
    driver, screen = (
        need(shutil.which("WebKitWebDriver"), "WebKit's driver"),
        need(shutil.which("xvfb-run"), "xvfb-run"),
    )
    program, port = need(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"), None), "MiniBrowser"), _free_port()
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def post(path, values):
        request = urllib.request.Request(f"http://127.0.0.1:{port}/{path}", json.dumps(values).encode())
        return json.load(opener.open(request, timeout=SECONDS))["value"]

    environment = {"HOME": str(Path.cwd()), "JSC_useOMGJIT": json.dumps(optimising), **PLAIN_DRAWING}
    with _running([screen, "--auto-servernum", driver, f"--port={port}"], **environment):
        _when_up(lambda: socket.create_connection(("127.0.0.1", port)).close())
        wanted = {"webkitgtk:browserOptions": {"binary": str(program), "args": ["--automation"]}}
        wanted["timeouts"] = {"script": SECONDS * 1000}
        session = post("session", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]
        paths = {"script": "execute/async"}
        yield Driver(lambda command, values: post(f"session/{session}/{paths.get(command, command)}", values))
