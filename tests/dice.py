"""Shock, played with dice as a player would. It shares no code with the package, and takes only the charts' figures."""

import tomli
from helpers import ROOT, read

CHARTS = tomli.loads(read(ROOT / "gboh" / "shock" / "charts.toml"))
HORSE = ("HC", "RC", "LN", "LC", "BC")


class Unit:
    def __init__(self, kind, tq, size, bow=False, hits=0):
        self.kind, self.tq, self.size, self.bow, self.hits, self.routed = kind, tq, size, bow, hits, False


def column_of(a, d, aspect):
    if a.kind in ("SK", "OX") or a.bow:
        return 0
    same = {"LP": "LI", "RC": "HC", "OX": "LI", "BC": "LN"}
    return CHARTS["columns"][aspect][same.get(d.kind, d.kind)][CHARTS["attackers"].index(same.get(a.kind, a.kind))]


def shock(a, d, die, aspect="front", moved=True, shift=0, modifier=0):
    def stands(unit, excess, caught):
        return unit.kind == "PH" and not (caught and unit is d) and die() + excess + 3 * (unit is a) <= unit.tq

    def settle(caught):
        broken = [unit for unit in (d, a) if unit.hits >= unit.tq]
        if not broken:
            return None
        loser = max(broken, key=lambda unit: unit.hits - unit.tq)
        loser.routed = not stands(loser, loser.hits - loser.tq, caught)
        for unit in broken:
            unit.hits = unit.tq - 1
        return loser

    if moved:
        if d.kind != "SK":
            a.hits += max(0, die() + (a.kind == "EL" and aspect == "front" and d.kind in ("PH", "HI")) - a.tq)
        if not (d.kind in ("PH", "HI", "LG") and aspect == "front" and a.kind in ("LI", "LP")):
            d.hits += max(0, die() - d.tq)
        settle(False)
        if a.routed or d.routed:
            return
    column = column_of(a, d, aspect) + shift
    if d.kind != "SK" and (a.kind == "EL") == (d.kind == "EL") and (a.kind == "CH") == (d.kind == "CH"):
        if a.size >= d.size:
            column += a.size // d.size - 1 + (moved and a.size % d.size > 0)
        else:
            column -= d.size // a.size - 1 + (not moved and d.size % a.size > 0)
    caught = (
        aspect != "front" and (aspect, d.kind) != ("flank", "SK") and not (d.kind == "EL" and a.kind in (*HORSE, "EL"))
    )
    row = CHARTS["superiority"][{"BC": "LN", "OX": "LI"}.get(d.kind, d.kind)]
    kind = "LN" if a.kind == "BC" else a.kind
    mine, his = CHARTS["results"][min(13, max(1, column)) - 1][min(9, max(0, die() + modifier))]
    if caught or kind in row.get("AS", ()):
        his *= 2
    elif kind in row.get("DS", ()):
        mine *= 3
    a.hits += min(1, mine // 2) if d.kind == "SK" else mine
    d.hits += his // 2 if a.kind == "LC" and d.kind in ("PH", "HI", "LG", "MI", "BI") else his
    stood = settle(caught)
    if a.routed or d.routed:
        return
    for unit in (a, d):
        if unit.hits == unit.tq - 1 and unit is not stood:
            if die() <= unit.tq:
                unit.hits = max(0, unit.hits - 1)
            else:
                unit.routed = not stands(unit, 0, caught)


def fight(one, other, die):
    a, d = (one, other) if die() < 5 else (other, one)
    for turn in range(12):
        if column_of(a, d, "front"):
            shock(a, d, die, moved=turn == 0)
        if a.routed or d.routed:
            return
        a, d = d, a
