"""TOML laid out as people would type it: one counter a line."""

import json
import re
from collections.abc import Iterable, Mapping


def key(name: str) -> str:
    return name if re.fullmatch("[A-Za-z0-9_-]+", name) else value(name)


def value(item: object) -> str:
    if isinstance(item, Mapping):
        return "{ " + ", ".join(f"{key(k)} = {value(v)}" for k, v in item.items()) + " }" if item else "{}"
    if isinstance(item, list | tuple):
        return f"[{', '.join(map(value, item))}]"
    # JSON and TOML spell numbers, booleans and strings alike, except that TOML escapes DEL too.
    return json.dumps(item, ensure_ascii=False).replace("\x7f", "\\u007f")


def pairs(table: Mapping[str, object]) -> list[str]:
    return [f"{key(name)} = {value(item)}" for name, item in table.items()]


def column(name: str, items: Iterable[object]) -> str:
    """A list with one item a line."""
    lines = "".join(f"  {value(item)},\n" for item in items)
    return f"{name} = [\n{lines}]" if lines else f"{name} = []"
