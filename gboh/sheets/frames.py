"""A list or an army as a pandas table, for a program."""

import pandas as pd

from gboh.engine.check import Verdict
from gboh.rules.counters import Elite, Leader, Piece, slower_ma

# Programs read these names, so they never change. A whole number that a row may lack is an Int64, and not a float.
TYPES = dict.fromkeys(("name", "category", "type", "group", "missile", "formation", "basis"), "string")
TYPES |= dict.fromkeys(("hexes", "size", "tq", "ma", "initiative", "max", "cost", "rout_points", "death"), "Int64")


def frame(verdict: Verdict, only_bought: bool) -> pd.DataFrame:
    """The rows are in the list's order, under their ids, at the prices in force. An army's also have a count."""
    army, pieces = verdict.army, verdict.terms.pieces
    counts = {id_: army.known(army.nation.categories[id_]).count(id_) for id_ in army.nation.pieces}
    ids = [id_ for id_, count in counts.items() if count or not only_bought]
    rows = [_row(pieces[id_], verdict) | {"count": counts[id_]} for id_ in ids]
    types = TYPES | ({"count": "Int64"} if only_bought else {})
    return pd.DataFrame(rows, index=pd.Index(ids, name="id"), columns=list(types)).astype(types)


def _row(piece: Piece, verdict: Verdict) -> dict[str, object]:
    category, loss = verdict.army.nation.categories[piece.id], verdict.terms.loss(piece.id)
    row: dict[str, object] = {
        "name": piece.name,
        "category": category.value,
        "basis": piece.basis.value,
        "max": piece.max,
    }
    if isinstance(piece, Leader):
        cost = piece.price(verdict.army.elite.get(piece.id, Elite.NONE))
        return row | {
            "type": piece.role.value,
            "initiative": piece.initiative,
            "cost": cost,
            "rout_points": 0,
            "death": loss,
        }
    printed = {name: getattr(piece, name) or None for name in ("type", "group", "missile", "formation")}
    figures = {name: getattr(piece, name) for name in ("hexes", "size", "tq", "cost")}
    return row | printed | figures | {"ma": slower_ma(piece.ma), "rout_points": loss}
