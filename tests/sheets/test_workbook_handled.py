"""The workbook after all that its protected worksheet lets a player do, done in LibreOffice itself."""

import json
import random
import re
import subprocess
from pathlib import Path

import openpyxl
import pytest
from helpers import SEEDS, TESTS, need, soffice, write

import gboh

pytestmark = pytest.mark.usefixtures("drill")

PYTHON = "/usr/bin/python3"  # the system's own, for which it installs LibreOffice's bridge
COUNT, LOST = "CO"
# The drill list's price and Rout Points for each.
TROOPS = {
    "Phalanx": (60, 14),
    "Guard": (50, 8),
    "Peltast": (25, 5),
    "Archer": (12, 1),
    "Companion": (90, 8),
    "Scout": (50, 6),
    "Elephant": (51, 2),
}


def handled(*plays):
    """For each list of steps, r.xlsx as LibreOffice then shows and saves it."""
    office = soffice()
    has_bridge = Path(PYTHON).exists() and not subprocess.run([PYTHON, "-c", "import uno"], check=False).returncode
    need(has_bridge, "python3-uno")
    jobs = [{"file": "r.xlsx", "steps": steps, "saved": f"{n}.xlsx"} for n, steps in enumerate(plays)]
    command = [PYTHON, "-I", TESTS / "support" / "office_player.py", *office]
    subprocess.run(command, input=json.dumps(jobs), text=True, check=True, timeout=300)
    return [openpyxl.load_workbook(job["saved"], data_only=True) for job in jobs]


def rows_of(sheet):
    return {str(cell.value).strip(" *"): cell.row for cell in reversed(sheet["A"])}


def shown(sheet, column, *labels):
    return tuple(sheet[f"{column}{rows_of(sheet)[label]}"].value or 0 for label in labels)


@pytest.fixture
def at(run):
    """Exports the drill army, and gives the address of a row's cell, or of those from one row to another."""
    write("rules.toml", "elite = true")
    run("export army.toml --rules rules.toml -o r.xlsx")
    rows = rows_of(openpyxl.load_workbook("r.xlsx")["Roster"])
    return lambda *names, column=COUNT: ":".join(f"{column}{rows[name]}" for name in names)


def test_the_figures_are_those_of_the_cells_as_they_then_stand(at):
    """It has 2 phalanxes, no guard, 2 peltasts and 2 archers. The rest cost 381, and have 24 Rout Points."""
    cases = [
        ([["cut", at("Peltast"), at("Guard")]], (2, 2, 0, 2), (625, 70)),
        ([["drag", at("Peltast"), at("Guard")]], (2, 2, 0, 2), (625, 70)),
        ([["cut", at("Phalanx"), at("Guard")], ["type", at("Phalanx"), "1"]], (1, 2, 2, 2), (615, 66)),
        ([["drag", at("Archer"), at("Guard")], ["type", at("Archer"), "3"]], (2, 2, 2, 3), (687, 81)),
        ([["cut", at("Peltast", "Archer"), at("Phalanx")]], (2, 2, 0, 0), (601, 68)),
        ([["copy", at("Scout"), at("Phalanx")]], (1, 0, 2, 2), (515, 50)),
        ([["fill", at("Guard", "Archer")]], (2, 0, 0, 0), (501, 52)),
        ([["pull", at("Guard", "Archer")]], (2, 0, 1, 2), (550, 59)),
    ]
    books = handled(*(steps for steps, _, _ in cases))
    for n, (steps, counts, figures) in enumerate(cases):
        assert shown(books[n]["Roster"], COUNT, "Phalanx", "Guard", "Peltast", "Archer") == counts, steps
        assert shown(books[n]["Roster"], COUNT, "Total", "Rout Points") == figures, steps
        assert gboh.check(gboh.load_army(f"{n}.xlsx")).total == figures[0], steps


def test_the_figures_add_up_after_any_steps_among_the_counts_and_the_losses(at):
    dice, names = random.Random(1), list(TROOPS)

    def step():
        one, other = (at(name, column=dice.choice([COUNT, COUNT, LOST])) for name in dice.sample(names, 2))
        run_of = at(*dice.choice([names[:2], names[1:4:2], names[4:6]]), column=dice.choice([COUNT, LOST]))
        moves = [[move, one, other] for move in ("cut", "copy", "drag")]
        return dice.choice([*moves, ["fill", run_of], ["pull", run_of], ["copy_sheet", f"Plan {dice.random()}"]])

    plays = [[["type", at("Phalanx", column=LOST), "1"], *(step() for _ in range(8))] for _ in range(3 * SEEDS)]
    for steps, book in zip(plays, handled(*plays), strict=True):
        for sheet in book.worksheets[:-1]:
            counts, lost = (shown(sheet, column, *names) for column in (COUNT, LOST))
            rows = list(zip(counts, lost, TROOPS.values(), strict=True))
            assert shown(sheet, COUNT, "Total", "Rout Points", "Losses") == (
                100 + sum(count * price for count, _, (price, _) in rows),
                sum(count * points for count, _, (_, points) in rows),
                sum(min(count, gone) * points for count, gone, (_, points) in rows),
            ), steps
            bought = rf"Bought.*: HI {counts[0] + counts[1]} \(.*\), LI {counts[2]} \(.*\), SK {counts[3]} \(.*\)\."
            assert any(re.fullmatch(bought, label) for label in rows_of(sheet)), steps
            assert not any(cell.data_type == "e" for row in sheet.iter_rows() for cell in row), steps


def test_a_copy_of_the_worksheet_has_warnings_of_its_own(at):
    (book,) = handled([["copy_sheet", "Plan B"], ["type", at("Phalanx"), "99"]])
    assert book["Plan B"]["A4"].value.startswith("WARNING: Nothing is bought beyond its Max. Phalanx has a Max of 3.")
    assert book["Roster"]["A4"].value.startswith("LEGAL, as gboh checked it.")


def test_what_gets_past_a_cells_limits_has_a_warning(at):
    elite, lost = at("Elite Initiative"), at("Scout", column=LOST)
    cases = [
        ([["copy", at("Phalanx"), lost]], "Lost is a whole number, and no more than the Count. See Scout."),
        ([["type", lost, "1"], ["cut", at("Scout"), at("Guard")]], "Lost is a whole number"),
        ([["cut", elite, at("Guard")]], "a choice is one of those on offer. See Guard."),
        ([["copy", at("Phalanx"), at("Doctrine")]], "a choice is one of those on offer. See Doctrine."),
    ]
    for book, (_, warning) in zip(handled(*(steps for steps, _ in cases)), cases, strict=True):
        assert warning in book["Roster"]["A4"].value
