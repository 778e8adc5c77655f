"""An army as the text of its file."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from gboh.files import toml_text
from gboh.files.fields import FORMAT
from gboh.files.packs import carried_list, carried_rules
from gboh.in_force.changes import record
from gboh.in_force.terms import terms_of
from gboh.rules.army import Army
from gboh.rules.counters import Category
from gboh.rules.ruleset import Rules

SAVED_COMMENT = "# Written by gboh, to tell you what has changed since. Totals are always worked out afresh."


def army_text(army: Army, rules: Rules, list_path: str = "") -> str:
    """It names its list by `list_path` if there is one, and else by id."""
    head = {"format": FORMAT, "nation": list_path or army.nation.id}
    optional = {"name": army.name, "player": army.player, "points": army.points, "doctrine": army.doctrine}
    lines = toml_text.pairs({**head, **{key: value for key, value in optional.items() if value}})
    lines += [toml_text.column(category, map(entry, runs(army.ids(category)))) for category in Category]
    lines += toml_text.pairs({"elite": army.elite} if army.elite else {})
    return "\n".join(lines) + "\n\n" + saved_text(army, rules)


def saved_text(army: Army, rules: Rules, undo: Sequence[Mapping[str, object]] = (), undo_from: str = "") -> str:
    saved = record(army, terms_of(army, rules))
    prints = {"list_fingerprint": saved.list_fingerprint, "rules_fingerprint": saved.rules_fingerprint}
    lines = ["[saved]", SAVED_COMMENT, *toml_text.pairs({"list": saved.list_id, **prints})]
    lines += toml_text.pairs(carried(army, rules))
    if undo:
        lines += [*toml_text.pairs({"undo_from": undo_from}), toml_text.column("undo", undo)]
    lines += ["", "[saved.terms]", *toml_text.pairs(saved.terms)]
    lines += ["", "[saved.counters]", *toml_text.pairs(saved.counters)]
    return "\n".join(lines) + "\n"


def carried(army: Army, rules: Rules) -> dict[str, str]:
    """What the army needs to open on a device that has only what comes with gboh."""
    codes = {"own_rules": carried_rules(rules), "own_list": carried_list(army.nation)}
    return {key: code for key, code in codes.items() if code}


def runs(ids: Sequence[str]) -> list[tuple[str, int]]:
    return [(id_, len(list(same))) for id_, same in groupby(ids)]


def entry(run: tuple[str, int]) -> str:
    id_, count = run
    return id_ if count == 1 else f"{count} {id_}"
