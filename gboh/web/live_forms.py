"""Forms that save as the player types. The script sends only the boxes that changed, so two tabs never clash."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from gboh.errors import InputError
from gboh.in_force.fingerprints import digest
from gboh.web.exchange import Answer, Ask, Browser
from gboh.web.storage import Writes
from gboh.web.wording import WORDING

MOST_UNDO_STEPS, MOST_UNDO_LETTERS = 50, 500_000  # A browser's history has little room.
TEXT = "text"  # the box that holds the whole file
Value = TypeVar("Value")


def applied(
    value: Value, typed: Mapping[str, str], apply: Callable[[Value, Mapping[str, str]], Value]
) -> tuple[Value, dict[str, str]]:
    """The value with every change that it can take, and what is wrong with each of the others."""
    try:
        return apply(value, typed) if typed else value, {}  # One change may need another.
    except InputError:
        errors = {}
    for name, text in typed.items():
        try:
            value = apply(value, {name: text})
        except InputError as error:
            message = (error.note if name == TEXT else error.note._replace(place="")).message(WORDING)
            errors[name] = f"Not saved. {message[0].upper()}{message[1:]}"
    return value, errors


def saved(browser: Browser, address: str, writes: Writes, boxes: Sequence[str] = (), **shown: object) -> Answer:
    """Make the writes and show the page again. Typing on in the same boxes stays one step to undo."""
    writes = {key: text for key, text in writes.items() if browser.stored.get(key) != text}
    steps = list(browser.tab.get("undo", []))
    if writes:
        before = {key: browser.stored.get(key) for key in writes}
        if boxes and steps and steps[-1]["boxes"] == list(boxes) and _is_latest(steps[-1], browser):
            before |= steps.pop()["before"]
        after = {key: writes.get(key, browser.stored.get(key)) for key in before}
        steps.append({"boxes": list(boxes), "before": before, "after": digest(after)})
    steps = steps[-MOST_UNDO_STEPS:]
    while len(steps) > 1 and len(json.dumps(steps)) > MOST_UNDO_LETTERS:
        del steps[0]
    tab = {"undo": steps, **shown}
    return Answer(address=address, onward=True, same_step=True, writes=writes, tab=tab)


def undone(browser: Browser, address: str) -> Answer:
    *steps, last = browser.tab.get("undo") or [None]
    if last and not _is_latest(last, browser):
        raise InputError("This has been changed elsewhere since, so it cannot be undone here.")
    writes = last["before"] if last else {}
    return Answer(address=address, onward=True, same_step=True, writes=writes, tab={"undo": steps})


def shown(ask: Ask, template: str, title: str, address: str, **values: object) -> Answer:
    tab = ask.need_browser().tab
    steps, errors, said = tab.get("undo", []), tab.get("errors", {}), tab.get("said", "")
    html = ask.render(template, title=title, can_undo=bool(steps), errors=errors, said=said, **values)
    return Answer(title, html, address, tab={"undo": steps})


def _is_latest(step: Mapping[str, Any], browser: Browser) -> bool:
    return bool(step["after"] == digest({key: browser.stored.get(key) for key in step["before"]}))
