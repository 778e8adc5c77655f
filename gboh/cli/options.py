"""The arguments and options that several commands share, and how they are read."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from gboh.disk.access import Disk
from gboh.engine.check import Verdict, check
from gboh.files.army_file import load_army
from gboh.files.catalog import Catalog
from gboh.files.collection_file import parse_collection
from gboh.files.rules_file import parse_rules
from gboh.render.terminal import warn
from gboh.rules.army import Army
from gboh.rules.changes import notices
from gboh.rules.nation import Nation
from gboh.rules.ruleset import RULES_1996, Rules
from gboh.rules.terms import terms_of
from gboh.search.clock import DEFAULT_SECONDS, Clock
from gboh.words import did_you_mean


def group(about: str, completion: bool = False) -> typer.Typer:
    return typer.Typer(
        help=about,
        no_args_is_help=True,
        add_completion=completion,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )


def nation_ids(incomplete: str) -> list[str]:
    return [id_ for id_ in Catalog().paths if id_.startswith(incomplete.casefold())]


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
ArmyArgument = Annotated[Path, typer.Argument(metavar="ARMY", help="An army file.")]
RulesOption = Annotated[Path | None, typer.Option("--rules", metavar="FILE", help="Rules that differ from 1996.")]
CollectionOption = Annotated[
    Path | None, typer.Option("--collection", metavar="FILE", help="Use only counters that you own.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace an army or list file that is already there.")]
OutputsOption = Annotated[
    list[Path] | None,
    typer.Option(
        "--output", "-o", metavar="FILE", help="A file to write. Its ending picks the format. May be repeated."
    ),
]
NameOption = Annotated[str, typer.Option("--name", help="The army's name.")]
PlayerOption = Annotated[str, typer.Option("--player", help="The player's name.")]
DoctrineOption = Annotated[bool, typer.Option("--doctrine", help="Play with Doctrine, at its prices.")]
SeedOption = Annotated[int | None, typer.Option("--seed", metavar="N", help="The same seed gives the same result.")]
TimeOption = Annotated[
    float, typer.Option("--time-limit", metavar="SECONDS", min=0, help="When to stop a long search.")
]
SECONDS = DEFAULT_SECONDS


class Setting:
    """The lists, rules and collection that a command works with."""

    def __init__(self, rules: Path | None = None, collection: Path | None = None) -> None:
        self.disk = Disk()
        self.catalog = Catalog(disk=self.disk)
        self.rules: Rules = parse_rules(self.disk.read_text(rules), str(rules)) if rules else RULES_1996
        self.collection = parse_collection(self.disk.read_text(collection), str(collection)) if collection else {}
        self._rules_file, self._collection_file = rules, collection

    def owned(self, nation: Nation) -> dict[str, int]:
        return nation.by_current_id(self.collection)

    def judge(self, file: Path) -> Verdict:
        """The verdict on an army file, with a warning of whatever has changed since it was saved."""
        army = load_army(file, self.catalog)
        warn_of_changes(file, army, self.rules)
        self.warn_of_typos([army.nation])
        return check(army, self.rules, clock())

    def warn_of_typos(self, nations: Iterable[Nation]) -> None:
        """One file may serve many lists, so an id is suspect only if no list at hand has it."""
        nations, rules = list(nations), self.rules
        for id_ in sorted({*rules.nations, *rules.nation_limits} - {nation.id for nation in nations}):
            if id_ not in self.catalog.paths:
                warn(f"{self._rules_file}: there is no nation '{id_}'.{did_you_mean(id_, self.catalog.paths)}")
        priced = [*rules.prices, *rules.doctrine_prices, *rules.rout.multipliers]
        for file, ids in ((self._rules_file, priced), (self._collection_file, list(self.collection))):
            if unknown := _unknown(ids, nations):
                known = [*nations, *self.catalog.readable()[0]]
                for id_ in _unknown(unknown, known)[:20]:
                    hint = did_you_mean(id_, (piece for nation in known for piece in nation.pieces))
                    warn(f"{file}: no list has a counter '{id_}', so that line does nothing.{hint}")


def _unknown(ids: Iterable[str], nations: list[Nation]) -> list[str]:
    return [id_ for id_ in ids if not any(nation.current_id(id_) in nation.pieces for nation in nations)]


def clock(seconds: float = DEFAULT_SECONDS) -> Clock:
    def progress(used: float) -> None:
        if round(used) % 5 == 2:
            warn(f"Searching: {used:.0f} s of {seconds:g} at most")

    return Clock(seconds, progress)


def warn_of_changes(file: object, army: Army, rules: Rules) -> None:
    """Say what has changed since the army was saved, where no verdict is shown that would."""
    for notice in notices(army, terms_of(army, rules)):
        warn(f"{file}: {notice.message}")


def print_json(data: object) -> None:
    print(json.dumps(data))
