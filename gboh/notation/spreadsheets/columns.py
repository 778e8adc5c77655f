"""Finding the columns of a table by their headings."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from gboh.notation.spreadsheets.cells import text, unmarked

LOOSE_MAX = "loose max"  # It gives the counts if no column has a surer heading, and as far as it holds numbers.
_SPELLINGS = {
    "type": "type kind unittype trooptype subcategory",
    "printed_type": "printedtype",
    "group": "group",
    "class": "class subclass",
    "category": "category",
    "name": "counter name origin unit unitname countername leader leadername commander nationality",
    "army": "army side faction",
    "hexes": "hx hexes hex double doublesized",
    "missile": "ms missile missiles missiletype",
    "size": "sz size",
    "tq": "tq troopquality quality",
    "ma": "ma move movement movementallowance",
    "max": "max maximum count counts qty quantity copies howmany numberofcounters noofcounters countercount",
    LOOSE_MAX: "owned own amount counters pieces available numberowned",
    "each": "cost price points pts each costeach priceeach costnormal pricenormal",
    "$": "totalcost costtotal totalprice pricetotal",
    "rout_multiplier": "routmultiplier",
    "role": "role rank",
    "initiative": "initiative init",
    "range": "range rng commandrange",
    "line": "line linecommand linecommands",
    "strategy": "strategy strat",
    "charisma": "charisma char",
    "combat": "combat personalcombat cbt",
    "id": "gbohid",
    **{key: key for key in ("elite", "heroic", "commands", "serves", "person", "basis", "source", "aliases")},
    "formation": "formation",
    "exported": "asexported",
    "setting": "setting",
    "value": "value",
}
_HEADINGS = {spelling: key for key, spellings in _SPELLINGS.items() for spelling in spellings.split()}
# The columns that gboh adds to a workbook for its own use. A player may hide them, and they still count.
OWN_COLUMNS = ("id", "exported", "printed_type", "rout_multiplier", "basis", "source", "aliases")

# The $ columns in their order. For a counter the second is under Doctrine; for a leader, Elite Initiative.
PRICES = ("$1", "$2", "$3")
_PRICE_WORDS = {"ne": "$1", "pe": "$2", "full": "$3", "fe": "$3", "e": "$3", "ei": "$3", "elite": "$3"}


class Header(NamedTuple):
    columns: dict[str, int]
    unused: list[str]
    titled: frozenset[int]
    is_max_loose: bool = False

    @property
    def numbering(self) -> list[str]:
        """The headings of unread columns that may hold either counts or serial numbers."""
        return [title for title in self.unused if re.fullmatch(r"(?i)(number|num|no|nr|n°|nº|#)\.?", title)]


def read_header(row: Sequence[object]) -> Header | None:
    """The header of a table of counters, of leaders or of settings, if this row is one."""
    columns: dict[str, int] = {}
    titles = {n: cell.strip() for n, cell in enumerate(row) if isinstance(cell, str) and cell.strip()}
    keys = {n: heading_key(title) for n, title in titles.items()}
    if not ({"tq", "initiative", "setting"} & set(keys.values())):
        return None
    for n, key in sorted(keys.items(), key=lambda item: item[1] == "$"):
        if key == "$":
            key = next((price for price in PRICES if price not in columns), None)
        if key:
            columns.setdefault(key, n)
    loose = columns.pop(LOOSE_MAX, None)
    is_max_loose = loose is not None and columns.setdefault("max", loose) == loose
    has = columns.keys()
    counters = "tq" in has and bool(has & {"size", "type", "name"})
    if counters or has >= {"initiative", "name"} or has >= {"setting", "value"}:
        unused = [
            f"{'the second ' * (keys[n] in has)}{title}" for n, title in titles.items() if n not in columns.values()
        ]
        return Header(columns, unused, frozenset(titles), is_max_loose)
    return None


def read_two_rows(upper: Sequence[object], lower: Sequence[object]) -> Header | None:
    """The header that two rows make together, as where Ratings stands over HX, SZ and TQ."""
    if any(text(cell)[:1].isdigit() for row in (upper, lower) for cell in row):
        return None
    pairs = [(text(top), text(bottom)) for top, bottom in zip_longest(upper, lower, fillvalue="")]
    above, below = read_header(upper), read_header(lower)
    # A heading spans the columns to its right that have only a lower one.
    spans = [bool(next_bottom and not next_top) for next_top, next_bottom in pairs[1:]] + [False]
    spanning = [span and bool(bottom) for span, (_, bottom) in zip(spans, pairs, strict=True)]
    titles = [_one_title(*pair, bool(above) and not span) for pair, span in zip(pairs, spanning, strict=True)]
    both = read_header(titles)
    if both is None:
        return None
    is_merged = any(top == bottom and heading_key(top) for top, bottom in pairs)
    is_divided = any(span and heading_key(top) for span, (top, _) in zip(spanning, pairs, strict=True))
    most = max((len(header.columns) for header in (above, below) if header), default=0)
    is_better = len(both.columns) > most or (is_divided and not below and len(both.columns) == most)
    return both if is_merged or is_better else None


def _one_title(top: str, bottom: str, top_may_do: bool) -> str:
    """The title that two stacked headings make: both, or the lower, or the upper over a word such as 'no.'."""
    titles = [f"{top} {bottom}".strip(), bottom, *([top] if top_may_do or top == "$" else [])]
    return next(filter(heading_key, titles), bottom or top)


def with_price_labels(header: Header, row: Sequence[object]) -> Header | None:
    """The header as a second row of headings corrects it, if this row says which $ column is which."""
    places = [n for key, n in header.columns.items() if key in PRICES and n < len(row)]
    labels = {key: n for n in places if (key := heading_key(f"$ {row[n]}")) in PRICES}
    if not labels:
        return None
    others = {key: n for key, n in header.columns.items() if key not in PRICES}
    unlabelled = zip(
        (key for key in PRICES if key not in labels), (n for n in places if n not in labels.values()), strict=False
    )
    return header._replace(columns=others | labels | dict(unlabelled))


@lru_cache(maxsize=4096)
def heading_key(title: str) -> str | None:
    return _key(unmarked(title[:60], is_name=True).casefold()) or _key(unmarked(title[:60]).casefold())


def _key(typed: str) -> str | None:
    word = re.sub(r"[\W_]", "", typed)
    if "doctrine" in word:
        return "$1" if re.search(r"without|w/o|\bno\b", typed) else "$2"
    if "$" in typed:
        word = re.sub(r"^(cost|price)|\d+$", "", word)
        return _PRICE_WORDS.get(word) if word else "$"
    if word in ("ne", "pe", "fe", "full"):
        return _PRICE_WORDS[word]
    return _HEADINGS.get(word) or _HEADINGS.get(re.sub(r"\(.*\)|\[.*\]|[\W_]", "", typed))
