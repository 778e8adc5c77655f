"""The command line. Commands stay thin, and import what only they need when they run."""

import contextlib
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from gboh.cli import terminal
from gboh.cli.options import group
from gboh.cli.terminal import say, warn
from gboh.cli.wording import exit_status, explained
from gboh.errors import GbohError, InputError
from gboh.version import __version__

# Under each job, its commands: the module of this package that has one, and its function or its own group.
JOBS = {
    "Choose a nation": {"nations": "nations.nations", "show": "nations.show", "compare": "nations.compare"},
    "Build an army": {
        "build": "armies.build",
        "check": "checking.check",
        "export": "armies.export",
        "serve": "serve.serve",
    },
    "Buy one step by step": {
        "new": "buying.new",
        "buy": "buying.buy",
        "next": "buying.next_",
        "remove": "buying.remove",
        "undo": "buying.undo",
        "complete": "armies.complete",
    },
    "Play a game": {
        "match": "table.match",
        "pull": "table.pull",
        "stand-ins": "table.stand_ins",
        "losses": "table.losses",
        "odds": "odds.odds",
        "fire": "odds.fire",
    },
    "Run a club": {"event": "events.app", "rules": "lists.rules_app"},
    "Keep lists and prices": {"list": "lists.list_app", "price": "nations.price", "audit": "nations.audit"},
}
COMMANDS = {name: place for commands in JOBS.values() for name, place in commands.items()}
LONGEST_SUMMARY = 200  # so that a command's first sentence is wrapped, and never cut short


class _ByJob(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """List the commands under their jobs. Typer would load rich for that, which is slow."""
        width = max(map(len, COMMANDS))
        for job, names in JOBS.items():
            with formatter.section(job):
                summaries = (self.commands[name].get_short_help_str(LONGEST_SUMMARY) for name in names)
                formatter.write_dl([(name.ljust(width), text) for name, text in zip(names, summaries, strict=True)])


def application(first_word: str = "") -> typer.Typer:
    """The program, with only the command that is asked for loaded. Help and a misspelling load them all."""
    app = group("Build armies for competition play of the Great Battles of History games.", completion=True)
    app.callback(cls=_ByJob)(_options)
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
    with terminal.guarded():
        try:
            _refuse_powershell_completion(words)
            try:
                application(words[0] if words else "")(arguments, prog_name="gboh")
            finally:
                terminal.check_output()
        except GbohError as error:
            warn(explained(error))
            sys.exit(exit_status(error))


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
