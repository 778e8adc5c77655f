"""TOML laid out as people would type it: one counter a line."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

_as_json = json.JSONEncoder(ensure_ascii=False).encode


def key(name: str) -> str:
    return name if re.fullmatch("[A-Za-z0-9_-]+", name) else value(name)


def value(item: object) -> str:
    if isinstance(item, Mapping):
        return "{ " + ", ".join(f"{key(k)} = {value(v)}" for k, v in item.items()) + " }" if item else "{}"
    if isinstance(item, list | tuple):
        return f"[{', '.join(map(value, item))}]"
    # JSON and TOML spell numbers, booleans and strings alike, except that TOML escapes DEL too.
    return _as_json(item).replace("\x7f", "\\u007f")


def pairs(table: Mapping[str, object]) -> list[str]:
    return [f"{key(name)} = {value(item)}" for name, item in table.items()]


def column(name: str, items: Iterable[object]) -> str:
    """Write a list with one item a line."""
    lines = "".join(f"  {value(item)},\n" for item in items)
    return f"{name} = [\n{lines}]" if lines else f"{name} = []"


def document(data: Mapping[str, Any]) -> str:
    """Write a TOML file with the plain keys first, and then each table under its own heading."""
    tables = {name: table for name, table in data.items() if isinstance(table, Mapping)}
    parts = [pairs({name: item for name, item in data.items() if name not in tables})]
    parts += [[f"[{key(name)}]", *pairs(table)] for name, table in tables.items()]
    return "\n\n".join("\n".join(part) for part in parts) + "\n"


def put(data: dict[str, Any], path: Sequence[str], item: object) -> None:
    """Set a key within tables, such as `ratio` within `rout`. None removes it."""
    *tables, name = path
    for table in tables:
        data = data.setdefault(table, {})
    if item is None:
        data.pop(name, None)
    else:
        data[name] = item


def editable(text: str) -> Any:
    """Parse a text for editing, with its comments and layout. A vast run of blank lines is cut: tomlkit is slow."""
    import tomlkit

    shortened = re.sub(r"(\n(?:[ \t]*+\n){100})(?:[ \t]*+\n)++", r"\1", text)
    return tomlkit.parse(shortened.removesuffix("\n") + "\n")
