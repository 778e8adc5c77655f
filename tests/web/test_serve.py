"""`gboh serve`: its routes, its guards, and the app that it carries."""

import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from browsing import button, click, downloaded, press, settle, unfolded, visit
from builder_pages import LINK, ServedTab, words
from helpers import edit, read, server, write, write_army
from playwright.sync_api import expect

import gboh
from gboh.web.router import PAGES

pytestmark = pytest.mark.usefixtures("drill_in_my_lists")


@pytest.fixture
def home():
    write("rules.toml", "elite = true")
    command = [sys.executable, "-m", "gboh", "serve", "--port", "0", "--no-browser", "--rules", "rules.toml"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127.0.0.1:\d+", server.stdout.readline())[0]
        finally:
            server.terminate()


def upload(content, name="army.toml"):
    return ServedTab().press("/open", file=(name, content))


def test_a_whole_army_by_clicking_in_any_order(run, page, home):
    elsewhere = []
    page.on("request", lambda request: request.url.startswith(home) or elsewhere.append(request.url))
    army = gboh.build("early-macedonian", seed=1)
    click(visit(page, home), "text=Early Macedonian")
    for id_ in sorted(army.all_ids):
        press(page, f"buy {id_}")
    expect(page.locator("#verdict")).to_contain_text("✓ Legal")
    unfolded(page, "input[name=player]").fill("Ann")
    shutil.move(downloaded(page, "button:text('Army file')"), "clicked.toml")
    result = run("check clicked.toml --rules rules.toml --json").json
    assert sorted(id_ for ids in result["army"].values() for id_ in ids) == sorted(army.all_ids)
    assert re.search(rf"Routs at {result['rout']['routs_at']}\b", page.inner_text("#verdict"))
    assert gboh.load_army("clicked.toml").player == "Ann"
    assert not elsewhere


def test_keyboard_back_reload_and_a_phone(page, home):
    page.set_viewport_size({"width": 360, "height": 700})
    visit(page, f"{home}/army?nation=drill")
    page.focus('button[value="buy phalanx"]')
    for _ in range(3):
        page.keyboard.press("Enter")
    expect(page.locator("#verdict")).to_contain_text("Cannot become legal")
    page.go_back()
    expect(page.locator("#infantry")).to_contain_text("120 spent")
    page.reload()
    expect(page.locator("li:has(button[value='buy phalanx'])")).to_contain_text("Dead end: ")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_elite_doctrine_a_way_out_names_and_the_ways_to_build(page, home):
    visit(page, f"{home}{LINK}&name=%3Cscript%3E")
    press(page, "partial king")
    expect(page.locator("#leaders")).to_contain_text("110 spent")
    press(page, "doctrine")
    expect(page.locator("li:has(button[value='buy guard'])")).to_contain_text("40 pts")
    page.click('button[value="buy regent"]')
    expect(page.locator("li:has([value='buy regent']) .refused")).to_contain_text("may have only one")
    visit(page, f"{home}/army?nation=drill&infantry=3*phalanx")
    button(page, "Do that")
    expect(page.locator("#infantry")).to_contain_text("120 spent")
    for value in ("clear", "finish", "clear", "surprise", "clear", "best"):
        press(page, value)
        expect(page.locator("#verdict")).to_contain_text("Unfinished" if value == "clear" else "✓ Legal")
    expect(page.locator(".dock")).to_contain_text("proven best")
    page.click("text=Name this army")
    page.keyboard.type("<b>Épire")
    expect(page.locator("h1")).to_have_text("<b>Épire")


def test_a_file_opens_through_the_server(page, home):
    click(visit(page, home), "#opener summary").set_input_files("input[type=file]", "army.toml")
    press(button(page, "Open"), "remove mcc")
    expect(page.locator("#leaders")).to_contain_text("so you must keep buying")


def test_an_address_presses_no_button(client):
    assert "✓ Legal 575 of 600" in words(server(), LINK.partition("?")[2] + "&do=clear&news=against", "dock")
    assert client.post("/open").status_code == 405


@pytest.mark.parametrize(
    ("route", "text"),
    [("/roster", "Phalanx"), ("/share", "gboh1-"), ("/pull", "Phalanx"), ("/download/txt", "ROUTS AT 23")],
)
def test_a_route_answers_without_a_script(client, route, text):
    assert text in client.get(LINK.replace("/army", route)).text


@pytest.mark.parametrize("route", PAGES)
def test_every_route_has_a_page_or_a_plain_refusal_for_an_empty_browser(client, route):
    response = client.get(route)
    assert response.status_code in (200, 400) and "<h1" in response.text


def test_a_code_opens_without_a_script_and_its_page_is_complete(client):
    code = re.search(r"gboh1-\w+", client.get(LINK.replace("/army", "/download/txt")).text.replace("\n", ""))[0]
    page = client.get(f"/open?code={code}").text
    assert ("✓ Legal" in page, "Looking for a better ratio" in page) == (True, False)


def test_the_server_keeps_my_armies_and_plays_too(page, home):
    press(visit(page, home + LINK), "doctrine")
    click(page, "nav >> text=My armies")
    expect(page.locator("#cards")).to_contain_text("routs at 23")
    button(button(click(page, "#cards a"), "Play"), "Match sheet")
    expect(page.locator("#trouble")).to_contain_text("Side B has no army")
    page.select_option("[name=b1]", index=1)
    button(page, "Start the game").click("[data-row] .name")
    page.reload()
    expect(settle(page).locator("output").first).to_have_text("14 of 23")


def test_the_server_runs_a_clubs_game_and_an_event(page, home):
    press(visit(page, f"{home}/club"), "format evening")
    click(page, "a[href$='/events']").fill("#new [name=name]", "Cup")
    visit(page, press(page, "new").input_value("#link")).fill("[name=player]", "Ann")
    expect(press(page, "build greek").locator("#verdict")).to_contain_text("of 1,400")


def test_the_download_is_the_command_lines_file(run, client):
    write_army(nation="drill")
    run("export army.toml -o saved.toml -o saved.bbcode")
    mark = re.compile("Written by gboh.*\nMark 1: .*")  # A download comes from no file.
    for form in ("toml", "bbcode"):
        downloaded = client.get(LINK.replace("/army", f"/download/{form}")).text
        assert mark.sub("", downloaded) == mark.sub("", read(f"saved.{form}"))
    response = client.get(LINK.replace("/army", "/download/xlsx") + '&name=../a/b:"c%0D%0A')
    assert response.headers["Content-Disposition"] == "attachment; filename=a-b-c.xlsx"


@pytest.mark.parametrize(
    ("address", "status", "text"),
    [
        ("/army", 400, "names no nation"),
        ("/army?nation=drill.toml", 400, "There is no nation"),
        ("/army?nation=drill&v=3", 400, "Get the latest gboh"),
        ("/army?nation=drill&infantry=99999*archer", 400, "2,000 counters at most"),
        ("/army?nation=drill&infantyr=archer", 400, "Did you mean &#39;infantry&#39;?"),
        ("/army?nation=drill&elite=much*king", 400, "expected none, partial or full"),
        ("/army?nation=drill&infantry=%3Cb%3E&fbclid=1", 200, "has no counter &#39;&lt;b&gt;&#39;"),
        ("/army?nation=drill&rules=0000-0000", 200, "saved under other rules"),
        ("/download/exe?nation=drill", 404, "no such page"),
    ],
)
def test_a_mangled_link_gets_a_plain_page(client, address, status, text):
    response = client.get(address)
    assert (response.status_code, text in response.text) == (status, True)


def test_uploads(run):
    assert "✓ Legal" in upload(read("army.toml").encode("utf-16")).text
    assert "not a text file" in upload(b"\0\1\2\0\x81").problem
    run("export army.toml -o saved.toml")
    edit("my-lists/drill.toml", "cost = 51", "cost = 52")
    assert "cost 51 when this army was saved, and costs 52 now" in upload(read("saved.toml").encode()).text


def test_an_upload_never_opens_a_path_and_nothing_is_written():
    shutil.copy("drill.toml", "private.toml")
    write_army(nation=str(Path("private.toml").resolve()))
    before = sorted(Path().rglob("*"))
    assert "There is no nation 'private'" in upload(read("army.toml").encode()).problem
    assert "✓ Legal" in ServedTab().press(LINK, "surprise").text
    assert sorted(Path().rglob("*")) == before


@pytest.mark.parametrize(
    ("listening", "host", "status"),
    [
        ("127.0.0.1", "localhost:2350", 200),
        ("127.0.0.1", "[::1]:2350", 200),
        ("127.0.0.1", "other.example", 400),
        ("127.0.0.1", "localhost.other.example", 400),
        ("127.0.0.1", "192.0.2.1", 400),
        ("0.0.0.0", "192.0.2.1:2350", 200),
        ("0.0.0.0", "other.example", 400),
    ],
)
def test_foreign_hosts_are_refused(listening, host, status):
    client = server(host=listening).test_client()  # in this process: no network
    assert client.get("/", headers={"Host": host}).status_code == status


def test_a_busy_port(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is busy" in run("serve --no-browser --port", taken.getsockname()[1], code=2).err
