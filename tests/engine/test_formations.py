"""Armies that a wargamer would field: formations, officers and starting armies."""

import re
from collections import Counter as Tally

import pytest
import referee
from helpers import SHIPPED, read, write, write_army

import gboh
from gboh.armies import shipped

SEEDS = range(8)


def legions(ids):
    """Told by the ids alone: the hastati of each legion."""
    return Tally(id_.replace("hastati", "").strip("-") for id_ in ids if "hastati" in id_)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_consul_fields_a_whole_legion_and_part_of_one_more(seed):
    army = gboh.build("republican-roman", seed=seed)
    (first, hastati), *others = legions(army.infantry).most_common()
    assert hastati >= 4 and len(others) <= 1
    for kind, whole in (("principes", 4), ("velites", 3), ("triarii", 3)):
        own = (f"{kind}-{first}", f"first-{kind}-{first}", f"{first}-{kind}")
        assert sum(id_ in own for id_ in army.infantry) >= whole
    assert any("tribune" in id_ for id_ in army.leaders)


@pytest.mark.parametrize("seed", SEEDS)
def test_scipio_and_caesar_bring_their_officers(seed):
    scipio, caesar = gboh.build("scipio-roman", seed=seed), gboh.build("caesar-roman", seed=seed)
    assert any("tribune" in id_ for id_ in scipio.leaders)
    assert {"plautius", "rebilus"} & set(scipio.leaders)
    assert caesar.leaders.count("caesar-legate") >= 3


def test_a_build_keeps_to_the_legion_that_the_player_has_begun(run):
    for seed in range(3):
        army = run(f"build scipio --with hastati-x --seed {seed} --json").json["army"]
        assert legions(army["infantry"])["x"] == 4


def test_a_few_kinds_are_preferred():
    # The Persians have 35 kinds of horse, and field about 16 counters from four groups.
    assert all(len(set(gboh.build("persian", seed=seed).mounted)) <= 9 for seed in SEEDS)


def test_a_legion_without_an_officer_is_legal_with_a_notice(run):
    data = run("build caesar --start bibracte --json").json["army"]
    write_army(nation="caesar-roman", **data | {"leaders": ["caesar", "labienus"]})
    verdict = run("check army.toml --json").json
    (notice,) = (finding for finding in verdict["findings"] if finding["code"] == "no-officer")
    assert (verdict["legal"], notice["severity"], notice["numbers"]) == (True, "notice", {"needed": 3, "count": 0})


def test_under_spqr_one_tribune_leads_every_legion_and_rosters_group_by_formation(run):
    foot = ["hastati-i", "2 hastati-x", "cohort-i", "principes-x", "numidian-mi"]
    write_army(nation="scipio-roman", infantry=foot, mounted=[], leaders=["scipio", "tribune"])
    run("export army.toml -o r.html -o r.md -o r.csv")
    assert re.findall("there is no (.*?)[.]", read("r.md")) == ["Alae Legion Commander (ALC) for Ala I (1 counter)"]
    assert re.findall(r"<h3>(.*?) <small>(.*?)<", read("r.html")) == [
        ("Legion I", "1 of 14"),
        ("Ala I", "1 of 14, no ALC"),
        ("Legion X", "3 of 14"),
        ("Others", ""),
    ]
    assert re.search(r"(?s)Infantry: Legion X.*Hastati X.*Principes X.*\| Infantry \|.*Numidian", read("r.md"))
    assert "Formation,Legion X" in read("r.csv")


def test_under_caesar_the_largest_legion_gets_the_legate(run):
    foot = ["tenth-legion-cohort", "2 veteran-cohort"]
    write_army(nation="caesar-roman", infantry=foot, mounted=[], leaders=["caesar", "caesar-legate"])
    run("export army.toml -o r.html")
    assert "no Legion Commander (LC) for Tenth Legion (1 counter)" in read("r.html")
    assert re.findall(r"<h3>.*? <small>(.*?)<", read("r.html")) == ["1 of 10, no LC", "2 of 10, with its LC"]


@pytest.mark.parametrize("id_", SHIPPED)
def test_each_nation_has_starting_armies_that_are_legal_as_they_stand(run, id_):
    data, armies = run("show --json", id_).json, shipped.starting_armies(gboh.load_nation(id_))
    assert 2 <= len({tuple(sorted(one.army.all_ids)) for one in armies.values()}) == len(armies) <= 4
    for name, one in armies.items():
        built = run(f"build {id_} --start {name} --json")
        assert (built.err, built.json["legal"]) == ("", True)
        assert built.json["rout"]["ratio"] >= 35
        assert f"{name}: {one.about}" in run("show", id_).out
        for part, tolerance in (("infantry", 25), ("mounted", 50)):
            assert Tally(built.json["army"][part]) == Tally(getattr(one.army, part))
            table = data[part] | {"limit": data["limits"][part], "tolerance": tolerance}
            assert referee.legal_order(table, built.json["army"][part])


def test_a_starting_army_is_adapted_to_the_size_and_the_collection(run):
    write("mine.toml", "[owned]\nafrican-elephant = 2")
    built = run("build carthag --start zama --points 1400 --collection mine.toml --json")
    assert "adapted" in built.err
    assert (built.json["legal"], built.json["army"]["mounted"].count("african-elephant")) == (True, 2)
    assert "Carthaginian has zama, army-of-spain and cannae" in run("build carthag --start waterloo", code=2).err
