"""What the player owns: box by box, whole battles and single counters."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import urlencode

from gboh.armies import holdings, owning, shipped
from gboh.armies.holdings import BoxedPiece
from gboh.armies.owning import Question
from gboh.armies.setup import Setup
from gboh.documents.collection_file import (
    Collection,
    collection_data,
    collection_text,
    parse_collection,
    read_collection,
)
from gboh.documents.fields import Fields, typed_value
from gboh.documents.stored import COLLECTION, BinReason, SavedCollection, Writes
from gboh.documents.text import decode
from gboh.documents.toml_text import put
from gboh.errors import InputError
from gboh.rules.counters import Counter
from gboh.rules.nation import Nation
from gboh.web import player_setup
from gboh.web.army_links import army_in
from gboh.web.exchange import Answer, Ask, Browser, File
from gboh.web.owning import ANSWERS
from gboh.web.store import edits, live_forms
from gboh.web.store.edits import StorageEdit

PATH = "/collection"
MOST_COUNTERS = 2000


class BoxCard(NamedTuple):
    """A box, or a list that is in no box, with the counters that belong to it."""

    question: Question
    counters: list[BoxedPiece]
    setup: Setup  # with his collection

    @property
    def battles(self) -> list[str]:
        return shipped.boxes().get(self.question.key, [])

    @property
    def counted(self) -> list[str]:
        """The ids of those of its counters for which the player has typed a count."""
        ids = {id_ for one in self.counters for id_ in (one.piece.id, *one.piece.aliases)}
        return [id_ for id_ in self.setup.collection.counts if id_ in ids]

    @property
    def tally(self) -> str:
        """How many of its kinds of counter he owns, and why that may differ from his answer. '' if nothing is known."""
        troops = [one for one in self.counters if isinstance(one.piece, Counter)]
        holdings = {nation: self.setup.holdings(nation) for nation in {one.nation for one in troops}}
        kinds = [holdings[one.nation][one.piece.id] for one in troops]
        if not (known := [one.most for one in kinds if not one.open_box]):
            return ""
        rest = f", and we cannot tell for {len(kinds) - len(known)}" * (len(known) < len(kinds))
        tally = f"You own {sum(map(bool, known)) or 'none'} of its {len(kinds)} kinds of counter{rest}."
        if self.counted and self.answer is not None:
            return f"{tally} The counts that you typed override your answer."
        is_shared = self.answer is False and any(one.most for one in kinds)
        return tally + " Some of its counters come in other boxes too, so your answers for those count." * is_shared

    @property
    def answer(self) -> bool | None:
        return self.setup.collection.answers.get(self.question.key)


def collection(ask: Ask) -> Answer:
    browser, nations = ask.browser, ask.setup.lists.readable()[0]
    owned, limits = player_setup.collection(browser.stored)
    cards = _cards(nations, replace(ask.setup, collection=owned))
    name, counters, state = _being_counted(ask.params, cards, nations)
    address = f"{ask.path}?{urlencode(state)}" if state else ask.path
    if ask.action[0]:
        return _act(ask, browser, address, cards)
    uncounted = replace(ask.setup, collection=replace(owned, counts={}))
    counting = {"name": name, "counters": [(one, _grey_number(one, uncounted)) for one in counters], "state": state}
    values = {"cards": cards.values(), "collection": owned, "limits": limits, "likely": holdings.LIKELY}
    return live_forms.page_with_undo(ask, "club/collection", "Your collection", address, **counting, **values)


def _cards(nations: list[Nation], setup: Setup) -> dict[str, BoxCard]:
    """The boxes, then his own lists, and then any list that he has answered for and that is not here."""
    found: dict[str, list[BoxedPiece]] = {}
    for box in holdings.boxes((piece, nation) for nation in nations for piece in nation.pieces.values()):
        for one in box.counters:
            found.setdefault(one.home, []).append(one)
    keys = dict.fromkeys([*found, *setup.collection.answers])
    return {key: BoxCard(owning.question(key, nations), found.get(key, []), setup) for key in keys}


def _being_counted(
    asked: Mapping[str, str], cards: Mapping[str, BoxCard], nations: list[Nation]
) -> tuple[str, list[BoxedPiece], dict[str, str]]:
    """The name and the counters of the box or the nation that he is counting, and the pair that asks for it."""
    if card := cards.get(asked.get("box", "")):
        return card.question.name, card.counters, {"box": card.question.key}
    if nation := next((one for one in nations if one.id == asked.get("nation")), None):
        return nation.name, holdings.by_type((piece, nation) for piece in nation.pieces.values()), {"nation": nation.id}
    return "", [], {}


def _grey_number(one: BoxedPiece, uncounted: Setup) -> str:
    """How many of a counter the player's boxes and battles give him, with a ? if that is uncertain."""
    holding = uncounted.holdings(one.nation).get(one.piece.id)
    return f"{holding.most}{'?' * (holding.least < holding.most)}" if holding else f"{one.piece.max}?"


def _act(ask: Ask, browser: Browser, address: str, cards: Mapping[str, BoxCard]) -> Answer:
    (action, target), (owned, limits) = ask.action, player_setup.collection(browser.stored)
    if answer := live_forms.answer_undo(ask, address):
        return answer
    if action == "download":
        return Answer(download=File("collection.toml", collection_text(owned).encode()))
    if action == "clear":
        edit = StorageEdit(COLLECTION.entry(None), address, BinReason("Cleared"))
        return live_forms.store_and_show(browser, edit, {}, "Your collection is empty.")
    if action == "open":
        if not ask.file:
            raise InputError("Choose a collection file first.")
        return opening(ask.file, ask, address)
    typed = {name: text for name, text in ask.params.items() if name.startswith(("battle ", "owned "))}
    if card := cards.get(target):
        owned = _with_answer(owned, card.question, ANSWERS[action]) if action in ANSWERS else owned
        typed |= {f"battle {name}": "1" for name in card.battles if action == "own"}
        typed |= {f"owned {id_}": "" for id_ in card.counted if action == "uncount"}
    owned, errors = live_forms.apply_typed(owned, typed, _with_typed)
    writes = _entry(owned, bool(ask.params.get("limits", limits)))
    return live_forms.store_and_show(
        browser, StorageEdit(writes, address, live_forms.bin_reason_for(writes, ask), list(typed)), errors
    )


def record_answer(ask: Ask, address: str) -> Answer:
    """Store the player's answer to the builder's "Do you own this box?", and go back to his army."""
    (action, key), (owned, limits) = ask.action, player_setup.collection(ask.stored)
    question = owning.question(key, [])
    if not question.is_box and key != army_in(ask.params, ask).army.nation.id:
        raise InputError("There is no such box.")
    writes = _entry(_with_answer(owned, question, ANSWERS[action]), limits)
    edit, said = (
        StorageEdit(writes, PATH, live_forms.bin_reason_for(writes, ask)),
        "You can change it under Club, Your collection.",
    )
    return replace(edits.store_and_go(ask.browser, edit, address, f"That is saved. {said}"), tab=ask.tab)


def opening(file: File, ask: Ask, address: str) -> Answer:
    owned = parse_collection(decode(file.data, file.name), file.name, shipped.boxes())
    if len(owned.counts) + len(owned.nations) > MOST_COUNTERS:
        raise InputError(f"the app keeps a collection of {MOST_COUNTERS:,} kinds at most.", place=file.name)
    writes = _entry(owned, player_setup.collection(ask.stored)[1])
    edit = StorageEdit(writes, address, live_forms.bin_reason_for(writes, ask, "Replaced by a file"))
    return live_forms.store_and_show(ask.browser, edit, {}, "That file is now your collection.")


def _entry(owned: Collection, limits: bool) -> Writes:
    """The write that stores a collection, or that removes it if it is empty."""
    return COLLECTION.entry(SavedCollection(collection_text(owned), limits) if owned or not limits else None)


def _with_answer(before: Collection, question: Question, is_his: bool | None) -> Collection:
    data = collection_data(before)
    put(data, ["boxes" if question.is_box else "nations", question.key], is_his)
    return read_collection(Fields(data, ""), shipped.boxes())


def _with_typed(before: Collection, typed: Mapping[str, str]) -> Collection:
    data, battles = collection_data(before), before.battles
    for (kind, _, name), text in ((name.partition(" "), text) for name, text in typed.items()):
        if kind == "battle":
            battles = battles | {name} if text else battles - {name}
        else:
            put(data, ["owned", name], typed_value(text) if text.strip() else None)
    return read_collection(Fields(data | {"battles": sorted(battles)}, ""), shipped.boxes())
