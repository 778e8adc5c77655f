"""How one shock comes by its column, its superiority and its hits, in words."""

from itertools import groupby

from gboh.sheets.render.sheet import Block, Bullets, Cell, Table
from gboh.shock.charts import DIE, Fighters, Superiority, column_type
from gboh.shock.clash import Clash, Modifiers, fears
from gboh.words import counted, listed

SIDES = ("attacker", "defender")
_STANDING = "A phalanx that would rout stands if a roll and its excess hits (and 3 if it attacks) are at most its TQ."
_SEVERAL = (
    "A side's hits are dealt one at a time, to its first counter first. "
    "If a counter routs in the charge, the column is worked out again without it."
)


def arithmetic(clash: Clash) -> list[Block]:
    return [
        Bullets([_charge(clash), *_column(clash), _superiority(clash), *_other_changes(clash)]),
        Table(["Roll", "On the chart", "Attacker's hits", "Defender's hits"], _rolls(clash), words=()),
    ]


def roles(clash: Clash) -> tuple[list[str], list[str]]:
    """What to call each counter: attacker if it is alone, and else attacker 1, attacker 2."""
    first, second = (
        [f"{side} {n + 1}" if len(fighters) > 1 else side for n in range(len(fighters))]
        for side, fighters in zip(SIDES, (clash.attackers, clash.defenders), strict=True)
    )
    return first, second


def called(role: str) -> str:
    return role if role[-1].isdigit() else f"the {role}"


def _charge(clash: Clash) -> str:
    if not clash.attack.moved:
        return "The attacker did not move, so nobody rolls for the charge."
    (attackers, defenders), (mine, his) = roles(clash), clash.charge_modifiers
    rolling = [called(role) for role, n in zip(attackers + defenders, mine + his, strict=True) if n is not None]
    who = f"only {listed(rolling)} roll{'s' * (len(rolling) == 1)}" if None in mine + his else "each counter rolls"
    added = _added(attackers, clash.attackers, mine, clash.defenders)
    added += _added(defenders, clash.defenders, his, clash.attackers)
    return " ".join([f"First the charge: {who}. Each point over a counter's TQ is a hit on it.", *added])


def _added(names: list[str], fighters: Fighters, modifiers: Modifiers, enemies: Fighters) -> list[str]:
    lines = []
    for role, one, modifier in zip(names, fighters, modifiers, strict=True):
        if modifier:
            is_afraid = fears(one, enemies)
            reasons = ["an elephant against the front of PH or HI"] * (modifier - is_afraid)
            reasons += ["an African elephant that faces an Indian one"] * is_afraid
            lines.append(f"{called(role).capitalize()} adds {modifier}, as {listed(reasons)}.")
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
        "Support counts only for a phalanx that is charged in front, by no phalanx.": attack.support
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
