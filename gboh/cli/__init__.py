"""The command line. Commands stay thin, and import what only they need when they run."""

import io
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from gboh.cli.options import group
from gboh.cli.wording import explained
from gboh.errors import GbohError, ImpossibleError
from gboh.render.terminal import say, warn
from gboh.version import __version__

# Each command with the module of this package that has it, and its function or its own group of commands.
COMMANDS = {
    "nations": "nations.nations",
    "show": "nations.show",
    "build": "armies.build",
    "check": "checking.check",
    "export": "armies.export",
    "new": "steps.new",
    "buy": "steps.buy",
    "next": "steps.next_",
    "remove": "steps.remove",
    "undo": "steps.undo",
    "complete": "armies.complete",
    "compare": "nations.compare",
    "price": "prices.price",
    "losses": "table.losses",
    "match": "table.match",
    "serve": "serve.serve",
    "list": "lists.app",
    "event": "handing_out.app",
}


def application(first_word: str = "") -> typer.Typer:
    """Only the command that is asked for is loaded. Help, completion and a misspelling get them all."""
    app = group("Build armies for competition play of the Great Battles of History games.", completion=True)
    app.callback()(_options)
    for name in [first_word] if first_word in COMMANDS else COMMANDS:
        module, attribute = COMMANDS[name].split(".")
        command = getattr(import_module(f"gboh.cli.{module}"), attribute)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        say(f"gboh {__version__}")
        raise typer.Exit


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
        words = sys.argv[1:] if arguments is None else arguments
        application(words[0] if words else "")(arguments, prog_name="gboh")
    except GbohError as error:
        warn(explained(error))
        sys.exit(1 if isinstance(error, ImpossibleError) else 2)
