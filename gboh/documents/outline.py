"""The outline of a text as TOML, seen without parsing it, so that a damaged or cut-off file has one too.

Every repeat in these patterns is possessive or stops at a line's end, so a text is looked through once.
"""

import re
from typing import NamedTuple

from gboh.words import visible

_SPACE = r"[^\S\n]*+"
_STRING = r""""(?:\\.|[^"\\\n])*+"|'[^'\n]*+'"""
_LONG_STRING = r"""(?<!\\)\"\"\"(?:\\[\s\S]|[^\\])*?\"\"\"|'''[\s\S]*?'''"""
_PART = rf"(?:[\w-]++|{_STRING})"
_MORE_PARTS = rf"(?:{_SPACE}\.{_SPACE}{_PART})*+"
_REST = rf"""(?:[^\n#"']++|{_LONG_STRING}|{_STRING}|.++)*+"""  # of a line, and of any string that runs on from it
_LINE = re.compile(
    rf"""(?mx)^{_SPACE}(?:
        \[\[?{_SPACE}(?P<table>{_PART}){_MORE_PARTS}{_SPACE}\]\]?{_SPACE}(?:\#.*)?$
        | (?P<key>{_PART})(?P<dotted>{_MORE_PARTS}){_SPACE}={_SPACE}(?P<opens_table>\{{)?(?-x:{_REST})
        | (?=[][{{}}"',\#])(?-x:{_REST})  # a comment, or a row of a list
        | (?P<prose>.++)
    )"""
)
_DEEP_KEY = re.compile(rf"\.(?:{_SPACE}{_PART}{_SPACE}\.){{20}}")
_STRING_OR_COMMENT = re.compile(rf"""{_LONG_STRING}|{_STRING}|["'#].*+""")


class Outline(NamedTuple):
    keys: set[str]  # at the top of the file, in lower case
    tables: set[str]  # those of the keys that hold tables
    statements: int  # the lines that begin a table or set a key
    prose: list[str]  # the lines that TOML has no place for


def outline(text: str) -> Outline:
    keys, tables, statements, prose, is_at_top = set[str](), set[str](), 0, list[str](), True
    for line in _LINE.finditer(visible(text)):
        if line["prose"]:
            prose.append(line["prose"])
        elif key := (line["table"] or line["key"] or "").strip("\"'").lower():
            statements += 1
            is_at_top = is_at_top and not line["table"]
            if line["table"] or (is_at_top and (line["dotted"] or line["opens_table"])):
                tables.add(key)
            elif is_at_top:
                keys.add(key)
    return Outline(keys | tables, tables, statements, prose)


def has_deep_key(text: str) -> bool:
    """Whether a key has far more parts than any of ours. A parser takes time with the square of their number."""
    return bool(_DEEP_KEY.search(text) and _DEEP_KEY.search(_STRING_OR_COMMENT.sub("x", text)))
