"""Takes the manual's pictures, by doing what docs/first-army.md says. It needs Chromium and LibreOffice."""

import contextlib
import html
import io
import itertools
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pypdfium2
from browsing import PHONE, begin, built, button, click, press
from helpers import ROOT, libreoffice, read
from PIL import Image, ImageOps
from playwright.sync_api import sync_playwright
from printed import opened
from terminals import CLEAR, ENTER, TAB, terminal

from gboh.sheets.render.pdf import find_browser

GUIDE = read(ROOT / "docs" / "first-army.md")
PICTURES = ROOT / "docs" / "pictures"
INK, GROUND = "eceadf", "1d1c19"
COLOURS = {"green": "8bd17c", "cyan": "6fd0dc", "brightblack": "908e86"}
DENSITY = 1.5  # pixels of a picture for each of the screen's


def take_all(browser):
    """Each picture by its name. The army's files are left in the current folder."""
    new, buy, *rest = (line.split()[1:] for line in re.findall(r"(?m)^gboh .*mine\.toml.*", GUIDE))
    page = browser.new_page(viewport=PHONE, device_scale_factor=DENSITY)
    gboh(*new)
    pictures = {"prompt": prompt(page, " ".join(buy))}
    for command in rest:
        gboh(*command)
    pictures["roster"] = first_sheet(opened(page, "mine.html").pdf(format="A4"))
    pictures["workbook"] = first_sheet(libreoffice("mine.xlsx", "pdf").read_bytes())
    pictures |= app(page)
    page.close()
    return pictures


def gboh(*arguments):
    subprocess.run([sys.executable, "-m", "gboh", *arguments], check=True, capture_output=True)


def prompt(page, command):
    """The screen with the first line half typed. Then the whole army is bought."""
    lines = re.search(r"(?s)```text\n(.*?)```", GUIDE)[1]
    with terminal(command, lines=26) as term:
        term.until(lambda: term.is_asking)
        term.type(f"2 phalanx 4 {TAB}")
        term.sees("points, MI")
        page.set_content(as_html(term.screen))
        term.type(CLEAR + lines.replace("\n", ENTER))
        assert term.ends() == 0
    return Image.open(io.BytesIO(page.locator("pre").screenshot()))


def as_html(screen):
    def style(cell):
        ink, ground = (COLOURS.get(one, one) for one in (cell.fg, cell.bg))
        ink, ground = ink.replace("default", INK), ground.replace("default", GROUND)
        return f"color:#{ink};background:#{ground};font-weight:{'bold' if cell.bold else 'normal'}"

    def line(y):
        runs = itertools.groupby((screen.buffer[y][x] for x in range(screen.columns)), style)
        return "".join(f'<span style="{key}">{html.escape("".join(c.data for c in run))}</span>' for key, run in runs)

    look = f"width:max-content;padding:1em;background:#{GROUND};font:14px/16px 'DejaVu Sans Mono',monospace"
    return f'<pre style="{look}">' + "\n".join(map(line, range(screen.lines)))


def first_sheet(pdf):
    """The first sheet as it prints, with a narrow margin."""
    sheet = pypdfium2.PdfDocument(pdf)[0].render(scale=DENSITY).to_pil().convert("RGB")
    return ImageOps.expand(sheet.crop(ImageOps.invert(sheet).getbbox()), 20, "white")


def app(page):
    def screen():
        page.evaluate("scrollTo(0, 0), document.activeElement.blur()")
        page.mouse.move(0, 0)
        return Image.open(io.BytesIO(page.screenshot(animations="disabled")))

    begin(page, (built() / "gboh.html").as_uri(), "carthaginian")
    for counter in ("africa-ph", "africa-ph", "celt-mi"):
        press(page, f"buy {counter}")
    building = [screen()]
    button(page, "Finish for me")
    building.append(screen())
    button(page, "Print")
    building.append(screen())

    click(page, "main >> text=Play")
    click(page, "button:has-text('Hannibal against Scipio')")
    click(page, "[data-acts]")
    playing = [screen()]
    click(page, "#view-0")
    for box in page.locator("#army-0 [data-box]").all()[:2]:
        box.click()
    return {"app": side_by_side(building), "play": side_by_side([*playing, screen()])}


def side_by_side(screens):
    framed = [ImageOps.expand(ImageOps.expand(one, 1, "grey"), 12, "white") for one in screens]
    whole = Image.new("RGB", (sum(one.width for one in framed), framed[0].height))
    for number, one in enumerate(framed):
        whole.paste(one, (number * one.width, 0))
    return whole


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        (folder := Path(scratch, "armies")).mkdir()
        os.environ["GBOH_LISTS"] = str(folder / "none")
        with contextlib.chdir(folder):
            for name, picture in take_all(playwright.chromium.launch(executable_path=find_browser())).items():
                picture.convert("RGB").quantize().save(PICTURES / f"{name}.png", optimize=True)
