"""Spreadsheet formulas that know their own value, which is stored for the viewers that do not recalculate.

Only gboh's own words go into a formula's text. A player's words stay in cells, to which it refers.
"""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Formula:
    text: str  # without its equals sign
    value: Any  # For a range of cells, the list of their values.

    def __add__(self, other: "Operand") -> "Formula":
        return self._with("+", operator.add, other)

    def __sub__(self, other: "Operand") -> "Formula":
        return self._with("-", operator.sub, other)

    def __mul__(self, other: "Operand") -> "Formula":
        return self._with("*", operator.mul, other)

    def __truediv__(self, other: "Operand") -> "Formula":
        return self._with("/", operator.truediv, other)

    def __lt__(self, other: "Operand") -> "Formula":
        return self._with("<", operator.lt, other)

    def __le__(self, other: "Operand") -> "Formula":
        return self._with("<=", operator.le, other)

    def __gt__(self, other: "Operand") -> "Formula":
        return self._with(">", operator.gt, other)

    def __ge__(self, other: "Operand") -> "Formula":
        return self._with(">=", operator.ge, other)

    def equals(self, other: "Operand") -> "Formula":
        return self._with("=", operator.eq, other)

    def differs(self, other: "Operand") -> "Formula":
        return self._with("<>", operator.ne, other)

    def _with(self, sign: str, work: Callable[[Any, Any], Any], other: "Operand") -> "Formula":
        other = constant(other)
        # It may have no value in the branch of an IF that is not taken, as with a sum of "none".
        is_mixed = isinstance(self.value, str) != isinstance(other.value, str) and sign not in ("=", "<>")
        return Formula(f"({self.text}{sign}{other.text})", "" if is_mixed else work(self.value, other.value))


Operand = Formula | int | str


def constant(value: Operand) -> Formula:
    if isinstance(value, Formula):
        return value
    return Formula('"{}"'.format(value.replace('"', '""')) if isinstance(value, str) else str(value), value)


def if_(test: Formula, then: Operand, otherwise: Operand) -> Formula:
    return _call("IF", lambda holds, one, other: one if holds else other, test, then, otherwise)


def all_of(*tests: Formula) -> Formula:
    return _call("AND", lambda *values: all(values), *tests)


def any_of(*tests: Formula) -> Formula:
    return _call("OR", lambda *values: any(values), *tests)


def is_number(cell: Formula) -> Formula:
    return _call("ISNUMBER", lambda value: bool(_numbers(value)), cell)


def number(cell: Formula) -> Formula:
    """A cell's number, or 0 if it is empty or holds text."""
    return _call("N", lambda value: sum(_numbers(value)), cell)


def rounded_down(amount: Formula) -> Formula:
    return _call("INT", lambda value: int(value or 0), amount)


def word(cell: Formula) -> Formula:
    """A cell's text in small letters, without the spaces around it."""
    return Formula(f"LOWER(TRIM({cell.text}))", str(cell.value).strip().lower())


def total(*parts: Formula) -> Formula:
    return _call("SUM", lambda *values: sum(_numbers(*values)), *parts or [0])


def least(*parts: Formula | int) -> Formula:
    """The least number in some cells or ranges, or 0 if they have none."""
    return _call("MIN", lambda *values: min(_numbers(*values), default=0), *parts)


def greatest(*parts: Formula | int) -> Formula:
    return _call("MAX", lambda *values: max(_numbers(*values), default=0), *parts)


def total_of_quotients(amount: Formula, addends: Sequence[int], divisor: int) -> Formula:
    """The sum, over the addends, of (amount + addend) ÷ divisor rounded down."""
    value = sum((amount.value + addend) // divisor for addend in addends)
    return Formula(f"SUMPRODUCT(INT(({amount.text}+{{{','.join(map(str, addends))}}})/{divisor}))", value)


def how_many(cells: Formula) -> Formula:
    """How many cells of a range hold a number."""
    return _call("COUNT", lambda values: len(_numbers(values)), cells)


def total_where(keys: Formula, key: Formula, amounts: Formula) -> Formula:
    """Unlike SUMIF, this takes no sign in the key for a wildcard."""
    value = sum(_numbers([amount for own, amount in zip(keys.value, amounts.value, strict=True) if own == key.value]))
    return Formula(f"SUMPRODUCT(--EXACT({keys.text},{key.text}),{amounts.text})", value)


def first_where(keys: Formula, key: Operand, answers: Formula) -> Formula:
    """The answer beside the first of the keys that equals this one."""
    key = constant(key)
    value = answers.value[keys.value.index(key.value)] if key.value in keys.value else ""
    return Formula(f"INDEX({answers.text},MATCH({key.text},{keys.text},0))", value)


def joined(*parts: Operand) -> Formula:
    known = [constant(part) for part in parts]
    return Formula(f"({'&'.join(part.text for part in known)})", "".join(str(part.value) for part in known))


def _call(name: str, work: Callable[..., Any], *arguments: Operand) -> Formula:
    known = [constant(argument) for argument in arguments]
    return Formula(f"{name}({','.join(one.text for one in known)})", work(*(one.value for one in known)))


def _numbers(*values: Any) -> Sequence[float]:
    cells = (cell for value in values for cell in (value if isinstance(value, list) else [value]))
    return [cell for cell in cells if isinstance(cell, int | float)]
