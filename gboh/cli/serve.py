"""The serve command."""

import contextlib
import errno
import sys
from typing import Annotated

import typer

from gboh.cli import options as shared
from gboh.cli import terminal
from gboh.cli.wording import warn_of
from gboh.disk.workspace import Workspace
from gboh.errors import InputError

USUAL_PORT = 2350
THREADS = 16  # so that a few searches for the best army hold up no other page


def serve(
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="The port to listen on; 0 takes any free one.")
    ] = USUAL_PORT,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="The address to listen on. 0.0.0.0 lets in your whole network.")
    ] = "127.0.0.1",
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")] = False,
    rules: shared.RulesOption = None,
    collection: shared.CollectionOption = None,
) -> None:
    """Build armies in the browser."""
    import logging
    import socket
    import threading
    import webbrowser

    import waitress

    from gboh.web.server import MOST_REQUEST_BYTES, create_app

    workspace = Workspace(rules, collection)
    warn_of(workspace.setup.typos([]))
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is busy: is gboh already serving? Close that, or choose another with --port."
            ) from None
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
    shown = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    address = f"http://{shown}:{listener.getsockname()[1]}/"
    app = create_app(workspace.current_setup, host)
    terminal.say(f"The army builder is at {address}\nKeep this window open while you use it. Ctrl-C stops it.")
    sys.stdout.flush()
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    # With buffers as large as a request may be, nothing overflows into a temporary file.
    sizes = dict.fromkeys(("max_request_body_size", "inbuf_overflow", "outbuf_overflow"), MOST_REQUEST_BYTES)
    with contextlib.suppress(KeyboardInterrupt):
        waitress.serve(app, sockets=[listener], threads=THREADS, ident="gboh", _quiet=True, **sizes)
