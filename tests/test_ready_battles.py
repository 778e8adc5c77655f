"""The pairs of starting armies that met in a battle."""

import pytest

import gboh
from gboh.core import shipped


def commanders(battle):
    armies = [shipped.starting_armies(gboh.load_nation(nation))[name].army for nation, name in battle.sides]
    return [army.leaders[0] for army in armies]


def test_seven_battles_are_ready_and_hannibal_against_scipio_is_the_first():
    battles = shipped.ready_battles()
    assert list(battles) == ["zama", "cannae", "gaugamela", "hydaspes", "gabiene", "heraclea", "pharsalus"]
    zama = battles["zama"]
    assert (zama.name, zama.year, commanders(zama)) == ("Zama", "202 BC", ["hannibal", "scipio"])


def test_paullus_leads_the_romans_at_cannae():
    assert commanders(shipped.ready_battles()["cannae"]) == ["hannibal", "paullus"]


@pytest.mark.parametrize("id_", shipped.ready_battles())
def test_a_ready_battle_has_two_nations_with_starting_armies_that_are_legal_as_they_stand(run, id_):
    (first, _), (second, _) = sides = shipped.ready_battles()[id_].sides
    assert first != second
    for nation, name in sides:
        built = run(f"build {nation} --start {name} --json")
        assert (built.err, built.json["legal"]) == ("", True)
