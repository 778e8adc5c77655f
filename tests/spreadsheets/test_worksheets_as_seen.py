"""A worksheet is read as its owner sees it, in every format, and what cannot be read gets its true cause."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter
from helpers import CASES, libreoffice, read, write
from sheet_files import LAYOUT_1996, imported, rows, text_file, workbook

HEADINGS = ["Type", "Counter", "HX", "MS", "SZ", "TQ", "MA", "Max", "$"]
HOPLITE = ["HI", "City hoplite", 2, "", 10, 6, 4, 10, 450]


@pytest.fixture(autouse=True)
def sheets():
    shutil.copytree(CASES / "sheets", ".", dirs_exist_ok=True)


def by_name(data, *keys):
    return {name: tuple(rest) for name, *rest in rows(data, "name", *keys)}


def awkward_workbook():
    with xlsxwriter.Workbook("awkward.xlsx") as book:
        sheet, old, raised = book.add_worksheet("Army"), book.add_worksheet("Old"), book.add_format({"font_script": 1})
        table = [
            ["Type", "Counter", "HX", "MS", "SZ", "TQ", "TQ", "Max"],
            ["HI", "City hoplite", 2, "", 10, 1, 6, 10],
            ["", "Allied hoplite", "", "", 10, 1, 5, 3],
            ["SK", "Unwanted", 1, "A", 1, 1, 4, 4],
            ["", "Hill archer", 1, "A", 1, 1, 4, 4],
            ["HC", "Noble horse", 1, "", 4, 1, "", 12],
            ["HC", "Lost horse", 1, "", 4, 1, 7],
        ]
        for n, row in enumerate(table):
            sheet.write_row(n, 0, row)
            old.write_row(n, 0, row)
        sheet.merge_range("C2:C3", 2)
        sheet.set_row(3, options={"hidden": True})
        sheet.set_column("F:F", options={"hidden": True})
        sheet.write_rich_string("G6", "8", raised, "1")
        sheet.write_rich_string("H1", "Max", raised, "a")
        sheet.write_formula("H7", "=NA()", value="#N/A")
        old.hide()
    return "awkward.xlsx"


@pytest.mark.parametrize("form", ["xlsx", "xls", "ods"])
def test_merges_hidden_parts_errors_and_marks_in_every_format(run, form):
    data, summary = imported(
        run, awkward_workbook() if form == "xlsx" else libreoffice(awkward_workbook(), form).as_posix()
    )
    assert by_name(data, "type", "hexes", "tq", "max") == {
        "City hoplite": ("HI", 2, 6, 10),
        "Allied hoplite": ("HI", 2, 5, 3),
        "Hill archer": ("SK", 1, 4, 4),
        "Noble horse": ("HC", 1, 8, 12),
    }
    for remark in (
        "row 4: hidden.",
        "the hidden columns F (TQ).",
        "sheet Old: the rows of a hidden sheet.",
        "row 6: a footnote mark",
        "row 7: cell H7 shows the error #N/A",
    ):
        assert remark in summary
    assert "only the values" not in summary


def test_a_footnote_is_no_digit(run):
    assert by_name(imported(run, "footnote-tq.xlsx")[0], "tq")["Hypaspist"] == (8,)
    assert list(by_name(imported(run, "footnotes.csv")[0], "size", "tq", "max", "cost").values())[:4] == [
        (10, 6, 10, 45),
        (6, 8, 2, 50),
        (1, 4, 4, 12),
        (1, 4, 4, 12),
    ]


@pytest.mark.parametrize("mark", ["¹", "²³", "*", " (1)", "[2]", "†", "ᵃ", "₁", "①"])
def test_a_mark_changes_nothing_in_any_column(run, mark):
    clean = [HEADINGS, ["HI", "Epirus-PH", 2, "J", 10, 7, "4/5", 3, 150]]
    marked = [[f"{cell}{mark * (cell != 'Epirus-PH')}" for cell in row] for row in clean]
    marked[1][1] += "¹"
    assert imported(run, text_file(marked, separator=";"))[0] == imported(run, text_file(clean))[0]


def test_an_implausible_rating_is_warned_of(run):
    summary = imported(run, text_file([HEADINGS, ["HI", "Guard", 1, "", 61, 81, 41, 2]]))[1]
    for out in (summary, run("list lint out.toml", code=1).out):
        assert all(f"Guard (guard) has {rating}" in out for rating in ("TQ 81", "size 61", "MA 41"))


def test_a_merged_value_holds_for_every_row(run):
    assert by_name(imported(run, "merged-hx.xlsx")[0], "hexes")["Allied hoplite"] == (2,)
    assert by_name(imported(run, "merged.xlsx")[0], "missile", "max")["Coast archer"] == ("A", 4)


def test_a_large_counter_without_hx_is_warned_of(run):
    assert "row 2: warning: HX is blank" in imported(run, text_file([HEADINGS, ["HI", "Hoplite", "", "", 10, 6]]))[1]


def test_a_tall_row_and_a_wide_title_count_once(run):
    book = openpyxl.load_workbook(workbook(Army=[["Upland"], HEADINGS, HOPLITE]))
    for cells in ("A1:I1", *(f"{column}3:{column}4" for column in "ABCDEFGHI")):
        book.active.merge_cells(cells)
    book.active["J3"], book.active["J4"], book.active["A5"] = "A note", "on two lines", "a) The end."
    book.save("in.xlsx")
    data, _ = imported(run, "in.xlsx")
    assert (data["name"], rows(data, "max")) == ("Upland", [(10,)])


@pytest.mark.parametrize(
    ("file", "causes"),
    [
        ("errors.xlsx", ["row 2: cell C2 shows the error #N/A", "row 3: cell H3 shows the error #REF!"]),
        ("uncached.xlsx", ["row 2: cell I2 has a formula but no value", "row 3: cell H3 has a formula but no value"]),
    ],
)
def test_a_bad_cell_refuses_its_row(run, file, causes):
    data, summary = imported(run, file)
    assert list(by_name(data)) == ["Hill archer", "Coast archer", "Noble horse"]
    assert all(cause in summary and cause in read("out.toml") for cause in causes)


def test_so_does_an_error_in_a_text_file(run):
    bad = [["HI", "#REF!", 1, "", 5, 5, 4, 1], ["HI", "Guard", "#NV", "", 5, 5, 4, 1]]
    data, summary = imported(run, text_file([HEADINGS, HOPLITE, *bad]))
    assert (list(by_name(data)), "cell B3" in summary, "cell C4" in summary) == (["City hoplite"], True, True)


def test_what_is_hidden_is_named_and_can_be_asked_for(run):
    data, summary = imported(run, "hidden-row.xlsx")
    assert ("Guard" in by_name(data), "sheet Army, row 3: hidden." in summary) == (False, True)
    assert "Unwanted" in by_name(imported(run, awkward_workbook(), "--sheet old")[0])


def test_gbohs_own_columns_count_though_hidden(run):
    run("list export greek -o list.xlsx")
    book = openpyxl.load_workbook("list.xlsx")
    book.worksheets[0].column_dimensions.group("K", "Q", hidden=True)
    book.save("list.xlsx")
    data, summary = imported(run, "list.xlsx")
    assert data["infantry"] == run("show greek --json").json["infantry"]
    assert "own columns are read, though hidden" in summary


def test_a_workbook_that_only_yields_its_values_says_so(run):
    with zipfile.ZipFile("merged.xlsx") as source, zipfile.ZipFile("odd.xlsx", "w") as odd:
        for name in source.namelist():
            odd.writestr(name, source.read(name).replace(b'patternType="none"', b'patternType="odd"'))
    data, summary = imported(run, "odd.xlsx")
    assert (len(rows(data, "id")), "only the values could be read" in summary) == (5, True)


def test_like_named_files_are_not_summed(run):
    files = " ".join(f"same-name/{place}/{name}.csv" for place in ("ford", "ridge") for name in ("troops", "chiefs"))
    data, _ = imported(run, files, "--sheet troops --sheet chiefs")
    assert by_name(data, "max") == {"Hillmen": (3,), "Orvan": (1,), "Tesk": (1,)}
    assert data["leaders"]["counters"][0]["commands"] == {"SC": 1}


def test_a_subclass_tells_counters_apart(run):
    assert rows(imported(run, "subclass.csv")[0], "name", "ma") == [("Dune riders cataphract", 7), ("Dune riders", 8)]
    text_file([["Type", "Class", "Name", "TQ", "Size"], ["LG", "VET", "Cohort", 6, 4], ["LG", "REC", "Cohort", 6, 4]])
    assert rows(imported(run, "in.csv")[0], "name") == [("Cohort VET",), ("Cohort REC",)]


@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_letter_case_changes_nothing(run, case):
    def figures(table):
        data, _ = imported(run, text_file(table))
        return rows(data, "id", "group", "type", "missile", "cost", "role"), data["infantry"]["cycle"]

    assert figures([[case(str(cell)) for cell in row] for row in LAYOUT_1996]) == figures(LAYOUT_1996)


def test_an_army_is_one_in_any_letter_case(run):
    text_file([["Type", "Name", "TQ", "Size", "Army"], ["HI", "A", 5, 5, "North"], ["HI", "A", 5, 5, "NORTH"]])
    assert rows(imported(run, "in.csv")[0], "max") == [(2,)]


@pytest.mark.parametrize(
    "headings",
    [
        None,
        [["Type", "Counter", "Ratings", "", "", "", "", "Max", "$"], ["", "", "HX", "MS", "SZ", "TQ", "MA"]],
        [[*HEADINGS[:7], "Purchase"], [*[""] * 7, "Max", "$"]],
        [["Unit", "", "", "", "", "Troop", "", "Max", "$"], ["Type", "Name", "HX", "MS", "Size", "Quality", "MA"]],
        [["Army"], ["Type", "Counter", "HX", "MS", "SZ", "TQ", "MA", "Max", "$ (a)"]],
    ],
)
def test_headings_on_two_rows(run, headings):
    data, _ = imported(run, text_file([*headings, HOPLITE], separator=";") if headings else "two-row-heading.xlsx")
    assert by_name(data, "hexes", "tq", "max", "cost")["City hoplite"] == (2, 6, 10, 45)
    assert data["name"] in ("Army", "in")


@pytest.mark.parametrize(
    ("upper", "lower", "cells", "figures"),
    [
        (["Quantity"], ["Min", "Max"], [1, 4], (4, 38, None)),  # by the formula: (24 + 5) × 1.3
        (["Max", "Cost"], ["", "Total", "Each"], [4, 200, 50], (4, 50, None)),
        (["Max", "Cost"], ["", "Normal", "Doctrine"], [4, 50, 45], (4, 50, 45)),
        (["Max", "Cost", "Doctrine"], [], [4, 50, 45], (4, 50, 45)),
    ],
)
def test_a_heading_that_is_divided(run, upper, lower, cells, figures):
    table = [["Type", "Name", "TQ", "Size", *upper], [*[""] * 4, *lower], ["HI", "Guard", 6, 5, *cells]]
    assert rows(imported(run, text_file(table))[0], "max", "cost", "cost_doctrine") == [figures]


def test_a_title_is_no_upper_heading(run):
    text_file([["Army"], ["No.", "Type", "Name", "TQ", "Size"], [1, "HI", "Guard", 6, 5], [2, "HI", "Guard", 6, 5]])
    assert rows(imported(run, "in.csv")[0], "max") == [(2,)]


def test_a_hidden_column_does_not_move_a_price(run):
    def hiding(column):
        book = openpyxl.load_workbook(workbook(Army=[[*HEADINGS, "$"], [*HOPLITE, 400]]))
        book.active.column_dimensions[column].hidden = True
        book.save("in.xlsx")

    hiding("I")
    assert rows(imported(run, "in.xlsx")[0], "cost", "cost_doctrine") == [(44, 40)]  # (24 + 10) × 1.3
    hiding("H")
    assert "Max is hidden" in run("list import in.xlsx -o new.toml", code=2).err


def test_formulas_below_the_table_raise_no_alarm(run):
    data, summary = imported(run, "formula-rows.csv")
    assert (len(rows(data, "id")), "ot read" in summary + read("out.toml")) == (1, False)


def test_leaders_go_with_their_army(run):
    assert "nothing says whose leaders" in imported(run, "mixed-leaders.xlsx", "--sheet upland --sheet leaders")[1]
    for sheet, leader in (("Upland", "Orvan"), ("Marsh", "Quill")):
        data, summary = imported(run, "named-leader-sheets.xlsx", f"--sheet {sheet}")
        assert (list(by_name(data))[1:], "whose leaders" in summary) == ([leader], False)


def test_a_tie_for_command_is_mentioned(run):
    data, summary = imported(run, "Orvan.csv tied-chiefs.csv")
    assert by_name(data, "role")["Orvan"] == ("OC",)
    assert "Tesk and Orvan tie for the most Initiative" in summary


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("web-page.xls", "this is a web page"),
        ("no-headings.xlsx --sheet Upland --sheet Leaders", "sheet Leaders: no headings of a table"),
        ("empty-sheet.xlsx --sheet Marsh", "sheet Marsh: it has headings, but no counter or leader under them."),
        ("'~$army.xlsx'", "keeps beside one. Import army.xlsx instead."),
        ("letter.docx", "no xlsx or ods workbook"),
        ("far-cell.xls", "Is there a stray value far from the table?"),
    ],
)
def test_a_refusal_has_the_true_cause(run, arguments, cause):
    Path("~$army.xlsx").write_bytes(b"\x03Ann" + b" " * 50 + b"\x03\0A\0n\0n\0")
    with zipfile.ZipFile("letter.docx", "w") as letter:
        letter.writestr("word/document.xml", "")
    assert cause in run(f"list import {arguments} -o out.toml", code=2).err


def test_an_added_row_takes_after_its_group(run):
    run("list export caesar -o list.xlsx")
    book = openpyxl.load_workbook("list.xlsx")
    book.worksheets[0].append(["VET", "Cohort IX", 1, "J", 5, 7, 5, 10])
    book.save("list.xlsx")
    added = imported(run, "list.xlsx")[0]["infantry"]["counters"][-1]
    assert (added["name"], added["group"], added["type"]) == ("Cohort IX", "VET", "LG")


@pytest.mark.parametrize(("file", "status"), [("merged.xlsx", 0), ("subclass.csv", 0), ("far-cell.xls", 2)])
def test_pandas_is_not_loaded_unless_it_is_needed(file, status):
    write(
        "program.py",
        "import atexit, sys, gboh.cli\natexit.register(lambda: print('pandas' in sys.modules))\ngboh.cli.main()",
    )
    done = subprocess.run([sys.executable, "program.py", "list", "import", file, "-o", "l.toml"], capture_output=True)
    assert (done.returncode, done.stdout.split()[-1]) == (status, b"False")
