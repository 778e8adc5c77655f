"""One shock, with its arithmetic and its exact chances, and the fight that would follow."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import groupby

from gboh.engine.names import find_counter
from gboh.errors import ImpossibleError, InputError
from gboh.render.document import Block, Bullets, Cell, Document, Heading, Table, Text
from gboh.reports.provenance import ESTIMATED
from gboh.rules.counters import TROOPS, TYPES, Counter, count_estimated, flagged
from gboh.rules.nation import Nation
from gboh.shock import odds
from gboh.shock.charts import CREDIT, DIE, LAST_COLUMN, Hits, Superiority, column_type
from gboh.shock.clash import NEVER_ATTACK, Attack, Clash, Fighter
from gboh.shock.odds import MOST_TURNS, Odds, Step
from gboh.words import counted

ASSUMED = "It is one counter against one, with no leaders or missile fire. A die shows 0 to 9."
_STEPS = {Step.CHARGE: "In the charge", Step.ROLL: "By the hits", Step.BRINK: "One hit short of TQ"}
_STANDING = "A phalanx that would rout stands if a roll and its excess hits (and 3 if it attacks) are at most its TQ."
_SIDES = ("attacker", "defender")
MOST_SHIFT, MOST_MODIFIER = LAST_COLUMN - 1, 9


@dataclass(frozen=True)
class Shock:
    attacker: Counter
    defender: Counter
    attack: Attack
    hits: Hits  # already taken

    @cached_property
    def clash(self) -> Clash:
        return Clash(Fighter.of(self.attacker), Fighter.of(self.defender), self.attack)

    @property
    def fight(self) -> Odds:
        return odds.fight(self.clash.attacker, self.clash.defender, self.hits)

    def to_json(self) -> dict[str, object]:
        clash = self.clash
        chances = {"": odds.shock(clash, self.hits), "fight_": self.fight}
        return {
            **{"attacker": self.attacker.id, "defender": self.defender.id, "aspect": self.attack.aspect},
            **{"column": clash.column, "superiority": clash.superiority, "hits": clash.hits},
            **{f"{what}{side}_routs": float(n) for what, both in chances.items() for side, n in both._asdict().items()},
        }


def counter_of(nation: Nation, typed: str) -> Counter:
    counters = [one.id for category in TROOPS for one in nation.troops(category).counters]
    piece = nation.pieces[find_counter(typed, nation, counters)]
    if not isinstance(piece, Counter):
        raise InputError(f"{piece.name} is a leader, and only combat counters fight in shock.")
    return piece


def shock(attacker: Counter, defender: Counter, attack: Attack, hits: Hits) -> Shock:
    for counter, taken in zip((attacker, defender), hits, strict=True):
        if not 0 <= taken < counter.tq:
            raise InputError(f"{counter.name} has TQ {counter.tq}, so it can stand with 0 to {counter.tq - 1} hits.")
    for what, number, most in (
        ("column shift", attack.shift, MOST_SHIFT),
        ("die modifier", attack.modifier, MOST_MODIFIER),
    ):
        if abs(number) > most:
            raise InputError(f"A {what} runs from -{most} to {most}.")
    found = Shock(attacker, defender, attack, hits)
    if found.clash.chart_column is None:
        raise ImpossibleError(f"{attacker.name} cannot attack: {_why_no_attack(found.clash)}.")
    return found


def odds_sheet(shock: Shock) -> Document:
    clash, counters = shock.clash, (shock.attacker, shock.defender)
    total, superiority = odds.shock(clash, shock.hits), {"AS": "attacker superior", "DS": "defender superior"}
    outcome = f"The defender routs {percent(total.defender)} of the time, and the attacker {percent(total.attacker)}."
    steps = [(_STEPS[step], both) for step, both in odds.shock_by_step(clash, shock.hits).items()]
    opened = odds.opened_by(clash.attacker, clash.defender, shock.hits)
    blocks: list[Block] = [
        Text(
            f"Column {clash.column}, {superiority.get(clash.superiority or '', 'no superiority')}. {outcome}", "strong"
        ),
        Bullets([_described(*one) for one in zip(_SIDES, counters, shock.hits, strict=True)]),
        Heading("The arithmetic"),
        Bullets([_charge(clash), *_column(clash), _superiority(clash), *_other_changes(clash)]),
        Table(["Roll", "On the chart", "Attacker's hits", "Defender's hits"], _rolls(clash), words=()),
        _chances("Who routs, and when", [*steps[not clash.attack.moved :], ("In all", total)]),
        Heading("A fight to the finish"),
        Text(
            "Front to front, with no shift or modifier, and without rallying. One side charges, and then they attack "
            f"in turn without moving, for {MOST_TURNS} turns at most. Both may rout."
        ),
        _chances("Who routs", [("If the attacker opens", opened), ("If either may open", shock.fight)]),
        Text(" ".join([ASSUMED, CREDIT, *[ESTIMATED] * bool(count_estimated(counters))]), "quiet"),
    ]
    return Document(f"{flagged(shock.attacker)} attacks the {shock.attack.aspect} of {flagged(shock.defender)}", blocks)


def _why_no_attack(clash: Clash) -> str:
    name = TYPES[clash.attacker.type].name
    if clash.attacker.is_archer or clash.attacker.type in NEVER_ATTACK:
        return f"the rules allow no shock by {name}{' with bows' * clash.attacker.is_archer}"
    return f"the chart allows no shock by {name} against the {clash.attack.aspect} of {TYPES[clash.defender.type].name}"


def percent(chance: Fraction) -> str:
    """A chance as a percentage, which is 0% or 100% only for what is certain."""
    shown = Decimal(int(chance * 10_000 + Fraction(1, 2))) / 100
    if 0 < chance < 1 and shown in (0, 100):
        return "over 99.99%" if shown else "under 0.01%"
    return f"{shown.normalize():f}%"


def _described(side: str, one: Counter, hits: int) -> str:
    taken = f", with {counted(hits, 'hit')}" if hits else ""
    return f"The {side} is {flagged(one)}: {one.type}, TQ {one.tq}, size {one.size}{taken}."


def _charge(clash: Clash) -> str:
    if not clash.attack.moved:
        return "The attacker did not move, so nobody rolls for the charge."
    attacker, defender = clash.charge_modifiers
    who = "each side rolls" if None not in (attacker, defender) else f"only the {_SIDES[attacker is None]} rolls"
    elephant = " The elephant adds 1." if attacker else ""
    return f"First the charge: {who}, and takes a hit for each point over its TQ.{elephant}"


def _column(clash: Clash) -> list[str]:
    attacker, defender, attack = clash.attacker, clash.defender, clash.attack
    first, second = (
        one.type + f" (as {column_type(one.type)})" * (column_type(one.type) != one.type)
        for one in (attacker, defender)
    )
    lines = [f"{first} against the {attack.aspect} of {second} is column {clash.chart_column}."]
    ratio = f"{max(1, 1 + clash.size_shift)}:{max(1, 1 - clash.size_shift)}"
    is_rounded = max(attacker.size, defender.size) % min(attacker.size, defender.size)
    rounded = f", rounded in the {_SIDES[not attack.moved]}'s favour" if is_rounded else ""
    sizes = f"Size {attacker.size} against {defender.size} is {ratio}{rounded}: {_shift(clash.size_shift)}."
    lines.append("Size does not count between these types." if clash.ignores_size else sizes)
    lines += [f"Your own shift: {_shift(attack.shift)}."] if attack.shift else []
    beyond = clash.column != (clash.chart_column or 0) + clash.size_shift + attack.shift
    return lines + [f"The chart ends at column {clash.column}."] * beyond


def _shift(columns: int) -> str:
    return f"{abs(columns)} to the {'right' if columns > 0 else 'left'}" if columns else "no shift"


def _superiority(clash: Clash) -> str:
    why = "position" if clash.by_position else "the chart"
    if clash.superiority is Superiority.ATTACKER:
        stands = " The phalanx cannot stand." if clash.by_position and clash.defender.type == "PH" else ""
        return f"The attacker is superior (AS) by {why}, which doubles the defender's hits.{stands}"
    if clash.superiority is Superiority.DEFENDER:
        return "The defender is superior (DS) by the chart, which triples the attacker's hits."
    return "Neither is superior."


def _other_changes(clash: Clash) -> list[str]:
    can_stand = clash.attacker.type == "PH" or (clash.defender.type == "PH" and not clash.by_position)
    changes = {
        "Against skirmishers, the attacker's hits are halved, and are 1 at most.": clash.spares_attacker,
        "Against light cavalry, this defender's hits are halved.": clash.spares_defender,
        f"The roll is modified by {clash.attack.modifier:+}, within 0 to 9.": clash.attack.modifier,
        _STANDING: can_stand,
    }
    return [line for line, holds in changes.items() if holds]


def _rolls(clash: Clash) -> list[list[Cell]]:
    rows: list[list[Cell]] = []
    for (attacker, defender), same in groupby(DIE, clash.printed):
        first, *others = same
        rows.append([f"{first}–{others[-1]}" if others else str(first), f"{attacker}/{defender}", *clash.hits[first]])
    return rows


def _chances(title: str, rows: list[tuple[str, Odds]]) -> Table:
    return Table([title, "Attacker", "Defender"], [[what, *map(percent, both)] for what, both in rows])
