"""How a player's correction differs from the list that comes with gboh."""

from gboh.rules.counters import Category, Leader, Piece, price_text, ratings
from gboh.rules.nation import Nation
from gboh.words import listed

_LABELS = {"tq": "TQ", "ma": "MA", "max": "Max", "cost": "price", "rout_multiplier": "rout multiplier"}


def corrections(own: Nation, ours: Nation) -> dict[str, str]:
    """A sentence for each row that differs, by its id, and one with no id for all else."""
    lines = {id_: f"{piece.name} is removed." for id_, piece in ours.pieces.items() if id_ not in own.pieces}
    for id_, piece in own.pieces.items():
        if id_ not in ours.pieces:
            lines[id_] = f"{piece.name} is new, at {price_text(piece)} points."
        elif changes := _changes(piece, ours.pieces[id_]):
            lines[id_] = f"{piece.name}: {', '.join(changes)}."
    now, before = _others(own), _others(ours)
    others = [what for what in now if now[what] != before[what]]
    return lines | {"": f"It has its own {listed(others)}."} if others else lines


def _changes(own: Piece, ours: Piece) -> list[str]:
    now, before = (_shown(piece) for piece in (own, ours))
    keys = (key for key in {**before, **now} if now.get(key) != before.get(key))
    return [f"{_LABELS.get(key, key)} {before.get(key, 'none')} → {now.get(key, 'none')}" for key in keys]


def _shown(piece: Piece) -> dict[str, object]:
    shown = {key: value for key, value in ratings(piece).items() if key != "cost"} | {"cost": price_text(piece)}
    if isinstance(piece, Leader):
        staff = {f"{role}s commanded": number for role, number in piece.commands.items()}
        return shown | staff | {"serves": listed(piece.serves), "person": piece.person, "heroic": piece.heroic}
    return shown | {"Doctrine price": piece.cost_doctrine or "none"}


def _others(nation: Nation) -> dict[str, object]:
    return {
        "limits": (nation.limits, nation.roman),
        "cycles": (nation.infantry.cycle, nation.mounted.cycle),
        "caps": [nation.section(category).caps for category in Category],
        "command rules": nation.game,
    }
