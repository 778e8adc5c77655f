"""The data that comes with gboh. Nothing below a front end reaches for it."""

from collections.abc import Mapping
from functools import cache, partial
from typing import NamedTuple

import tomli

from gboh import resources
from gboh.files.catalog import Catalog, Source
from gboh.files.formula import parse_formula
from gboh.files.packs import parse_pack
from gboh.rules.prices import Formula
from gboh.rules.ruleset import Rules


@cache
def formula() -> Formula:
    return parse_formula(resources.text("prices.toml"))


def catalog() -> Catalog:
    """The shipped lists alone, for a front end that has no disk."""
    paths = sorted(resources.folder("lists").glob("*.toml"))
    return Catalog({path.stem: Source(path.name, partial(path.read_text, "utf-8"), True) for path in paths}, formula())


@cache
def fingerprints() -> Mapping[str, list[str]]:
    """Every fingerprint that each shipped list has had, oldest first."""
    return tomli.loads(resources.text("list_fingerprints.toml"))


class Format(NamedTuple):
    about: str
    text: str  # of its rules file
    rules: Rules


@cache
def formats() -> Mapping[str, Format]:
    """By name. Each file's first line says what it is for."""
    texts = {path.stem: path.read_text("utf-8") for path in sorted(resources.folder("formats").glob("*.toml"))}
    return {
        name: Format(text.splitlines()[0].removeprefix("# "), text, parse_pack(text, name, formula()).rules)
        for name, text in texts.items()
    }
