"""Changing a player's rules, lists or collection, most often in a form that saves as he types.

The script sends only the inputs that changed, so two tabs never clash.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeVar

from gboh.armies import shipped
from gboh.documents.stored import AUTHOR, RULES, BinReason, Stored, Writes
from gboh.errors import InputError
from gboh.web import player_setup
from gboh.web.exchange import WORDING, Answer, Ask, Browser, News
from gboh.web.store import edits
from gboh.web.store.edits import UNREADABLE, StorageEdit

TEXT = "text"  # the input that holds the whole file
Value = TypeVar("Value")


def apply_typed(
    value: Value, typed: Mapping[str, str], apply: Callable[[Value, Mapping[str, str]], Value]
) -> tuple[Value, dict[str, str]]:
    """Apply to a value every typed change that it can take. Also gives what is wrong with each refused input."""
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


def typed_over(before: str, after: str) -> str:
    """Give what the bin should say if a change to a file's text does more than set one value, or else ''."""
    gone = set(before.splitlines()) - set(after.splitlines())
    keys = {line.partition("=")[0] for line in after.splitlines()}
    return "Typed over" if len(gone) > 1 or any(line.partition("=")[0] not in keys for line in gone) else ""


def store_and_show(browser: Browser, edit: StorageEdit, errors: Mapping[str, str], *said: str) -> Answer:
    """Make the change and show its page again, with what is wrong with each input that was not saved."""
    return replace(edits.store_and_go(browser, edit, edit.page, *said, news=News(errors=errors)), tab=browser.tab)


def answer_undo(ask: Ask, page: str) -> Answer | None:
    """Answer Undo, or Discard, which only gives up the text that was refused. For any other button, give None."""
    if ask.action[0] == "undo":
        return edits.undo_last_step(ask.browser, page)
    return store_and_show(ask.browser, StorageEdit({}, page), {}) if ask.action[0] == "discard" else None


def page_with_undo(ask: Ask, template: str, title: str, address: str, **values: object) -> Answer:
    """Show a page that has an Undo button, with what is wrong with each input that was not saved."""
    can_undo = edits.can_undo(ask.browser, address)
    return Answer(
        title, ask.render(template, title=title, can_undo=can_undo, errors=ask.news.errors, **values), address
    )


def setup_replacement(entries: Stored, ask: Ask, page: str, how: str) -> StorageEdit:
    """Give the edit that makes these entries the player's rules and lists. His own that they replace go to the bin.

    The bin gets only what differs, so that bringing it back leaves the rest of his setup alone.
    """
    current = player_setup.setup_entries(ask.stored)
    formats = [player_setup.rules_entry(one.rules, ask.host.setup).get(RULES.key) for one in shipped.formats().values()]
    writes: Writes = {key: entries.get(key) for key in {**current, **entries} if entries.get(key) != current.get(key)}
    loses = any(text not in (entries.get(key), *formats) for key, text in current.items())
    return StorageEdit(writes, page, BinReason(how, stays=True, is_part=True) if loses else None)


def bin_reason_for(writes: Writes, ask: Ask, how: str = "") -> BinReason | None:
    """Say why the bin must keep what a form rewrites, if it must: an entry is unreadable, or `how` gives a reason."""
    if writes.keys() & player_setup.unreadable(ask.stored, ask.host.setup):
        return UNREADABLE
    is_stored = writes.keys() & (ask.stored.keys() - {AUTHOR.key})
    return BinReason(how, is_part=True) if how and is_stored else None
