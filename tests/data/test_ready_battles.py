"""The pairs of starting armies that met in a battle."""

import pytest

import gboh
from gboh.armies import shipped


def commanders(battle):
    armies = [shipped.starting_armies(gboh.load_nation(nation))[name].army for nation, name in battle.sides]
    return [army.leaders[0] for army in armies]


def test_seven_battles_are_ready_and_hannibal_against_scipio_is_the_first():
    battles = shipped.ready_battles()
    assert list(battles) == ["zama", "cannae", "gaugamela", "hydaspes", "gabiene", "heraclea", "pharsalus"]
    zama = battles["zama"]
    assert (zama.name, zama.year, commanders(zama)) == ("Zama", "202 BC", ["hannibal", "scipio"])


@pytest.mark.parametrize("id_", shipped.ready_battles())
def test_a_ready_battle_has_legal_armies_of_two_nations_and_an_edge_within_a_quarter(run, id_):
    (first, _), (second, _) = sides = shipped.ready_battles()[id_].sides
    for nation, name in sides:
        assert "adapted" not in run(f"build {nation} --start {name} -o {nation}.toml").err
    match = run(f"match {first}.toml {second}.toml --json").json
    assert first != second
    assert [(side["legal"], side["handicap"]) for side in match["sides"]] == [(True, 0), (True, 0)]
    assert 1 / 1.25 <= match["edge"] <= 1.25
