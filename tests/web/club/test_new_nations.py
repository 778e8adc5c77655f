"""Starting a nation of one's own, in the app and in a terminal. Prices are worked out from docs/prices.md."""

import html
import io
import re
from pathlib import Path

import openpyxl
import pytest
from helpers import CASES, FORMULA, SHIPPED, edit, read, write
from own_nations import SELEUCIDS, SHEET, add, data, rows, started, typed_in, workbook
from tabs import Tab

import gboh
from gboh.documents.added_rows import read_cycle, read_staff
from gboh.documents.list_edits import Cell, with_cells
from gboh.errors import InputError
from gboh.web import in_browser, player_setup


def retype(tab, name, key, text):
    return tab.type({f"{rows(tab)[name]['box']} {key}": text})


def names(tab):
    return [html.unescape(name) for name in re.findall(r"<b>(.*?)</b></a><small>", tab.go("/lists").answer.html)]


def typed_over(book, cells):
    book, file = openpyxl.load_workbook(io.BytesIO(book)), io.BytesIO()
    for (sheet, place), value in cells.items():
        book[sheet][place] = value
    book.save(file)
    return file.getvalue()


def test_the_seleucids_are_typed_in_and_field_a_legal_army(run):
    tab = typed_in()
    assert ("✓ Playable" in tab.text, "limits" in data(tab)) == (True, False)
    assert data(tab)["infantry"]["cycle"] == "PH:3, HI:1, BI:2, SK:2"  # 10, 4, 6 and 8 counters, in eight slots
    assert rows(tab)["Antiochus III"]["commands"] == {"SC": 4}
    assert (rows(tab)["Phalanx"]["hexes"], rows(tab)["Cataphracts"]["class"]) == (2, "cataphract")
    assert re.search(r"✓ Legal [\d,]+ of 2,350", tab.follow("Build an army").click("finish").text)
    write("code.txt", tab.press(tab.answer.address.replace("/army", "/share")).box("code"))
    assert run("check code.txt --json").json["legal"]


def test_the_form_says_what_to_do_next():
    assert "Next Add 825 points of Infantry." in started().text
    # Ten of (7 × 4 + 10) × 1.45 = 55
    assert "Next Add 275 more points of Infantry." in typed_in(SELEUCIDS[:1]).text
    assert "Next Add 1,150 points of Mounted." in typed_in(SELEUCIDS[:4]).text
    assert "Next Add an Overall Commander." in typed_in(SELEUCIDS[:8]).text
    # (5 × 4 + 5 × 5 + 10 + 8 + 4 + 3 + 5) × 1.2 = 90
    assert "Next Add 185 more points of Leaders." in typed_in(SELEUCIDS[:9]).text


@pytest.mark.parametrize("page", ["", "club", "prices", "pack", "collection", "odds", "play", "events", "audit"])
def test_a_blank_list_holds_up_no_page(page):
    assert started().go(f"/{page}").problem == ""


def test_a_name_is_needed_and_is_not_anothers():
    tab = started()
    before = dict(tab.stored)
    for name, problem in {
        " ": "a name first",
        "seleucids": "already",
        "Persian": "already",
        "x" * 201: "limit",
    }.items():
        assert (problem in started(name, tab=tab).problem, tab.stored) == (True, before)
    assert "called Seleucids already" in started("Ptolemies", tab=tab).type({"  name": "Seleucids"}).text


def test_a_rating_that_he_leaves_out_is_an_estimate():
    tab = add(add(started(), "infantry", name="Guessed", tq="6"), "infantry", name="Known", tq="6", size="4")
    assert [row.get("basis") for row in rows(tab).values()] == ["estimated", None]


def test_a_copy_stands_beside_its_original_and_is_other_cardboard():
    tab = Tab().go("/list?id=caesar-roman").click("copy", copy_name="Antony")
    ours = gboh.load_nation("caesar-roman")
    assert {"Antony", "Caesar's Romans"} <= set(names(Tab(tab.stored)))
    assert not {row["id"] for row in rows(tab).values()} & ours.pieces.keys()
    assert [(name, row["basis"]) for name, row in rows(tab).items()] == [
        (p.name, p.basis) for p in ours.pieces.values()
    ]
    assert "✓ Legal" in tab.follow("Build an army").click("finish").text


def test_a_renamed_row_of_a_copy_no_longer_claims_a_source():
    tab = retype(started("Mine", "late-macedonian"), "Alexander", "name", "Antiochus")
    assert not {"basis", "source"} & rows(tab)["Antiochus"].keys()
    assert rows(tab)["Craterus"]["serves"] == [rows(tab)["Antiochus"]["id"]]
    assert (
        rows(retype(started("Mine", "gallic"), "Vercingetorix", "name", "Brennus"))["Brennus"]["basis"] == "estimated"
    )


def test_one_of_ours_cannot_be_renamed():
    tab = Tab().go("/list?id=greek")
    text = tab.box("list-text").replace("Greek city-states", "Spartans")
    for boxes in ({"  name": "Spartans"}, {"text": text}):
        assert (tab.type(boxes).answer.news.errors.keys(), tab.stored) == (boxes.keys(), {})
    assert "use Copy as a new nation" in tab.text


@pytest.mark.parametrize("place", [("Armies List", "A1"), ("Cycles and notes", "C2")], ids=["title", "setting"])
@pytest.mark.parametrize("is_corrected", [False, True])
def test_our_workbook_under_a_new_title_is_a_new_nation(run, place, is_corrected):
    source = Tab().go("/list?id=greek").type({"infantry sacred-band max": "2"} if is_corrected else {})
    book = typed_over(source.click("download xlsx").download.data, {place: "Spartans", ("Armies List", "F6"): 2})
    tab = Tab().press("/lists", "import", file=("greek.xlsx", book))
    assert tab.answer.title == "Spartans"
    assert "basis" not in next(iter(rows(tab).values()))  # Its TQ is his now.
    assert {"Spartans", "Greek city-states"} <= set(names(tab))
    Path("greek.xlsx").write_bytes(book)
    run("list import greek.xlsx -o my-lists/spartans.toml")
    assert [gboh.load_nation(id_).name for id_ in ("spartans", "greek")] == ["Spartans", "Greek city-states"]


def test_two_workbooks_with_the_same_tab_are_two_lists_and_keep_their_author():
    tab = Tab().press("/lists", "import", file=("Celts.xlsx", workbook()), author="Ann")
    first = rows(tab)["Spears"]["id"]
    tab.press("/lists", "import", file=("Samnites.xlsx", workbook()))
    assert rows(tab)["Spears"]["id"] != first
    assert data(retype(tab, "Spears", "tq", "7"))["author"] == "Ann"
    assert names(tab)[:2] == ["Celts", "Samnites"]


def test_a_namesake_waits_for_his_word_and_a_replacement_keeps_the_ids_of_like_rows():
    tab = Tab().press("/lists", "import", file=("Celts.xlsx", workbook([*SHEET, ["Guard", "LI", 4, 5, 4]])))
    old, before = rows(tab), dict(tab.stored)
    file = ("Celts.xlsx", workbook([SHEET[0], ["Spears", "HI", 5, 7, 9], ["Guard", "LG", 4, 5, 4]]))
    assert ("Nothing is changed yet" in tab.press("/lists", "import", file=file).reload().text, tab.stored) == (
        True,
        before,
    )
    new = rows(tab.click("replace"))
    assert [new[name]["id"] == old[name]["id"] for name in ("Spears", "Guard")] == [True, False]
    assert tab.click("undo").stored == before
    assert 'value="Celts 2"' in tab.press("/lists", "import", file=file).answer.html
    assert before.items() <= tab.click("beside", name="Celts 2").stored.items()
    assert names(tab)[:2] == ["Celts", "Celts 2"]


@pytest.mark.parametrize("form", ["toml", "xlsx"])
def test_a_friends_list_keeps_its_ids_unless_he_gives_it_a_name(form):
    mine = typed_in(SELEUCIDS[:2])
    file = mine.click(f"download {form}").download
    same, other = (Tab().press("/lists", "import", file=file, title=title) for title in ("", "Ptolemies"))
    assert (same.answer.address, data(same)) == (mine.answer.address, data(mine))
    assert other.answer.address.startswith("/list?id=ptolemies-")
    assert rows(other)["Phalanx"]["id"] != rows(mine)["Phalanx"]["id"]


def test_no_id_of_a_row_comes_again():
    tab, ids = started(), []
    for take_back in (lambda: tab.click("remove"), lambda: tab.click("undo")) * 2:
        ids.append(rows(add(tab, "infantry", name="Foot"))["Foot"]["id"])
        take_back()
    ids.append(rows(add(started(), "infantry", name="Foot"))["Foot"]["id"])
    assert len(set(ids)) == 5


@pytest.mark.parametrize("again", ["typed", "imported"])
def test_a_namesake_of_a_deleted_list_is_not_that_list(again):
    tab = Tab().press("/lists", "import", file=("drill.toml", read(CASES / "drill.toml").encode()))
    army = tab.go("/").follow("Drill").click("finish").answer.address
    tab.go("/lists").click("remove")
    other = read(CASES / "drill.toml").replace('type = "PH"', 'type = "LG"').encode()
    started("Drill", tab=tab) if again == "typed" else tab.press("/lists", "import", file=("drill.toml", other))
    assert tab.answer.title == "Drill"
    assert tab.answer.address != "/list?id=drill"
    assert "✓ Legal" in tab.go(army).text


def test_a_group_follows_its_type_and_the_cycle_its_counters_until_he_sets_them():
    tab = retype(typed_in(SELEUCIDS[:2]), "Argyraspides", "type", "MI")
    assert (rows(tab)["Argyraspides"]["group"], data(tab)["infantry"]["cycle"]) == ("MI", "PH:3, MI:1")
    add(tab.type({"infantry  slots of MI": "2"}), "infantry", name="Bows", type="SK", max="30")
    assert data(tab)["infantry"]["cycle"] == "PH:3, MI:2"
    assert data(tab)["infantry"]["substitutions"] == [{"buy": "SK", "instead_of": "PH", "up_to": 1}]
    for group in ("G", "Gu", "Guards"):
        retype(tab, "Argyraspides", "group", group)
    assert data(retype(tab, "Argyraspides", "type", "HI"))["infantry"]["cycle"] == "PH:3, Guards:2"
    assert "cycle" not in data(add(tab.type({"infantry  any_order": "1"}), "infantry"))["infantry"]
    assert "cycle" in data(tab.type({"infantry  any_order": ""}))["infantry"]
    copy = add(started("Copy", "late-macedonian"), "infantry", name="P", type="PH")  # Its phalanxes are HI.
    assert (data(copy)["infantry"]["substitutions"][-1]["instead_of"], rows(copy)["P"]["group"]) == ("HI", "PH")


def test_a_commander_has_all_the_leaders_until_he_is_given_a_staff():
    tab = add(add(started(), "leaders", name="A", role="SC", max="2"), "leaders", name="B", role="SC")
    assert rows(retype(tab, "B", "role", "OC"))["B"]["commands"] == {"SC": 2}
    assert rows(add(tab, "leaders", name="C", role="CC"))["B"]["commands"] == {"SC": 2, "CC": 1}
    assert rows(add(retype(tab, "B", "commands", "1 SC"), "leaders", role="CC"))["B"]["commands"] == {"SC": 1}
    assert rows(add(Tab().go("/list?id=indian"), "leaders", role="SC"))["Porus"]["commands"] == {"SC": 3}


@pytest.mark.parametrize(
    "text",
    [
        *["3 SC, 4 LC", "SC:3, LC:4", "sc 3 lc 4", "3SC 4LC", "3 SCs and 4 LCs.", "3x SC + 4 x LC", "SC x3; LC×4"],
        *[
            "SC=3 LC=4",
            "SC (3), LC (4)",
            "three subordinates & 4 Legion Commanders",
            "2 SC, a SC, 3 LC, LC",
            "3xSC/4xLC",
        ],
    ],
)
def test_a_staff_as_people_write_it(text):
    assert read_staff(text) == {"SC": 3, "LC": 4}


@pytest.mark.parametrize("text", ["3", "3 4 SC", "3 commanders", "2 OC", "3 SC LC", "1.5 SC", "-1 SC"])
def test_an_unclear_staff_is_refused(text):
    with pytest.raises(InputError, match="role"):
        read_staff(text)


def test_a_cycle_as_people_write_it():
    for text in (
        "3 PH, 1 OX, 2 Line 1",
        "PH:3, OX:1, Line 1:2",
        "3 phalanx and artillery; 2 Line 1",
        "ph3 ox1, 2 Line 1",
    ):
        assert read_cycle(text, ["PH", "OX", "Line 1"]) == "PH:3, OX:1, Line 1:2"


def test_fitting_asks_before_it_makes_the_game_smaller_and_that_can_be_taken_back():
    tab = typed_in([SELEUCIDS[0], SELEUCIDS[8]])  # 550 and 90 points
    before, tab.agrees = dict(tab.stored), False
    assert "Make it playable, at only 640 points" in tab.text
    assert (tab.click("fit").stored, "640 points, and not 2,350" in tab.questions[0]) == (before, True)
    tab.agrees = True
    assert "✓ Playable" in tab.click("fit").text
    assert "limits" not in data(tab.click("usual"))


def test_fitting_gives_a_lone_commander_his_staff_and_keeps_the_size(run):
    write("mine.toml", re.sub(r", commands = \{.*?\}", "", typed_in().box("list-text")))
    assert "He commands nobody" in run("list lint mine.toml", code=1).out
    assert "Antiochus III in command of all the other leaders" in run("list lint mine.toml --fit").out
    assert "limits" not in read("mine.toml")
    run("build mine.toml")


def test_no_message_of_the_form_speaks_as_a_file_does():
    """Every kind of box is given every kind of slip, on a list with caps and a substitution."""
    start, said = started("Mine", "late-macedonian"), set()
    boxes = map(html.unescape, re.findall(r'<(?:input|select)[^>]* name="([^"]*? [^"]*)"', start.answer.html))
    kinds = {(box.split(" ")[0] == "leaders", box.split(" ", 2)[2]): box for box in reversed(list(boxes))}
    kinds["capped"] = f"{rows(start)['Companion']['box']} group"
    nation = player_setup.setup_in(start.stored, in_browser.host().setup).lists.find("Mine")
    for text in ("", "0", "1.5", "x y, 3:", "9" * 300, "3/2", "CH", "SC"):
        for box in kinds.values():
            try:
                with_cells(nation, {Cell(*box.split(" ", 2)): text}, FORMULA)
            except InputError as error:
                said.add(str(error))
        said.add(add(start, "infantry", tq=text, max=text).problem)
    assert len(said) > 60
    assert [one for one in said if re.search(r"\b(keys?|tables?|quotes|ids?|toml)\b|[_\[{=]|-[0-9a-f]{8}", one)] == []


def test_the_forms_remarks_name_no_ids():
    assert (
        "Phalanx has TQ 81, and more than 9 is unusual." in retype(typed_in(SELEUCIDS[:1]), "Phalanx", "tq", "81").text
    )


def test_a_rating_that_is_changed_in_the_text_is_his():
    tab = started("Mine", "greek")
    assert (
        "basis" not in rows(tab.type({"text": tab.box("list-text").replace("size = 60", "size = 50")}))["Theban block"]
    )


def test_lint_warns_of_a_correction_under_another_name(run):
    run("list export greek -o mine.toml")
    edit("mine.toml", 'name = "Greek city-states"', 'name = "Spartans"\ncorrects = "greek"')
    assert "takes the place of Greek city-states" in run("list lint mine.toml").out


def test_the_terminal_copies_a_list_and_never_over_its_original(run):
    run("list new Antony --from caesar -o my-lists/antony.toml --author Ann")
    copy, ours = gboh.load_nation("antony"), gboh.load_nation("caesar-roman")
    assert (copy.name, copy.author, copy.pieces.keys() & ours.pieces) == ("Antony", "Ann", set())
    assert [one.cost for one in copy.pieces.values()] == [one.cost for one in ours.pieces.values()]
    run("build antony")
    assert "the list to be copied" in run("list new Other --from antony -o my-lists/antony.toml --force", code=2).err
    assert "--force" in run("list new Other -o my-lists/antony.toml", code=2).err


def test_the_terminals_blank_workbook_is_filled_in_and_imported(run):
    assert "gboh list import celts.xlsx -o celts.toml" in " ".join(run("list new Celts -o celts.xlsx").out.split())
    typed = {
        ("Armies List", 6): ["HI", "Spears", None, None, 5, 6, None, 30],
        ("Armies List", 7): ["SK", "Slings", None, "S", 1, 4, None, 10],
        ("Armies List", 19): ["LC", "Riders", None, None, 4, 6, None, 30],
        ("Leader List", 2): ["OC", "Brennus", 5],
        ("Leader List", 3): ["SC", "Chief", 4, *[None] * 5, 4],
    }
    cells = {
        (sheet, f"{'ABCDEFGHI'[n]}{row}"): one for (sheet, row), line in typed.items() for n, one in enumerate(line)
    }
    Path("celts.xlsx").write_bytes(typed_over(Path("celts.xlsx").read_bytes(), cells))
    assert "The list is playable." in run("list import celts.xlsx -o celts.toml").out
    nation = gboh.load_nation("celts.toml")
    assert (nation.name, str(nation.infantry.cycle), nation.pieces["brennus"].commands) == (
        "Celts",
        "HI:3, SK:1",
        {"SC": 4},
    )


def test_the_terminals_blank_file_has_rows_to_go_by(run):
    run("list new Celts -o celts.toml")
    assert "no Overall Commander" in run("list lint celts.toml", code=1).out
    foot, horse, *leaders = re.findall(r"(?m)^# (\{.*)", text := read("celts.toml"))
    for row in (foot, horse, "\n".join(leaders)):
        text = re.sub(r"counters = \[\s*\]", f"counters = [\n{row}\n]", text, count=1)
    write("celts.toml", text)
    run("list lint celts.toml --fit")
    run("build celts.toml")


def test_namesakes_keep_their_ids_when_a_row_is_added_above_them():
    def ids(tab):
        (nation,) = player_setup.pack_of(tab.stored, in_browser.host().setup).lists
        return {counter.tq: counter.id for counter in nation.infantry.counters}

    heading, rows = b"Name,Type,Size,TQ,Count\n", b"Spears,HI,5,6,9\nSpears,HI,5,8,3\n"
    before = ids(tab := Tab().press("/lists", "import", file=("Foo.csv", heading + rows)))
    after = ids(tab.press("/lists", "import", file=("Foo.csv", heading + b"Spears,HI,5,7,2\n" + rows)).click("replace"))
    assert (after.pop(7) in before.values(), after) == (False, before)


def test_in_a_terminal_a_renamed_correction_stays_one(run):
    run("list export greek -o ours.xlsx")
    run("list import ours.xlsx --corrects greek --name 'Club Greeks' -o club.toml")
    run("list export club.toml -o club.xlsx")
    run("list import club.xlsx -o again.toml")
    assert run("show again.toml --json").json["corrects"] == "greek"


@pytest.mark.parametrize("place", [("Armies List", "A1"), ("Cycles and notes", "C2")], ids=["title", "setting"])
@pytest.mark.parametrize("origin", ["ours", "corrected", "his"])
def test_a_retitled_workbook_that_is_imported_again_updates_its_own_nation(place, origin):
    tab = started("Mine", "carthaginian") if origin == "his" else Tab().go("/list?id=carthaginian")
    if origin == "corrected":
        retype(tab, "Bruttian", "max", "1")
    name, book = tab.click("download xlsx").download
    book = typed_over(book, {place: "Syracusans"})
    if tab.press("/lists", "import", file=(name, book)).buttons("beside"):
        tab.click("beside", name="Syracusans")
    address, before = tab.answer.address, rows(tab)
    tab.press("/lists", "import", file=(name, typed_over(book, {("Armies List", "F6"): 2})))
    assert ("The file looks like Syracusans" in tab.text, "Update Syracusans" in tab.text) == (True, True)
    after = rows(tab.click("replace"))
    assert (tab.answer.address, [row["id"] for row in after.values()]) == (address, [r["id"] for r in before.values()])
    assert next(iter(after.values()))["tq"] == 2


def test_the_bar_says_when_a_commander_may_take_no_more_leaders():
    tab = retype(typed_in(), "Antiochus III", "commands", "2 SC")
    assert "Next Antiochus III commands only 2 SC: raise Commands." in tab.text
    assert f'href="#row-{rows(tab)["Antiochus III"]["id"]}"' in tab.answer.html
    assert "Next Antiochus III commands nobody: raise" in retype(tab, "Antiochus III", "commands", "none").text
    assert "✓ Playable" in retype(tab, "Antiochus III", "commands", "4 SC").text
    tab = retype(typed_in(SELEUCIDS[:10]), "Antiochus III", "commands", "1 SC, 2 CC")
    assert "more points of Leaders. Antiochus III has room for 2 CC." in tab.text


@pytest.mark.parametrize("typed", [1, len(SELEUCIDS)], ids=["unfinished", "whole"])
def test_a_slip_is_shown_at_its_row_and_first_in_the_bar(typed):
    tab = retype(typed_in(SELEUCIDS[:typed]), "Phalanx", "size", "11")
    id_, page, warning = (
        rows(tab)["Phalanx"]["id"],
        tab.answer.html,
        "Phalanx has size 11, and more than 10 is unusual.",
    )
    bar, row = (re.search(part, page, re.S)[0] for part in ('id="verdict".*?</p>', f'id="row-{id_}".*?</tbody>'))
    assert (warning in row, warning in bar, f'href="#row-{id_}"' in bar) == (True, True, True)
    assert ("Infantry ⚠" in tab.text, "Build an army" in bar) == (True, typed > 1)
    assert "⚠" not in retype(tab, "Phalanx", "size", "10").text


def test_a_row_goes_with_its_type_to_the_other_category():
    tab = retype(typed_in(), "Galatians", "ma", "6")
    stale, before = Tab(tab.stored).go(tab.answer.address), rows(tab)["Galatians"]
    row = rows(retype(tab, "Galatians", "type", "HC"))["Galatians"]
    assert (row["box"], row["group"], "ma" in row) == (f"mounted {before['id']}", "HC+", False)
    assert ("Galatians is now under Mounted." in tab.text, "BI" in data(tab)["infantry"]["cycle"]) == (True, False)
    assert rows(tab.click("undo"))["Galatians"] == before
    assert rows(retype(tab, "Cataphracts", "type", "MI"))["Cataphracts"]["box"].startswith("infantry")
    assert rows(retype(stale, "Cataphracts", "tq", "8"))["Cataphracts"]["tq"] == 8


def test_our_capped_row_moves_and_comes_back():
    tab = Tab().go("/list?id=late-macedonian")
    before = data(tab)
    id_ = before["mounted"]["caps"][0]["counters"][0]
    assert id_ in [row["id"] for row in data(tab.type({f"mounted {id_} type": "HI"}))["infantry"]["counters"]]
    assert data(tab.click(f"ours {id_}$")) == before


def test_a_row_without_a_name_is_called_after_its_type_or_role():
    tab = add(add(started(), "mounted", name=" ", type="RC"), "leaders", role="OC")
    assert list(rows(tab)) == ["Roman cavalry", "Overall Commander"]


def test_a_file_of_several_armies_is_answered_with_the_fold_that_has_the_box():
    file = ("two.csv", b"Army,Name,Type,Size,TQ\nCelts,Spears,HI,5,6\nPicts,Bows,SK,1,4\n")
    tab = Tab().go("/lists").click("import", file=file)
    fold = re.search('unfold "(.*?)", type one under Army', tab.problem)[1]
    assert 'name="army"' in re.search(f"(?s)<summary>{fold}</summary>.*?</details>", tab.answer.html)[0]
    assert list(rows(tab.click("import", file=file, army="Picts"))) == ["Bows"]


def test_an_import_says_what_it_brought():
    tab = Tab().press("/lists", "import", file=("Celts.xlsx", workbook([*SHEET, ["Guard", "LI", 4, 5, 4]])))
    assert "Imported Celts: 13 counters in 2 kinds, and 0 leaders." in tab.text
    assert "What gboh had to guess" in tab.text
    tab.press("/lists", "import", file=("Celts.xlsx", workbook())).click("replace")
    assert "Imported 9 counters in 1 kind, and 0 leaders. It replaces your list." in tab.text


def test_the_terminal_calls_a_copy_whole_and_warns_of_a_name_that_is_taken(run):
    done = run("list new Bactrians --from indian -o my-lists/bactrians.toml")
    assert ("It is a copy of Indian" in done.out, "Give it a row" in done.out, done.err) == (True, False, "")
    assert run("list new Bactrians -o my-lists/bactrians.toml --force").err == ""
    assert "There is a list called Persian already." in run("list new Persian -o persian.toml").err


def test_each_new_nation_has_a_colour_of_its_own_and_the_others_stay_as_they_are():
    tab = started("Copy", "greek", started("Blank"))
    before, file = dict(tab.stored), tab.click("download toml").download
    tab.press("/lists", "import", file=("Celts.xlsx", workbook())).press("/lists", "import", file=file, title="Twin")
    colours = re.findall(r'--nation:(#\w+)" id="list-', tab.go("/lists").answer.html)
    assert len(set(colours) - {"#5b554c"}) == len(colours) == len(SHIPPED) + 4
    assert before.items() <= tab.stored.items()


def test_undo_says_what_it_takes_back():
    tab = typed_in(SELEUCIDS[:2])
    for change, said in [
        (lambda: retype(tab, "Phalanx", "tq", "8"), "Phalanx: TQ 8 → 7, price 61 → 55."),  # (8 × 4 + 10) × 1.45
        (lambda: retype(tab, "Phalanx", "name", "Pikes"), "Phalanx: name Pikes → Phalanx."),
        (lambda: retype(tab, "Phalanx", "estimated", "1"), "Phalanx: ratings estimated → the author's own."),
        (lambda: tab.type({"  name": "Syrians"}), "Name: Syrians → Seleucids."),
        (lambda: tab.type({"limits  mounted": "900"}), "Mounted limit: 900 → 1,200."),
        (lambda: tab.click("remove phalanx"), "Phalanx is put back."),
        (lambda: tab.click("remove argyraspides").reload(), "Argyraspides is put back."),
    ]:
        assert f"That is undone. {said}" in change().click("undo").text
    assert "It is empty." in tab.go("/bin").text


def test_the_bin_keeps_a_row_or_a_nation_that_undo_removes():
    tab = typed_in(SELEUCIDS[:2])
    address, before = tab.answer.address, rows(tab)
    assert re.search("Argyraspides is removed.*The bin keeps", tab.click("undo").text)
    assert "Before Undo removed Argyraspides" in tab.go("/bin").text
    assert rows(tab.click("back").go(address)) == before
    tab = Tab().press("/lists", "import", file=("Celts.xlsx", workbook()))
    assert "The nation Celts is removed, with 9 counters in 1 kind" in tab.click("undo").text
    assert names(tab.go("/bin").click("back"))[0] == "Celts"


def test_undo_asks_if_the_bin_has_no_room_for_a_row():
    tab = typed_in(SELEUCIDS[:2])
    tab.refuses = lambda would_be: any(key.startswith("gboh/bin/") for key in would_be)
    assert (list(rows(tab.click("undo"))), "for good?" in tab.questions[0]) == (["Phalanx"], True)
    assert "The bin keeps" not in tab.text


def test_the_bin_names_a_removed_row_and_all_that_bringing_it_back_changes():
    tab = retype(typed_in(SELEUCIDS[:3]).click("remove argyraspides"), "Phalanx", "tq", "8").click("remove galatians")
    latest, earlier = tab.go("/bin").text.split("Bring it back")[:2]
    assert ("Before Galatians was removed" in latest, "Before Argyraspides was removed" in earlier) == (True, True)
    assert ("Galatians is put back." in latest, "Argyraspides" in latest, "TQ" in latest) == (True, False, False)
    assert "Phalanx: TQ 8 → 7, price 61 → 55. Argyraspides is put back. Galatians is put back." in earlier
