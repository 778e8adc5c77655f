"""The odds of one shock or one volley: on a page of their own, and in Play between the game's own counters."""

from collections import Counter as Tally
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import urlencode

from gboh.documents.fields import typed_value
from gboh.errors import GbohError, InputError
from gboh.rules.counters import Counter
from gboh.sheets.render.sheet import Sheet
from gboh.sheets.roster.model import CounterRow
from gboh.sheets.table.game import Game
from gboh.sheets.table.odds_sheet import fire, fire_sheet, odds_sheet, shock
from gboh.shock.charts import Aspect
from gboh.shock.clash import Attack
from gboh.web.exchange import WORDING, Answer, Ask
from gboh.web.store.under_way import under_way

ROLES = ("attacker", "defender")
PLACES = ("", "2", "3")  # of a role's counters
PARTS = ("_army", *(place + part for place in PLACES for part in ("", "_hits")))
CIRCUMSTANCES = ("fire", "firer", "range", "moved", "from", "standing", "support", "shift", "modifier")
KEYS = (*CIRCUMSTANCES, *(role + part for role in ROLES for part in PARTS))
OF_FIRE = ("firer", "range", "moved")
OF_BOTH = ("fire", "from", "defender", *(f"{role}_army" for role in ROLES))


class CounterSource(NamedTuple):
    name: str
    counters: dict[str, Counter]
    left: Mapping[str, int] | None = None  # how many of each a side in play has not lost

    def has(self, id_: str, number: int) -> bool:
        return id_ in self.counters and (self.left is None or number <= self.left[id_])


class OddsForm(NamedTuple):
    """The form as it now stands, and its answer."""

    asked: Mapping[str, str]
    sources: Mapping[str, CounterSource]
    sheet: Sheet | None = None
    refusal: str = ""

    @property
    def query(self) -> str:
        return urlencode({key: value for key, value in self.asked.items() if value})

    @property
    def aside(self) -> dict[str, str]:
        """The other kind of combat's inputs, which keep their values: a volley often comes before the same shock."""
        is_fire, shown = bool(self.asked["fire"]), (*OF_BOTH, *self.places("attacker"))
        return {key: text for key, text in self.asked.items() if key not in shown and (key in OF_FIRE) != is_fire}

    def places(self, role: str) -> list[str]:
        """Name a role's inputs: one for each counter that is picked, and one to pick another.

        The firer is the first attacker that has missiles. If none has, it has an input of its own.
        """
        keys = [role + place for place in PLACES]
        if not self.asked["fire"]:
            return [key for key in keys[: 1 + sum(bool(self.asked[key]) for key in keys)] if self.choices(role, key)]
        armed = (key for key in keys if (one := self.counter(role, key)) and one.missile)
        return [role if role == "defender" else next(armed, "firer")]

    def choices(self, role: str, key: str) -> dict[str, Counter]:
        """List the counters that an input offers. A firer must have missiles, if any counter of its army has."""
        source = self.sources[self.asked[f"{role}_army"]]
        others = [self.asked[role + place] for place in PLACES if role + place != key and not self.asked["fire"]]
        counters = {id_: one for id_, one in source.counters.items() if source.has(id_, others.count(id_) + 1)}
        firers = {id_: one for id_, one in counters.items() if one.missile}
        return firers if firers and self.asked["fire"] and role == "attacker" else counters

    def counter(self, role: str, key: str) -> Counter | None:
        return self.sources[self.asked[f"{role}_army"]].counters.get(self.asked[key])


def odds(ask: Ask) -> Answer:
    current = under_way(ask.stored, ask)
    sides = counters_in_play(current.game) if current else {}
    sources = {key: side._replace(name=f"In play: {side.name}") for key, side in sides.items()}
    for nation in ask.setup.lists.readable()[0]:
        if counters := nation.infantry.counters + nation.mounted.counters:
            sources[nation.id] = CounterSource(nation.name, {one.id: one for one in counters})
    found = filled_form(ask, sources)
    html = ask.render("odds", odds=found, current=current)
    return Answer("Odds", html, f"{ask.path}?{found.query}", same_step=bool(ask.action[0]))


def counters_in_play(game: Game) -> dict[str, CounterSource]:
    """List the counters of each side that has any left."""
    sources: dict[str, CounterSource] = {}
    for n, side in enumerate(game.sides):
        counters, left = {}, Tally[str]()
        for seat, row in game.rows(n):
            if isinstance(row, CounterRow) and (number := row.number - game.number_lost(seat, row)) > 0:
                counters[row.piece.id] = row.piece
                left[row.piece.id] += number
        sources |= {f"side {n + 1}": CounterSource(side.name, counters, left)} if counters else {}
    return sources


def losses_before_redrawing(odds: OddsForm, game: Game) -> dict[str, tuple[int, int]]:
    """Give the fewest and the most of each counter that may be lost before the form must be drawn again.

    Counters are named as the tracker has them. The form needs the counters that are picked, and one more to offer.
    """
    picked, ranges = Tally(odds.asked[role + place] for role in ROLES for place in PLACES), {}
    for seat, row in (*game.rows(0), *game.rows(1)):
        if isinstance(row, CounterRow):
            lost, spare = game.number_lost(seat, row), row.number - picked[row.piece.id] - 1
            ranges[seat.prefix + row.piece.id] = (0, spare) if lost <= spare else (lost, lost)
    return ranges


def filled_form(ask: Ask, sources: Mapping[str, CounterSource]) -> OddsForm:
    """Read the form from the request, and work out its odds."""
    inputs = {key: ask.params.get(key, "").strip() for key in KEYS}
    if not sources:
        return OddsForm(inputs, sources, refusal="Neither side has a counter.")
    if ask.params.get("do") == "swap":
        for part in PARTS:
            inputs[f"attacker{part}"], inputs[f"defender{part}"] = inputs[f"defender{part}"], inputs[f"attacker{part}"]
    attackers, defenders = (_picked(inputs, role, sources, n) for n, role in enumerate(ROLES))
    attackers = [_firer(inputs, sources)] if inputs["fire"] else attackers
    try:
        return OddsForm(inputs, sources, _sheet(inputs, attackers, defenders))
    except GbohError as error:
        return OddsForm(inputs, sources, refusal=error.message(WORDING))


def _sheet(inputs: Mapping[str, str], attackers: list[Counter], defenders: list[Counter]) -> Sheet:
    def number(key: str) -> int:
        if not isinstance(value := typed_value(inputs[key] or "0"), int):
            raise InputError(f"'{inputs[key][:20]}' is not a whole number.")
        return value

    def hits(role: str, counters: list[Counter]) -> list[int]:
        return [number(f"{role}{place}_hits") for place in PLACES[: len(counters)]]

    aspect = Aspect(inputs["from"] if inputs["from"] in list(Aspect) else Aspect.FRONT)
    if inputs["fire"]:
        return fire_sheet(fire(attackers[0], defenders[0], number("range") or 1, bool(inputs["moved"]), aspect))
    attack = Attack(aspect, not inputs["standing"], number("shift"), number("modifier"), number("support"))
    return odds_sheet(shock(attackers, defenders, attack, (hits("attacker", attackers), hits("defender", defenders))))


def _picked(inputs: dict[str, str], role: str, sources: Mapping[str, CounterSource], usual: int) -> list[Counter]:
    """Give a role's counters, and put its inputs right: they close up, and a new army brings its first counter."""
    if inputs[f"{role}_army"] not in sources:
        inputs[f"{role}_army"] = list(sources)[usual % len(sources)]
    source, keys = sources[inputs[f"{role}_army"]], [role + place for place in PLACES]
    ids, counters = [inputs[key] for key in keys], source.counters
    picks = [(id_, inputs[f"{keys[n]}_hits"]) for n, id_ in enumerate(ids) if source.has(id_, ids[: n + 1].count(id_))]
    picks = picks or [(next(iter(counters)), "")]
    for key, pick in zip(keys, [*picks, *[("", "")] * len(keys)], strict=False):
        inputs[key], inputs[f"{key}_hits"] = pick
    counted = [counters[id_] for id_, _ in picks]
    if role == "defender" and counted[0].type != "PH":
        inputs["support"] = ""
    return counted


def _firer(inputs: dict[str, str], sources: Mapping[str, CounterSource]) -> Counter:
    """Give the counter that fires, and put its input right."""
    odds = OddsForm(inputs, sources)
    (key,) = odds.places("attacker")
    firers = odds.choices("attacker", key)
    inputs[key] = inputs[key] if inputs[key] in firers else next(iter(firers))
    return firers[inputs[key]]
