"""An army as the text of its file."""

import os
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path

from gboh.disk.names import real
from gboh.errors import InputError
from gboh.files import toml_text
from gboh.files.fields import FORMAT
from gboh.rules.army import Army
from gboh.rules.changes import record
from gboh.rules.counters import Category
from gboh.rules.nation import Nation
from gboh.rules.ruleset import Rules
from gboh.rules.terms import terms_of
from gboh.words import printable

SAVED_COMMENT = "# Written by gboh, to tell you what has changed since. Totals are always worked out afresh."


def army_text(army: Army, rules: Rules, folder: Path | None = None) -> str:
    """`folder` is where the file will stand, since the path to a list is relative to it."""
    head = {"format": FORMAT, "nation": _reference(army.nation, folder)}
    optional = {"name": army.name, "player": army.player, "doctrine": army.doctrine}
    lines = toml_text.pairs({**head, **{key: value for key, value in optional.items() if value}})
    lines += [toml_text.column(category, map(entry, runs(army.ids(category)))) for category in Category]
    lines += toml_text.pairs({"elite": army.elite} if army.elite else {})
    return "\n".join(lines) + "\n\n" + saved_text(army, rules)


def saved_text(army: Army, rules: Rules, undo: Sequence[Mapping[str, object]] = (), undo_from: str = "") -> str:
    saved = record(army, terms_of(army, rules))
    prints = {"list_fingerprint": saved.list_fingerprint, "rules_fingerprint": saved.rules_fingerprint}
    lines = ["[saved]", SAVED_COMMENT, *toml_text.pairs({"list": saved.list_id, **prints})]
    if undo:
        lines += [*toml_text.pairs({"undo_from": undo_from}), toml_text.column("undo", undo)]
    lines += ["", "[saved.terms]", *toml_text.pairs(saved.terms)]
    lines += ["", "[saved.counters]", *toml_text.pairs(saved.counters)]
    return "\n".join(lines) + "\n"


def runs(ids: Sequence[str]) -> list[tuple[str, int]]:
    return [(id_, len(list(same))) for id_, same in groupby(ids)]


def entry(run: tuple[str, int]) -> str:
    id_, count = run
    return id_ if count == 1 else f"{count} {id_}"


def _reference(nation: Nation, folder: Path | None) -> str:
    if not nation.path or folder is None:
        return nation.id
    try:
        path = Path(os.path.relpath(real(Path(nation.path).parent), real(folder)), Path(nation.path).name)
    except ValueError:  # On Windows, another drive has no relative path.
        path = Path(nation.path)
    if printable(str(path)) != str(path):
        raise InputError("this name is not plain text, so an army file cannot hold it.", "Rename the list.", path)
    return path.as_posix() if path.suffix.lower() == ".toml" or path.parent.name else f"./{path.as_posix()}"
