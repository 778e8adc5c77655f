"""Files as people save them, and files that cannot be used."""

import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
from helpers import FORMULA, edit, read, write, write_army
from hypothesis import given
from hypothesis import strategies as st

import gboh
from gboh.disk.workspace import ArmyIn, Workspace
from gboh.documents.list_file import parse_nation
from gboh.errors import InputError

pytestmark = pytest.mark.usefixtures("drill")


@pytest.mark.parametrize(
    ("encoding", "mark"), [("utf-8", "\ufeff"), ("utf-16-le", "\ufeff"), ("utf-16-be", "\ufeff"), ("cp1252", "")]
)
def test_notepad_files_read_like_clean_ones(run, encoding, mark):
    write_army(name="Épire €")
    clean = run("check army.toml").out
    for name in ("army.toml", "drill.toml"):
        Path(name).write_bytes((mark + read(name).replace("\n", "\r\n")).encode(encoding))
    assert run("check army.toml").out == clean


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "bad.toml: the file is empty."),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x81", "bad.toml: this is not a text file, or it is damaged or cut off."),
        (b'nation = "greek"\ninfantry = ["a",', "bad.toml, line 2: the file ends too soon"),
        (
            b"format = 3\nnovelty = 1",
            "bad.toml, line 1, format: this file is in format 3, and this gboh reads up to 2.",
        ),
        (b'nation = "greek"\ninfantery = []', "bad.toml, line 2, infantery: unknown key. Did you mean 'infantry'?"),
        (b'name = "x"', "bad.toml, nation: this key is missing."),
        (b'nation = "gre"', "bad.toml, line 1, nation: There is no nation 'gre'. Did you mean 'greek'?"),
        (b"nation = greek", 'bad.toml, line 1, column 10: invalid value: nation = greek … Text goes between "quotes"'),
        (b'elite = { a = "full" b = "full" }', 'Is a comma, a " or a } missing before that column?'),
        (b"rows = [\n{ a = 1,\n{ a = 2 },\n]", "line 3, column 1: a key should be here: { a = 2 }, … Is a } missing"),
        (b'nation "greek"', "line 1, column 8: a key has no ="),
        (b'nation = "greek\nname = "x"', 'a text has no end: nation = "greek … Is its closing " missing?'),
        ("nation = “greek”".encode(), "not curly ones"),
        (b'nation = "greek"\nmounted = [3]', "bad.toml, line 2, mounted: expected a list of texts"),
        (b'nation = "greek"\ndoctrine = "yes"', 'doctrine: expected true or false, not "yes".'),
        (b'nation = "greek"\nelite = { a = "half" }', 'elite.a: expected none, partial or full, not "half".'),
        (b'nation = "greek"\nmounted = ["999999999 x"]', "an army may hold 2,000 counters at most."),
        (b"x = " + b"[" * 5000, "nested too deeply"),
        (b"#" * 5_000_001, "bad.toml: the file is larger than the limit of 5 MB."),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_a_bad_army_gets_one_message(run, content, message):
    Path("bad.toml").write_bytes(content)
    result = run("check bad.toml", code=2)
    assert message in result.err
    assert (result.out, result.err.count("\n")) == ("", 1)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "tq = 5",
            'tq = "five"',
            'line 12, infantry.counters[peltast].tq: expected a whole number from 1 to 99, not "five".',
        ),
        ("tq = 5, ", "", "line 12, infantry.counters[peltast].tq: this key is missing."),
        ("cost = 25", "cots = 25", "infantry.counters[peltast].cots: unknown key. Did you mean 'cost'?"),
        ('group = "LI"', 'group = "MI"', "group MI is in neither the cycle nor a substitution"),
        ("LI:1, SK:1", "LI 1", "line 6, infantry.cycle: 'LI 1' is not a group and a count"),
        ('instead_of = "SK"', 'instead_of = "XX"', "the cycle has no XX slot to fill."),
        ('"phalanx", "guard"', '"phalanx", "archer"', "a cap stays within one group, and this one spans HI and SK."),
        ('id = "scout"', 'id = "Archer"', "the id 'archer' is used twice in this list."),
        ('serves = ["regent"]', 'serves = ["general"]', "has no Overall Commander 'general'."),
        ("[60, 70, 90]", "[60, 70]", "give one price, or three, the lowest first"),
        ("SC = 2", "XC = 2", "leaders.counters[regent].commands.XC: unknown key."),
    ],
)
def test_a_bad_list_names_the_place(run, old, new, message):
    edit("drill.toml", old, new)
    assert message in run("show drill.toml", code=2).err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[rout]\nration = 40", "rules.toml, line 2, rout.ration: unknown key. Did you mean 'ratio'?"),
        ("tolerances.mounted = 60", "the Rout Ratio table ends at 100"),
        ("prices.phalanx = 0", "expected a whole number from 1 to 100,000, not 0."),
    ],
)
def test_bad_rules(run, text, message):
    write("rules.toml", text)
    assert message in run("check army.toml --rules rules.toml", code=2).err


@given(st.data())
def test_no_damage_to_a_file_gives_a_traceback(data):
    name = data.draw(st.sampled_from(["army.toml", "drill.toml"]))
    words = read(name).split(" ")
    junk = ["", "[],", "{},", "true,", "1.5,", "-1,", '"",', "1979-05-27,", "nan,", '["x"],', "[[1]],", "9" * 30 + ","]
    words[data.draw(st.integers(0, len(words) - 1))] = data.draw(st.sampled_from(junk))
    try:
        text = " ".join(words)
        result = (
            Workspace().open(ArmyIn(text, Path(name))).army
            if name == "army.toml"
            else parse_nation(text, name, "x", FORMULA)
        )
        assert result.name is not None
    except InputError as error:
        assert str(error).startswith(name)


def test_a_different_army_is_replaced_only_by_force(run):
    run("build drill.toml --seed 1 -o new.toml")
    first = read("new.toml")
    run("build drill.toml --seed 1 -o new.toml")
    assert "--force" in run("build drill.toml --name Other -o roster.html -o new.toml", code=2).err
    assert "--force" in run("new greek drill.toml", code=2).err
    assert (read("new.toml"), Path("roster.html").exists()) == (first, False)
    run("build drill.toml --name Other -o new.toml --force")
    assert "Other" in read("new.toml")


def test_a_failed_save_leaves_the_old_file_and_no_litter(run, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    before = read("army.toml"), sorted(Path().iterdir())
    monkeypatch.setattr("os.fsync", full_disk)
    assert "army.toml: cannot write it: no space left on device." in run("remove army.toml mcc", code=2).err
    assert (read("army.toml"), sorted(Path().iterdir())) == before


def test_a_list_path_is_relative_to_the_army(run, monkeypatch):
    run("build drill.toml -o club/armies/one.toml")
    assert 'nation = "../../drill.toml"' in read("club/armies/one.toml")
    monkeypatch.chdir("club")
    assert run("check armies/one.toml --json").json["legal"]


def test_own_lists_stand_beside_the_shipped(run):
    write("my-lists/broken.toml", "name = 3")
    shutil.copy("drill.toml", "my-lists/My Drill.toml")
    shutil.copy("drill.toml", "my-lists/greek.toml")
    result = run("nations --json")
    names = {nation["id"]: nation["name"] for nation in result.json}
    assert (names["my-drill"], names["greek"]) == ("Drill", "Greek city-states")
    assert "broken.toml" in result.err
    assert "another list already has this id" in result.err
    assert "not one that comes with gboh" in run("build my-dr --full").out
    assert "not one that comes with gboh" not in run("build greek").out


def test_typed_names_are_forgiven(run):
    for typed in ("EARLY  macedonian", "early-mac", "EarlyMacedonian"):
        assert run("show --json", typed).json["id"] == "early-macedonian"
    assert run("show --json", "Caesar's Romans").json["id"] == "caesar-roman"
    assert "could be early-macedonian or late-macedonian" in run("show macedonian", code=2).err
    assert "Did you mean 'carthaginian'?" in run("show cartaginian", code=2).err


def test_text_cannot_steer_the_terminal(run):
    write_army(name="[red]x[/red] :smile: \x1b[2J", infantry=["\x1b[31m"])
    out = run("check army.toml", code=1).out
    assert "[red]x[/red] :smile: \ufffd[2J" in out
    assert "\x1b" not in out + run("check", "\x1b[2J", code=2).err


def test_an_army_that_is_sent_without_its_list(run):
    run("list export greek -o cup/greek.toml")
    run("build cup/greek.toml -o same.toml")
    edit("cup/greek.toml", "tq = 9", "tq = 8")
    run("build cup/greek.toml --without sacred-band -o other.toml")
    shutil.rmtree("cup")
    assert run("check same.toml --json").json["findings"] == []
    assert "a player's own list" in run("check other.toml --rules 1996").out
    assert run("check other.toml --json").json["findings"] == []


def test_a_list_or_a_web_page_is_not_an_army(run):
    write("page.html", "<p>Hello")
    assert "a nation's list and not an army" in run("check drill.toml", code=2).err
    assert "looks like a web page" in run("check page.html", code=2).err


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"name": "x" * 201}, "The army, name: "),
        ({"points": 50}, "The army, points: "),
        ({"infantry": "phalanx"}, "The army, infantry: "),
        ({"leaders": ["mcc"] * 2001}, "2,000 counters at most"),
        ({"elite": {"king": "very"}}, "The army, elite"),
    ],
)
def test_a_program_saves_no_army_that_cannot_be_loaded(change, problem):
    army = replace(gboh.load_army("army.toml"), **change)
    for call in (gboh.check, gboh.complete, partial(gboh.save_army, path="a.toml"), partial(gboh.export, path="a.txt")):
        with pytest.raises(gboh.InputError, match=problem):
            call(army)
    assert not list(Path().glob("a.*"))


def test_a_program_may_give_lists_but_no_size_that_buys_no_troops():
    army = gboh.load_army("army.toml")
    assert gboh.check(gboh.Army(army.nation, list(army.infantry), list(army.mounted), list(army.leaders))).legal
    with pytest.raises(gboh.InputError, match="points"):
        gboh.build("greek", points=99)
    with pytest.raises(gboh.ImpossibleError, match="nothing for troops"):
        gboh.build("greek", points=100)
