"""A list's id names a file in an event. One that cannot is refused in a pack, and still opens where it is stored."""

import shutil
from pathlib import Path

import pytest
from helpers import CASES, FORMULA, edit, on_posix, read, write

import gboh
from gboh.armies import shipped
from gboh.armies.setup import Setup
from gboh.documents import packs, toml_text
from gboh.documents.codes import PACK_CODE
from gboh.errors import InputError
from gboh.event import records
from gboh.event.folder import Folder
from gboh.event.model import Event, System

DRILL = read(CASES / "drill.toml")


def pack_with(id_, more=""):
    within = f"lists.{toml_text.key(id_)}"
    return f"[{within}]\n{more}" + DRILL.replace("\n[", f"\n[{within}.")


@pytest.mark.parametrize(
    ("id_", "cause"),
    [
        ("../../mine", "it has a / in it"),
        ("club/greeks", "it has a / in it"),
        ("..\\mine", "it has a \\ in it"),
        ("c:mine", "it has a : in it"),
        ("con", "Windows takes it for a device"),
        ("nul.x", "Windows takes it for a device"),
        ("greeks.toml", "gboh adds the .toml itself"),
        ("..", "it has no letters"),
        ("", "it has no letters"),
        ("._mine", "computers use such names for hidden or temporary files"),
        ("x" * 116, "it is too long"),
        ("軍" * 90, "it is too long"),
    ],
    ids=lambda value: value[:12],
)
def test_a_pack_with_an_id_that_names_no_file_is_refused(run, id_, cause):
    write("mine.toml", "# Mine")
    write("pack.toml", pack_with(id_))
    write("code.txt", PACK_CODE.write(pack_with(id_)))
    for file in ("pack.toml", "code.txt"):
        error = " ".join(run("event new cup --rules", file, code=2).err.split())
        assert error.startswith(file)
        assert f", {'.'.join(filter(None, ['lists', id_[:60]]))}: the id" in error
        assert f"the id '{id_[:60]}' cannot be a file's name, since {cause}." in error
    assert (read("mine.toml"), Path("cup").exists()) == ("# Mine", False)


def test_so_is_one_that_corrects_such_an_id_or_is_an_invitation(run):
    write("pack.toml", pack_with("drill", 'corrects = "../../mine"\n'))
    assert "line 2, lists.drill.corrects: the id '../../mine'" in run("rules show pack.toml", code=2).err
    write("pack.toml", pack_with("../../mine") + '\n[event]\nname = "Cup"')
    assert "line 1, lists.../../mine: the id" in run("rules show pack.toml", code=2).err


@pytest.mark.parametrize("id_", ["épire-2", "v1.2", "console", "x" * 115], ids=lambda id_: id_[:8])
def test_other_ids_pass_into_an_event_and_its_archive(run, id_):
    write("pack.toml", pack_with(id_))
    run("event new cup --rules pack.toml")
    run("event save cup cup.zip")
    run("event open cup.zip again")
    assert id_ in Folder(Path("again")).read().nations


@pytest.mark.parametrize("id_", ["con", "club/greeks", "what?"])
def test_a_stored_list_of_such_an_id_opens_and_holds_up_no_event(id_):
    code = PACK_CODE.write(pack_with(id_))
    write("army.toml", f'nation = "{id_}"\n[saved]\nlist = "{id_}"\nown_list = "{code}"')
    assert gboh.load_army("army.toml").nation.name == "Drill"
    nations = [gboh.load_nation("greek"), packs.read_carried_list(code, FORMULA)]
    started = records.start(Event("Cup", System.SWISS, 1), nations, Setup(shipped.catalog()))
    assert list(started.files) == ["rules.toml", "lists/greek.toml"]
    assert f"{id_} is left out of the event. Drill: the id '{id_}' cannot be" in started.warnings[0].message()


@on_posix
@pytest.mark.parametrize(("name", "is_in_event"), [("con", False), ("what?", True), ("a:b", True)])
def test_a_list_file_of_an_odd_name_opens(run, name, is_in_event):
    write(f"my-lists/{name}.toml", DRILL)
    run("build -o army.toml -o r.txt", name)
    assert f"Drill: the id '{name}' cannot be a file's name" in run("rules pack", code=2).err
    run("event new cup")
    run("event invite cup -o invitation.toml")
    shutil.rmtree("my-lists")
    assert [gboh.load_army(file).nation.id for file in ("army.toml", "r.txt")] == [name, name]
    assert (name in [one["id"] for one in run("nations --json --rules invitation.toml").json]) == is_in_event


def test_a_list_file_cannot_lead_an_event_out_of_its_folder(run, drill):
    write("mine.toml", "# Mine")
    edit("drill.toml", 'name = "Drill"', 'name = "Drill"\ncorrects = "../../mine"')
    assert "../../mine is left out of the event." in run("event new cup --list drill.toml").err
    assert read("mine.toml") == "# Mine"


@pytest.mark.parametrize("name", ["../mine.toml", "lists/../../mine.toml", "lists\\..\\..\\mine.toml", "{}/mine.toml"])
def test_no_name_leaves_an_events_folder(name):
    name, folder = name.format(Path.cwd()), Folder(Path("cup"))
    for writing in (
        lambda: folder.create(Event("Cup", System.SWISS, 1), {name: "x"}),
        lambda: folder.save(None, {name: "x"}),
        lambda: folder.unpack({name: b"x"}),
    ):
        with pytest.raises(InputError, match="is no name within the event's folder"):
            writing()
    assert not list(Path().rglob("*.toml"))
