"""Input within the limits is read in time that grows with its size.

Nothing is timed here. Each input is so large that a reader whose time grew with its square would take many minutes.
"""

import io
import zipfile

import pytest
from helpers import FORMULA, write

import gboh
from gboh.documents.fields import typed_value
from gboh.documents.list_edits import Cell, with_cells
from gboh.errors import InputError
from gboh.event.model import named_numbers
from gboh.spreadsheets.importer import import_list
from gboh.spreadsheets.report import lines
from gboh.words import split_count

pytestmark = pytest.mark.slow

MILLION = 1_000_000
SPACES = " " * MILLION
HEADINGS = "Type,Name,TQ,Size"
LIST = 'name = "x"\n[mounted]\n[leaders]\n[infantry]\n'


def numbered(pattern, count):
    """With each number in the place of @."""
    return "".join(pattern.replace("@", str(number)) for number in range(count))


def refusal(run, command, text):
    write("large.toml", text)
    return run(command, "large.toml", code=2).err


def test_a_long_run_of_spaces_in_an_input():
    assert typed_value(f"1{SPACES}x") == f"1{SPACES}x"
    assert typed_value(f"10{SPACES}%") == 10
    assert split_count(f"2{SPACES}x\ny\nz") == (1, f"2{SPACES}x\ny\nz")
    with pytest.raises(InputError, match="Give each role with its number"):
        with_cells(gboh.load_nation("greek"), {Cell("leaders", "epaminondas", "commands"): f"SC{SPACES}1 2"}, FORMULA)


def test_a_long_run_of_accents(run):
    accents = "\u0315\u0300" * (MILLION // 2)
    assert "expected none, partial or full" in refusal(run, "check", f'nation = "greek"\nelite."x{accents}" = "no"')
    assert "there is no battle" in refusal(run, "build greek --collection", f'battles = ["x{accents}"]')


def test_many_names_with_numbers():
    assert len(named_numbers(numbered("p@=1 ", 100_000).split(), "BID")) == 100_000


@pytest.mark.parametrize(
    ("command", "text", "message"),
    [
        ("check", 'nation = "greek"\n"' + "," * MILLION + '" = 1', "unknown key."),
        ("show", f"{LIST}counters = [\n" + "{},\n" * 250_000 + "]", "line 6, infantry.counters[1].id: this key is"),
        ("rules show", "[rout]\nsteps = [\n" + "{up_to=1,adjust=1},\n" * 100_000 + "{}]", "line 100003, rout.steps["),
    ],
    ids=["one key", "empty rows", "last row"],
)
def test_the_place_of_a_mistake_in_a_large_file(run, command, text, message):
    assert message in refusal(run, command, text)


def test_a_key_of_very_many_parts(run):
    table = "[" + "a." * 900 + "a]\n" + numbered("a@.b = 1\n", 100_000)
    keys = numbered("a@." + "a." * 900 + "a = 1\n", 2500)
    for text in (table, keys, "elite = { " + '"a" . ' * 200_000 + "a = 1 }"):
        assert "large.toml: a key is nested too deeply." in refusal(run, "check", text)
    write("dots.toml", f'nation = "greek"  # {"a." * 90}\nname = "{"a." * 90}"')
    assert gboh.load_army("dots.toml").name == "a." * 90


def test_an_event_of_very_many_rounds_or_games(run):
    head = 'name = "Cup"\nsystem = "swiss"\nseed = 1\ntie_break = "average"\n'
    player = '{name="%s@",nation="x",army="x",points=9,ratio=35},\n'
    players = numbered(player % "a" + player % "b", 20_000)
    games = numbered('{players=["a@","b@"],ending="time",losses=[1,1]},\n', 20_000)
    for text, message in (
        ("[[rounds]]\ngames = []\n" * 50_000, "line 100006, rounds[50001].bye"),
        (
            f"players = [\n{players}]\n[[rounds]]\ngames = [\n{games}]\n",
            "line 60011, rounds[2].bye",
        ),
    ):
        write("cup/event.toml", f'{head}{text}[[rounds]]\nbye = "Zoe"')
        assert f"{message}: 'Zoe' is not a player here." in run("event standings cup", code=2).err


def imported(text):
    nation, report = import_list({"large.csv": text.encode()}, "large", FORMULA)
    return nation, lines(report.unread)


def test_a_worksheet_of_very_many_settings():
    counters = f"{HEADINGS}\n" + numbered("HI,A@,5,5\n", 3000) + "\nSetting,Value,Category,Group,Max\n"
    nation, unread = imported(counters + numbered("cap,a@,Infantry,,1\n", 3000) + "cap,z,Infantry,,1")
    assert len(nation.infantry.caps) == 3000
    assert unread == ["large.csv, row 6004: Counters: this category has no counter 'z'."]


def test_a_worksheet_of_very_many_bad_settings():
    text = f"{HEADINGS}\nHI,A,5,5\n\nSetting,Value\nname,Upland\n" + numbered("game,chess @\n", 1000)
    nation, unread = imported(text)
    assert (nation.name, len(unread)) == ("Upland", 51)
    assert unread[-1].startswith("large.csv, rows 56-1005: these settings are left out, since 50 others could not be")


@pytest.mark.parametrize("row", ["(" * MILLION, "Infantry," + "cycle " * 200_000], ids=["brackets", "cycles"])
def test_a_worksheet_with_one_huge_cell(row):
    nation, _ = imported(f"Type,TQ,Size\nHI,5,5\n{row}\nHI,6,5")
    assert [counter.tq for counter in nation.infantry.counters] == [5, 6]


def test_a_huge_title_holds_for_many_rows():
    nation, _ = imported("Upland " * 500_000 + f"\n{HEADINGS}\n" + "HI,A,5,5\n" * 5000)
    assert (nation.name, nation.infantry.counters[0].max) == (("Upland " * 15)[:100], 5000)


def test_a_workbook_with_a_tag_that_never_ends():
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", "<c " + 'r="A1" ' * 200_000)
    with pytest.raises(InputError, match="this workbook is damaged"):
        import_list({"large.xlsx": data.getvalue()}, "large", FORMULA)


def test_an_army_with_very_many_blank_lines_is_changed(run):
    write("army.toml", 'nation = "greek"' + "\n" * 2 * MILLION + 'leaders = ["epaminondas", "pelopidas"]')
    run("remove army.toml pelopidas")
    assert gboh.load_army("army.toml").leaders == ("epaminondas",)
