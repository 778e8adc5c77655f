"""Opening whatever a player is sent: an army, a pack, an invitation, a game, a backup or an event."""

from dataclasses import replace

from gboh.core.checking import changes
from gboh.files.army_code import GAME_CODE
from gboh.files.army_input import is_pack, read_any_army, text_of
from gboh.files.links import as_query
from gboh.web import backup, my_armies
from gboh.web.army_links import address, pasted, under_its_own
from gboh.web.exchange import Answer, Ask
from gboh.web.wording import WORDING


def open_army(ask: Ask) -> Answer:
    if ask.file and ask.browser and backup.is_backup(ask.file):
        return my_armies.armies(replace(ask, path="/armies", params={"do": "restore"}))
    if ask.file and ask.file.name.lower().endswith(".zip"):
        from gboh.web.events.listing import opening

        return opening(ask.file, ask)
    name, text = (
        (ask.file.name, text_of(ask.file.data, ask.file.name)) if ask.file else ("", ask.params.get("code", ""))
    )
    if games := GAME_CODE.each_in(text):
        return Answer(address=f"/table?{as_query({'code': games[0]})}", onward=True)
    if is_pack(text):
        from gboh.web.club.hub import offering

        return offering(text, name, ask)
    army = read_any_army(text, name, ask.host.setup.lists) if ask.file else pasted(text, ask.host.setup.lists)
    if army.saved and not army.nation.shipped:  # The server's own list of that id counts, as it is today.
        army = replace(army, saved=replace(army.saved, own_list=""))
    army, ask = under_its_own(army, ask)
    if lines := [note.message(WORDING) for note in changes(army, ask.setup.rules)]:
        title = "Changed since this army was saved"
        return Answer(title, ask.render("message", title=title, lines=lines, onward=address(army, ask)))
    return Answer(address=address(army, ask), onward=True)
