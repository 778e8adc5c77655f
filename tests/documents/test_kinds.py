"""What a text holds is told by its structure, whatever anything in it is named."""

from pathlib import Path

import pytest
from helpers import CASES, TESTS, edit, read, write
from hypothesis import given
from hypothesis import strategies as st

import gboh
from gboh.documents import links, toml_text
from gboh.documents.kinds import Holds, codes_in, holds
from gboh.documents.links import armies_in, to_code
from gboh.rules.ruleset import RULES_1996
from gboh.spreadsheets.typed_roster import text_of

SAVED = TESTS / "saved" / "format-1"
ARMY, PACK, GAME, RESULT = (
    read(SAVED / name).split()[-1] for name in ("code.txt", "club/pack-code.txt", "cup/game.txt", "cup/result.txt")
)
NAMES = ["gbohgame1-abc", "gboh1-abc", "gbohpack1-abc", "gbohresult1-abc", "[infantry]", 'nation = "x"', "routs at"]
NAMES += ["gbohgame1-" + "abc" * 12, "/army?nation=gallic", 'name = """', "[owned]"]
ROSTERS = [f"r.{form}" for form in ("html", "txt", "md", "bbcode", "csv", "xlsx")]


def held_by(file):
    return holds(text_of(Path(file).read_bytes(), str(file)))


@pytest.mark.parametrize(
    ("kind", "files"),
    [
        (Holds.ARMY, "army.toml club/army.toml code.txt club/army-code.txt link.txt"),
        (Holds.LIST, "drill.toml event/lists/drill.toml"),
        (Holds.PACK, "rules.toml club/pack.toml club/pack-code.txt cup/invitation.txt event/players/ann-rules.toml"),
        (Holds.COLLECTION, "collection.toml club/collection.toml"),
        (Holds.GAME, "cup/game.txt"),
        (Holds.RESULT, "cup/result.txt"),
        (Holds.EVENT, "event/event.toml"),
    ],
)
def test_every_stored_format_is_known_whole_or_cut_off(kind, files):
    for text in (read(SAVED / file) for file in files.split()):
        assert holds(text) == holds(text[: len(text) * 3 // 4]) == kind


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("", Holds.UNKNOWN),
        ("Type,Name,TQ,Size\nHI,gboh1-abc,7,5", Holds.UNKNOWN),
        ("See you at gbohgame1-night on Friday", Holds.UNKNOWN),
        ("<script>\nname = 1\n</script>", Holds.UNKNOWN),
        ("gboh1-abc", Holds.ARMY),
        (read(SAVED / "roster.txt"), Holds.ARMY),
        ("format = 1", Holds.PACK),
        ("elite = true", Holds.PACK),
        ('name = "gboh1-abc"\npoints = 1500', Holds.PACK),
        ("[limits]\ninfantry = 900\n[limits.nation]", Holds.PACK),
        ('nation = "greek"\nboxes = 2\nhouse_splits = false', Holds.PACK),
        ('naton = "greek"\ninfantry = []', Holds.ARMY),
        ('\ufeff  "Nation"\xa0= “greek”', Holds.ARMY),
        (f'My army\nnation = "greek"\n[saved]\nown_rules = "{PACK}', Holds.ARMY),
        (f'# It was {GAME}\nnation = "greek"', Holds.ARMY),
        ('infantry.cycle = "HI:1"', Holds.LIST),
        (f'notes = ["""\nnation = "x"\nplayer = "y"\n{ARMY}\n"""]', Holds.LIST),
        (f'roman = true\nnotes = [\n  "Routs at 50",\n  "{ARMY}",\n  "cut o', Holds.LIST),
        ("[owned]\ngboh1-abc = 3\nnation = 1", Holds.COLLECTION),
        (f"points = 1500\n{ARMY}", Holds.ARMY),
        (f"Here is mine: {ARMY}\n> Join us: https://club.example/#{PACK}", Holds.ARMY),
        (f"gboh1-abc beat gbohgame1-abc: {RESULT}", Holds.RESULT),
        (f"https://club.example/#/army?nation=greek&own_rules={PACK}", Holds.ARMY),
    ],
    ids=lambda value: value[:30],
)
def test_a_text_is_known_by_its_structure(text, kind):
    assert holds(text) == kind


@given(st.lists(st.sampled_from([*NAMES, ARMY, *"\n\"'[]{}=.#\\%>\ud800", "gboh9-", "'''"])))
def test_any_text_has_a_kind(parts):
    assert holds("".join(parts)) in list(Holds)


@pytest.mark.parametrize("name", NAMES)
def test_an_army_of_any_name_opens_from_every_form(run, name):
    outputs = " ".join(f"-o {file}" for file in ("army.toml", *ROSTERS))
    for _ in range(2):  # A roster replaces an older one.
        run(f"build greek --seed 1 --rules evening {outputs} --name", name, "--player", name)
    army = gboh.load_army("army.toml")
    write("code.txt", to_code(army, RULES_1996))
    write("link.txt", "https://club.example/#/army?" + links.as_query(links.to_pairs(army, RULES_1996)))
    for file in ("army.toml", "code.txt", "link.txt", *ROSTERS):
        again = gboh.load_army(file)
        assert (held_by(file), again.name, again.player, again.all_ids) == (Holds.ARMY, name, name, army.all_ids)
    run("remove army.toml", army.leaders[-1])
    assert gboh.load_army("army.toml").leaders == army.leaders[:-1]


@pytest.mark.parametrize("name", NAMES)
def test_a_list_rules_a_pack_and_an_event_of_any_name_open(run, name):
    write("drill.toml", read(CASES / "drill.toml"))
    edit("drill.toml", '"Drill"', toml_text.value(name))
    write("rules.toml", f'# Ours\nname = {toml_text.value(name)}\nnations = ["drill"]')
    run("rules pack --rules rules.toml --list drill.toml -o pack.toml")
    run("event new cup --rules rules.toml --list drill.toml --name", name)
    run("event invite cup -o invitation.toml")
    assert [held_by("drill.toml"), held_by("cup/event.toml")] == [Holds.LIST, Holds.EVENT]
    assert read("cup/rules.toml") == read("rules.toml")
    for file in ("rules.toml", "pack.toml", "invitation.toml"):
        assert (held_by(file), gboh.load_rules(file).rules.name) == (Holds.PACK, name)
    run("build drill --rules pack.toml -o r.txt -o r.md")
    assert [gboh.load_army(file).nation.name for file in ("r.txt", "r.md")] == [name, name]


def test_a_message_gives_its_codes_but_not_the_names_that_look_like_them():
    link = f"/army?nation=greek&name={RESULT}"
    message = f"gboh1-abc sends {ARMY}\nand gbohresult1-abc sends {link}"
    assert [one.split()[0] for one in armies_in(message)] == [ARMY, link]
    assert codes_in(message, Holds.RESULT) == codes_in(f'nation = "greek"\nname = "{RESULT}"', Holds.RESULT) == []


def test_a_code_that_is_typed_in_small_groups_is_read():
    groups = " ".join(ARMY[n : n + 6] for n in range(0, len(ARMY), 6))
    assert gboh.load_army(groups) == gboh.load_army(ARMY)


def test_blank_lines_do_not_hold_up_a_refusal(run):
    write("blank.toml", 'name="x"' + "\n" * 1_000_000)
    assert "blank.toml, nation: this key is missing." in run("check blank.toml", code=2).err
    assert holds(read("blank.toml")) == Holds.PACK
