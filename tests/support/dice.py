"""Combat, played with dice as a player would. It shares no code with the package, only the charts' figures."""

from copy import copy

import tomli
from helpers import ROOT, read

CHARTS = tomli.loads(read(ROOT / "gboh" / "data" / "charts.toml"))
HORSE = ("HC", "RC", "LN", "LC", "BC")


class Unit:
    def __init__(self, kind, tq, size, missiles="", breed="", hexes=1, hits=0):
        self.kind, self.tq, self.size, self.missiles, self.breed, self.hexes = kind, tq, size, missiles, breed, hexes
        self.hits, self.routed = hits, False


def left(units):
    return [unit for unit in units if not unit.routed]


def deal(hits, units):
    for n in range(hits):
        units[n % len(units)].hits += 1


def column_of(a, d, aspect):
    if a.kind in ("SK", "OX") or (a.kind in ("LI", "LC") and "A" in a.missiles):
        return 0
    same = {"LP": "LI", "RC": "HC", "OX": "LI", "BC": "LN"}
    return CHARTS["columns"][aspect][same.get(d.kind, d.kind)][CHARTS["attackers"].index(same.get(a.kind, a.kind))]


def stands(unit, excess, attacks, caught, die):
    return unit.kind == "PH" and (attacks or not caught) and die() + excess + 3 * attacks <= unit.tq


def settle(attackers, defenders, caught, die):
    """Returns the phalanxes that stood."""
    broken = breaking = [unit for unit in attackers + defenders if unit.hits >= unit.tq]
    if broken == attackers + defenders:
        breaking = max(defenders, attackers, key=lambda side: max(unit.hits - unit.tq for unit in side))
    for unit in breaking:
        unit.routed = not stands(unit, unit.hits - unit.tq, unit in attackers, caught, die)
    for unit in broken:
        unit.hits = unit.tq - 1
    return left(breaking)


def charge(attackers, defenders, aspect, die):
    def afraid(unit, enemies):
        return unit.breed == "african" and "indian" in [enemy.breed for enemy in enemies]

    for a in attackers:
        if any(d.kind != "SK" for d in defenders):
            spears = a.kind == "EL" and aspect == "front" and any(d.kind in ("PH", "HI") for d in defenders)
            a.hits += max(0, die() + spears + afraid(a, defenders) - a.tq)
    for d in defenders:
        if not (d.kind in ("PH", "HI", "LG") and aspect == "front" and all(a.kind in ("LI", "LP") for a in attackers)):
            d.hits += max(0, die() + afraid(d, attackers) - d.tq)
    settle(attackers, defenders, False, die)


def shifts(attackers, defenders, aspect, moved, support):
    a, d, shift = attackers[0], defenders[0], 0
    ours, theirs = [unit.kind for unit in attackers], [unit.kind for unit in defenders]
    if "SK" not in theirs and all((ours + theirs).count(kind) in (0, len(ours + theirs)) for kind in ("EL", "CH")):
        mine, his = sum(unit.size for unit in attackers), sum(unit.size for unit in defenders)
        if mine >= his:
            shift += mine // his - 1 + (moved and mine % his > 0)
        else:
            shift -= his // mine - 1 + (not moved and his % mine > 0)
    if moved and aspect == "front" and "PH" in theirs and "PH" not in ours:
        shift -= support if a.kind == "HI" else 2 * support
    return shift + (a.breed == "indian" and d.kind != "EL")


def shock(attackers, defenders, die, aspect="front", moved=True, shift=0, modifier=0, support=0):
    if moved:
        charge(attackers, defenders, aspect, die)
    attackers, defenders = left(attackers), left(defenders)
    if not (attackers and defenders and column_of(a := attackers[0], d := defenders[0], aspect)):
        return
    column = column_of(a, d, aspect) + shift + shifts(attackers, defenders, aspect, moved, support)
    caught = (
        aspect != "front" and (aspect, d.kind) != ("flank", "SK") and not (d.kind == "EL" and a.kind in (*HORSE, "EL"))
    )
    row = CHARTS["superiority"][{"BC": "LN", "OX": "LI"}.get(d.kind, d.kind)]
    kind = "LN" if a.kind == "BC" else a.kind
    mine, his = CHARTS["results"][min(13, max(1, column)) - 1][min(9, max(0, die() + modifier))]
    if caught or kind in row.get("AS", ()) or (a.breed, d.breed) == ("indian", "african"):
        his *= 2
    elif kind in row.get("DS", ()) and (a.breed, d.kind) != ("cataphract", "LG"):
        mine *= 3
    deal(min(1, mine // 2) if all(unit.kind == "SK" for unit in defenders) else mine, attackers)
    deal(his // 2 if a.kind == "LC" and d.kind in ("PH", "HI", "LG", "MI", "BI") else his, defenders)
    stood = settle(attackers, defenders, caught, die)
    if not (left(attackers) and left(defenders)):
        return
    for unit in left(attackers + defenders):
        if unit.hits == unit.tq - 1 and unit not in stood:
            if die() <= unit.tq:
                unit.hits = max(0, unit.hits - 1)
            else:
                unit.routed = not stands(unit, 0, unit in attackers, caught, die)


def fight(one, other, die, support=0):
    (a, d), moved = (one, other) if die() < 5 else (other, one), True
    for _ in range(12):
        if not (left(a) and left(d)):
            return
        if column_of(left(a)[0], left(d)[0], "front"):
            shock(left(a), left(d), die, moved=moved, support=support)
            moved = False
        a, d = d, a


def fire(firer, target, missile, die, distance=1, moved=False, aspect="front"):
    """Returns the hits, or None if it is out of range."""
    mounted = firer.kind in (*HORSE, "CH", "EL")
    strengths = (CHARTS["missiles"]["mounted"] if mounted and missile in "JA" else CHARTS["missiles"])[missile]
    if distance > len(strengths):
        return None
    roll = die() + 2 * (target.kind == "SK") + (moved and (mounted or missile in "AS"))
    if target.kind in ("PH", "HI"):
        roll += 3 if missile in "ASa" and (distance, aspect) == (1, "front") else 1
    return 0 if roll > strengths[distance - 1] else 2 if target.kind == "EL" != firer.kind else 1


def in_line(one, other, die):
    """Returns both sides, after the fight."""
    first = [one, copy(one)] if (one.hexes, other.hexes) == (1, 2) else [one]
    second = [other, copy(other)] if (one.hexes, other.hexes) == (2, 1) else [other]
    for firers, targets in ((first, second), (second, first)):
        deal(sum(fire(unit, targets[0], unit.missiles[0], die) for unit in firers if unit.missiles), targets)
        for unit in targets:
            unit.hits = min(unit.hits, unit.tq - 1)
    fight(first, second, die, support=1)
    return first, second
