"""The command line. Commands stay thin, and import what only they need when they run."""

import contextlib
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from gboh.cli import streams
from gboh.cli.options import group
from gboh.cli.terminal import say, warn
from gboh.cli.wording import explained
from gboh.errors import GbohError, ImpossibleError, InputError
from gboh.version import __version__

# Each command with the module of this package that has it, and its function or its own group of commands.
COMMANDS = {
    "nations": "nations.nations",
    "show": "nations.show",
    "build": "armies.build",
    "check": "checking.check",
    "export": "armies.export",
    "new": "buying.new",
    "buy": "buying.buy",
    "next": "buying.next_",
    "remove": "buying.remove",
    "undo": "buying.undo",
    "complete": "armies.complete",
    "compare": "nations.compare",
    "price": "prices.price",
    "audit": "prices.audit",
    "odds": "odds.odds",
    "losses": "table.losses",
    "match": "table.match",
    "pull": "table.pull",
    "stand-ins": "table.stand_ins",
    "serve": "serve.serve",
    "rules": "rules.app",
    "list": "lists.app",
    "event": "events.app",
}


def application(first_word: str = "") -> typer.Typer:
    """The program, with only the command that is asked for loaded. Help and a misspelling load them all."""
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
    words = sys.argv[1:] if arguments is None else arguments
    with streams.guarded():
        try:
            _refuse_powershell_completion(words)
            try:
                application(words[0] if words else "")(arguments, prog_name="gboh")
            finally:
                streams.check_output()
        except GbohError as error:
            warn(explained(error))
            sys.exit(1 if isinstance(error, ImpossibleError) else 2)


def _refuse_powershell_completion(words: Sequence[str]) -> None:
    """Refuse to install completion in PowerShell, where typer would let any script run from then on."""
    if "--install-completion" not in words:
        return
    import shellingham

    with contextlib.suppress(shellingham.ShellDetectionFailure):
        if shellingham.detect_shell()[0] in ("powershell", "pwsh"):
            raise InputError(
                "In PowerShell this would lift the execution policy, which guards your computer, so nothing was done.",
                "'gboh --show-completion' prints the lines to add to your profile.",
            )
