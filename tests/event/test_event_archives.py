"""An event's archive holds no sheet that can be drawn again, and loses nothing that the organiser has added."""

import io
import zipfile
from pathlib import Path

import pytest
from event_desk import code, send
from event_folders import auctioned, everything, start, table
from helpers import TESTS, edit, read, write
from tabs import Tab, size

from gboh.event.event_file import event_text, parse_event
from gboh.event.model import Ending, Result
from gboh.event.standings import routs

EARLIER = TESTS / "saved/format-2/unmarked-sheets"  # Anne has beaten Ben, and now meets Cat.
FIRST, SECOND = "round-1/table-1-anne-ben.html", "round-2/table-1-anne-cat.html"


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def in_the_app(path):
    return Tab().press("/events", "open", file=("cup.zip", Path(path).read_bytes()))


def copy_of(desk):
    return unzipped(desk.press(None, "save").download.data)


def sheets_in(files):
    return {name: data for name, data in files.items() if name.startswith("round-")}


@pytest.mark.slow
@pytest.mark.usefixtures("drill")
def test_a_league_of_30_fits_the_app_to_its_last_round(run):
    start(run, " ".join(f"Player{n}" for n in range(30)), "--system round-robin")
    for number in range(1, 30):
        run("event pair cup --sheets")
        event = parse_event(read("cup/event.toml"), "")
        for pairing in event.rounds[-1].pairings[1 if number == 29 else 0 :]:
            pairing.result = Result(Ending.ROUT, pairing.players[1], (30, 7))
        write("cup/event.toml", event_text(event))
    assert len(list(Path("cup").glob("round-*/*.html"))) == 30 * 29 // 2
    run("event save cup cup.zip")
    desk = send(in_the_app("cup.zip"), "game-29-1", "result", lost0="30", lost1="0")
    assert ("robin is complete" in desk.text, size(desk.stored) < 250_000) == (True, True)
    Path("back.zip").write_bytes(desk.press(None, "save").download.data)
    run("event open back.zip back")
    assert "Wrote 15 match sheets" in run("event sheets back --round 12").out


@pytest.mark.usefixtures("drill")
def test_all_that_the_organiser_has_added_or_changed_stays_through_the_app(run):
    auctioned(run, Ann=0, Ben=0, Cat=0, Dan=0)
    run("event enter cup Ann.toml Ben.toml Cat.toml Dan.toml")
    (one, _), _ = run("event pair cup --sheets --json").json["pairs"]
    noted, _ = sorted(Path("cup/round-1").iterdir())
    edit(noted, "</h1>", "</h1><p>By the window</p>")
    write("cup/round-1/table-9-spare.html", "<p>My own</p>")
    write("cup/players/ann-rules.toml", read("cup/players/ann-rules.toml") + "# Sent on Monday\n")
    run("event standings cup -o cup/round-1/standings.html")
    run("export army.toml -o cup/round-1/table-8-roster.html")
    his = {path.as_posix(): data for path, data in everything("cup").items() if path.parts[0] == "round-1"}
    his = {name: data for name, data in his.items() if not name.startswith("round-1/table-2-")}
    run("event save cup cup.zip")
    assert (sheets_in(unzipped(Path("cup.zip").read_bytes())), len(his)) == (his, 4)
    files = copy_of(in_the_app("cup.zip").click(f"rename {one}", name="Zoe").click("unpair").click("pair"))
    assert (sheets_in(files), files["players/ann-rules.toml"].endswith(b"# Sent on Monday\n")) == (his, True)


def test_an_archive_of_an_earlier_release_sheds_its_sheets_and_carries_on(run):
    before = unzipped((EARLIER / "cup.zip").read_bytes())
    desk = in_the_app(EARLIER / "cup.zip")
    assert copy_of(desk) == {name: data for name, data in before.items() if name not in (FIRST, SECOND)}
    assert "here already" in desk.press("/events", "open", file=("cup.zip", (EARLIER / "cup.zip").read_bytes())).text
    desk.click("rename Anne", name="Ann").click("name", name="Spring Cup")
    assert (
        "Ann wins by concession"
        in desk.click("receive", text=read(EARLIER / "result.txt")).text.partition("Round 2")[2]
    )
    assert "Ann was called Anne before." in desk.click("receive", text=code("Anne")).text

    run("event open", EARLIER / "cup.zip", "cup")
    assert {path.as_posix(): data for path, data in everything("cup").items()} == before
    run("event rename cup Anne Ann")
    run("event rename cup --name Spring")
    run("event result cup", read(EARLIER / "result.txt"))
    run("event save cup cup.zip")
    assert (sheets_in(unzipped(Path("cup.zip").read_bytes())), table(run)) == ({}, {"Ann": 6, "Ben": 3, "Cat": 3})


def test_an_event_that_an_earlier_release_has_stored_shrinks_at_its_next_change():
    desk = Tab().press("/armies", "restore", file=("backup.json", (EARLIER / "backup.json").read_bytes()))
    before = size(desk.stored)
    desk.go("/events").follow("Open").click("receive", text=read(EARLIER / "result.txt"))
    assert (size(desk.stored) < before / 2, desk.text.count("✓")) == (True, 2)
    assert desk.click("undo").text.count("✓") == 1
    assert [name for name in copy_of(desk) if name.startswith(("round-", "players/"))] == [
        f"players/{name}-rules.toml" for name in ("anne", "ben", "cat")
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("</html>", "</html>Ben paid"),
        ("</h1>", "</h1><p>Anne 40, Ben 119</p>"),
        ("</h1>", '</h1><p class="plain">Anne 40, Ben 119</p>'),
        ("</h1>", " (by the window)</h1>"),
        ("</main>", "<!-- checked --></main>"),
        ("<li>Each side", "<li>Anne 2</li><li>Each side"),
        ("Aux Phase: no", "Aux Phase: maybe"),
        ("skip that step", "play that step"),
        ("ROUTS AT 162", "ROUTS AT 170"),
        ("<h2>Setting up", '<h2 style="color: red">Setting up'),
        ("</style>", "h1 { color: red }</style>"),
    ],
)
def test_a_sheet_without_a_mark_stays_if_it_was_changed(run, old, new):
    run("event open", EARLIER / "cup.zip", "cup")
    edit(f"cup/{FIRST}", old, new)
    Path("cup", SECOND).write_bytes(Path("cup", SECOND).read_bytes().replace(b"\n", b"\r\n"))
    run("event save cup cup.zip")
    assert sheets_in(copy_of(in_the_app("cup.zip"))) == {FIRST: Path("cup", FIRST).read_bytes()}


def test_an_event_file_of_format_3_opens():
    event = parse_event(text := read(TESTS / "saved/format-3/renamed-event/event.toml"), "")
    assert (event.first_name, event.former_names, event.restarts) == ("Winter Cup", {"Ann": ["Anne"]}, 1)
    assert [(level.points, level.ratio) for level in routs(event, event.rounds[0].pairings[0])] == [(64, 35), (64, 35)]
    assert (event.player("Ann").ratio, event_text(event)) == (30, text)
