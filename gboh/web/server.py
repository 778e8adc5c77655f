"""The app over HTTP, for `gboh serve`. The server stores nothing, and only a page's script can press a button."""

import ipaddress
import socket
from collections.abc import Callable
from io import BytesIO
from urllib.parse import urlsplit

from flask import Flask, Response, abort, jsonify, request, send_file
from werkzeug.exceptions import HTTPException

from gboh import resources
from gboh.armies.setup import Setup
from gboh.sheets.render.html import page
from gboh.web.exchange import LOCAL_NAMES, Answer, Ask, Browser, Host, ask_from_json, for_scripts
from gboh.web.router import respond, trouble

MOST_REQUEST_BYTES = 50_000_000  # A page's script sends all that the browser has stored, and perhaps a backup.
FOREIGN = "This server does not answer to that name. Use the address that 'gboh serve' printed."
_POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; frame-ancestors 'none'; base-uri 'none'"
_NO_SCRIPT = Browser(refreshing=True)  # Nothing is stored, and no page is made in haste: nobody may ask again.


def create_app(current_setup: Callable[[], Setup], address: str = "127.0.0.1") -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MOST_REQUEST_BYTES

    def refusal(problem: str, status: int) -> Response:
        return _response(trouble(Ask(Host(current_setup()), ""), problem, status))

    @app.before_request
    def refuse_foreign_hosts() -> Response | None:
        return None if _is_own(request.headers.get("Host", ""), address) else refusal(FOREIGN, 400)

    @app.after_request
    def confine(response: Response) -> Response:
        response.headers.update({"Content-Security-Policy": _POLICY, "X-Content-Type-Options": "nosniff"})
        return response

    @app.errorhandler(HTTPException)
    def explain(error: HTTPException) -> Response:
        return refusal(error.description or "", error.code or 500)

    @app.get("/")
    @app.get("/<path:path>")
    def page_or_file(path: str = "") -> Response:
        return _response(respond(Ask(Host(current_setup()), f"/{path}", request.args.to_dict(), browser=_NO_SCRIPT)))

    @app.post("/ask")
    def answer_for_a_script() -> Response:
        try:
            ask = ask_from_json(request.get_json(), Host(current_setup()))
        except (KeyError, TypeError, ValueError, AttributeError):
            abort(400)
        return jsonify(respond(ask).to_json())

    @app.get("/builder.css")
    def style() -> Response:
        return Response(page("web/app.css"), mimetype="text/css")

    @app.get("/scripts/<name>.js")
    def script(name: str) -> Response:
        scripts = {path.stem: path for path in (resources.folder("templates") / "scripts").glob("*.js")}
        return Response(scripts[name].read_bytes(), mimetype="text/javascript") if name in scripts else abort(404)

    return app


def _response(answer: Answer) -> Response:
    """The answer's download, or else its page with the head and the script around it."""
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
