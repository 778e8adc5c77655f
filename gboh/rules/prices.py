"""The price formula. It is a reconstruction from the designer's description: his own is lost."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, NamedTuple

from gboh.rules.counters import TYPES, Leader, Role, slower_ma

_NOT_WEIGHTS = ("mounted_over_ma", "mcc_initiative", "usual")  # ratings


class PriceLine(NamedTuple):
    """One line of a price's arithmetic."""

    what: str
    sum: str
    result: Decimal


class Quote(NamedTuple):
    prices: tuple[int, ...]
    lines: list[PriceLine]


def whole(amount: Decimal) -> int:
    return max(1, int(amount.to_integral_value(ROUND_HALF_UP)))


@dataclass(frozen=True, eq=False)
class Formula:
    """The tables of prices.toml, with every fraction a Decimal."""

    counters: Mapping[str, Any]
    leaders: Mapping[str, Any]

    def counter(self, type_: str, tq: int, size: int, missile: str, ma: str, doctrine: bool = False) -> Quote:
        weights = self.counters
        lines = [_weighed("TQ", tq, weights["tq"]), _weighed("Size", size, weights["size"])]
        for code in filter(None, missile.split(",")):
            weight = weights["missile"].get(code, weights["missile"]["other"])
            lines.append(PriceLine(f"Missile {code}", "", Decimal(weight)))
        _add_up(lines)
        _multiply(lines, f"Type {type_} ({TYPES[type_].name})", weights["type"][type_])
        if slower_ma(ma) > weights["mounted_over_ma"]:
            _multiply(lines, f"Mounted (MA {ma} is over {weights['mounted_over_ma']})", weights["mounted"])
        if doctrine:
            _multiply(lines, "Under Doctrine", weights["doctrine"])
        return Quote((whole(lines[-1].result),), lines)

    def leader(self, role: Role, ratings: Mapping[str, float | None], elite: bool, heroic: bool) -> Quote:
        weights = self.leaders
        initiative = int(ratings.get("initiative") or weights["mcc_initiative"])
        first, second = weights["initiative"], weights["initiative_squared"]
        worth = Decimal(first * initiative + second * initiative**2)
        lines = [PriceLine("Initiative", f"{initiative} × {first} + {initiative} × {initiative} × {second}", worth)]
        for rating, weight in weights["rating"].items():
            value = ratings.get(rating)
            if value is None:
                lines.append(
                    _weighed(f"{rating.capitalize()} (not given: the usual)", self.usual(role, rating), weight)
                )
            else:
                lines.append(_weighed(rating.capitalize(), Decimal(str(value)), weight))
        if heroic:
            lines.append(PriceLine("Heroic Charisma", "", Decimal(weights["heroic"])))
        _add_up(lines)
        _multiply(lines, f"Role {role} ({role.label})", weights["role"][role])
        plain = lines[-1].result
        levels = [
            PriceLine(f"With {level} Elite Initiative", f"{plain.normalize():f} × {factor}", plain * factor)
            for level, factor in (weights["elite"].items() if elite else ())
        ]
        return Quote((whole(plain), *(whole(line.result) for line in levels)), lines + levels)

    def usual(self, role: Role, rating: str) -> int:
        """What a leader's price assumes for a rating that his list leaves out."""
        usual = self.leaders["usual"]
        return int(usual.get(role, {}).get(rating, usual["any"][rating]))

    def of_leader(self, leader: Leader) -> Quote:
        ratings = {key: getattr(leader, key) for key in ("initiative", *self.leaders["rating"])}
        return self.leader(leader.role, ratings, leader.elite, leader.heroic)

    @property
    def weights(self) -> dict[str, Decimal]:
        """Those that a rules file may change, by names such as `tq`, `type.HC` and `leaders.role.OC`."""
        return dict(_flat({**self.counters, "leaders": self.leaders}))

    def with_weights(self, weights: Mapping[str, str]) -> "Formula":
        counters = _changed({**self.counters, "leaders": self.leaders}, weights)
        return Formula(counters, counters.pop("leaders"))

    def with_elite(self, cost: int) -> tuple[int, ...]:
        """The three prices of a leader whose plain price is given."""
        return (cost, *(whole(cost * factor) for factor in self.leaders["elite"].values()))


def _flat(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Decimal]]:
    for key, value in table.items():
        if key not in _NOT_WEIGHTS:
            yield from _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, Decimal(value))]


def _changed(table: Mapping[str, Any], weights: Mapping[str, str], prefix: str = "") -> dict[str, Any]:
    return {
        key: _changed(value, weights, f"{prefix}{key}.")
        if isinstance(value, dict)
        else (Decimal(weights[prefix + key]) if prefix + key in weights else value)
        for key, value in table.items()
    }


def _weighed(what: str, value: Decimal | int, weight: Decimal | int) -> PriceLine:
    return PriceLine(what, f"{value} × {weight}", Decimal(value * weight))


def _add_up(lines: list[PriceLine]) -> None:
    lines.append(PriceLine("Core value", "", sum((line.result for line in lines), Decimal(0))))


def _multiply(lines: list[PriceLine], what: str, factor: Decimal) -> None:
    lines.append(PriceLine(what, f"{lines[-1].result.normalize():f} × {factor}", lines[-1].result * factor))
