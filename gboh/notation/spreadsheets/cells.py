"""What people and spreadsheets make of numbers, flags and MA."""

import contextlib
import re
import unicodedata
from datetime import date, timedelta
from fractions import Fraction
from functools import lru_cache

from gboh.errors import InputError
from gboh.rules.counters import read_ma
from gboh.words import one_line

_MONTHS = {"mar": 3, "mär": 3, "apr": 4, "avr": 4, "abr": 4, "may": 5, "mai": 5, "mag": 5, "mei": 5, "jun": 6}
_EXCEL_DAY_ZERO = date(1899, 12, 30)
_YES, _NO = {"yes", "y", "x", "true", "1", "d", "double", "*", "✓"}, {"no", "n", "false", "0", "single"}
_RAISED = "\u00b2\u00b3\u00b9\u02b0-\u02b8\u02e1-\u02e3\u1d2c-\u1dbf\u2070-\u209c\u2460-\u24ff†‡"
_RAISED_MARK = re.compile(rf"^[{_RAISED}]+\s*|\s*[{_RAISED}][{_RAISED},)]*$")
_ANY_MARK = re.compile(rf"^[{_RAISED}*]+\s*|(?:\s*(?:[{_RAISED}*][,)]?|\(\w\)|\[\w{{1,2}}\])){{1,9}}$")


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
