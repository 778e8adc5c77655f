"""Lists and armies as pandas tables. The figures are those of drill.toml, worked out by hand."""

import pandas as pd
import pytest
from helpers import SHIPPED, write, write_army

import gboh

pytestmark = pytest.mark.usefixtures("drill")


def test_an_army_has_a_row_for_each_kind_that_it_has():
    frame = gboh.to_frame(gboh.load_army("army.toml"))
    assert frame["count"].to_dict() == {
        **{"phalanx": 2, "peltast": 2, "archer": 2, "companion": 2, "scout": 1, "elephant": 1},
        **{"king": 1, "general": 1, "mcc": 1},
    }
    spent = (frame["count"] * frame.cost).groupby(frame.category).sum()
    assert spent.to_dict() == {"infantry": 194, "mounted": 281, "leaders": 100}
    assert (frame["count"] * frame.rout_points).sum() == 64
    assert frame.loc["king", "death"] == 35 and pd.isna(frame.loc["king", "tq"])


@pytest.mark.parametrize("id_", SHIPPED)
def test_a_nation_has_a_row_for_each_of_its_counters_and_leaders(id_):
    nation = gboh.load_nation(id_)
    frame = gboh.to_frame(nation)
    assert list(frame.index) == list(nation.pieces)
    assert frame.equals(gboh.to_frame(id_))
    assert all(frame[name].dtype == "Int64" for name in ("tq", "size", "ma", "cost", "max", "initiative"))


def test_the_prices_are_those_in_force():
    write("rules.toml", "elite = true\n[prices]\nphalanx = 50")
    rules = gboh.load_rules("rules.toml")
    assert gboh.to_frame("drill.toml", rules).loc["phalanx", "cost"] == 50
    write_army(elite={"king": "full"})
    king = gboh.load_nation("drill.toml").pieces["king"]
    assert gboh.to_frame(gboh.load_army("army.toml"), rules).loc["king", "cost"] == king.costs[2]


def test_an_empty_army_has_the_columns_and_no_rows():
    frame = gboh.to_frame(gboh.Army(gboh.load_nation("greek")))
    assert frame.empty and "count" in frame


def test_an_unknown_nation_is_refused():
    with pytest.raises(gboh.InputError, match="There is no nation"):
        gboh.to_frame("martian")
