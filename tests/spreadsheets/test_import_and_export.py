"""Importing spreadsheets, and exporting lists."""

import datetime
import zipfile
from pathlib import Path

import openpyxl
import pytest
import tomlkit
from helpers import CASES, EXAMPLES, FORMULA, SHIPPED, libreoffice, read, write
from hypothesis import given, settings
from hypothesis import strategies as st
from sheet_files import LAYOUT_1996, imported, rows, text_file, workbook
from small_lists import dice, random_leaders, random_troops
from tabs import Tab

import gboh
from gboh.documents.list_file import explicit_data, nation_text, parse_nation
from gboh.sheets.list_workbook import list_workbook
from gboh.spreadsheets.columns import ma
from gboh.spreadsheets.importer import import_list

ONE_A_ROW = [
    ["tq", "ORIGIN", "Size", "Kind", "Number"],
    *([7, "Macedon", 10, "PH", n] for n in (1, 2, 3)),
    [6, "Agrian", 1, "SKp"],
]


@pytest.mark.parametrize("heading", ["How many", "How many?", "Owned", "AMOUNT", "Counters", "No. of counters"])
def test_a_column_of_counts_under_any_usual_heading(run, heading):
    table = [["Name", "Type", "Size", "TQ", heading], ["Spears", "HI", 5, 6, 9], ["Riders", "LC", 3, 5, 4]]
    data, summary = imported(run, text_file(table))
    assert (rows(data, "max"), "Check the counts" in summary) == ([(9,), (4,)], False)


def test_a_column_that_only_ticks_what_he_owns_spoils_no_row_and_gives_way_to_a_count(run):
    table = [["Name", "Type", "Size", "TQ", "Owned", "Max"], ["Spears", "HI", 5, 6, "yes", 9]]
    assert rows(imported(run, text_file(table))[0], "max") == [(9,)]
    data, summary = imported(run, text_file(row[:-1] for row in table))
    assert rows(data, "max") == [(1,)] and "row 2: no count, so 1 is taken." in summary


@pytest.mark.parametrize("heading", ["Number", "No.", "#", "Stück"])
def test_with_no_column_of_counts_he_is_told_in_plain_sight(run, heading):
    file = text_file([["Name", "Type", "Size", "TQ", heading], ["Spears", "HI", 5, 6, 9]])
    data, summary = imported(run, file)
    assert rows(data, "max") == [(1,)] and summary.rstrip().endswith("Some counts were not given: see above.")
    assert (f"The column {heading} may hold serial numbers" in summary) == (heading != "Stück")
    page = Tab().press("/lists", "import", file=(file, Path(file).read_bytes())).answer.html
    assert " open><summary>Check the counts</summary><ul><li>in.csv has no column of counts, so each row" in page


def test_the_1996_layout(run):
    data, summary = imported(run, text_file(LAYOUT_1996), "--prices 1996")
    assert rows(data, "id", "group", "type", "ma", "max", "cost", "cost_doctrine") == [
        ("epirus-ph", "HI", "PH", "4/5", 20, 52, None),
        ("triarii", "HI", "HI", 4, 2, 40, 35),
        ("crete", "SK", "SK", 6, 2, 12, None),
        ("tarentum", "LC", "LC", 8, 3, 63, None),  # (24 + 4 + 2) × 0.95 × 2.2
        ("pyrrhus", None, None, None, 1, [150, 170, 210], None),
        ("milon", None, None, None, 1, 60, None),
    ]
    assert (data["name"], data["prices"], data["infantry"]["cycle"]) == ("Épire", "1996", "HI:3, SK:1")
    assert data["notes"] == ["a) No elephants in the first year."]
    assert "in.csv, row 7: warning: one counter costs 11.5, which is rounded to 12." in summary
    assert "cannot-finish" in summary
    assert "The price of Tarentum is a reconstruction" in run("show out.toml").out


@pytest.mark.parametrize(
    "save",
    [
        lambda: text_file(LAYOUT_1996, separator=";", encoding="cp1252", number=lambda n: str(n).replace(".", ",")),
        lambda: text_file(LAYOUT_1996, "in.txt", "\t", "utf-16"),
        lambda: text_file(LAYOUT_1996, encoding="utf-8-sig", number=lambda n: f'"${n:,}"' if n > 22 else str(n)),
        lambda: text_file([["sep=|"], *LAYOUT_1996], separator="|"),
        lambda: workbook(List=LAYOUT_1996),
        lambda: workbook(
            List=[["", *(datetime.date(2026, 5, 4) if c == 4.5 else c for c in row)] for row in LAYOUT_1996]
        ),
        lambda: libreoffice(workbook(List=LAYOUT_1996), "ods"),
        lambda: libreoffice(workbook(List=LAYOUT_1996), "xls"),
    ],
    ids=["semicolons", "unicode-text", "dollars", "declared", "xlsx", "dates", "ods", "xls"],
)
def test_every_way_of_saving_gives_the_clean_result(run, save):
    assert imported(run, save())[0] == imported(run, text_file(LAYOUT_1996))[0]


@pytest.mark.parametrize(
    "cell", [4.5, "4,5", "4/5", "4.50", "04-May", "5-Apr", "4/5/2026", "04.05.2026", "2026-04-05", 46117, 0.8]
)
def test_ma_four_or_five(cell):
    assert ma(cell) == "4/5"


def test_one_row_a_counter_above_a_pivot_table(run):
    below = [[], ["Totals", "", 31], [], ["Row Labels", "Count of Kind"], ["", "", "", "PH", 3], ["Grand Total", 4]]
    data, summary = imported(run, workbook(Army=ONE_A_ROW + below))
    assert rows(data, "name", "type", "hexes", "max") == [("Macedon", "PH", 2, 3), ("Agrian", "SK", 1, 1)]
    assert data["infantry"]["cycle"] == "PH:3, SK:1"
    assert "sheet Army, rows 7, 9-11: totals or a pivot table." in summary


def test_a_row_that_cannot_be_read_is_named(run):
    bad = [["", "Velites", 1, "SK"], ["seven", "Guard", 5, "HI"], [5, "Camel", 5, "CM"], [500, "Giant", 5, "HI"]]
    data, summary = imported(run, workbook(Army=ONE_A_ROW + bad))
    assert len(rows(data, "id")) == 2
    for cause in (
        "row 6: no TQ.",
        "row 7: TQ: 'seven' is not a number.",
        "row 8: 'CM' is no troop type.",
        "row 9: TQ: expected",
    ):
        assert f"sheet Army, {cause}" in summary
        assert cause in read("out.toml")


def test_several_sheets_or_armies_are_named_and_chosen(run):
    leaders = [
        ["Name", "Initiative", "Side"],
        ["Philip", 6, "North"],
        ["Parmenion", 5, "North"],
        ["Chares", 3, "South"],
    ]
    workbook(North=ONE_A_ROW, South=ONE_A_ROW[:2], Leaders=leaders)
    assert "several sheets: North and South. Choose with --sheet" in run("list import in.xlsx -o out.toml", code=2).err
    data, _ = imported(run, "in.xlsx", "--sheet north")
    assert rows(data, "id", "role")[2:] == [("philip", "OC"), ("parmenion", "SC")]
    assert rows(imported(run, "in.xlsx", "--army south")[0], "name", "max") == [("Macedon", 1), ("Chares", 1)]
    assert rows(imported(run, "in.xlsx", "--sheet north --sheet south")[0], "max")[0] == (3,)
    text_file([["Type", "Name", "TQ", "Size", "Army"], ["HI", "A", 5, 5, "North"], ["HI", "B", 5, 5, "South"]])
    assert "several armies: North and South" in run("list import in.csv -o out.toml", code=2).err
    assert rows(imported(run, "in.csv", "--army south")[0], "name") == [("B",)]


def test_nations_stacked_on_one_sheet(run):
    second = [[], ["Rome"], ["Infantry"], ["LG", "Hastati", "", "J", 3, 6, 5, 4, 160]]
    text_file(LAYOUT_1996[:11] + second)
    assert "several armies: Épire and Rome" in run("list import in.csv -o out.toml", code=2).err
    data, _ = imported(run, "in.csv", "--army rome")
    assert (rows(data, "name", "cost"), data["infantry"]["cycle"]) == ([("Hastati", 40)], "LG:1")


def test_a_leader_list_with_a_title_for_each_nation(run):
    leaders = [["Type", "Leader", "Init"], ["Rome"], ["OC", "Regulus", 5], [], ["Épire"], ["OC", "Pyrrhus", 7]]
    data, summary = imported(run, workbook(Armies=LAYOUT_1996[:11], Leaders=leaders))
    assert [leader["name"] for leader in data["leaders"]["counters"]] == ["Pyrrhus"]
    assert "sheet Leaders, row 3: leaders of Rome." in summary


def test_unusable_sheets_are_refused(run):
    def refusal(file):
        return run(f"list import {file} -o out.toml", code=2).err

    assert "no counters or leaders were found" in refusal(text_file([["a", "b"], [1, 2]]))
    assert 'row 2: a " is never closed' in refusal(text_file([["Type", "TQ", "Size"], ['"HI', 5, 5]]))
    Path("cut.xlsx").write_bytes(Path(workbook(A=ONE_A_ROW)).read_bytes()[:2000])
    assert "damaged, cut off" in refusal("cut.xlsx")
    with zipfile.ZipFile("in.xlsx", "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", b" " * 50_000_001)
    assert "unpacks to more than the limit of 50 MB" in refusal("in.xlsx")
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "Type", "stray"
    book.save("wide.xlsx")
    assert "stray value" in refusal("wide.xlsx")
    assert not Path("out.toml").exists()


def test_a_list_is_replaced_only_by_force(run):
    write("out.toml", "mine")
    run(f"list import {text_file(ONE_A_ROW)} -o out.toml", code=2)
    run("list export greek -o out.toml", code=2)
    assert read("out.toml") == "mine"


def round_trip(nation):
    back, report = import_list({"list.xlsx": list_workbook(nation, FORMULA)}, nation.id, FORMULA)
    assert not report.unread
    assert explicit_data(back) == explicit_data(nation)
    again = parse_nation(nation_text(nation, FORMULA), "list.toml", nation.id, FORMULA)
    assert explicit_data(again) == explicit_data(nation)


@pytest.mark.parametrize("id_", SHIPPED)
def test_a_shipped_list_goes_out_and_in_again(id_):
    round_trip(gboh.load_nation(id_))


@pytest.mark.parametrize("word", ["na", "none", "null"])
def test_a_source_or_an_alias_that_reads_like_a_blank_goes_out_and_in_again(word):
    data = tomlkit.parse(read(CASES / "drill.toml"))
    data["infantry"]["counters"][0].update(source=word, aliases=[word])
    round_trip(parse_nation(tomlkit.dumps(data), "list.toml", "list", FORMULA))


def test_a_dash_under_class_is_no_class(run):
    run("list export pyrrhic -o out.xlsx")
    book = openpyxl.load_workbook("out.xlsx")
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    heading = next(cell for cell in cells if cell.value == "Class")
    heading.parent.cell(heading.row + 1, heading.column).value = "-"
    book.save("out.xlsx")
    run("list import out.xlsx -o back.toml")
    assert gboh.load_nation("back.toml").classes == gboh.load_nation("pyrrhic").classes
    assert gboh.load_nation("back.toml").pieces.keys() == gboh.load_nation("pyrrhic").pieces.keys()


AWKWARD = [
    "=1+1",
    "<script>",
    "Épire",
    "a/b:c",
    "Total",
    "Infantry",
    "007",
    "4/5",
    "NA",
    "-",
    "'x",
    "TQ",
    "_x0041_",
    "<r>x</r>",
]
words = st.sampled_from(AWKWARD) | st.text(min_size=1, max_size=12).filter(lambda text: text.split())


@pytest.mark.slow
@settings(max_examples=EXAMPLES * 2 // 5)
@given(dice, st.lists(words, min_size=5, max_size=5))
def test_any_list_goes_out_and_in_again(dice, texts):
    tables = {
        "infantry": random_troops(dice, "i"),
        "mounted": random_troops(dice, "m"),
        "leaders": random_leaders(dice),
    }
    limits = {name: table.pop("limit") for name, table in tables.items() if table.pop("tolerance") >= 0}
    for name, table in tables.items():
        for row in table["counters"]:
            extras = {
                "name": dice.choice(texts),
                "source": dice.choice(texts),
                "basis": "estimated",
                "max": dice.choice([0, 7]),
            }
            extras["aliases"] = [f"old-{row['id']}"]
            if name == "leaders":
                extras |= {"line": dice.choice([0, 0.5, 2]), "charisma": 0, "elite": True, "heroic": True}
            else:
                extras |= {"ma": dice.choice([9, "4/5"]), "cost_doctrine": 9, "rout_multiplier": 6, "missile": "J,A"}
            row |= {key: value for key, value in extras.items() if dice.random() < 0.4}
            if dice.random() < 0.4:
                del row["cost"]
                row |= {"doctrine": True} if name != "leaders" and dice.random() < 0.3 else {}
    head = {"name": texts[0], "notes": texts[1:3], "limits": limits, "roman": dice.random() < 0.5, "game": "caesar"}
    round_trip(parse_nation(tomlkit.dumps(head | tables), "list.toml", "list", FORMULA))


def test_edits_to_the_workbook_come_back_and_nothing_else_moves(run):
    run("list export early-macedonian -o list.xlsx")
    book = openpyxl.load_workbook("list.xlsx")
    sheet = book.worksheets[0]
    by_name = {row[1].value: row for row in sheet.iter_rows()}
    by_name["Hypaspist"][5].value = 7
    by_name["Companion"][7].value = 3
    by_name["Prodromoi"][8].value = 160
    sheet.append(["CH", "Chariot", None, "J", 3, 5, 7, 2, 100])
    book.save("list.xlsx")
    before, (after, summary) = run("show early-macedonian --json").json, imported(run, "list.xlsx")
    keys = ("id", "tq", "max", "cost")
    changed = {("hypaspist", 7, 2, 44), ("companion", 8, 3, 95), ("prodromoi", 7, 2, 80), ("chariot", 5, 2, 50)}
    assert set(rows(after, *keys)[:-7]) - set(rows(before, *keys)[:-7]) == changed
    assert after["leaders"] == before["leaders"]
    assert "The Mounted cycle lacks CH" in summary


def test_one_of_three_prices_can_be_changed_alone(run):
    run("list export early-macedonian -o list.xlsx")
    book = openpyxl.load_workbook("list.xlsx")
    _, partial, full = (cell.value for cell in book["Leader List"][2][9:12])
    book["Leader List"]["J2"] = 160
    book.save("list.xlsx")
    assert imported(run, "list.xlsx")[0]["leaders"]["counters"][0]["cost"] == [160, partial, full]


@pytest.mark.parametrize("first", ["", "Infantry"])
def test_a_second_row_of_headings_says_which_price_is_which(run, first):
    labels, row = (
        [first, *[""] * 7, "Doctrine", "No Doctrine"],
        ["HI", "Total Guard", "", "", 3, 7, 5, 6, "1.8E+02", 210],
    )
    data, summary = imported(run, text_file([LAYOUT_1996[2], labels, row]))
    assert rows(data, "name", "cost", "cost_doctrine") == [("Total Guard", 35, 30)]
    assert "column I is taken as that under Doctrine" in summary
