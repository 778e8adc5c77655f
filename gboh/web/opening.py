"""Opening whatever a player is sent. Any input that takes a file or a code leads each kind to its own page."""

import contextlib
import re
from dataclasses import replace
from enum import StrEnum, auto
from pathlib import PurePath

from gboh.armies.opening import ArmySource
from gboh.documents.kinds import Holds, codes_in, holds
from gboh.documents.links import as_query, link_in
from gboh.errors import InputError
from gboh.spreadsheets.typed_roster import text_of, words_of
from gboh.web.army_links import address, army_in, pasted
from gboh.web.exchange import WORDING, Answer, Ask, File, Tab


class FileKind(StrEnum):
    """The kinds of file that cannot be told by their text alone."""

    BACKUP = auto()
    ARCHIVE = auto()
    SHEET = auto()  # a spreadsheet that is no roster


# The kinds that each page's button takes itself. It also takes whatever is not ours, to say what it needs.
TAKES: dict[tuple[str, str], tuple[Holds | FileKind, ...]] = {
    ("/armies", "restore"): (FileKind.BACKUP,),
    ("/offer", "open"): (Holds.PACK,),
    ("/lists", "import"): (Holds.LIST, FileKind.SHEET),
    ("/collection", "open"): (Holds.COLLECTION,),
    ("/events", "open"): (FileKind.ARCHIVE,),
    ("/event", "receive"): (Holds.ARMY, Holds.RESULT, FileKind.SHEET),
    ("/play", "start"): (Holds.ARMY,),
    ("/match", ""): (Holds.ARMY,),
    ("/enemy", "army"): (Holds.ARMY,),
}
SHEETS = (".xlsx", ".xlsm", ".xls", ".ods", ".csv", ".tsv")
_PASTED_INPUT = re.compile(r"([ab]\d_)?code|text")


def open_anything(ask: Ask) -> Answer:
    text = ask.params.get("code", "")
    return _page_for(_kind_of(ask.file) if ask.file else holds(text), text, ask)


def page_for_misplaced(ask: Ask) -> Answer | None:
    """The page for a file or a code that was given to a button which does not take its kind, or else None."""
    if len(ask.files) > 1:
        return None
    texts = [text for name, text in ask.params.items() if _PASTED_INPUT.fullmatch(name) and text.strip()]
    if ask.path == "/event" and ((ask.files and texts) or any(codes_in(text, Holds.RESULT) for text in texts)):
        return None  # The inbox answers for each of many things, and a result may quote its game's link.
    for kind, text in [(_kind_of(ask.file), "")] if ask.file else [(holds(text), text) for text in texts]:
        if kind not in (*TAKES[ask.path, ask.action[0]], Holds.UNKNOWN):
            # A backup has no Undo, and what an organiser is sent is some player's.
            if kind is FileKind.BACKUP or (ask.path == "/event" and kind in (Holds.LIST, Holds.COLLECTION)):
                ask.browser.confirm(f"This is a {kind}, which belongs on another page. Take it in as your own?")
            return _page_for(kind, text, replace(ask, params={}))
    return None


def _kind_of(file: File) -> Holds | FileKind:
    from gboh.web.store import backup  # The router loads this module at the start, and few requests bring a file.

    ending = PurePath(file.name).suffix.lower()
    if backup.is_backup(file):
        return FileKind.BACKUP
    if ending == ".zip":
        return FileKind.ARCHIVE
    with contextlib.suppress(InputError):  # Its own reader says what is wrong with it.
        if (kind := holds(words_of(file.data, file.name))) is Holds.ARMY or ending not in SHEETS:
            return kind
    return FileKind.SHEET if ending in SHEETS else Holds.UNKNOWN


def _page_for(kind: Holds | FileKind, text: str, ask: Ask) -> Answer:
    """The page for a thing of this kind. Each module loads only when needed, so a shared army opens sooner."""
    if ask.file and isinstance(kind, Holds):
        text = text_of(ask.file.data, ask.file.name)
    file = ask.file or File("Pasted.toml", text.encode(errors="replace"))
    name = ask.file.name if ask.file else ""
    match kind:
        case Holds.ARMY | Holds.UNKNOWN:
            return _army_page(text, name, ask)
        case Holds.GAME:
            return Answer(address=f"/table?{as_query({'code': ' '.join(codes_in(text, Holds.GAME))})}", onward=True)
        case Holds.PACK:
            from gboh.web.club.hub import offering

            return offering(text, name, ask)
        case Holds.EVENT:
            raise InputError("this is one file of an event.", "Make a zip file of its folder, and open that.", name)
    if not ask.browser.acting:
        raise InputError("Following a link cannot add this to your browser.", "Paste it under Open an army.")
    return replace(_taken_in(kind, file, text, ask), same_step=False)


def _taken_in(kind: Holds | FileKind, file: File, text: str, ask: Ask) -> Answer:
    """Take in a thing of one of the kinds that change what is stored."""
    from gboh.web.club import collection, lists
    from gboh.web.events import desk, listing
    from gboh.web.store import backup

    match kind:
        case FileKind.BACKUP:
            return backup.restore(file, ask)
        case FileKind.ARCHIVE:
            return listing.opening(file, ask)
        case Holds.COLLECTION:
            return collection.opening(file, ask, "/collection")
        case Holds.RESULT:
            return desk.reported(text, ask)
    return lists.importing(file, ask)


def _army_page(text: str, name: str, ask: Ask) -> Answer:
    opened = army_in(ArmySource(text, name) if ask.file else pasted(text), ask)
    onward = address(opened.army, opened.setup.rules, ask)
    if lines := [note.message(WORDING) for note in opened.notes]:
        title = "Changed since this army was saved"
        return Answer(title, ask.render("message", title=title, lines=lines, onward=onward))
    link = link_in(text)
    return Answer(address=onward, onward=True, tab=Tab(event=link.event if link else ""))
