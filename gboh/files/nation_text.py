"""A nation's list as data and as the text of its file."""

from typing import Any

from gboh.files import toml_text
from gboh.files.fields import FORMAT
from gboh.in_force.terms import Terms
from gboh.rules.counters import TROOPS, TYPES, Basis, Category, Counter, Leader, Piece, Role, entry_for, ma_value
from gboh.rules.nation import Cap, Nation
from gboh.rules.prices import Formula

Data = dict[str, Any]


def full_data(terms: Terms) -> Data:
    """The list file's shape, with every default and the prices and limits in force filled in."""
    rows = {id_: _row(piece) for id_, piece in terms.pieces.items()}
    for id_, counter in terms.counters.items():
        if (multiplier := entry_for(counter, terms.rules.rout.multipliers)) is not None:
            rows[id_]["rout_multiplier"] = multiplier
    data = _data(terms.nation, rows)
    for category in Category:
        data[category]["caps"] = _caps(terms.caps(category))
    return {"id": terms.nation.id, **data, "limits": terms.limits}


def frozen_data(nation: Nation) -> Data:
    """With every default and price written out, so that no later release reads it differently."""
    return _data(nation, {id_: _row(piece) for id_, piece in nation.pieces.items()})


def short_data(nation: Nation, formula: Formula) -> Data:
    """What a person would type: no defaults, and no price that the formula gives."""
    data = _data(nation, {id_: _short_row(piece, formula) for id_, piece in nation.pieces.items()})
    for category in Category:
        data[category] = {key: value for key, value in data[category].items() if value or key == "counters"}
    return {key: value for key, value in data.items() if value not in ({}, [])}


def nation_text(nation: Nation, formula: Formula) -> str:
    return data_text(short_data(nation, formula))


def with_fit(text: str, before: Nation, after: Nation, formula: Formula) -> str:
    """A list file with new limits, and any new leader. All else stays as it was typed."""
    import tomlkit

    document = toml_text.editable(text)
    document.setdefault("limits", tomlkit.inline_table()).update({c.value: n for c, n in after.limits.items()})
    for leader in after.leaders.counters:
        if leader.id not in before.pieces:
            rows = document["leaders"].setdefault("counters", tomlkit.array())
            row = tomlkit.value(toml_text.value(_short_row(leader, formula)))
            rows.append(row if isinstance(rows, tomlkit.items.Array) else row.unwrap())
    return str(document.as_string())


def data_text(data: Data, within: str = "") -> str:
    """`within` is the table that holds the list, if it has no file of its own."""

    def lines(table: Data) -> list[str]:
        return [
            toml_text.column(key, value)
            if key in ("notes", "formations", "counters")
            else toml_text.pairs({key: value})[0]
            for key, value in table.items()
            if key not in list(Category)
        ]

    head, prefix = ([f"[{within}]"], f"{within}.") if within else ([], "")
    parts = [head + lines(data), *([f"[{prefix}{category}]", *lines(data[category])] for category in Category)]
    return "\n\n".join("\n".join(part) for part in parts) + "\n"


def _data(nation: Nation, rows: dict[str, Data]) -> Data:
    data: Data = {"format": FORMAT, "name": nation.own_name, "game": nation.game.value, "roman": nation.roman}
    data |= {"corrects": nation.id} if nation.corrects else {}
    data |= {"author": nation.author} if nation.author else {}
    data |= {"prices": nation.prices.value, "limits": dict(nation.limits), "notes": list(nation.notes)}
    if nation.formations:
        data["formations"] = [{key: item for key, item in one._asdict().items() if item} for one in nation.formations]
    for category in Category:
        section, table = nation.section(category), {}
        if category in TROOPS:
            cycle = nation.troops(category).cycle
            table = {"cycle": str(cycle), "substitutions": [swap._asdict() for swap in cycle.substitutions]}
        data[category] = {
            **table,
            "caps": _caps(section.caps),
            "counters": [rows[piece.id] for piece in section.counters],
        }
    return data


def _caps(caps: tuple[Cap, ...]) -> list[Data]:
    return [{"counters": list(cap.counters), "max": cap.max} for cap in caps]


def _row(piece: Piece) -> Data:
    if isinstance(piece, Counter):
        keys = "group type hexes missile size tq ma max cost cost_doctrine rout_multiplier formation"
    else:
        keys = "role person initiative range line strategy charisma combat heroic elite max cost commands serves"
    row = {key: getattr(piece, key) for key in f"id name {keys} by_formula basis source aliases".split()}
    if isinstance(piece, Leader):
        row["cost"] = piece.costs if piece.elite else piece.cost
        row["commands"] = dict(piece.commands) if piece.role is Role.OC else None
    else:
        row |= {"ma": ma_value(piece.ma), "formation": piece.formation or None}
    return {key: list(value) if isinstance(value, tuple) else value for key, value in row.items() if value is not None}


def _short_row(piece: Piece, formula: Formula) -> Data:
    row = _row(piece)
    defaults: Data = {"name": piece.id, "basis": Basis.USER, "source": "", "aliases": []}
    if isinstance(piece, Counter):
        defaults |= {"hexes": 1, "missile": "", "ma": ma_value(TYPES[piece.type].usual_ma)}
        quote = formula.counter(piece.type, piece.tq, piece.size, piece.missile, piece.ma, doctrine=True)
        if piece.by_formula and (piece.cost_doctrine,) == quote.prices:
            row = dict(("doctrine", True) if key == "cost_doctrine" else (key, value) for key, value in row.items())
    else:
        defaults |= {"person": piece.id, "max": 1, "heroic": False, "commands": {}, "serves": []}
        defaults["elite"] = piece.elite and not piece.by_formula
    if row.pop("by_formula"):
        del row["cost"]
    return {key: value for key, value in row.items() if key not in defaults or value != defaults[key]}
