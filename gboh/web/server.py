"""The app's pages over HTTP, for the player's own computer. The server stores nothing."""

import ipaddress
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from urllib.parse import urlsplit

from flask import Flask, Response, abort, jsonify, redirect, request, send_file
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Response as AnyResponse

from gboh import resources
from gboh.armies.choices import FreePicks
from gboh.armies.setup import Setup
from gboh.errors import SearchLimitError
from gboh.search.clock import Clock
from gboh.sheets.render.html import page
from gboh.web.exchange import LOCAL_NAMES, NEEDS_SCRIPTS, Answer, Ask, File, Host, ask_from_json, for_scripts
from gboh.web.router import NO_PAGE, respond, trouble
from gboh.words import one_line

MOST_FORM_BYTES = 400_000  # Werkzeug would put a larger upload in a temporary file.
MOST_SCRIPT_BYTES = 50_000_000  # A page's script sends all that the browser has stored, and perhaps a backup.
FOREIGN = "This server does not answer to that name. Use the address that 'gboh serve' printed."
_POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; frame-ancestors 'none'; base-uri 'none'"
_TROUBLE = {
    404: NO_PAGE,
    405: "This page cannot be reached that way.",
    413: f"The file is larger than {MOST_FORM_BYTES // 1000} kB, which no army file is.",
}
SEARCH_SECONDS = 5.0
WAIT_SECONDS = SEARCH_SECONDS + 1  # long enough for the search in front to end
MOST_IN_LINE = 8  # long searches, running or waiting; each takes up one of the server's threads
BUSY = "The builder is busy optimising other armies. Try again in a few seconds."


def create_app(current_setup: Callable[[], Setup], address: str = "127.0.0.1") -> Flask:
    app, picks, turns = Flask(__name__, static_folder=None), FreePicks(), Turns()
    app.config["MAX_CONTENT_LENGTH"] = MOST_FORM_BYTES

    def host() -> Host:
        return Host(current_setup(), picks, turns.turn)

    @app.before_request
    def refuse_foreign_hosts() -> AnyResponse | None:
        return None if _is_own(request.headers.get("Host", ""), address) else _whole(trouble(Ask(host(), ""), FOREIGN))

    @app.after_request
    def confine(response: Response) -> Response:
        response.headers.update({"Content-Security-Policy": _POLICY, "X-Content-Type-Options": "nosniff"})
        return response

    @app.errorhandler(HTTPException)
    def explain(error: HTTPException) -> AnyResponse:
        code = error.code or 500
        return _whole(trouble(Ask(host(), ""), _TROUBLE.get(code, error.description or ""), code))

    @app.get("/")
    @app.get("/<path:path>")
    def without_scripts(path: str = "") -> AnyResponse:
        params = {key: ",".join(values) if key == "without" else values[0] for key, values in request.args.lists()}
        answer = respond(Ask(host(), f"/{path}", params))
        answer.status = 200 if answer.problem == NEEDS_SCRIPTS else answer.status  # The page's script asks again.
        return _whole(answer)

    @app.post("/open")
    def open_file() -> AnyResponse:
        upload = request.files.get("file")
        files = [File(one_line(upload.filename)[-100:], upload.read())] if upload and upload.filename else []
        return _whole(respond(Ask(host(), "/open", request.form.to_dict(), files)))

    @app.post("/ask")
    def for_a_script() -> Response:
        request.max_content_length = MOST_SCRIPT_BYTES
        try:
            ask = ask_from_json(request.get_json(), host())
        except (KeyError, TypeError, ValueError, AttributeError):
            abort(400)
        return jsonify(respond(ask).to_json())

    @app.get("/builder.css")
    def style() -> Response:
        return Response(page("web/app.css"), mimetype="text/css")

    @app.get("/builder.js")
    def entry() -> Response:
        return Response('import "/scripts/served.js";', mimetype="text/javascript")

    @app.get("/scripts/<name>.js")
    def script(name: str) -> Response:
        scripts = {path.stem: path for path in (resources.folder("templates") / "scripts").glob("*.js")}
        return Response(scripts[name].read_bytes(), mimetype="text/javascript") if name in scripts else abort(404)

    return app


def _whole(answer: Answer) -> AnyResponse:
    if answer.onward:
        return redirect(answer.address, 303)
    if answer.download:
        return send_file(BytesIO(answer.download.data), as_attachment=True, download_name=answer.download.name)
    whole = page("web/served.html", root="", title=answer.title, main=answer.html, for_scripts=for_scripts())
    return Response(whole, answer.status)


def _is_own(header: str, host: str) -> bool:
    """Whether a Host header names this server. A foreign site can point a name here, but not a bare address."""
    try:
        name = urlsplit(f"//{header}").hostname or ""
        if name in LOCAL_NAMES or host in LOCAL_NAMES:
            return name in LOCAL_NAMES and "@" not in header
        return name in (host.lower(), socket.gethostname().lower()) or bool(ipaddress.ip_address(name))
    except ValueError:
        return False


class Turns:
    def __init__(self) -> None:
        self._line, self._turn = threading.Semaphore(MOST_IN_LINE), threading.Lock()

    @contextmanager
    def turn(self) -> Iterator[Clock]:
        """Wait for a turn to search. Together, long searches would be no faster, and would slow every page."""
        if not self._line.acquire(blocking=False):
            raise SearchLimitError(BUSY)
        try:
            if not self._turn.acquire(timeout=WAIT_SECONDS):
                raise SearchLimitError(BUSY)
            try:
                yield Clock(SEARCH_SECONDS)
            finally:
                self._turn.release()
        finally:
            self._line.release()
