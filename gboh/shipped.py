"""The data that comes with gboh. Nothing below a front end reaches for it."""

from collections.abc import Mapping
from functools import cache, partial

import tomli

from gboh import resources
from gboh.files.catalog import Catalog, Source
from gboh.files.formula import parse_formula
from gboh.rules.prices import Formula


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
