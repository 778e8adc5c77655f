"""The arguments and options that several commands share, and how they are read."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from gboh.cli.terminal import warn
from gboh.disk.workspace import Workspace
from gboh.documents.fields import typed_value
from gboh.rules.fields import MOST_POINTS
from gboh.rules.rout import MOST_HANDICAP
from gboh.rules.ruleset import FEWEST_POINTS
from gboh.search.clock import DEFAULT_SECONDS, Clock
from gboh.sheets.render.sheet import Paper


def group(about: str, completion: bool = False) -> typer.Typer:
    return typer.Typer(
        help=about,
        no_args_is_help=True,
        add_completion=completion,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )


def handicap(name: str, whose: str) -> Any:
    return typer.Option(
        name, metavar="N", min=0, max=MOST_HANDICAP, help=f"Points added to {whose} Rout Ratio, for this game."
    )


def _points(typed: str) -> int:
    points = typed_value(typed)
    if not isinstance(points, int) or not FEWEST_POINTS <= points <= MOST_POINTS:
        raise typer.BadParameter(f"it needs a whole number from {FEWEST_POINTS} to {MOST_POINTS:,}.")
    return points


def nation_ids(incomplete: str) -> list[str]:
    return [id_ for id_ in Workspace().lists.ids if id_.startswith(incomplete.casefold())]


NationArgument = Annotated[
    str,
    typer.Argument(
        metavar="NATION", autocompletion=nation_ids, help="A nation's id or name, or the path of a list file."
    ),
]
NationsArgument = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="NATION",
        autocompletion=nation_ids,
        help="Nations or list files. Without any, all nations.",
    ),
]
ArmyArgument = Annotated[Path, typer.Argument(metavar="ARMY", help="An army file, a roster or a code.")]
ArmyFileArgument = Annotated[Path, typer.Argument(metavar="ARMY", help="The army's file, such as mine.toml.")]
RulesOption = Annotated[
    Path | None,
    typer.Option(
        "--rules",
        metavar="RULES",
        help="A rules file, a club pack, or a format such as tournament or 1996. An army otherwise keeps its rules.",
    ),
]
PointsOption = Annotated[
    int | None, typer.Option("--points", metavar="N", parser=_points, help="The size of the game, if not 2,350.")
]
CollectionOption = Annotated[
    Path | None, typer.Option("--collection", metavar="FILE", help="Use only counters that you own.")
]
HandicapOption = Annotated[int, handicap("--handicap", "the army's")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
FullOption = Annotated[bool, typer.Option("--full", help="Show the whole roster, with its purchases and sources.")]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace any file that is already there.")]
PaperOption = Annotated[Paper, typer.Option("--paper", case_sensitive=False, help="The paper of a PDF.")]
OutputsOption = Annotated[
    list[Path] | None,
    typer.Option(
        "--output", "-o", metavar="FILE", help="A file to write. Its ending picks the format. May be repeated."
    ),
]
NameOption = Annotated[str, typer.Option("--name", metavar="NAME", help="The army's name.")]
PlayerOption = Annotated[str, typer.Option("--player", metavar="NAME", help="The player's name.")]
DoctrineOption = Annotated[bool, typer.Option("--doctrine", help="Play with Doctrine, at its prices.")]
SeedOption = Annotated[int | None, typer.Option("--seed", metavar="N", help="The same seed gives the same result.")]
TimeOption = Annotated[
    float, typer.Option("--time-limit", metavar="SECONDS", min=0, help="When to stop a long search.")
]


def clock(seconds: float = DEFAULT_SECONDS) -> Clock:
    def progress(used: float) -> None:
        if round(used) % 5 == 2:
            warn(f"Searching: {used:.0f} s of {seconds:g} at most")

    return Clock(seconds, progress)


def print_json(data: object) -> None:
    print(json.dumps(data))
