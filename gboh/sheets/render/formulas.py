"""Spreadsheet formulas that know their own value, which is stored for the viewers that do not recalculate.

Only gboh's own words go into a formula's text. A player's words stay in cells, to which it refers.
"""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class CellFormula:
    text: str  # without its equals sign
    value: Any  # For a range of cells, the list of their values.

    def __add__(self, other: "Operand") -> "CellFormula":
        return self._with("+", operator.add, other)

    def __sub__(self, other: "Operand") -> "CellFormula":
        return self._with("-", operator.sub, other)

    def __mul__(self, other: "Operand") -> "CellFormula":
        return self._with("*", operator.mul, other)

    def __truediv__(self, other: "Operand") -> "CellFormula":
        return self._with("/", operator.truediv, other)

    def __lt__(self, other: "Operand") -> "CellFormula":
        return self._with("<", operator.lt, other)

    def __le__(self, other: "Operand") -> "CellFormula":
        return self._with("<=", operator.le, other)

    def __gt__(self, other: "Operand") -> "CellFormula":
        return self._with(">", operator.gt, other)

    def __ge__(self, other: "Operand") -> "CellFormula":
        return self._with(">=", operator.ge, other)

    def equals(self, other: "Operand") -> "CellFormula":
        return self._with("=", operator.eq, other)

    def differs(self, other: "Operand") -> "CellFormula":
        return self._with("<>", operator.ne, other)

    def _with(self, sign: str, work: Callable[[Any, Any], Any], other: "Operand") -> "CellFormula":
        other = constant(other)
        # It may have no value in the branch of an IF that is not taken, as with a sum of "none".
        is_mixed = isinstance(self.value, str) != isinstance(other.value, str) and sign not in ("=", "<>")
        return CellFormula(f"({self.text}{sign}{other.text})", "" if is_mixed else work(self.value, other.value))


Operand = CellFormula | int | str


def constant(value: Operand) -> CellFormula:
    if isinstance(value, CellFormula):
        return value
    return CellFormula('"{}"'.format(value.replace('"', '""')) if isinstance(value, str) else str(value), value)


def if_(test: CellFormula, then: Operand, otherwise: Operand) -> CellFormula:
    return _call("IF", lambda holds, one, other: one if holds else other, test, then, otherwise)


def all_of(*tests: CellFormula) -> CellFormula:
    return _call("AND", lambda *values: all(values), *tests)


def any_of(*tests: CellFormula) -> CellFormula:
    return _call("OR", lambda *values: any(values), *tests)


def is_number(cell: CellFormula) -> CellFormula:
    return _call("ISNUMBER", lambda value: bool(_numbers(value)), cell)


def number(cell: CellFormula) -> CellFormula:
    """A cell's number, or 0 if it is empty or holds text."""
    return _call("N", lambda value: sum(_numbers(value)), cell)


def rounded_down(amount: CellFormula) -> CellFormula:
    return _call("INT", lambda value: int(value or 0), amount)


def word(cell: CellFormula) -> CellFormula:
    """A cell's text in small letters, without the spaces around it."""
    return CellFormula(f"LOWER(TRIM({cell.text}))", str(cell.value).strip().lower())


def total(*parts: CellFormula) -> CellFormula:
    return _call("SUM", lambda *values: sum(_numbers(*values)), *parts or [0])


def least(*parts: CellFormula | int) -> CellFormula:
    """The least number in some cells or ranges, or 0 if they have none."""
    return _call("MIN", lambda *values: min(_numbers(*values), default=0), *parts)


def greatest(*parts: CellFormula | int) -> CellFormula:
    return _call("MAX", lambda *values: max(_numbers(*values), default=0), *parts)


def total_of_quotients(amount: CellFormula, addends: Sequence[int], divisor: int) -> CellFormula:
    """The sum, over the addends, of (amount + addend) ÷ divisor rounded down."""
    value = sum((amount.value + addend) // divisor for addend in addends)
    return CellFormula(f"SUMPRODUCT(INT(({amount.text}+{{{','.join(map(str, addends))}}})/{divisor}))", value)


def how_many(cells: CellFormula) -> CellFormula:
    """How many cells of a range hold a number."""
    return _call("COUNT", lambda values: len(_numbers(values)), cells)


def total_where(keys: CellFormula, key: CellFormula, amounts: CellFormula) -> CellFormula:
    """The sum of the amounts beside this key. Unlike SUMIF, it takes no sign in the key for a wildcard."""
    value = sum(_numbers([amount for own, amount in zip(keys.value, amounts.value, strict=True) if own == key.value]))
    return CellFormula(f"SUMPRODUCT(--EXACT({keys.text},{key.text}),{amounts.text})", value)


def first_where(keys: CellFormula, key: Operand, answers: CellFormula) -> CellFormula:
    """The answer beside the first of the `keys` that equals `key`."""
    key = constant(key)
    value = answers.value[keys.value.index(key.value)] if key.value in keys.value else ""
    return CellFormula(f"INDEX({answers.text},MATCH({key.text},{keys.text},0))", value)


def joined(*parts: Operand) -> CellFormula:
    known = [constant(part) for part in parts]
    return CellFormula(f"({'&'.join(part.text for part in known)})", "".join(str(part.value) for part in known))


def _call(name: str, work: Callable[..., Any], *arguments: Operand) -> CellFormula:
    known = [constant(argument) for argument in arguments]
    return CellFormula(f"{name}({','.join(one.text for one in known)})", work(*(one.value for one in known)))


def _numbers(*values: Any) -> Sequence[float]:
    cells = (cell for value in values for cell in (value if isinstance(value, list) else [value]))
    return [cell for cell in cells if isinstance(cell, int | float)]
