"""The routes."""

import ipaddress
import socket
from collections.abc import Callable
from io import BytesIO
from urllib.parse import urlsplit

from flask import Flask, Response, abort, redirect, request, send_file
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Response as AnyResponse

from gboh import resources
from gboh.core.checking import changes
from gboh.core.setup import Setup
from gboh.engine.check import check
from gboh.engine.optimise import Objective
from gboh.errors import GbohError, ImpossibleError, InputError, SearchLimitError
from gboh.files.army_file import parse_army
from gboh.files.army_text import army_text
from gboh.files.text import decode
from gboh.render.html import page
from gboh.reports.provenance import CREDIT, basis_of, provenance
from gboh.reports.roster import ESTIMATED, roster, running_rout
from gboh.reports.roster_files import ROSTER_FORMATS, roster_as
from gboh.rules.army import Army
from gboh.rules.counters import Elite, count_estimated
from gboh.rules.terms import Terms
from gboh.search.clock import Clock
from gboh.web import links
from gboh.web.actions import NEWS, act
from gboh.web.turns import SEARCH_SECONDS, Turns
from gboh.web.view import builder
from gboh.words import one_line, slug

MOST_UPLOAD_BYTES = 400_000  # Werkzeug would put a larger upload in a temporary file.
DOWNLOADS = (".toml", *(format_ for format_ in ROSTER_FORMATS if format_ != ".pdf"))
LOCAL_NAMES = ("localhost", "127.0.0.1", "::1")
_ASSETS = {"builder.css": ("base.css", "web/builder.css"), "builder.js": ("web/builder.js",)}
_POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; frame-ancestors 'none'; base-uri 'none'"
_TROUBLE = {
    404: "There is no such page.",
    405: "This page cannot be reached that way.",
    413: f"The file is larger than {MOST_UPLOAD_BYTES // 1000} kB, which no army file is.",
}


def create_app(current_setup: Callable[[], Setup], host: str = "127.0.0.1") -> Flask:
    app, turns, rules = Flask(__name__, static_folder=None), Turns(), current_setup().rules
    app.config["MAX_CONTENT_LENGTH"] = MOST_UPLOAD_BYTES

    def address(army: Army, news: str = "") -> str:
        return f"/army?{links.to_query(army, rules)}" + (f"&news={news}" if news else "")

    @app.before_request
    def refuse_foreign_hosts() -> None:
        if not _is_own(request.headers.get("Host", ""), host):
            raise InputError("This server does not answer to that name.", "Use the address that 'gboh serve' printed.")

    @app.after_request
    def confine(response: Response) -> Response:
        response.headers.update({"Content-Security-Policy": _POLICY, "X-Content-Type-Options": "nosniff"})
        return response

    @app.errorhandler(GbohError)
    def explain(error: GbohError) -> tuple[str, int]:
        return page("web/message.html", title="That did not work", lines=[str(error)], onward=""), 400

    @app.errorhandler(HTTPException)
    def explain_http(error: HTTPException) -> tuple[str, int]:
        code = error.code or 500
        return page(
            "web/message.html", title=error.name, lines=[_TROUBLE.get(code, error.description)], onward=""
        ), code

    @app.get("/")
    def nations() -> str:
        found, warnings = current_setup().nations()
        rows = [(Terms(one, rules), basis_of(one), address(Army(one))) for one in found]
        return page(
            "web/nations.html", nations=rows, errors=[note.message() for note in warnings], rules=rules, credit=CREDIT
        )

    @app.get("/army")
    def army_page() -> AnyResponse | tuple[str, int]:
        setup = current_setup()
        army = links.from_pairs(request.args, setup.lists)
        news, refusal = NEWS.get(request.args.get("news", ""), ""), ""
        if "do" in request.args:
            try:
                return redirect(address(*act(army, request.args, setup, turns)), 303)
            except (ImpossibleError, SearchLimitError) as error:
                refusal = str(error)
        return _builder_page(army, setup, news, refusal), 200

    @app.get("/download/<format_>")
    def download(format_: str) -> Response:
        if f".{format_}" not in DOWNLOADS:
            abort(404)
        verdict = check(links.from_pairs(request.args, current_setup().lists), rules, Clock(SEARCH_SECONDS))
        army = verdict.army
        data = army_text(army, rules).encode() if format_ == "toml" else roster_as(roster(verdict), f".{format_}")
        name = f"{slug(army.name)[:60] or slug(army.nation.id) or 'army'}.{format_}"
        return send_file(BytesIO(data), as_attachment=True, download_name=name)

    @app.post("/open")
    def open_file() -> AnyResponse | str:
        upload = request.files.get("file")
        if upload is None or not upload.filename:
            raise InputError("Choose an army file first.")
        name = one_line(upload.filename)[:100]
        army = parse_army(decode(upload.read(), name), name, current_setup().lists)
        if lines := [note.message() for note in changes(army, rules)]:
            return page(
                "web/message.html", title="Changed since this army was saved", lines=lines, onward=address(army)
            )
        return redirect(address(army), 303)

    @app.get("/<any('builder.css', 'builder.js'):name>")
    def asset(name: str) -> Response:
        text = "".join((resources.folder("templates") / part).read_text("utf-8") for part in _ASSETS[name])
        return Response(text, mimetype="text/css" if name.endswith("css") else "text/javascript")

    return app


def _builder_page(army: Army, setup: Setup, news: str, refusal: str) -> str:
    view = builder(army, setup)
    sheet, terms = roster(view.verdict), view.verdict.terms
    estimates = [ESTIMATED] if count_estimated(terms.pieces.values()) else []
    return page(
        "web/builder.html",
        view=view,
        roster=sheet,
        rout=running_rout(view.verdict),
        state=links.to_pairs(army, setup.rules),
        query=links.to_query(army, setup.rules),
        news=news,
        refusal=refusal,
        goals=list(Objective),
        levels=list(Elite),
        notes=[*estimates, *army.nation.notes, *sheet.rule_changes, *provenance(terms, terms.pieces).lines],
    )


def _is_own(header: str, host: str) -> bool:
    """A foreign site can point its own name at this machine, but cannot send a bare address as the Host."""
    try:
        name = urlsplit(f"//{header}").hostname or ""
        if name in LOCAL_NAMES or host in LOCAL_NAMES:
            return name in LOCAL_NAMES and "@" not in header
        return name in (host.lower(), socket.gethostname().lower()) or bool(ipaddress.ip_address(name))
    except ValueError:
        return False
