"""A player's way into the builder, under an event's frozen rules and lists. It changes nothing of his own game."""

from dataclasses import replace

from gboh.core.building import empty_army
from gboh.core.setup import Setup
from gboh.errors import InputError
from gboh.event.messages import Invitation, parse_invitation
from gboh.event.model import Hand
from gboh.event.records import rules_of_hand
from gboh.files.packs import Pack
from gboh.in_force.fingerprints import list_fingerprint
from gboh.rules.nation import Nation
from gboh.web import own_game
from gboh.web.army_links import address
from gboh.web.club.hub import described
from gboh.web.exchange import Answer, Ask, Tab


def invitation(ask: Ask) -> Answer:
    text, host = ask.need_browser().tab.invitation, ask.host.setup
    if not text or not (invited := parse_invitation(text, "", host.formula)):
        raise InputError("There is no invitation here.", "Open the organiser's link again.")
    nations = _nations(invited, host)
    if ask.action[0] == "build":
        return _build(invited, nations, ask)
    own = tuple(nation for nation in nations.values() if not nation.shipped)
    values = {"game": described(Pack(invited.pack.rules, own), host), "missing": [*invited.nations.keys() - nations]}
    html = ask.render("events/invitation", invited=invited, nations=nations, **values)
    return Answer(invited.name, html, ask.path, tab=Tab(invitation=text))


def _nations(invited: Invitation, host: Setup) -> dict[str, Nation]:
    """Those that the invitation holds, or that are the same here as in the event."""
    given = {one.id: host.lists.labelled(one) for one in invited.pack.lists}
    found = {id_: given.get(id_) or host.lists.shipped(id_) for id_ in invited.nations}
    return {id_: one for id_, one in found.items() if one and list_fingerprint(one) == invited.nations[id_]}


def _build(invited: Invitation, nations: dict[str, Nation], ask: Ask) -> Answer:
    id_, _, player = ask.action[1].partition(" ")
    hand: Hand | None = next((hand for hand in invited.hands if hand.player == player), None)
    player = player or ask.params.get("player", "").strip()
    if not player or id_ not in nations:
        raise InputError("Type your name first, so that the organiser knows whose army it is.")
    setup, rules = ask.host.setup.with_pack(Pack(lists=(nations[id_],))), invited.pack.rules
    setup = replace(setup, rules=rules_of_hand(rules, hand, setup.lists) if hand else rules)
    own_game.entries_of(
        Pack(setup.rules, () if nations[id_].shipped else (nations[id_],)), ask.host.setup
    )  # It must fit.
    army = empty_army(nations[id_], player=player)
    return Answer(address=address(army, replace(ask, game=setup)), onward=True, tab=Tab(event=invited.name))
