"""The exact chances of one shock, of the fight that follows it, and of missile fire, with their arithmetic in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property
from itertools import groupby

from gboh.engine.names import find_counter
from gboh.errors import ImpossibleError, InputError
from gboh.rules.counters import MISSILES, TROOPS, TYPES, Counter, TroopClass, count_estimated, flagged
from gboh.rules.nation import Nation
from gboh.sheets.provenance import ESTIMATED
from gboh.sheets.render.sheet import Block, Bullets, Cell, Heading, Sheet, Table, Text
from gboh.shock import odds
from gboh.shock.charts import (
    CREDIT,
    DIE,
    LAST_COLUMN,
    MISSILE_CREDIT,
    Aspect,
    Fighter,
    Fighters,
    Shot,
    Superiority,
    column_type,
)
from gboh.shock.clash import MOST_COUNTERS, MOST_SUPPORT, Attack, Clash, Modifiers, fears
from gboh.shock.odds import MOST_TURNS, Odds, Stage, Taken
from gboh.words import counted, listed

ASSUMED = "No leader or missile fire is counted. A die shows 0 to 9."
ASSUMED_IN_FIRE = "Terrain and line of sight are not counted, and missiles do not run out. A die shows 0 to 9."
MOST_SHIFT, MOST_MODIFIER = LAST_COLUMN - 1, 9
MOST_IN_A_FIGHT = 3  # counters in all. Each further one makes a fight some ten times slower to work out.
_STEPS = {Stage.CHARGE: "In the charge", Stage.ROLL: "By the hits", Stage.BRINK: "One hit short of TQ"}
_SUPERIORITY = {"AS": "attacker superior", "DS": "defender superior", None: "no superiority"}
SIDES = ("attacker", "defender")
_STANDING = (
    "A phalanx that would rout rolls a die, and adds its hits beyond its TQ, and 3 more if it is attacking. "
    "It stands if the total is at most its TQ."
)
_SEVERAL = (
    "A side's hits are dealt one at a time, to its first counter first. "
    "If a counter routs in the charge, the column is worked out again without it."
)


@dataclass(frozen=True)
class Shock:
    attackers: Sequence[Counter]
    defenders: Sequence[Counter]
    attack: Attack
    hits: Taken

    @cached_property
    def clash(self) -> Clash:
        return Clash(tuple(map(Fighter.of, self.attackers)), tuple(map(Fighter.of, self.defenders)), self.attack)

    @cached_property
    def by_step(self) -> dict[Stage, Odds]:
        return odds.shock_by_step(self.clash, self.hits)

    @property
    def in_all(self) -> Odds:
        return odds.total(self.by_step.values())

    @cached_property
    def fights(self) -> tuple[Odds, Odds] | None:
        """The odds of a fight to the finish: if the attacker opens, and if either may. None for too many counters."""
        sides = self.clash.attackers, self.clash.defenders
        if sum(map(len, sides)) > MOST_IN_A_FIGHT:
            return None
        start, support = odds.start(*sides, self.hits), (0, self.attack.support)
        return odds.opened_by(*sides, start, support), odds.fight(*sides, start, support)

    def to_json(self) -> dict[str, object]:
        clash, chances, fight = self.clash, self.in_all, self.fights and self.fights[1]
        return {
            **{"attacker": self.attackers[0].id, "defender": self.defenders[0].id, "aspect": self.attack.aspect},
            **{"column": clash.column, "superiority": clash.superiority, "hits": clash.hits},
            **{f"{side}_routs": chances[n][0] for n, side in enumerate(SIDES)},
            **{f"fight_{side}_routs": fight and fight[n][0] for n, side in enumerate(SIDES)},
            **chances._asdict(),
        }


def counter_of(nation: Nation, typed: str) -> Counter:
    counters = [one.id for category in TROOPS for one in nation.troops(category).counters]
    piece = nation.pieces[find_counter(typed, nation, counters)]
    if not isinstance(piece, Counter):
        raise InputError(f"{piece.name} is a leader, and these odds are only for combat counters.")
    return piece


def shock(attackers: Sequence[Counter], defenders: Sequence[Counter], attack: Attack, hits: Taken) -> Shock:
    """Check and set up a shock. `hits` are what each counter has taken already, and a counter without any is fresh."""
    taken = _checked_hits(attackers, hits[0]), _checked_hits(defenders, hits[1])
    for what, number, most in (
        ("column shift", attack.shift, MOST_SHIFT),
        ("die modifier", attack.modifier, MOST_MODIFIER),
    ):
        if abs(number) > most:
            raise InputError(f"A {what} runs from -{most} to {most}.")
    if not 0 <= attack.support <= MOST_SUPPORT:
        raise InputError(f"A phalanx has 0 to {MOST_SUPPORT} phalanxes beside it.")
    found = Shock(attackers, defenders, attack, taken)
    for counter in attackers:
        if (alone := Clash((Fighter.of(counter),), found.clash.defenders, attack)).chart_column is None:
            raise ImpossibleError(f"{counter.name} cannot attack: {_why_no_attack(alone)}.")
    return found


def _checked_hits(counters: Sequence[Counter], hits: Sequence[int]) -> list[int]:
    if not 1 <= len(counters) <= MOST_COUNTERS:
        raise InputError(f"A side in a shock has 1 to {MOST_COUNTERS} counters, and this one has {len(counters)}.")
    if len(hits) > len(counters):
        raise InputError(f"Hits are given for {len(hits)} counters, and that side has {len(counters)}.")
    hits = [*hits, *[0] * (len(counters) - len(hits))]
    for counter, taken in zip(counters, hits, strict=True):
        if not 0 <= taken < counter.tq:
            raise InputError(f"{counter.name} has TQ {counter.tq}, so it can stand with 0 to {counter.tq - 1} hits.")
    return hits


def _why_no_attack(clash: Clash) -> str:
    name = TYPES[clash.attacker.type].name
    if clash.attacker.never_attacks:
        return f"the rules allow no shock by {name}{' with bows' * clash.attacker.is_archer}"
    return f"the chart allows no shock by {name} against the {clash.attack.aspect} of {TYPES[clash.defender.type].name}"


def odds_sheet(shock: Shock) -> Sheet:
    clash, counters = shock.clash, (*shock.attackers, *shock.defenders)
    names = [role for side in _roles(clash) for role in side]
    steps = [(_STEPS[step], both) for step, both in shock.by_step.items()]
    blocks: list[Block] = [
        Text(f"Column {clash.column}, {_SUPERIORITY[clash.superiority]}. {_outcome(shock)}", "strong"),
        Bullets([_described(*one) for one in zip(names, counters, (*shock.hits[0], *shock.hits[1]), strict=True)]),
        Heading("The arithmetic"),
        Bullets([_charge(clash), *_column(clash), _superiority(clash), *_other_changes(clash)]),
        Table(["Roll", "On the chart", "Attacker's hits", "Defender's hits"], _rolls(clash), words=()),
        _chances("Who routs, and when", names, [*steps[not clash.attack.moved :], ("In all", shock.in_all)]),
    ]
    if shock.fights:
        blocks += [
            Heading("A fight to the finish"),
            Text(
                "Front to front, with no shift or modifier of your own, and without rallying. One side charges, and "
                f"then they attack in turn without moving, for {MOST_TURNS} turns at most. Both may rout."
            ),
            _chances(
                "Who routs",
                names,
                [("If the attacker opens", shock.fights[0]), ("If either may open", shock.fights[1])],
            ),
        ]
    blocks.append(Text(" ".join([ASSUMED, CREDIT, *[ESTIMATED] * bool(count_estimated(counters))]), "quiet"))
    attackers, defenders = (listed(map(flagged, side)) for side in (shock.attackers, shock.defenders))
    verb = "attacks" if len(shock.attackers) == 1 else "attack"
    return Sheet(f"{attackers} {verb} the {shock.attack.aspect} of {defenders}", blocks)


def _outcome(shock: Shock) -> str:
    attackers, defenders = (listed(map(percent, side)) for side in shock.in_all)
    first = "The defender routs" if len(shock.defenders) == 1 else "The defenders, in order, rout"
    return f"{first} {defenders} of the time, and the attacker{'s' * (len(shock.attackers) > 1)} {attackers}."


def percent(chance: float) -> str:
    """A chance as a percentage, which is 0% or 100% only for what is certain."""
    shown = (100 * Decimal(str(chance))).quantize(Decimal("0.01"), ROUND_HALF_UP)
    if 0 < chance < 1 and shown in (0, 100):
        return "over 99.99%" if shown else "under 0.01%"
    return f"{shown.normalize():f}%"


def _described(role: str, one: Counter, hits: int = 0) -> str:
    class_ = f" ({TroopClass(one.class_).label})" if one.class_ else ""
    taken = f", with {counted(hits, 'hit')}" if hits else ""
    ratings = f"{one.type}{class_}, size {one.size}, TQ {one.tq}"
    return f"{_with_article(role).capitalize()} is {flagged(one)}: {ratings}{taken}."


def _chances(title: str, names: list[str], rows: list[tuple[str, Odds]]) -> Table:
    cells = [[what, *map(percent, both.attackers + both.defenders)] for what, both in rows]
    return Table([title, *map(str.capitalize, names)], cells)


def _roles(clash: Clash) -> tuple[list[str], list[str]]:
    """Name each counter by its role: attacker if it is alone, and otherwise attacker 1, attacker 2."""
    first, second = (
        [f"{side} {n + 1}" if len(fighters) > 1 else side for n in range(len(fighters))]
        for side, fighters in zip(SIDES, (clash.attackers, clash.defenders), strict=True)
    )
    return first, second


def _with_article(role: str) -> str:
    return role if role[-1].isdigit() else f"the {role}"


def _charge(clash: Clash) -> str:
    if not clash.attack.moved:
        return "The attacker did not move, so nobody rolls for the charge."
    (attackers, defenders), (mine, his) = _roles(clash), clash.charge_modifiers
    rolling = [_with_article(role) for role, n in zip(attackers + defenders, mine + his, strict=True) if n is not None]
    who = f"only {listed(rolling)} roll{'s' * (len(rolling) == 1)}" if None in mine + his else "each counter rolls"
    added = _charge_modifiers(attackers, clash.attackers, mine, clash.defenders)
    added += _charge_modifiers(defenders, clash.defenders, his, clash.attackers)
    return " ".join([f"First the charge: {who}. Each point over a counter's TQ is a hit on it.", *added])


def _charge_modifiers(names: list[str], fighters: Fighters, modifiers: Modifiers, enemies: Fighters) -> list[str]:
    lines = []
    for role, one, modifier in zip(names, fighters, modifiers, strict=True):
        if modifier:
            is_afraid = fears(one, enemies)
            reasons = ["an elephant against the front of PH or HI"] * (modifier - is_afraid)
            reasons += ["an African elephant that faces an Indian one"] * is_afraid
            lines.append(f"{_with_article(role).capitalize()} adds {modifier}, as {listed(reasons)}.")
    return lines


def _column(clash: Clash) -> list[str]:
    attack, (mine, his) = clash.attack, clash.sizes
    first, second = (
        one.type + f" (as {column_type(one.type)})" * (column_type(one.type) != one.type)
        for one in (clash.attacker, clash.defender)
    )
    ratio = f"{max(1, 1 + clash.size_shift)}:{max(1, 1 - clash.size_shift)}"
    rounded = f", rounded in the {SIDES[not attack.moved]}'s favour" if max(mine, his) % min(mine, his) else ""
    support = f"{counted(attack.support, 'supporter')} beside the phalanx: {_shift(clash.support_shift)}."
    lines = {
        f"{first} against the {attack.aspect} of {second} is column {clash.chart_column}.": True,
        "Size does not count between these types.": clash.ignores_size,
        f"Size {mine} against {his} is {ratio}{rounded}: {_shift(clash.size_shift)}.": not clash.ignores_size,
        support: clash.support_shift,
        "Support counts only for a phalanx that is charged in front, and not by a phalanx.": attack.support
        and not clash.support_shift,
        f"An Indian elephant: {_shift(clash.elephant_shift)}.": clash.elephant_shift,
        f"Your own shift: {_shift(attack.shift)}.": attack.shift,
        f"The chart ends at column {clash.column}.": clash.column != (clash.chart_column or 0) + clash.shift,
    }
    return [line for line, holds in lines.items() if holds]


def _shift(columns: int) -> str:
    return f"{abs(columns)} to the {'right' if columns > 0 else 'left'}" if columns else "no shift"


def _superiority(clash: Clash) -> str:
    if clash.superiority is Superiority.ATTACKER:
        why = "as an Indian elephant against an African one" if clash.by_class else "by the chart"
        why = "by position" if clash.by_position else why
        stands = " The phalanx cannot stand." if clash.by_position and _has_phalanx(clash.defenders) else ""
        return f"The attacker is superior (AS) {why}, which doubles the defender's hits.{stands}"
    if clash.superiority is Superiority.DEFENDER:
        return "The defender is superior (DS) by the chart, which triples the attacker's hits."
    return "A legion has no superiority over a cataphract." if clash.is_cataphract_on_legion else "Neither is superior."


def _other_changes(clash: Clash) -> list[str]:
    changes = {
        "Against skirmishers, the attacker's hits are halved, and are 1 at most.": clash.spares_attacker,
        "Against light cavalry, this defender's hits are halved.": clash.spares_defender,
        f"The roll is modified by {clash.attack.modifier:+}, within 0 to 9.": clash.attack.modifier,
        _SEVERAL: len(clash.attackers + clash.defenders) > len(SIDES),
        _STANDING: _has_phalanx(clash.attackers) or (_has_phalanx(clash.defenders) and not clash.by_position),
    }
    return [line for line, holds in changes.items() if holds]


def _has_phalanx(fighters: Fighters) -> bool:
    return any(one.type == "PH" for one in fighters)


def _rolls(clash: Clash) -> list[list[Cell]]:
    rows: list[list[Cell]] = []
    for (attacker, defender), same in groupby(DIE, clash.printed):
        first, *others = same
        rows.append([f"{first}–{others[-1]}" if others else str(first), f"{attacker}/{defender}", *clash.hits[first]])
    return rows


@dataclass(frozen=True)
class Fire:
    firer: Counter
    target: Counter
    shots: list[Shot]  # one for each of its missiles that reaches, in the counter's order

    def to_json(self) -> dict[str, object]:
        first = self.shots[0]
        return {
            **{"firer": self.firer.id, "target": self.target.id, "range": first.range, "missile": first.missile},
            **{"chance": first.chance, "hits": first.hits, "missiles": {one.missile: one.chance for one in self.shots}},
        }


def fire(firer: Counter, target: Counter, range_: int, moved: bool, aspect: Aspect = Aspect.FRONT) -> Fire:
    if range_ < 1:
        raise InputError("A range is 1 hex or more.")
    one, other = Fighter.of(firer), Fighter.of(target)
    if not (shots := [Shot(one, other, missile, range_, moved, aspect) for missile in one.missiles]):
        why = f"the chart has no missile {firer.missile}" if firer.missile else "it has no missiles"
        raise ImpossibleError(f"{firer.name} cannot fire: {why}.")
    if not any(shot.reaches for shot in shots):
        longest = max(len(shot.strengths) for shot in shots)
        raise ImpossibleError(f"{firer.name} cannot fire at range {range_}: its longest range is {longest}.")
    return Fire(firer, target, [shot for shot in shots if shot.reaches])


def fire_sheet(fire: Fire) -> Sheet:
    first, counters = fire.shots[0], (fire.firer, fire.target)
    chances = listed(
        f"{percent(shot.chance)}{' of the time' * (shot is first)} with its {MISSILES[shot.missile]}"
        for shot in fire.shots
    )
    blocks: list[Block] = [
        Text(f"It gives {counted(first.hits, 'hit')} {chances}.", "strong"),
        Bullets([_described("firer", fire.firer), _described("target", fire.target)]),
        Heading("The arithmetic"),
        Bullets(
            [
                *map(_shot_in_words, fire.shots),
                *["An elephant takes 2 hits, except from an elephant."] * (first.hits > 1),
            ]
        ),
        Text(" ".join([ASSUMED_IN_FIRE, MISSILE_CREDIT, *[ESTIMATED] * bool(count_estimated(counters))]), "quiet"),
    ]
    return Sheet(f"{flagged(fire.firer)} fires at {flagged(fire.target)}, at range {first.range}", blocks)


def _shot_in_words(shot: Shot) -> str:
    name = f"{'mounted ' * shot.is_mounted}{MISSILES[shot.missile]}".capitalize()
    target = f"{'the front of ' * shot.is_into_shields}{TYPES[shot.target.type].name}"
    added = [f"{n} {why}" for n, why in ((shot.for_target, f"against {target}"), (shot.for_moving, "for moving")) if n]
    adds = f" The roll adds {listed(added)}." if added else ""
    rolls = f"0 to {shot.highest_roll}" if shot.highest_roll else "0"
    hits = f"It hits on a roll of {rolls}." if shot.chance else "No roll hits."
    return f"{name}: strength {shot.strength} at range {shot.range}.{adds} {hits}"
