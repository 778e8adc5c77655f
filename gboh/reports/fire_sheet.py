"""One counter's missile fire at another, with its arithmetic."""

from dataclasses import dataclass

from gboh.errors import ImpossibleError, InputError
from gboh.render.document import Block, Bullets, Document, Heading, Text
from gboh.reports.odds_sheet import described, percent
from gboh.reports.provenance import ESTIMATED
from gboh.rules.counters import MISSILES, TYPES, Counter, count_estimated, flagged
from gboh.shock.charts import MISSILE_CREDIT, Aspect
from gboh.shock.fighter import Fighter
from gboh.shock.missiles import Shot
from gboh.words import counted, listed

ASSUMED = "Terrain and line of sight are not counted, and missiles do not run out. A die shows 0 to 9."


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


def fire_sheet(fire: Fire) -> Document:
    first, counters = fire.shots[0], (fire.firer, fire.target)
    chances = listed(
        f"{percent(shot.chance)}{' of the time' * (shot is first)} with its {MISSILES[shot.missile]}"
        for shot in fire.shots
    )
    blocks: list[Block] = [
        Text(f"It gives {counted(first.hits, 'hit')} {chances}.", "strong"),
        Bullets([described("firer", fire.firer), described("target", fire.target)]),
        Heading("The arithmetic"),
        Bullets([*map(_arithmetic, fire.shots), *["An elephant takes 2 hits, unless one fires."] * (first.hits > 1)]),
        Text(" ".join([ASSUMED, MISSILE_CREDIT, *[ESTIMATED] * bool(count_estimated(counters))]), "quiet"),
    ]
    return Document(f"{flagged(fire.firer)} fires at {flagged(fire.target)}, at range {first.range}", blocks)


def _arithmetic(shot: Shot) -> str:
    name = f"{'mounted ' * shot.is_mounted}{MISSILES[shot.missile]}".capitalize()
    target = f"{'the front of ' * shot.is_into_shields}{TYPES[shot.target.type].name}"
    added = [f"{n} {why}" for n, why in ((shot.for_target, f"against {target}"), (shot.for_moving, "for moving")) if n]
    adds = f" The roll adds {listed(added)}." if added else ""
    rolls = f"0 to {shot.highest_roll}" if shot.highest_roll else "0"
    hits = f"It hits on a roll of {rolls}." if shot.chance else "No roll hits."
    return f"{name}: strength {shot.strength} at range {shot.range}.{adds} {hits}"
