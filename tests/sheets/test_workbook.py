"""The workbook as a calculator: its formulas as LibreOffice works them out, its print, and the army typed in it."""

import json
import random
import re
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest
import tomlkit
from helpers import SEEDS, SHIPPED, TESTS, edit, libreoffice, read, write, write_army
from pypdf import PdfReader, mult
from tabs import Tab, tracked

import gboh
from gboh.documents.links import to_code
from gboh.rules.findings import Code
from gboh.rules.ruleset import RULES_1996

pytestmark = pytest.mark.usefixtures("drill")

COUNT, MAX, COST, STATE, LOST = 2, 3, 4, 7, 14
ELITE = "Elite Initiative"


def rows_of(sheet):
    return {str(row[0].value).strip(" *"): row for row in sheet.iter_rows()}


def typed(counts=(), lost=(), to="typed.xlsx", file="r.xlsx"):
    """The workbook with these cells typed in. It has no stored values, so LibreOffice must work them all out."""
    book = openpyxl.load_workbook(file)
    rows = rows_of(book["Roster"])
    for column, values in ((COUNT, counts), (LOST, lost)):
        for name, value in dict(values).items():
            assert not rows[name][column].protection.locked
            rows[name][column].value = value
    book.save(to)
    return to


def worked_out(files):
    libreoffice(files[0], "xlsx", *files[1:])
    return [openpyxl.load_workbook(Path("converted", file), data_only=True) for file in files]


def figures(book, *labels):
    return tuple(rows_of(book["Roster"])[label][COUNT].value for label in labels)


def warnings(book):
    sheet = book["Roster"]
    rows = sheet.iter_rows(min_row=rows_of(sheet)["What this sheet checks"][0].row + 1, values_only=True)
    return [f"{row[0]} {row[STATE]}" for row in rows if row[STATE] != "ok"]


def test_the_workbook_has_every_counter_and_leader_with_his_max(run):
    run("export army.toml -o r.xlsx")
    sheet = openpyxl.load_workbook("r.xlsx")["Roster"]
    rows = rows_of(sheet)
    expected = {"Phalanx": (2, 3), "Guard": (0, 2), "Archer": (2, 3), "Regent": (0, 1), "Captain": (1, 3)}
    assert {name: (rows[name][COUNT].value, rows[name][MAX].value) for name in expected} == expected
    assert (rows["Phalanx"][13].value, rows["Phalanx"][13].number_format) == ("4/5", "@")
    assert (sheet.freeze_panes, ELITE in rows) == ("A5", False)
    assert any(label.startswith("Formulas can miss an army that is a few") for label in rows)


def test_the_sums_follow_the_counts_and_the_losses(run):
    """The army spends 575 of 600 on 64 Rout Points. Each case has its total, points, ratio, level and what routs it."""
    run("export army.toml -o r.xlsx")
    cases = [
        ({}, (575, 64, 35, 22.4, 23)),  # 25 under
        ({"Scout": 2, "Elephant": None}, (574, 68, 40, 27.2, 28)),  # 26 under
        ({"Peltast": 1}, (550, 59, 40, 23.6, 24)),
        ({"Elephant": 0}, (524, 62, 50, 31, 32)),  # 76 under
        ({"Scout": 0}, (525, 58, 45, 26.1, 27)),
        ({"Scout": 0, "Peltast": 1}, (500, 53, 50, 26.5, 27)),
        ({"Elephant": 0, "Peltast": 1}, (499, 57, "none", "none", "none")),
        ({"Scout": 2}, (625, 70, 35, 24.5, 25)),  # 25 over
        ({"Elephant": 2}, (626, 66, 30, 19.8, 20)),
        ({"Companion": 3}, (665, 72, 25, 18, 19)),
        ({"Scout": 2, "Guard": 1, "Peltast": 3}, (700, 83, 20, 16.6, 17)),
        ({"Elephant": 2, "Guard": 1, "Peltast": 3}, (701, 79, "none", "none", "none")),
        ({"Guard": 1, "Doctrine": "yes"}, (615, 72, 35, 25.2, 26)),
    ]
    losses = [({"Phalanx": 1, "Companion": 1}, (22, "no")), ({"Phalanx": 1, "Captain": 1}, (23, "YES"))]
    files = [typed(counts, to=f"{n}.xlsx") for n, (counts, _) in enumerate(cases)]
    *books, holding, routed = worked_out(
        [*files, *(typed((), lost, f"l{n}.xlsx") for n, (lost, _) in enumerate(losses))]
    )
    labels = ("Total", "Rout Points", "Rout Ratio %", "Rout Level", "Routs at")
    assert [figures(book, *labels) for book in books] == [expected for _, expected in cases]
    assert [figures(book, "Losses", "Routed") for book in (holding, routed)] == [expected for _, expected in losses]
    assert [cell.value for cell in holding["Roster"]["A"][1:3]] == [
        "ROUTS AT 23 · 64 Rout Points × 35% · Losses 22, with 1 to go",
        "Infantry 194 of 200   ·   Mounted 281 of 300   ·   Leaders 100 of 100   ·   Total 575 of 600",
    ]
    assert holding["Roster"]["A4"].value.startswith("LEGAL, as gboh checked it.")


def test_the_sums_follow_house_rules_and_a_handicap(run):
    """Full Elite Initiative costs 30. 64 Rout Points × (35% + a bonus held to 5% + a handicap of 10%) is 32."""
    write("rules.toml", "elite = true\nrout.max_bonus = 5")
    run("export army.toml --rules rules.toml --handicap 10 -o r.xlsx")
    cases = [{ELITE: "full"}, {ELITE: "partial"}, {"King": 0, ELITE: "full"}]
    books = worked_out([typed(counts, to=f"{n}.xlsx") for n, counts in enumerate(cases)])
    assert [figures(book, "Total", "Routs at") for book in books] == [(605, 29), (585, 29), (515, 33)]


def test_a_team_games_workbook_starts_from_the_sides_losses_and_its_headline_adds_up(run):
    """Each army has 64 Rout Points at 35%. A phalanx is worth 14, a scout 6, and a captain's death 9."""
    write_army("ally.toml", leaders=["regent", "2 mcc"])
    own, ally = (to_code(gboh.load_army(file), RULES_1996) for file in ("army.toml", "ally.toml"))
    tab = Tab().press("/play", "start", a1_code=own, a2_code=ally, b1_code=own)
    lost = {"format": 2, "lost": ["0/0/phalanx/1", "0/1/scout/0", "1/0/phalanx/0", "0/0/mcc/9000"]}
    tab.stored[tracked(tab.answer.html)["key"]] = json.dumps(lost)
    tab.follow("Roster of").press(tab.answer.address.replace("/roster", "/download/xlsx"))
    Path("r.xlsx").write_bytes(tab.download.data)
    saved, later = worked_out([typed(to="saved.xlsx"), typed({"Other losses": 31})])
    level = 64 * (35 + (ratio := run("check ally.toml --json", code=1).json["rout"]["ratio"])) // 100 + 1
    sum_ = f"ROUTS AT {level} · 64 Rout Points × 35% + {64 * ratio / 100:g} for allies"
    assert saved["Roster"]["A2"].value == f"{sum_} · Losses 29, with {level - 29} to go"
    assert (rows_of(saved["Roster"])["Phalanx"][LOST].value, figures(later, "Losses")) == (1, (45,))
    assert run("check typed.xlsx --json").json["legal"]


def test_a_rout_level_that_is_whole_is_not_rounded_down(run):
    """2 × 14 + 2 × 5 + 2 × 1 + 2 × 8 + 6 + 118 is 180 Rout Points, and 35% of them is 63."""
    write("rules.toml", "rout.elephant = 59")
    edit("drill.toml", "max = 1, cost = 51", "max = 2, cost = 26")
    run("export army.toml --rules rules.toml -o r.xlsx")
    (book,) = worked_out([typed({"Elephant": 2})])
    assert figures(book, "Rout Points", "Rout Level", "Routs at") == (180, 63, 64)


def test_each_rule_that_a_formula_can_check_has_its_warning(run):
    run("export army.toml -o r.xlsx")
    whole = "A count is a whole number, and a choice is one of those on offer."
    no_scout = "Mounted must follow the cycle. Too many EL, or too few LC."
    keep_buying = "you must keep buying while anything fits within"
    cases = [
        ({"Phalanx": 1, "Guard": 1, "Archer": 3}, []),
        ({"Scout": 0, "Elephant": 2}, ["Nothing is bought beyond its Max. Elephant has a Max of 1.", no_scout]),
        ({"Guard": "one"}, [f"{whole} See Guard."]),
        ({"Archer": 2.5}, [f"{whole} See Archer*."]),
        (
            {"Guard": 2, "Peltast": 0, "Archer": 0},
            [
                "Phalanx and Guard share a Max of 3. Drop 1.",
                "Infantry must follow the cycle. Too many HI, or too few LI.",
            ],
        ),
        ({"Guard": 1}, ["Infantry must cost 175 to 225. Spend at least 19 less."]),
        ({"Scout": 0}, ["Mounted must cost 250 to 350. Spend at least 19 more.", no_scout]),
        ({"Archer": 1}, [f"Infantry: {keep_buying} 200. Archer* costs only 12."]),
        ({"Captain": 0}, [f"Leaders: {keep_buying} 100. Captain costs only 10."]),
        ({"General": 0, "Captain": 2}, []),  # 20 are left, but the King leads no third captain.
        ({"General": 0, "Regent": 1}, ["An army has one Overall Commander. It has 2."]),
        ({"Captain": 3}, ["The most Macedonian Contingent Commanders (MCC): King 2 and Regent 0. Drop 1."]),
        ({"King": 0, "Regent": 1, "Prince": 1, "Captain": 0}, []),
        (
            {"General": 0, "Prince": 1},
            [
                "King and Prince are the same person. Keep one.",
                "Prince serves only Regent. Drop him or change commander.",
            ],
        ),
    ]
    books = worked_out([typed(counts, to=f"{n}.xlsx") for n, (counts, _) in enumerate(cases)])
    assert [warnings(book) for book in books] == [expected for _, expected in cases]
    assert books[0]["Roster"]["A4"].value.startswith("CHANGED, and no fault found. Formulas can miss a fault")
    assert books[-1]["Roster"]["A4"].value == (
        "WARNING: King and Prince are the same person. Keep one. The foot of this sheet has 1 more."
    )


def beneath_the_infantry(book):
    sheet = book["Roster"]
    row = next(cell.row for cell in sheet["A"] if str(cell.value).startswith("Bought"))
    return sheet.cell(row, 1).value.partition(": ")[2], (sheet.cell(row + 1, 1).value or "").removeprefix("Infantry: ")


def test_sixteen_hi_and_no_other_foot_get_a_warning(run):
    run("build early-macedonian --seed 1 -o r.xlsx")
    nation = gboh.load_nation("early-macedonian")
    heavy = {"Macedonian phalanx": 12, "Greek allied hoplite": 2, "Hypaspist": 1, "Hypaspist Agema": 1}  # 843 points
    (book,) = worked_out([typed({one.name: heavy.get(one.name) for one in nation.infantry.counters})])
    assert book["Roster"]["A4"].value == "WARNING: Infantry must follow the cycle. Too many HI, or too few LI."
    assert beneath_the_infantry(book) == (
        "HI 16 (13), LI 0 (4), SK 0 (8).",
        "Too many HI, or too few LI.",
    )


def test_the_figures_and_the_warning_follow_an_army_as_it_is_filled_in(run):
    """The cycle is HI, LI, SK, and an LI may replace the SK. Two go-arounds cost 2 × (60 + 25 + 12), or 194 of 200."""
    write_army(infantry=[])
    run("export army.toml -o r.xlsx")
    cases = [
        ({}, "HI 0 (2), LI 0 (2), SK 0 (2).", ""),
        ({"Phalanx": 1, "Peltast": 2}, "HI 1 (2), LI 2 (2), SK 0 (2).", ""),
        (
            {"Phalanx": 2, "Peltast": 1},
            "HI 2 (2), LI 1 (2), SK 0 (2).",
            "Too many HI, or too few LI and SK.",
        ),
        (
            {"Phalanx": 1, "Peltast": 2, "Archer": 1},
            "HI 1 (2), LI 2 (2), SK 1 (2).",
            "Too many LI and SK, or too few HI.",
        ),
    ]
    books = worked_out([typed(counts, to=f"{n}.xlsx") for n, (counts, _, _) in enumerate(cases)])
    assert [beneath_the_infantry(book) for book in books] == [tuple(lines) for _, *lines in cases]


def test_a_skip_goes_by_the_prices_and_the_caps_that_are_then_in_force(run):
    """Two go-arounds of a phalanx and two peltasts leave 40 of 260. To go on with archers, he must skip the HI."""
    edit("drill.toml", "infantry = 200", "infantry = 260")
    run("export army.toml -o r.xlsx")
    edit("drill.toml", '"guard"], max = 3', '"guard"], max = 2')
    run("export army.toml -o capped.xlsx")
    plain = {"Peltast": 4, "Archer": 3}
    doctrine = plain | {"Doctrine": "yes"}  # A guard then costs 40 and not 50.
    files = [typed(plain, to="0.xlsx"), typed(doctrine, to="1.xlsx"), typed(doctrine, to="2.xlsx", file="capped.xlsx")]
    broken = "Infantry must follow the cycle. Too many LI and SK, or too few HI."
    assert [warnings(book) for book in worked_out(files)] == [[], [broken], []]
    assert [gboh.check(gboh.load_army(file)).legal for file in files] == [True, False, True]


def test_cheaper_counters_raise_the_figures_but_not_beyond_the_stock(run):
    """Two go-arounds with guards under Doctrine cost 154, so 200 points are 2.6 go-arounds."""
    edit("drill.toml", "max = 3, cost = 12", "max = 2, cost = 12")
    run("export army.toml -o r.xlsx")
    (book,) = worked_out([typed({"Phalanx": 0, "Guard": 2, "Doctrine": "yes"})])
    assert beneath_the_infantry(book) == ("HI 2 (3), LI 2 (3), SK 2 (2).", "")


def test_the_formulas_of_the_longest_cycle_are_within_excels_limits(run):
    groups = [f"G{n}" for n in range(200)]
    counters = [
        {"group": group, "type": "HI", "size": 5, "tq": 5, "cost": 1, "max": 1} for group in [*groups, *["G0"] * 300]
    ]
    infantry = {
        "cycle": ", ".join(f"{group}:1" for group in groups),
        "substitutions": [{"buy": group, "instead_of": "G0"} for group in groups[1:]],
        "counters": [one | {"id": f"c{n}"} for n, one in enumerate(counters)],
    }
    write("drill.toml", tomlkit.dumps(tomlkit.parse(read("drill.toml")).unwrap() | {"infantry": infantry}))
    write_army(infantry=["c0", "c1", "c3"])
    run("export army.toml -o r.xlsx")
    cells = [cell for row in openpyxl.load_workbook("r.xlsx")["Roster"].iter_rows() for cell in row]
    formulas = [re.sub(r'"[^"]*"|{[^}]*}', "", cell.value) for cell in cells if cell.data_type == "f"]
    assert max(len(cell.value) for cell in cells if cell.data_type == "f") <= 8192
    assert max(formula.count(",") for formula in formulas) < 255
    assert values_in(worked_out([typed()])[0]) == values_in(openpyxl.load_workbook("r.xlsx", data_only=True))


def values_in(book):
    return {
        (sheet.title, cell.coordinate): cell.value
        for sheet in book
        for row in sheet.iter_rows()
        for cell in row
        if cell.value not in (None, "")
    }


def test_the_stored_values_are_those_of_the_formulas(run):
    """A phone's preview shows the stored ones."""
    write_army("odd.toml", mounted=["9 scout", "x"], leaders=["king", "regent"], elite={"king": "full"}, doctrine=True)
    write_army("empty.toml", infantry=[], mounted=[], leaders=[])
    names = ["odd", "empty", "army"]
    for name in names:
        run(f"export {name}.toml -o {name}.xlsx")
    for id_ in SHIPPED:
        gboh.export(gboh.build(gboh.load_nation(id_), seed=1), f"{id_}.xlsx")
    names += SHIPPED
    books = worked_out([typed(file=f"{name}.xlsx", to=f"bare-{name}.xlsx") for name in names])
    for name, book in zip(names, books, strict=True):
        assert values_in(book) == values_in(openpyxl.load_workbook(f"{name}.xlsx", data_only=True)), name
        assert bool(warnings(book)) == (name in ("odd", "empty")), name


@pytest.mark.parametrize("id_", ["persian", "republican-roman"])
def test_a_changed_army_has_a_warning_just_when_gboh_finds_more_than_its_order_wrong(run, id_):
    run(f"build {id_} --seed 1 -o r.xlsx")
    rows = [row for row in openpyxl.load_workbook("r.xlsx")["Roster"].iter_rows() if isinstance(row[MAX].value, int)]
    counts = {row[0].value.strip(" *"): row[COUNT].value for row in rows if not row[COUNT].protection.locked}
    dice, files = random.Random(1), []
    for n in range(2 * SEEDS):
        sold, bought = dice.choice([name for name in counts if counts[name]]), dice.choice(list(counts))
        files.append(typed({bought: counts[bought] + n % 2, sold: counts[sold] - 1}, to=f"{n}.xlsx"))
    for file, book in zip(files, worked_out(files), strict=True):
        verdict = gboh.check(gboh.load_army(file))
        errors = {error.code for error in verdict.errors} - {Code.CYCLE_BROKEN, Code.BOUGHT_PAST_LIMIT, Code.DEAD_END}
        assert figures(book, "Total", "Rout Points") == (verdict.total, verdict.rout_points)
        others = [one for one in warnings(book) if "must follow the cycle" not in one]
        assert bool(others) == bool(errors), (others, errors)
        assert others == warnings(book) or Code.CYCLE_BROKEN in {error.code for error in verdict.errors}


@pytest.mark.parametrize("id_", ["early-macedonian", "persian"])
def test_the_workbook_prints_in_type_that_can_be_read(run, id_):
    run(f"build {id_} --seed 1 -o r.xlsx")
    sizes, texts = [], []

    def note(text, cm, tm, _, size):
        sizes.extend([size * mult(tm, cm)[0]] * bool(text.strip()))

    for page in PdfReader(libreoffice("r.xlsx", "pdf")).pages:
        texts.append(page.extract_text(visitor_text=note))
    assert min(sizes) >= 8.5  # in points
    assert 1 <= sum("ROUTS AT" in text for text in texts) <= 3
    assert not any("###" in text or "gboh workbook" in text for text in texts)


def test_a_players_words_are_in_no_formula(run):
    name = '=1+1")&("*'
    edit("drill.toml", '"Elephant"', f"'{name}'")
    write_army(name=name, player=name)
    run("export army.toml -o r.xlsx")
    cells = [cell for sheet in openpyxl.load_workbook("r.xlsx") for row in sheet.iter_rows() for cell in row]
    assert {cell.data_type for cell in cells if "1+1" in str(cell.value)} == {"s"}


def army_of(file):
    army = gboh.load_army(file)
    return sorted(army.infantry), sorted(army.leaders), dict(army.elite), army.doctrine, army.player


@pytest.mark.parametrize("saved_as", ["", "xlsx", "ods", "xls"])
def test_the_workbook_opens_as_the_army_that_is_typed_in_it(run, saved_as):
    write("rules.toml", "elite = true")
    write_army(player="Ann")
    run("export army.toml --rules rules.toml -o r.xlsx")
    changes = {"Phalanx": 1, "Guard": 2, "Peltast": "1 ", "Captain": None, ELITE: "Partial", "Doctrine": "yes"}
    file = typed(changes, {"Phalanx": 1})
    assert army_of(libreoffice(file, saved_as) if saved_as else file) == (
        ["archer", "archer", "guard", "guard", "peltast", "phalanx"],
        ["general", "king"],
        {"king": "partial"},
        True,
        "Ann",
    )


def test_an_unchanged_workbook_keeps_its_order_and_its_faults(run):
    write_army(mounted=["scout", "x", "king", "companion"], elite={"regent": "full"})
    run("export army.toml -o r.xlsx")
    army = gboh.load_army(typed(lost={"Scout": 1}))
    assert (army.mounted, army.elite) == (("scout", "x", "king", "companion"), {"regent": "full"})
    assert gboh.load_army(typed({"x": 0, "king": 0})).mounted == ("scout", "companion")


def test_rows_and_columns_may_move_and_the_worksheet_be_copied(run):
    run("export army.toml -o r.xlsx")
    book = openpyxl.load_workbook("r.xlsx")
    sheet = book["Roster"]
    book.move_sheet(book.copy_worksheet(sheet), -3)
    sheet.merged_cells.ranges.clear()
    sheet.delete_rows(rows_of(sheet)["Archer"][0].row)
    sheet.insert_cols(3)
    sheet.insert_rows(1)
    book.save("moved.xlsx")
    assert gboh.load_army("moved.xlsx").infantry == ("phalanx", "peltast", "phalanx", "peltast")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"Guard": 1.5}, "sheet Roster, cell C9: '1.5' is no count. Type a whole number from 0 to 2,000."),
        ({"Guard": -1}, "'-1' is no count."),
        ({"Guard": "two"}, "'two' is no count."),
        ({"Guard": 2001}, "'2001' is no count."),
        ({"Guard": "=1+1"}, "cell C9 has a formula but no value."),
        ({"Doctrine": "maybe"}, "'maybe' is not a choice here. Type no or yes."),
    ],
)
def test_a_cell_that_cannot_be_read_is_named(run, change, message):
    run("export army.toml -o r.xlsx")
    assert message in " ".join(run("check", typed(change), code=2).err.split())


@pytest.mark.parametrize(
    ("cell", "value", "message"),
    [("C190", 2, "cell C190: this count is in a row of your own"), ("B7", "gboh workbook 4", "is in format 4")],
)
def test_a_row_of_his_own_and_a_later_format_are_refused(run, cell, value, message):
    run("export army.toml -o r.xlsx")
    book = openpyxl.load_workbook("r.xlsx")
    book["Roster"][cell] = value
    book.save("r.xlsx")
    assert message in " ".join(run("check r.xlsx", code=2).err.split())


def test_without_its_hidden_column_it_is_refused_and_not_taken_for_unchanged(run):
    run("export army.toml -o r.xlsx")
    book = openpyxl.load_workbook(typed({"Guard": 1}))
    book["Roster"].delete_cols(2)
    book.save("r.xlsx")
    assert "or the hidden column before it" in " ".join(run("check r.xlsx", code=2).err.split())


def test_no_roster_replaces_an_army_that_is_typed_in_it(run):
    run("export army.toml -o r.xlsx")
    before = Path(typed({"Guard": 1}, to="r.xlsx")).read_bytes()
    assert "may hold your own work" in run("export army.toml -o r.xlsx", code=2).err
    assert Path("r.xlsx").read_bytes() == before


def test_the_app_opens_the_typed_army_or_names_the_cell():
    Path("r.xlsx").write_bytes(Tab().go("/download/xlsx?nation=greek&infantry=sacred-band").download.data)

    def opened(count):
        return Tab().press("/open", None, file=("r.xlsx", Path(typed({"Theban hoplite": count})).read_bytes()))

    assert "infantry=sacred-band+2%2Athebes-hoplite" in opened(2).answer.address
    assert "'two' is no count" in opened("two").problem


def test_a_price_that_he_has_changed_is_named_on_the_sheet_and_by_gboh(run):
    run("export army.toml -o r.xlsx")
    book = openpyxl.load_workbook("r.xlsx")
    rows_of(book["Roster"])["Phalanx"][COST].value = 5
    book.save("cheap.xlsx")
    result = run("check cheap.xlsx --json").json
    (notice,) = (one for one in result["findings"] if one["counter"] == "phalanx")
    assert (result["spent"]["total"], notice["code"]) == (575, "workbook-differs")
    assert "the workbook gives Phalanx Cost 5, but the army is judged by Cost 60." in notice["message"]
    status = worked_out(["cheap.xlsx"])[0]["Roster"]["A4"].value
    assert status.startswith("WARNING: Each Max, Cost and Rout Points figure is the list's. See Phalanx.")


@pytest.mark.parametrize("id_", ["early-macedonian", "caesar-roman", "indian"])
def test_an_unchanged_workbook_has_no_notice_that_it_differs(run, id_):
    write("rules.toml", "elite = true\nboxes = 2\nrout.elephant = 3")
    run(f"build {id_} --rules rules.toml --doctrine --seed 1 -o r.xlsx")
    assert "workbook-differs" not in run("check r.xlsx --json").out
    assert Code.WORKBOOK_DIFFERS not in {one.code for one in gboh.check(gboh.load_army("r.xlsx"), RULES_1996).findings}


def test_the_line_that_says_legal_names_other_rules(run):
    write("rules.toml", 'name = "Club"\nelite = true')
    run("export army.toml --rules rules.toml -o r.xlsx")
    status = openpyxl.load_workbook("r.xlsx", data_only=True)["Roster"]["A4"].value
    assert status.startswith("LEGAL")
    assert status.endswith('With the house rules "Club" and your own list.')


def test_the_counts_in_a_workbook_of_format_1_are_read(run):
    """It was written with 7 phalanxes at 55 and 2 contingent commanders, and with 850 spent on Infantry."""
    book = openpyxl.load_workbook(TESTS / "saved" / "format-1" / "roster.xlsx")
    rows = rows_of(book["Roster"])
    rows["Macedonian phalanx"][9].value, rows["Contingent commander"][9].value = 5, None
    rows["Prodromoi"][0].value = "Scouts"
    book.save("old.xlsx")
    result = run("check old.xlsx --json", code=1).json
    assert (result["army"]["infantry"].count("macedon-ph"), result["spent"]["infantry"]) == (5, 850 - 2 * 55)
    assert result["army"]["leaders"] == ["alexander", "parmenion", "craterus"]
    assert any(one["message"].endswith("their Count is not read: Scouts.") for one in result["findings"])
    phalanxes = rows["Macedonian phalanx"][9]
    phalanxes.value = "five"
    book.save("old.xlsx")
    assert f"cell {phalanxes.coordinate}: 'five' is no count." in run("check old.xlsx", code=2).err


def test_the_workbook_opens_among_many_worksheets_however_they_are_packed(run):
    """Google Sheets packs each sheet with a part of its own, and the shared words last."""
    run("export army.toml -o r.xlsx")
    run("build greek -o other.txt")
    book = openpyxl.load_workbook(typed({"Guard": 1}))
    for n in range(12):
        book.create_sheet(f"Notes {n}")["A1"] = Path("other.txt").read_text(encoding="utf-8")
        book[f"Notes {n}"]["A1"].hyperlink = "other.txt"
    book.save("many.xlsx")
    with zipfile.ZipFile("many.xlsx") as many, zipfile.ZipFile("packed.xlsx", "w") as packed:
        for part in sorted(many.namelist(), key=lambda part: "sharedStrings" in part):
            packed.writestr(part, many.read(part))
    army = gboh.load_army("packed.xlsx")
    assert (army.nation.id, army.infantry.count("guard")) == ("drill", 1)


@pytest.mark.parametrize("form", ["ods", "xls"])
def test_the_app_asks_for_xlsx_alone_where_it_cannot_read_a_form(run, monkeypatch, form):
    run("export army.toml -o r.xlsx")
    monkeypatch.delitem(sys.modules, "gboh.spreadsheets.xls_and_ods", raising=False)
    for library in ("pandas", "xlrd"):
        monkeypatch.setitem(sys.modules, library, None)
    problem = Tab().press("/open", None, file=(f"r.{form}", libreoffice("r.xlsx", form).read_bytes())).problem
    assert problem.endswith("cannot be read here. Open it in a spreadsheet program, and save it as .xlsx.")


def test_a_repair_is_offered_to_make_only_where_gboh_can_make_it(run):
    run("new greek empty.toml")
    run("export empty.toml -o r.xlsx")
    assert "makes it legal (--fix makes it):" in run("check empty.toml", code=1).out
    assert "makes it legal:" in run("check r.xlsx", code=1).out
