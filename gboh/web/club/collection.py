"""What the player owns: box by box, whole battles and single counters."""

from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import urlencode

from gboh.core import owning, shelves, shipped
from gboh.core.shelves import Box
from gboh.errors import InputError
from gboh.notation.catalog import in_one_box
from gboh.notation.collection_file import Collection, collection_text, parse_collection, read_collection
from gboh.notation.fields import Fields, typed_value
from gboh.notation.stored import COLLECTION, Loss, SavedCollection, Writes
from gboh.notation.text import decode
from gboh.notation.toml_text import put
from gboh.rules.battles import owned_with
from gboh.rules.counters import Counter
from gboh.rules.nation import Nation
from gboh.web import keeping, live_forms, player_setup
from gboh.web.army_links import army_in
from gboh.web.exchange import Answer, Ask, Browser, File
from gboh.web.keeping import Edit
from gboh.web.owning import ANSWERS

PATH = "/collection"
MOST_COUNTERS = 2000


def collection(ask: Ask) -> Answer:
    browser, nations = ask.need_browser(), ask.setup.lists.readable()[0]
    boxes = shelves.boxes((piece, nation) for nation in nations for piece in nation.pieces.values())
    box, state = _open_box(ask.params, boxes, nations)
    address = f"{ask.path}?{urlencode(state)}" if state else ask.path
    if ask.action[0]:
        return _act(ask, browser, address, boxes)
    owned, limits = player_setup.collection(browser.stored)
    values = {"boxes": boxes, "box": box, "state": state, "likely": shelves.LIKELY, "questions": _uncounted(ask, owned)}
    his = {"collection": owned, "limits": limits, "from_battles": owned_with(owned.battles, shipped.battles())}
    in_stock = {id_ for id_, number in owned.counts.items() if number}
    return live_forms.shown(ask, "club/collection", "Your collection", address, in_stock=in_stock, **values, **his)


def _open_box(asked: Mapping[str, str], boxes: list[Box], nations: list[Nation]) -> tuple[Box | None, dict[str, str]]:
    """The counters that he is counting, which are those of a box or of a nation, and the pair that names them."""
    if box := next((one for one in boxes if one.name == asked.get("box")), None):
        return box, {"box": box.name}
    if nation := next((one for one in nations if one.id == asked.get("nation")), None):
        counters = shelves.by_type((piece, nation) for piece in nation.pieces.values())
        return Box(nation.name, counters), {"nation": nation.id}
    return None, {}


def _act(ask: Ask, browser: Browser, address: str, boxes: list[Box]) -> Answer:
    (action, target), (owned, limits) = ask.action, player_setup.collection(browser.stored)
    if answer := live_forms.taken_back(ask, address):
        return answer
    if action == "download":
        return Answer(download=File("collection.toml", collection_text(owned).encode()))
    if action == "clear":
        edit = Edit(COLLECTION.entry(None), address, Loss("Cleared"))
        return live_forms.saved(browser, edit, {}, "Your collection is empty.")
    if action in ANSWERS:
        return answered(ask, address)
    if action == "open":
        if not ask.file:
            raise InputError("Choose a collection file first.")
        return opening(ask.file, ask, address)
    typed = {name: text for name, text in ask.params.items() if name.startswith(("battle ", "owned "))}
    if action == "own":
        typed |= {f"battle {name}": "1" for box in boxes if box.name == target for name in box.battles}
    if action == "uncount":
        typed |= {f"owned {one.piece.id}": "" for box in boxes if box.name == target for one in box.counters}
    typed = _reconsidered(owned, typed, boxes) | typed
    owned, errors = live_forms.applied(owned, typed, _changed)
    writes = _entry(owned, bool(ask.params.get("limits", limits)))
    return live_forms.saved(browser, Edit(writes, address, live_forms.loss_in(writes, ask), list(typed)), errors)


def answered(ask: Ask, address: str) -> Answer:
    """Keep his word that he owns all or none of a box's uncounted counters, as counts, and go back to his page."""
    (action, name), (owned, limits) = ask.action, player_setup.collection(ask.stored)
    pieces = [one.piece for box in _uncounted(ask, owned) if box.name == name for one in box.counters]
    most = in_one_box(ask.setup.box())
    counts = {piece.id: str(max(piece.max, most[piece.id]) if action == "all" else 0) for piece in pieces}
    writes = _entry(_changed(owned, {f"owned {id_}": count for id_, count in counts.items()}), limits) if counts else {}
    said = ["That is saved. You can change it under Club, Your collection."] if ask.path != PATH else []
    edit = Edit(writes, address if ask.path == PATH else PATH, live_forms.loss_in(writes, ask))
    return replace(keeping.done(ask.need_browser(), edit, address, *said), tab=ask.tab)


def _uncounted(ask: Ask, owned: Collection) -> list[Box]:
    """The uncounted counters of all his lists, and of any that the builder's army carries."""
    carried = [army_in(ask.params, ask).army.nation] if ask.path != PATH else []
    return owning.uncounted_boxes(
        [*ask.setup.lists.readable()[0], *carried], replace(ask.setup, collection=owned.counts)
    )


def _reconsidered(owned: Collection, typed: Mapping[str, str], boxes: list[Box]) -> dict[str, str]:
    """The counts to take out when he ticks a battle of a box that he had said he does not own."""
    emptied: dict[str, str] = {}
    for box in boxes:
        ids = [one.piece.id for one in box.counters if isinstance(one.piece, Counter)]
        if any(typed.get(f"battle {name}") for name in box.battles) and all(owned.owned.get(id_) == 0 for id_ in ids):
            emptied |= {f"owned {id_}": "" for id_ in ids}
    return emptied


def opening(file: File, ask: Ask, address: str) -> Answer:
    owned = parse_collection(decode(file.data, file.name), file.name, shipped.battles)
    if len(owned.owned) > MOST_COUNTERS:
        raise InputError(f"the app keeps a collection of {MOST_COUNTERS:,} kinds at most.", place=file.name)
    writes = _entry(owned, player_setup.collection(ask.stored)[1])
    edit = Edit(writes, address, live_forms.loss_in(writes, ask, "Replaced by a file"))
    return live_forms.saved(ask.need_browser(), edit, {}, "That file is now your collection.")


def _entry(owned: Collection, limits: bool) -> Writes:
    """The write that stores a collection, or that removes it if it is empty."""
    saved = SavedCollection(collection_text(owned), limits)
    return COLLECTION.entry(None if saved.is_blank and limits else saved)


def _changed(before: Collection, typed: Mapping[str, str]) -> Collection:
    battles, owned = set(before.battles), dict(before.owned)
    for (kind, _, name), text in ((name.partition(" "), text) for name, text in typed.items()):
        if kind == "battle":
            battles = battles | {name} if text else battles - {name}
        else:
            put(owned, [name], typed_value(text) if text.strip() else None)
    return read_collection(Fields({"battles": sorted(battles), "owned": owned}, ""), shipped.battles)
