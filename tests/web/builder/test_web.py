"""The builder: its routes, and a whole army by clicking."""

import io
import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from browsing import button, click, downloaded, press, settle, unfolded, visit
from builder_pages import ELITE, LINK, words
from helpers import edit, read, server, write, write_army
from playwright.sync_api import expect

import gboh


@pytest.fixture(autouse=True)
def own_list(drill):
    Path("my-lists").mkdir()
    os.utime(shutil.copy("drill.toml", "my-lists"), (10**9, 10**9))  # An edit shows, however soon it comes.


@pytest.fixture
def client():
    return server().test_client()


@pytest.fixture
def home():
    write("rules.toml", "elite = true")
    command = [sys.executable, "-m", "gboh", "serve", "--port", "0", "--no-browser", "--rules", "rules.toml"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127.0.0.1:\d+", server.stdout.readline())[0]
        finally:
            server.terminate()


def upload(client, content, name="army.toml"):
    return client.post("/open", data={"file": (io.BytesIO(content), name)}, follow_redirects=True)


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


def test_elite_doctrine_repair_names_and_the_helpers(page, home):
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


def test_it_works_without_scripts(browser, home):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(home)
        page.click("#opener summary")
        page.set_input_files("input[type=file]", "army.toml")
        page.click("button:text('Open')")
        page.click('button[value="remove mcc"]')
        expect(page.locator("#leaders")).to_contain_text("so you must keep buying")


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


def test_the_page_says_why_there_is_no_elite_level(client):
    assert "Elite Initiative is off" in client.get(LINK).text
    assert "Elite Initiative is off" not in client.get("/army?nation=greek").text
    assert "No leader of this nation can have" in words(server(rules=ELITE), "nation=greek")


def test_the_best_army_names_its_goal_and_says_that_it_keeps_the_picks():
    text = words(server(), "nation=drill&mounted=elephant&do=optimise&goal=tq")
    assert re.search(r"TQ \d+ is proven best among all armies that keep your 1 pick\.", text)
    assert "is proven best among all legal armies" in words(server(), "nation=drill&mounted=elephant&do=best")


def test_wishes_in_the_builder(client):
    wishes = "do=surprise&without=bruttian&without=lancers&with=3+numidian+horse"
    assert not re.search("bruttian|celt-ln", client.get(f"/army?nation=carthaginian&{wishes}").location)
    assert "philip" in client.get("/army?nation=early-macedonian&do=finish&commander=philip").location
    assert "cohort-v" in client.get("/army?nation=republican-roman&do=finish&with=2+Cohort,+ala+V,+Drusus").location
    assert "There is no counter or leader 'camel'" in words(server(), "nation=greek&do=finish&with=camel")


def test_the_advice_is_the_fewest_drops_and_only_where_the_fault_is(client):
    army = "nation=carthaginian&infantry=7*balearic-slinger&leaders=maharbal+bostar+mago"
    assert re.search(r"Leaders: drop 1 \w+\. (Undo )?Do that", words(server(), army, "dock"))
    assert "7%2Abalearic-slinger" in client.get(f"/army?{army}&do=trim").location
    elephants = "nation=eumenid&mounted=12*eumenid-elephant"
    assert "Mounted: drop 1 Indian elephant. Do that" in words(server(), elephants, "dock")
    assert "Spend at least" not in words(server(), elephants)


def test_the_released_repair_still_gives_a_legal_army():
    assert "✓ Legal" in words(server(), "nation=drill&infantry=3*phalanx&do=repair", "dock")


def test_advice_names_no_leader_who_cannot_be_bought():
    advice = words(server(), "nation=early-macedonian&leaders=craterus", "leaders")
    assert "Choose an Overall Commander: Alexander." in advice


def test_a_staff_that_needs_elite_initiative_is_told_so():
    without_coenus = server({"coenus": 0}, rules=ELITE)
    leaders = words(without_coenus, "nation=early-macedonian&leaders=alexander+craterus+3*mcc", "leaders")
    assert "Leaders: unfinished" in leaders
    assert "One way to finish: partial Elite Initiative for Alexander." in leaders
    assert "Scipio Africanus 168 pts" in words(
        server(rules=ELITE), "nation=scipio-roman&leaders=scipio&elite=full*scipio"
    )


def test_a_collection_that_blocks_the_way_is_named_and_mended():
    text = words(server({"philip": 0}), "nation=early-macedonian&leaders=young-alexander")
    assert "We cannot tell whether you own 22 kinds of counter in this list." in text
    assert "Only the counters" not in text
    assert re.search(r"✗ Cannot become legal 87 of 2,350 .*Leaders: drop 1 Young Alexander\.", text)


def test_a_stray_is_removed_before_a_valid_counter(client):
    after = client.get(
        "/army?nation=early-macedonian&infantry=2*hypaspist&mounted=hypaspist&do=remove+hypaspist"
    ).location
    assert ("infantry=2%2Ahypaspist" in after, "mounted" in after) == (True, False)


def test_the_page_explains_itself():
    text = words(server(), "nation=early-macedonian")
    for part in ("0 of 2,350", "forms up here", "1 LI may replace SK", "Heavy infantry HI", "HI heavy infantry"):
        assert part in text
    assert "outs at 1" not in text


def test_a_swap_is_offered_where_it_lifts_the_ratio():
    # A Captain for the General saves 20, which makes 45 under: 64 × 40% = 25.6, against 64 × 35% = 22.4.
    edit("my-lists/drill.toml", "max = 3, cost = 12", "max = 2, cost = 12")
    army = LINK.partition("?")[2]
    assert "Swap 1 General for 1 Captain, and rout at 26 with 40%." in words(server(), army)
    assert "✓ Legal 555 of 600 Routs at 26" in words(server(), f"{army}&do=swap+general+mcc", "dock")
    assert "✓ Legal 565 of 600 Routs at 24" in words(server(), f"{army}&do=swap+phalanx+guard", "dock")


def test_a_collection_applies():
    client = server({"phalanx": 0}).test_client()
    assert "your collection has 0" in client.get("/army?nation=drill&do=buy+phalanx").text
    assert "phalanx" not in client.get("/army?nation=drill&do=surprise").location


@pytest.mark.parametrize(
    ("address", "status", "text"),
    [
        ("/army", 400, "names no nation"),
        ("/army?nation=drill.toml", 400, "There is no nation"),
        ("/army?nation=drill&v=3", 400, "Get the latest gboh"),
        ("/army?nation=drill&infantry=99999*archer", 400, "2,000 counters at most"),
        ("/army?nation=drill&infantyr=archer", 400, "Did you mean &#39;infantry&#39;?"),
        ("/army?nation=drill&elite=much*king", 400, "expected none, partial or full"),
        ("/army?nation=drill&do=explode", 400, "cannot do"),
        ("/army?nation=drill&do=best&goal=glory", 400, "cannot do"),
        ("/army?nation=drill&infantry=%3Cb%3E&fbclid=1", 200, "has no counter &#39;&lt;b&gt;&#39;"),
        ("/army?nation=drill&rules=0000-0000", 200, "saved under other rules"),
        ("/download/exe?nation=drill", 404, "no such page"),
    ],
)
def test_a_mangled_link_gets_a_plain_page(client, address, status, text):
    response = client.get(address)
    assert (response.status_code, text in response.text) == (status, True)


def test_uploads(run, client):
    assert "✓ Legal" in upload(client, read("army.toml").encode("utf-16")).text
    assert "not a text file" in upload(client, b"\0\1\2\0\x81").text
    assert upload(client, b"#" * 500_000).status_code == 413
    run("export army.toml -o saved.toml")
    edit("my-lists/drill.toml", "cost = 51", "cost = 52")
    assert "cost 51 when this army was saved, and costs 52 now" in upload(client, read("saved.toml").encode()).text


def test_an_upload_never_opens_a_path_and_nothing_is_written(client):
    shutil.copy("drill.toml", "private.toml")
    write_army(nation=str(Path("private.toml").resolve()))
    before = sorted(Path().rglob("*"))
    assert "There is no nation &#39;private&#39;" in upload(client, read("army.toml").encode()).text
    assert client.get(f"{LINK}&do=surprise", follow_redirects=True).status_code == 200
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
