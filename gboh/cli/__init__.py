"""The command line. Commands stay thin, and import what only they need when they run."""

import io
import sys
from collections.abc import Callable, Sequence
from typing import Annotated

import typer

from gboh.cli import armies, checking, events, handing_out, lists, nations, prices, serve, steps, table
from gboh.cli.options import group
from gboh.errors import GbohError, ImpossibleError
from gboh.render.terminal import say, warn
from gboh.version import __version__

app = group("Build armies for competition play of the Great Battles of History games.", completion=True)
COMMANDS: dict[str, Callable[..., None]] = {
    "nations": nations.nations,
    "show": nations.show,
    "build": armies.build,
    "check": checking.check,
    "export": armies.export,
    "new": steps.new,
    "buy": steps.buy,
    "next": steps.next_,
    "remove": steps.remove,
    "undo": steps.undo,
    "complete": armies.complete,
    "compare": nations.compare,
    "price": prices.price,
    "losses": table.losses,
    "match": table.match,
    "serve": serve.serve,
}
for name, command in COMMANDS.items():
    app.command(name)(command)
app.add_typer(lists.app, name="list")
app.add_typer(events.app, name="event")
events.app.add_typer(handing_out.app)


def _print_version(asked: bool) -> None:
    if asked:
        say(f"gboh {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    pass


def main(arguments: Sequence[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # An old Windows code page lacks many letters.
    try:
        app(arguments, prog_name="gboh")
    except GbohError as error:
        warn(str(error))
        sys.exit(1 if isinstance(error, ImpossibleError) else 2)
