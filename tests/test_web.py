"""The builder: its routes, and a whole army by clicking."""

import io
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import edit, read, server, write, write_army
from playwright.sync_api import expect

import gboh

LINK = (
    "/army?nation=drill&infantry=phalanx+peltast+archer+phalanx+peltast+archer"
    "&mounted=2*companion+scout+elephant&leaders=king+general+mcc"
)


@pytest.fixture(autouse=True)
def own_list(drill):
    Path("my-lists").mkdir()
    shutil.copy("drill.toml", "my-lists")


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


def press(page, value):
    before = page.url
    page.click(f'button[value="{value}"]')
    expect(page).not_to_have_url(before)


def upload(client, content, name="army.toml"):
    return client.post("/open", data={"file": (io.BytesIO(content), name)}, follow_redirects=True)


def test_a_whole_army_by_clicking_in_any_order(run, page, home):
    elsewhere = []
    page.on("request", lambda request: request.url.startswith(home) or elsewhere.append(request.url))
    army = gboh.build("early-macedonian", seed=1)
    page.goto(home)
    page.click("text=Early Macedonian")
    for id_ in sorted(army.all_ids):
        press(page, f"buy {id_}")
    expect(page.locator("#verdict")).to_contain_text("✓ Legal")
    page.fill("input[name=player]:visible", "Ann")
    with page.expect_download() as download:
        page.click("button:text('Army file')")
    download.value.save_as("clicked.toml")
    result = run("check clicked.toml --rules rules.toml --json").json
    assert sorted(id_ for ids in result["army"].values() for id_ in ids) == sorted(army.all_ids)
    assert f"Routs at {result['rout']['routs_at']} " in page.inner_text("#verdict")
    assert gboh.load_army("clicked.toml").player == "Ann"
    assert not elsewhere


def test_keyboard_back_reload_and_a_phone(page, home):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{home}/army?nation=drill")
    page.focus('button[value="buy phalanx"]')
    for _ in range(3):
        page.keyboard.press("Enter")
    expect(page.locator("#infantry h2")).to_contain_text("Cannot become legal")
    page.go_back()
    expect(page.locator("#infantry")).to_contain_text("120 spent")
    page.reload()
    expect(page.locator("li:has(button[value='buy phalanx'])")).to_contain_text("Dead end: ")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_elite_doctrine_repair_names_and_the_helpers(page, home):
    page.goto(f"{home}{LINK}&name=%3Cscript%3E")
    press(page, "partial king")
    expect(page.locator("#leaders")).to_contain_text("110 spent")
    press(page, "doctrine")
    expect(page.locator("li:has(button[value='buy guard'])")).to_contain_text("40pts")
    page.click('button[value="buy regent"]')
    expect(page.locator("#refusal")).to_contain_text("may have only one")
    page.goto(f"{home}/army?nation=drill&infantry=3*phalanx")
    for value in ("repair", "clear", "finish", "clear", "surprise", "clear", "best"):
        press(page, value)
        expect(page.locator("#verdict")).to_contain_text("Unfinished" if value == "clear" else "✓ Legal")
    expect(page.locator(".news").first).to_contain_text("proven best")
    page.fill("input[name=name]:visible", "<b>Épire")
    press(page, "rename")
    expect(page.locator("h1")).to_have_text("<b>Épire")


def test_it_works_without_scripts(browser, home):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(home)
        page.set_input_files("input[type=file]", "army.toml")
        page.click("button:text('Open')")
        press(page, "remove mcc")
        assert "so you must keep buying" in page.inner_text("#leaders")


def test_the_download_is_the_command_lines_file(run, client):
    write_army(nation="drill")
    run("export army.toml -o saved.toml -o saved.bbcode")
    for form in ("toml", "bbcode"):
        assert client.get(LINK.replace("/army", f"/download/{form}")).text == read(f"saved.{form}")
    response = client.get(LINK.replace("/army", "/download/xlsx") + '&name=../a/b:"c%0D%0A')
    assert response.headers["Content-Disposition"] == "attachment; filename=a-b-c.xlsx"


def test_the_page_says_why_there_is_no_elite_level(client):
    assert "Elite Initiative is off. To choose it here" in client.get(LINK).text
    assert "To choose it here" not in client.get("/army?nation=greek").text


def test_a_collection_applies():
    client = server({"phalanx": 0}).test_client()
    assert "your collection has 0" in client.get("/army?nation=drill&do=buy+phalanx").text
    assert "phalanx" not in client.get("/army?nation=drill&do=surprise").location


@pytest.mark.parametrize(
    ("address", "status", "text"),
    [
        ("/army", 400, "names no nation"),
        ("/army?nation=drill.toml", 400, "There is no nation"),
        ("/army?nation=drill&v=2", 400, "Upgrade gboh"),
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
