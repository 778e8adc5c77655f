"""A row that is added to a list can be bought, and no army has to buy it."""

import io
import json
from dataclasses import replace

import openpyxl
import pytest
import tomli
from helpers import FORMULA, SHIPPED
from tabs import Tab

import gboh
from gboh.armies import shipped
from gboh.documents.list_edits import with_new_row, without_row
from gboh.engine.lint import lint
from gboh.rules.counters import TYPES, Category, Role

CAESAR = "/list?id=caesar-roman"


def add(tab, category, **row):
    return tab.click(f"add {category}", **{f"new_{category}_{key}": text for key, text in row.items()})


def data(tab):
    return tomli.loads(tab.box("list-text"))


def box_of_last_row(tab, category):
    return f"{category} {data(tab)[category]['counters'][-1]['id']}"


def with_an_army(tab, nation):
    return tab.go("/").follow(nation).click("finish").answer.address


@pytest.mark.slow
@pytest.mark.parametrize("id_", SHIPPED)
def test_whatever_he_adds_can_be_bought_and_leaves_his_armies_legal(id_):
    """Each row costs more than its category's tolerance, so that no finished army can afford it."""
    ours = gboh.load_nation(id_)
    armies = [one.army for one in shipped.starting_armies(ours).values()] + [gboh.build(ours, seed=n) for n in range(4)]
    types = {one.type for one in ours.infantry.counters + ours.mounted.counters} | {"BI", "CH"}
    rows = [(TYPES[code].category, {"type": code, "cost": "55", "max": "2"}) for code in sorted(types)]
    new_roles = set(Role) - {one.role for one in ours.leaders.counters}
    rows += [(Category.LEADERS, {"role": role.value, "cost": "30"}) for role in sorted(new_roles)[:2]]
    for category, row in rows:
        nation = with_new_row(ours, category, row, FORMULA, ours, True)
        (new,) = nation.pieces.keys() - ours.pieces
        assert all(gboh.check(replace(army, nation=nation)).legal for army in armies), row
        holding = gboh.complete(gboh.Army(nation).with_ids(category, [new]), seed=1)
        assert new in holding.all_ids and gboh.check(holding).legal, row
        assert without_row(nation, new, FORMULA, ours, True) == replace(ours, shipped=False)


def test_elephants_for_caesar_may_replace_a_lancer_and_his_army_stays_legal():
    tab = Tab()
    army = with_an_army(tab, "Caesar")
    add(tab.go(CAESAR), "mounted", name="Elephants", type="EL", tq="7", size="5")
    assert data(tab)["mounted"]["cycle"] == "LN:3, RC:2, BC:1"
    assert (
        "1 EL may replace LN in each go-around." in tab.answer.html.partition("Order of buying")[0] + tab.answer.notice
    )
    assert "✓ Legal" in tab.go(army).click("adopt").text
    assert not tab.go("/").follow("Caesar").click("buy elephants").problem


def test_more_of_a_type_that_has_slots_may_fill_them_until_he_puts_the_row_in_that_group():
    tab = add(Tab().go(CAESAR), "mounted", name="Guards", type="RC", tq="8")
    assert data(tab)["mounted"]["substitutions"][-1] == {"buy": "RC+", "instead_of": "RC", "up_to": 2}
    box = box_of_last_row(tab, "mounted")
    assert data(tab.type({f"{box} type": "LN"}))["mounted"]["substitutions"][2:] == [
        {"buy": "LN+", "instead_of": "LN", "up_to": 3}
    ]
    assert len(data(tab.type({f"{box} group": "LN"}))["mounted"]["substitutions"]) == 2


def test_he_is_told_when_the_rules_force_a_cheap_row_on_a_finished_army():
    tab = add(Tab().go(CAESAR), "infantry", name="Boys", type="SK", tq="2", size="1")
    assert "so by the rules an army with that much left must keep buying" in tab.text


def test_the_cycle_of_his_own_list_stops_following_its_counters_once_he_has_an_army():
    sheet = "Name,Type,Size,TQ,Count\nSpears,HI,5,6,30\nBows,SK,1,4,10\nRiders,HC,5,7,30\n"
    tab = Tab().press("/lists", "import", file=("Celts.csv", sheet.encode())).click("fit")
    editor, army = tab.answer.address, with_an_army(tab, "Celts")
    add(tab.go(editor), "infantry", name="Pikes", type="PH", size="10", tq="7", max="20")
    tab.type({f"{box_of_last_row(tab, 'infantry')} max": "30"})
    assert data(tab)["infantry"]["cycle"] == "HI:3, SK:1"
    assert "✓ Legal" in tab.go(army).click("adopt").text


SAMNITES = "Name,Type,Size,TQ,Count\nA,HI,5,6,40\n{}B,HC,4,6,40\n\nLeader,Role,Initiative,Max\nK,OC,5,1\nS,SC,4,9\n"


def test_a_list_with_enough_for_an_army_keeps_its_cycle_since_a_friend_may_have_one():
    tab = Tab().press("/lists", "import", file=("Samnites.csv", SAMNITES.format("").encode()))
    infantry = data(add(tab, "infantry", name="C", type="MI", size="5", tq="7", max="20"))["infantry"]
    assert (infantry["cycle"], infantry["substitutions"]) == ("HI:1", [{"buy": "MI", "instead_of": "HI", "up_to": 1}])


@pytest.mark.parametrize(("type_", "group"), [("MI", "MI"), ("HI", "HI+")])
def test_his_sheet_imported_again_with_one_more_row_keeps_the_cycle(type_, group):
    def imported(row=""):
        return tab.press("/lists", "import", file=("Samnites.csv", SAMNITES.format(row).encode()))

    tab = Tab()
    army = with_an_army(imported(), "Samnites")
    infantry = data(imported(f"C,{type_},5,7,20\n").click("replace"))["infantry"]
    assert (infantry["cycle"], [swap["buy"] for swap in infantry["substitutions"]]) == ("HI:1", [group])
    assert "The file has nothing that this list lacks" in imported(f"C,{type_},5,7,20\n").text
    assert "✓ Legal" in tab.go(army).click("adopt").text


def test_a_leader_of_a_new_role_is_commanded_and_goes_without_a_trace():
    tab = add(Tab().go(CAESAR), "leaders", name="Tribune", role="RLC", initiative="4", max="2")
    commanders = [row for row in data(tab)["leaders"]["counters"] if row["role"] == "OC"]
    assert {row["commands"]["RLC"] for row in commanders} == {2} and "no legal army can hold" not in tab.text
    assert tab.click("remove tribune-").answer.title == "Caesar's Romans"


def test_lint_says_why_a_leader_cannot_be_bought():
    nation = with_new_row(
        ours := gboh.load_nation("caesar-roman"), Category.LEADERS, {"role": "RLC"}, FORMULA, ours, True
    )
    unled = replace(
        nation, leaders=replace(ours.leaders, counters=(*ours.leaders.counters, nation.leaders.counters[-1]))
    )
    assert ["add 1 RLC to the Commands" in one.message() for one in lint(unled) if one.code == "never-bought"] == [True]


def test_rows_added_to_a_workbook_get_the_same_room(run):
    run("build caesar --seed 1 -o army.toml")
    book = openpyxl.load_workbook(io.BytesIO(Tab().go(CAESAR).click("download xlsx").download.data))
    sheet = book.worksheets[0]
    for row in ([], ["Name", "Type", "Size", "TQ", "Count"], ["Elephants", "EL", 5, 7, 2]):
        sheet.append(row)
    for row in ([], ["Leader", "Role", "Initiative"], ["Tribune", "RLC", 5]):
        sheet.append(row)
    book.save("mine.xlsx")
    said = run("list import mine.xlsx -o mine.toml --corrects caesar-roman").out
    assert "so 1 EL may replace LN" in said and "no legal army can hold" not in said
    shown = run("show mine.toml --json").json
    assert shown["mounted"]["cycle"] == "LN:3, RC:2, BC:1" and "Tribune" in json.dumps(shown["leaders"])
    run("rules pack --list mine.toml -o pack.toml")
    run("check army.toml --rules pack.toml")
