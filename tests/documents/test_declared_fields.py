"""Each field is declared once, so none can be missing from a file, a form, the workbook or the list of changes."""

from dataclasses import replace

import pytest
from helpers import FORMULA, edit, read, write
from tabs import Tab

from gboh.armies import shipped
from gboh.documents.list_file import nation_text, parse_nation
from gboh.documents.packs import parse_pack
from gboh.documents.rules_file import rules_text
from gboh.in_force.changes import History, record
from gboh.in_force.facts import list_changes
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.counters import Counter, Leader
from gboh.rules.fields import fields_of
from gboh.rules.ruleset import RULES_1996
from gboh.sheets.provenance import all_changes

LIST = """
name = "All"
[infantry]
[mounted]
counters = [{ id = "beast", type = "EL", size = 2, tq = 5, max = 3, cost = 40 }]
[leaders]
counters = [{ id = "king", role = "OC", initiative = 5 }, { id = "duke", role = "OC", initiative = 4, cost = 60 }]
"""
# Another value for each key of docs/files.md that a row keeps
OF_A_COUNTER = {
    **{"name": '"Jumbo"', "group": '"BIG"', "type": '"CH"', "hexes": 2, "missile": '"A"', "size": 4, "tq": 6, "ma": 3},
    **{"max": 9, "cost": 41, "cost_doctrine": 30, "rout_multiplier": 6, "formation": '"Herd"', "by_formula": "true"},
    **{"basis": '"estimated"', "source": '"A book"', "aliases": '["brute"]', "class": '"indian"'},
}
OF_A_LEADER = {
    **{"name": '"Duke"', "role": '"SC"', "person": '"king"', "initiative": 6, "range": 7, "line": 0.5, "strategy": 3},
    **{"charisma": 2, "combat": 1, "heroic": "true", "elite": "true", "max": 2, "cost": 61, "commands": "{ SC = 1 }"},
    **{"serves": '["king"]', "by_formula": "true", "basis": '"estimated"', "source": '"A book"', "aliases": '["earl"]'},
}
CHANGES = [("beast", *pair) for pair in OF_A_COUNTER.items()] + [("duke", *pair) for pair in OF_A_LEADER.items()]
RULES = [".".join(filter(None, [table, rule.key])) for table, rule, _ in RULES_1996.declared()]


def parsed(text):
    return parse_nation(text, "all.toml", "all", FORMULA)


def with_value(id_, key, value):
    start = LIST.index(f'id = "{id_}"')
    row = LIST[start : LIST.index(" }", start)]
    return LIST.replace(
        row, ", ".join([*(one for one in row.split(", ") if one.split()[0] != key), f"{key} = {value}"])
    )


def test_these_tests_know_every_field():
    assert ({"id", *OF_A_COUNTER}, {"id", *OF_A_LEADER}) == (set(fields_of(Counter)), set(fields_of(Leader)))


@pytest.mark.parametrize(("id_", "key", "value"), CHANGES)
def test_a_change_to_any_field_is_told(id_, key, value):
    assert list(list_changes(parsed(LIST), parsed(with_value(id_, key, value)))) == [id_]


@pytest.mark.parametrize(("id_", "key", "value"), [one for one in CHANGES if one[1] != "by_formula"])
def test_any_field_comes_back_from_a_list_file_and_from_a_workbook(run, id_, key, value):
    write("all.toml", text := with_value(id_, key, value))
    run("list export all.toml -o all.xlsx")
    run("list import all.xlsx -o back.toml")
    rows = parsed(text).pieces
    assert parsed(nation_text(parsed(text), FORMULA)).pieces == rows == parsed(read("back.toml")).pieces


def test_a_formations_new_officer_is_told():
    text = with_value("beast", "formation", '"Herd"')
    led = 'formations = [{ name = "Herd", officer = "SC" }]\n' + text
    assert list(list_changes(parsed(text), parsed(led)).values()) == ["Formation Herd: now led by one SC."]


def test_a_new_formation_is_told_to_the_list_and_to_its_armies():
    before, now = parsed(LIST), parsed(with_value("beast", "formation", '"Herd"'))
    army = Army(before, mounted=("beast",))
    moved = replace(army, nation=now, saved=replace(record(army, Terms(before)), nation=before))
    assert list_changes(before, now) == {"beast": "beast: formation none → Herd."}
    assert list(map(str, History(moved, Terms(now)).lines(touching=True))) == ["beast: formation none to Herd"]


def test_a_change_to_the_whole_list_is_told_with_its_figures():
    ours = shipped.catalog().by_id("early-macedonian")
    assert list_changes(ours, replace(ours, limits={"mounted": 900})) == {
        "Mounted limit": "Mounted limit: 1,200 → 900."
    }


@pytest.mark.parametrize("name", [name for name in RULES if name != "name"])
def test_any_house_rule_goes_from_its_form_to_a_file_and_is_told(name):
    typed = {"points": "1500", "battle.aux": "both", "house_splits": "", "rout.ratio": "40"}.get(name, "8")
    tab = Tab().go("/rules")
    assert f'name="{name}"' in tab.answer.html
    rules = parse_pack(text := tab.type({name: typed}).box("rules-text"), "", FORMULA).rules
    assert (rules_text(rules).strip(), len(all_changes(rules))) == (text.strip(), 1)


def test_armies_cannot_deploy_up_to_fewer_hexes_than_they_deploy_from(run):
    write("rules.toml", "[battle]\ndeploy_from = 10\ndeploy_to = 9")
    assert "deploy_to: expected a whole number from 10 to 99, not 9." in run("rules show rules.toml", code=2).err
    edit("rules.toml", "= 9", "= 10")
    run("rules show rules.toml")
    write("rules.toml", "[battle]\ndeploy_from = 16")
    assert "from 16 to 99, not 15." in run("rules show rules.toml", code=2).err
