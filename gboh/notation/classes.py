"""The `class` of a counter's row. A row with the id of one of our counters has that one's class unless it says so."""

from functools import cache

import tomli

from gboh import resources
from gboh.notation.fields import Fields
from gboh.rules.counters import TYPES, Counter, TroopClass
from gboh.words import listed

NO_CLASS = "none"
CHOICES = (NO_CLASS, *(one.value for one in TroopClass))


def read_class(row: Fields, id_: str, type_: str) -> str:
    if "class" not in row:
        return _usual(id_, type_)
    if (class_ := row.choice("class", CHOICES)) == NO_CLASS:
        return ""
    if type_ not in (types := TroopClass(class_).types):
        problem = f"the class {class_} is only for {listed(types, 'or')}, and this is {type_} ({TYPES[type_].name})."
        raise row.error("class", problem, f"Change the type, or set the class to {NO_CLASS}.")
    return class_


def own_class(counter: Counter) -> str | None:
    """What its row must say. That is nothing for one of ours, so that a copy's code and format stay as they were."""
    return None if counter.class_ == _usual(counter.id, counter.type) else counter.class_ or NO_CLASS


def _usual(id_: str, type_: str) -> str:
    class_ = _ours().get(id_, "")
    return class_ if class_ and type_ in TroopClass(class_).types else ""


@cache
def _ours() -> dict[str, str]:
    """Our counters' classes, by id. Every start asks this, so only the rows that have one are parsed."""
    texts = (path.read_text("utf-8") for path in resources.folder("lists").glob("*.toml"))
    rows = "\n".join(line for text in texts for line in text.splitlines() if ", class = " in line)
    return {row["id"]: row["class"] for row in tomli.loads(f"rows = [\n{rows}\n]")["rows"]}
