"""Every box of the app recognises everything of ours, and leads to its place."""

import re
from functools import cache

import pytest
from event_desk import begun, code, send, through
from tabs import Tab


@cache
def sent():
    """Each thing as a file, with its code if it has one, and the heading of the page where it belongs."""
    desk = begun("Ann Ben")
    invitation, address = desk.box("link"), send(desk, "next", "pair").answer.address
    archive = desk.press(None, "save").download
    game = desk.follow("Links for Play").box("game-1")
    result = through(game).click("start").go("/result").press(None, ending="time").box("result")
    club = Tab().go("/club").click("format elite")
    pack, army = club.go("/pack").box("link"), "nation=greek&name=Hammer"
    lists = [Tab().go("/list?id=greek").click(f"download {form}").download for form in ("toml", "xlsx")]
    rosters = [Tab().go(f"/download/{form}?{army}").download for form in ("toml", "html", "xlsx", "csv")]
    files = [
        *((file, "Hammer") for file in rosters),
        *((file, "Greek city-states") for file in lists),
        (club.press("/pack", download="toml").download, "A club pack"),
        (("rules.toml", b"boxes = 2"), "A club pack"),
        (desk.go(address).click("invitation").download, "Cup"),
        (Tab().go("/collection").type({"battle Zama": "1"}).click("download").download, "Your collection"),
        (club.press("/armies", "backup").download, "My armies"),
        (archive, "Cup"),
    ]
    texts = [(code("Ann"), "Greek city-states"), (f"https://club.example/army?{army}", "Hammer"), (pack, "A club pack")]
    return files, [*texts, (invitation, "Cup"), (game, "Cup, round 1, table 1"), (result, "Cup")], desk.stored, address


@pytest.mark.parametrize(
    ("page", "button"),
    [
        *[("/open", None), ("/offer", "open"), ("/lists", "import")],
        *[("/armies", "restore"), ("/events", "open"), ("/collection", "open")],
    ],
)
def test_any_file_in_any_box(page, button):
    for file, title in sent()[0]:
        tab = Tab().press(page, button, file=file)
        assert (tab.problem, tab.answer.title.removesuffix(" (corrected by a player)")) == ("", title), file[0]


@pytest.mark.parametrize(
    ("page", "button", "box"),
    [
        *[("/open", None, "code"), ("/offer", "open", "code"), ("/play", "start", "b1_code")],
        *[("/match", None, "a1_code"), ("/enemy?nation=greek", "army", "code"), ("", "receive", "text")],
    ],
)
def test_any_code_in_any_box(page, button, box):
    _, texts, stored, desk = sent()
    for text, title in texts if page in ("/open", "/offer") else texts[2:]:
        tab = Tab(dict(stored)).press(page or desk, button, {box: text})
        assert (tab.problem, tab.answer.title) == ("", title), text
    assert "✓ a draw on time" in tab.text


def test_what_has_no_place_here_says_where_it_goes():
    _, texts, stored, _ = sent()
    assert "Send it to the organiser" in Tab().press("/open", code=texts[-1][0]).problem
    assert Tab(dict(stored)).go(f"/open?code={texts[-1][0].split()[-1]}").stored == stored
    state = b'name = "Cup"\nsystem = "swiss"\nseed = 1'
    assert "zip file of its folder" in Tab().press("/lists", "import", file=("event.toml", state)).problem


@pytest.mark.parametrize("name", ["gbohgame1-abc", "gboh1-abc", "[infantry]", '{"kind": "gboh backup"}', "con"])
def test_an_army_opens_again_whatever_its_name(name):
    for form in ("toml", "html", "xlsx", "txt", "md", "bbcode", "csv"):
        file = Tab().press(f"/download/{form}", nation="greek", name=name).download
        assert Tab().press("/open", file=file).answer.title == name, form
        assert not re.match(r"con\.", file.name)


def test_a_list_whose_file_has_a_devices_name_can_be_passed_on():
    tab = Tab().press("/lists", "import", file=("con.csv", b"Name,Type,Size,TQ,Count\nSpears,HI,5,6,9\n"))
    assert "A club pack" in through(tab.go("/pack").box("link")).text


def test_a_damaged_backup_is_not_taken_for_an_army_within_it():
    good = Tab().press("/play", "start", a1_code=code("Ann"), b1_code=code("Ben")).press("/armies", "backup").download
    for data in (b"// Mine\n" + good.data, good.data[30:], good.data.replace(b": ", ":\xa0".encode(), 5)):
        assert "backup is damaged" in Tab().press("/open", file=("mine.json", data)).problem
