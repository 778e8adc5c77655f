"""The columns of a table: finding them by their headings, and what people and spreadsheets make of their values."""

import contextlib
import re
import unicodedata
from collections.abc import Sequence
from datetime import date, timedelta
from fractions import Fraction
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from gboh.errors import InputError
from gboh.rules.counters import ROW_FIELDS, read_ma
from gboh.words import one_line

_MONTHS = {"mar": 3, "mär": 3, "apr": 4, "avr": 4, "abr": 4, "may": 5, "mai": 5, "mag": 5, "mei": 5, "jun": 6}
_EXCEL_DAY_ZERO = date(1899, 12, 30)
_YES, _NO = {"yes", "y", "x", "true", "1", "d", "double", "*", "✓"}, {"no", "n", "false", "0", "single"}
_RAISED = "\u00b2\u00b3\u00b9\u02b0-\u02b8\u02e1-\u02e3\u1d2c-\u1dbf\u2070-\u209c\u2460-\u24ff†‡"
_RAISED_MARK = re.compile(rf"^[{_RAISED}]+\s*|\s*[{_RAISED}][{_RAISED},)]*$")
_ANY_MARK = re.compile(rf"^[{_RAISED}*]+\s*|(?:\s*(?:[{_RAISED}*][,)]?|\(\w\)|\[\w{{1,2}}\])){{1,9}}$")
LOOSE_MAX = "loose max"  # It gives the counts if no column has a surer heading, and as far as it holds numbers.
# The fields that have a column under their own name. An id and the prices have headings of their own, below.
NAMED_FIELDS = {key: one for key, one in ROW_FIELDS.items() if key not in ("id", "cost", "cost_doctrine", "by_formula")}
# What else people head a column with
_SPELLINGS = {
    "type": "kind unittype trooptype subcategory",
    "printed_type": "printedtype",
    "class": "subclass",
    "category": "category",
    "name": "counter origin unit unitname countername leader leadername commander nationality",
    "army": "army side faction",
    "hexes": "hex double doublesized",
    "missile": "missiles missiletype",
    "tq": "troopquality quality",
    "ma": "move movement movementallowance",
    "max": "maximum count counts qty quantity copies howmany numberofcounters noofcounters countercount",
    LOOSE_MAX: "owned own amount counters pieces available numberowned",
    "each": "cost price points pts each costeach priceeach costnormal pricenormal",
    "$": "totalcost costtotal totalprice pricetotal",
    "role": "rank",
    "range": "rng commandrange",
    "line": "linecommand linecommands",
    "combat": "personalcombat",
    "id": "gbohid",
    "exported": "asexported",
    "setting": "setting",
    "value": "value",
}
_HEADINGS = {spelling: key for key, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_HEADINGS |= {
    re.sub(r"[\W_]", "", name.casefold()): key
    for key, one in NAMED_FIELDS.items()
    for name in (key, one.heading)
    if name
}
# The columns that gboh adds to a workbook for its own use. A player may hide them, and they still count.
OWN_COLUMNS = ("id", "exported", "printed_type", "rout_multiplier", "basis", "source", "aliases")
# The $ columns in their order. For a counter the second is under Doctrine; for a leader, Elite Initiative.
PRICES = ("$1", "$2", "$3")
_PRICE_WORDS = {"ne": "$1", "pe": "$2", "full": "$3", "fe": "$3", "e": "$3", "ei": "$3", "elite": "$3"}


@lru_cache(maxsize=4096, typed=True)
def text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return one_line(str(cell).replace("\u200b", "").replace("\ufeff", ""))


@lru_cache(maxsize=4096)
def unmarked(typed: str, is_name: bool = False) -> str:
    """A cell without the footnote marks beside it, such as 8¹, 8* or 8 (a). A name loses only raised ones."""
    return typed if len(typed) > 200 else (_RAISED_MARK if is_name else _ANY_MARK).sub("", typed) or typed


def is_blank(cell: object) -> bool:
    """Whether a cell is empty, or is a way of writing 'none'."""
    return text(cell).casefold() in ("", "-", "–", "—", "--", "n/a", "na", "none", "null")


@lru_cache(maxsize=4096, typed=True)
def number(cell: object) -> Fraction:
    if isinstance(cell, float):
        return Fraction(cell).limit_denominator(1000)
    # Wide digits are digits, but the raised 1 of a footnote is not.
    typed = "".join(c if unicodedata.category(c) == "No" else unicodedata.normalize("NFKC", c) for c in text(cell))
    digits = re.sub(r"(?i)^[$€£']\s*|\s*(?:[$€£]|pts?\.?|points)$", "", typed.replace("½", ".5"))
    if grouped := re.fullmatch(r"([1-9]\d{0,2}(?:([,.' ])\d{3})(?:\2\d{3})*)([.,]\d{1,2})?", digits):
        digits = re.sub(r"\D", "", grouped[1]) + (grouped[3] or "")
    if not re.fullmatch(r"\+?[0-9]{0,12}[.,]?[0-9]{1,12}([eE][-+]?0?[0-9])?", digits):
        raise InputError(f"'{text(cell)[:40]}' is not a number.")
    return Fraction(digits.replace(",", "."))


def is_number(cell: object) -> bool:
    try:
        number(unmarked(text(cell)))
    except InputError:
        return False
    return True


def whole(cell: object) -> int:
    value = number(cell)
    if value.denominator != 1:
        raise InputError(f"'{text(cell)}' is not a whole number.")
    return int(value)


def flag(cell: object) -> bool:
    if text(cell).casefold() not in _YES | _NO:
        raise InputError(f"'{text(cell)[:40]}' is neither yes nor no.")
    return text(cell).casefold() in _YES


def line(cell: object) -> float:
    """A leader's line command, which is a half if it is limited."""
    return 0.5 if number(cell) == Fraction(1, 2) else whole(cell)


def hexes(cell: object) -> int:
    with contextlib.suppress(InputError):
        return max(1, whole(cell))
    return 2 if flag(cell) else 1


def ma(cell: object) -> str:
    """The MA in a cell. Excel turns 4/5 into the 4th of May or the 5th of April, and saves that in many ways."""
    typed = text(cell).lstrip("'")
    with contextlib.suppress(InputError):
        return read_ma(typed if "/" in typed else float(number(typed)))
    if re.fullmatch("[34][0-9]{4}", typed):
        cell = _EXCEL_DAY_ZERO + timedelta(int(typed))
    if isinstance(cell, date):
        parts = [cell.day, cell.month]
    else:
        parts = [int(n) for n in re.findall(r"(?<!\d)\d{1,2}(?!\d)", re.sub(r"[ T]\d+:.*", "", typed))]
        parts = [*(month for name, month in _MONTHS.items() if name in typed.casefold()), *parts][:2]
    if typed in ("0.8", "0,8"):  # a cell formatted as a fraction
        parts = [4, 5]
    if len(parts) == 2 and abs(parts[0] - parts[1]) == 1 and min(parts) > 0:
        return f"{min(parts)}/{max(parts)}"
    raise InputError(f"'{typed[:40]}' is no Movement Allowance.", "Give a whole number, or 4/5.")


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
