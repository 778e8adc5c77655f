"""Prints how many of gboh's modules have code that runs in the fourth tap on +. Each checkout's Python runs this."""

import json
import re
import sys
from pathlib import Path
from urllib.parse import parse_qsl

import gboh
from gboh.web import in_browser


def answer_to(page, do=""):
    """The next page, with what the browser then stores. With `do`, a button is pressed, and else the page reloads."""
    path, _, query = page["address"].partition("?")
    browser = {"stored": page["stored"], "tab": page["tab"], "acting": bool(do)}
    ask = {"path": path, "params": dict(parse_qsl(query)) | ({"do": do} if do else {}), "browser": browser}
    answer = json.loads(in_browser.answer(json.dumps(ask), lambda used, most: None))
    return answer | {"stored": {key: text for key, text in (page["stored"] | answer["writes"]).items() if text}}


page, files = answer_to({"address": "/army?nation=persian", "stored": {}, "tab": {}}), set()
buttons = re.findall(r'value="(buy [^"]+)"', page["html"])
for _ in range(3):
    page = answer_to(answer_to(page, buttons[0]))
sys.setprofile(lambda frame, event, _: files.add(frame.f_code.co_filename))
answer_to(page, buttons[5])
sys.setprofile(None)
print(sum(file.endswith(".py") and Path(file).is_relative_to(Path(gboh.__file__).parent) for file in files))
