"""The roster in every form, losses and the match sheet."""

import csv
import html
import re
from pathlib import Path

import openpyxl
import pytest
from helpers import edit, read, write, write_army
from tabs import Tab

import gboh
from gboh.sheets.columns import leader_ratings

pytestmark = pytest.mark.usefixtures("drill")

# Each with its count, cost and Rout Points or death.
ROWS = {
    "Phalanx": (2, 60, 14),
    "Peltast": (2, 25, 5),
    "Archer": (2, 12, 1),
    "Companion": (2, 90, 8),
    "Scout": (1, 50, 6),
    "Elephant": (1, 51, 2),
    "King": (1, 60, 35),
    "General": (1, 30, 12),
    "Captain": (1, 10, 9),
}
TEXT_FORMATS = ("html", "txt", "md", "bbcode", "csv")


def labelled(file, **options):
    sheet = openpyxl.load_workbook(file, **options)["Roster"]
    return {str(row[0].value).rstrip("*"): row for row in sheet.iter_rows()}


def words(form):
    if form == "xlsx":
        cells = (cell for row in labelled("r.xlsx", data_only=True).values() for cell in row)
        return " ".join(str(cell.value) for cell in cells if cell.value is not None)
    text = read(f"r.{form}")
    if form == "html":
        text = html.unescape(re.sub(r"(?s)<(style|script|svg).*?</\1>|<[^>]*>", " ", text))
    return " ".join(text.split())


def loss_name(name):
    return "Death" if name in ("King", "General", "Captain") else "Rout Points"


def export(run, more=""):
    run(f"export army.toml {more} " + " ".join(f"-o r.{form}" for form in (*TEXT_FORMATS, "xlsx")))


def test_all_forms_agree(run):
    export(run)
    fingerprint = run("check army.toml --json").json["fingerprint"]
    for name, (count, cost, loss) in ROWS.items():
        figures = rf"{name}\D*{count}\b.{{0,70}}?\b{cost}\D+{loss}\b"
        shown = f"{count} × " if loss_name(name) == "Rout Points" else ""
        assert re.search(rf"{shown}{name}\b.{{0,70}}? Cost {cost} {loss_name(name)} {loss}\b", words("html")), name
        assert re.search(rf"(?m)^- ({count} )?{name}\b.* \({cost}, {loss}\)$", read("r.txt")), name
        for form in ("md", "bbcode"):
            assert re.search(figures, words(form)), (form, name)
        row = labelled("r.xlsx", data_only=True)[name]
        assert (row[2].value, row[4].value, row[6].value) == (count, cost, loss)
        (row,) = (row for row in csv.DictReader(read("r.csv").splitlines()) if row["Name"] == name)
        assert (row["Count"], row["Cost"], row["Rout"]) == tuple(map(str, (count, cost, loss)))
    for form in (*TEXT_FORMATS, "xlsx"):
        for pattern in (
            r"Infantry\D+194",
            r"Mounted\D+281",
            r"Total\D+575",
            r"(?i)routs at\D+23",
            "22.4",
            fingerprint,
            "(?i)estimated",
        ):
            assert re.search(pattern, words(form)), (form, pattern)
    assert max(map(len, read("r.txt").splitlines())) <= 60


def test_rout_points_have_one_name_but_scripts_keep_their_heading(run):
    export(run)
    for text in (*map(words, ("html", "txt", "md", "bbcode")), run("show drill.toml").out):
        assert not re.search(r"\bRP\b|Rout \d|Rout \|", text)
    assert "Infantry (cost, Rout Points): - 2 Phalanx: PH HX2 SZ10 TQ7 MA4/5 (60, 14)" in words("txt")
    assert re.search(r"Cost +Rout Points", run("show drill.toml").out)
    assert read("r.csv").splitlines()[0].endswith("Type,HX,MS,SZ,TQ,MA,Initiative,Elite,Count,Cost,Rout,Basis,Value")


def test_a_leader_shows_every_rating_that_he_has_and_no_other_but_an_assumed_line(run):
    edit("drill.toml", "initiative = 7,", "initiative = 7, range = 9, strategy = 0, combat = 6,")
    export(run)
    king = gboh.load_nation("drill.toml").pieces["king"]
    assert leader_ratings(king) == [("Initiative", 7), ("Range", 9), ("Strategy", 0), ("Combat", 6)]
    assert "King Overall Commander Initiative 7 Range 9 Line 2* Strategy 0 Combat 6 Cost 60" in words("html")
    assert "King: OC I7 R9 L2* S0 Cb6 (60, 35)" in words("txt")
    assert re.search("Role +Init +Range +Strat +Cbt +Max", run("show drill.toml").out)


def test_a_roster_leads_with_one_figure_and_shows_the_working_once(run):
    export(run)
    for form in ("html", "txt"):
        assert words(form).count("22.4") == 1
        assert "64 Rout Points × 35% = 22.4. Higher losses rout the army." in words(form)
    assert words("html").index("ROUTS AT 23") < words("html").index("Phalanx") < words("html").index("22.4")


@pytest.mark.parametrize(("option", "has_it"), [("", True), ("--no-purchase-order", False)])
def test_the_purchase_order_can_be_left_off(run, option, has_it):
    export(run, option)
    for form in ("html", "txt", "md", "bbcode"):
        assert ("Infantry purchases" in words(form)) == has_it
        assert "Prices are" in words(form)
        assert run(f"check r.{form} --json").json["spent"]["total"] == 575


def test_the_app_keeps_the_choice_of_purchase_order_in_its_address_and_its_download():
    address = "/roster?nation=greek&infantry=sacred-band"
    assert "Infantry purchases" in Tab().go(address).text
    tab = Tab().press(address, purchases="0").reload()
    assert ("Infantry purchases" in tab.text, "Add the purchase order" in tab.text) == (False, True)
    file = tab.press(tab.answer.address.replace("/roster", "/download/html")).download.data.decode()
    assert ("Infantry purchases" in file, "Sacred Band" in file) == (False, True)


def test_every_form_says_whose_prices_these_are(run):
    run("build early-macedonian -o army.toml --force")
    export(run)
    assert all("reconstruction and not Sal Vasta's" in words(form) for form in (*TEXT_FORMATS, "xlsx"))


@pytest.mark.parametrize(
    ("change", "stamp"), [({"mounted": []}, "UNFINISHED"), ({"mounted": ["9 scout", "x"]}, "ILLEGAL")]
)
def test_a_faulty_army_exports_plainly_marked(run, change, stamp):
    write_army(**change)
    export(run)
    assert all(stamp in words(form) and "Mounted: " in words(form) for form in (*TEXT_FORMATS, "xlsx"))


@pytest.mark.parametrize("name", ["=1+1", "<script>alert(1)</script>", "Épire", "a/b:c", "[b]x[/b] | *y*", "<r>x</r>"])
def test_names_stay_text(run, name):
    write_army(name=name, player=name)
    edit("drill.toml", '"Scout"', f'"{name}"')
    export(run)
    assert read("r.html").count("<script") == 1
    assert name in words("html")
    assert name in words("txt")
    assert not re.search(r"<[sr]|(?<!\\)\[b|(?<!\\)\*y", read("r.md"))
    assert "[b]x" not in read("r.bbcode")
    assert not any(cell.startswith("=") for row in csv.reader(read("r.csv").splitlines()) for cell in row)
    cell = labelled("r.xlsx")[name.rstrip("*")][0]
    assert (cell.value, cell.data_type) == (name, "s")


def test_an_unknown_ending_or_a_missing_browser_is_explained(run, monkeypatch):
    assert "Use .toml, .html, .xlsx" in run("export army.toml -o r.docx", code=2).err
    monkeypatch.setenv("GBOH_BROWSER", "no-such-browser")
    assert "A PDF needs Chrome, Chromium or Edge" in run("export army.toml -o r.html -o r.pdf", code=2).err
    assert not Path("r.html").exists()


def test_losses(run):
    assert "Losses 22, routs at 23: 1 to go." in run("losses army.toml phalanx comp").out
    assert "Losses 23, routs at 23: ROUTED." in run("losses army.toml phalanx comp archer").out
    assert run("losses army.toml king general mcc 2 archer --json").json["losses"] == 35 + 12 + 9 + 2
    assert "fields 2 × Phalanx, so it cannot lose 3" in run("losses army.toml 2 phalanx phalanx", code=2).err


def test_the_match_sheet(run):
    write("rules.toml", 'elite = true\nbattle.aux = "both-if-caesar"')
    write_army(player="Ann", elite={"king": "partial"})
    run("build caesar --rules rules.toml --player Ben -o ben.toml")
    out = run("match army.toml ben.toml --rules rules.toml").out
    for text in (
        "Ann: ROUTS AT 23 (Rout Level 22.4)",
        "Deploy 6 to 15 hexes",
        "Alexander command rules. Aux Phase: yes.",
        "Captain (MCC) 9",
        "Caesar command rules. Aux Phase: yes.",
        "King has Elite Initiative on two turns",
        "No Push",
        "pursue by the SPQR rules",
    ):
        assert text in out
    assert "Warning" not in out


def test_a_match_warns_of_what_one_box_lacks(run):
    write("rules.toml", "battle.push = true")
    run("match army.toml army.toml -o m.html --rules rules.toml")
    assert "one copy of the game lacks 1 × Phalanx" in (
        warning := re.search("Warning: [^<]*", read("m.html"))[0]
    )  # 3 of 4
    assert "Peltast" not in warning
    assert "Both sides play the Push" in read("m.html")
    assert "Aux Phase: no" in read("m.html")


def test_allies_add_their_exact_rout_levels(run):
    write_army("ally.toml", leaders=["regent", "prince"])
    assert "the allies share King and Prince" in run("match army.toml army.toml --ally-a ally.toml", code=1).err
    write_army("army.toml", leaders=["king", "2 mcc"])
    write_army("ally.toml", leaders=["regent", "general"])
    # Each is 45 under, so 64 × 40% = 25.6: together they rout at 52, where each alone routs at 26.
    assert (
        "King (A) and Regent: ROUTS AT 52 (Rout Level 51.2)" in run("match army.toml army.toml --ally-a ally.toml").out
    )


def test_the_match_sheet_counts_leaders_names_allies_and_owns_up_to_other_rules(run):
    write("rules.toml", "rout.ratio = 45")
    write_army("ann.toml", player="Ann", leaders=["king", "2 mcc"])
    write_army("cat.toml", player="Cat", leaders=["regent", "general"])
    run("export army.toml -o ben.toml --rules rules.toml")
    run("match ann.toml ben.toml --ally-a cat.toml -o m.txt")
    sheet = " ".join(read("m.txt").split())
    for text in (
        "2 × Captain (MCC) 9 each",
        "Ann: Drill, under King -",
        "Cat: Drill, under Regent -",
        "King: Not the standard game: judged by the house rules",
    ):
        assert text in sheet
    assert "Ann and Cat: Drill" not in sheet


def test_a_match_warns_of_what_the_collection_lacks(run):
    write("owned.toml", "[owned]\npeltast = 3")
    assert "your collection lacks 1 × Peltast." in run("match army.toml army.toml --collection owned.toml").out


def test_an_allys_roster_has_the_level_of_his_side(run):
    """Each is 45 under, so with a handicap of 5 each has 64 × 45% = 28.8: together they rout at 58."""
    write_army("army.toml", leaders=["king", "2 mcc"])
    write_army("ally.toml", leaders=["regent", "general"])
    run("export army.toml --ally ally.toml --handicap 5 -o r.html -o r.txt -o r.csv")
    assert "Allies add 28.8, so the side routs if its losses exceed 57.6" in " ".join(read("r.txt").split())
    assert "ROUTS AT 58" in read("r.txt") and re.search("ROUTS AT <strong[^>]*>58<", read("r.html"))
    assert re.findall(r'data-passed-at="(\d+)"', read("r.html"))[-1] == "58"
    assert re.search("Routs at,+58", read("r.csv"))


@pytest.mark.parametrize(
    ("first", "second", "title"),
    [
        ({"player": "Ann"}, {"name": "Hammer"}, "Ann against King"),
        ({"player": "Ann"}, {"player": "Ann", "leaders": ["regent"]}, "Ann (King) against Ann (Regent)"),
        ({"name": "Hammer"}, {"name": "Anvil"}, "King (Hammer) against King (Anvil)"),
        ({"name": "Hammer"}, {"name": "Hammer"}, "King (one) against King (other)"),
    ],
)
def test_sides_are_named_for_their_players_or_else_their_commanders(run, first, second, title):
    write_army("one.toml", **first)
    write_army("other.toml", **second)
    assert run("match one.toml other.toml", code="leaders" in second).out.startswith(title)


def test_a_leader_with_no_known_range_or_line_shows_the_one_that_his_price_assumes(run):
    """gboh/data/prices.toml has a usual range of 5, and a usual line of 2 for an OC and 1 for any other."""
    write_army(nation="republican-roman", infantry=[], mounted=[], leaders=["regulus", "tribune-antonius", "drusus"])
    run("export army.toml -o army.html -o army.md")
    rated = [re.findall(r"(?:Range|Line) (\S+?)<", one) for one in re.findall(r'class="rated">.*', read("army.html"))]
    assert rated == [["5*", "2*"], ["4", "1"], ["5*", "1*"]]
    assert all("which the price formula assumes" in read(file) for file in ("army.html", "army.md"))


def test_a_list_says_how_many_leaders_each_commander_may_have(run, drill):
    assert re.search(r"King commands up to \d SC", run("show drill.toml").out)
    write("drill.toml", re.sub(r"commands = \{.*?\}", "commands = {}", read("drill.toml")))
    assert "King commands none." in run("show drill.toml").out
