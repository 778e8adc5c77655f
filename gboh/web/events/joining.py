"""The pages that an organiser's links lead a player to: the invitation, his table, and the result to send back."""

from dataclasses import replace

from gboh.armies.building import empty_army
from gboh.armies.setup import Setup
from gboh.documents.codes import GAME_CODE
from gboh.documents.links import as_query
from gboh.documents.list_ids import name_in
from gboh.documents.packs import Pack
from gboh.documents.stored import GAME, SavedGame, new_id
from gboh.errors import InputError
from gboh.event.messages import Invitation, SentResult, fixture_code, parse_invitation, read_fixture, report_code
from gboh.event.model import hand_of
from gboh.event.records import rules_of_hand
from gboh.event.reported import as_played
from gboh.event.standings import in_words
from gboh.in_force.fingerprints import is_same_list
from gboh.rules.nation import Nation
from gboh.web import player_setup
from gboh.web.army_links import address
from gboh.web.club.hub import described
from gboh.web.exchange import Answer, Ask, Tab
from gboh.web.play.game_pages import start_game
from gboh.web.store import edits
from gboh.web.store.edits import StorageEdit
from gboh.web.store.under_way import ID, Match, binned_match, match_of, under_way, under_way_with_id

MOST_TABLES = 100  # in one message


def invitation(ask: Ask) -> Answer:
    text, host = ask.browser.tab.invitation, ask.host.setup
    if not text or not (invited := parse_invitation(text, "", host.formula)):
        raise InputError("There is no invitation here.", "Open the organiser's link again.")
    nations = _nations(invited, host)
    if ask.action[0] == "build":
        return _open_builder(invited, nations, ask)
    own = tuple(nation for nation in nations.values() if not nation.shipped)
    missing = (
        ours.name if (ours := host.lists.shipped(id_)) else name_in(id_) for id_ in invited.nations.keys() - nations
    )
    values = {"pack": described(Pack(invited.pack.rules, own), host), "missing": sorted(missing)}
    html = ask.render("events/invitation", invited=invited, nations=nations, **values)
    return Answer(invited.name, html, ask.path, tab=Tab(invitation=text))


def _nations(invited: Invitation, host: Setup) -> dict[str, Nation]:
    """Find the nations that the invitation holds, or names by a fingerprint that our list has had."""
    given = {one.id: host.lists.labelled(one) for one in invited.pack.lists}
    found = {id_: given.get(id_) or host.lists.as_frozen(id_, named) for id_, named in invited.nations.items()}
    return {id_: one for id_, one in found.items() if one and is_same_list(one, invited.nations[id_])}


def _open_builder(invited: Invitation, nations: dict[str, Nation], ask: Ask) -> Answer:
    id_, _, player = ask.action[1].partition(" ")
    player = player or ask.params.get("player", "").strip()
    if not player or id_ not in nations:
        raise InputError("Type your name first, so that the organiser knows whose army it is.")
    if (hand := hand_of(player, invited.hands)) and id_ not in hand.nations:
        raise InputError(f"{hand.player} is on the list above.", "Press the nation beside that name.")
    setup, rules = ask.host.setup.with_pack(Pack(lists=(nations[id_],))), invited.pack.rules
    setup = replace(setup, rules=rules_of_hand(rules, hand, setup.lists) if hand else rules)
    player_setup.check_fits(Pack(setup.rules, () if nations[id_].shipped else (nations[id_],)), {})
    army = empty_army(nations[id_], player=hand.player if hand else player)
    return Answer(address=address(army, setup.rules, ask), onward=True, tab=Tab(event=invited.name))


def table(ask: Ask) -> Answer:
    """Show the game of a table's link. A link alone changes nothing, so it takes one press to start the game."""
    current = under_way(ask.stored, ask)
    if len(codes := GAME_CODE.each_in(ask.params.get("code", ""))) > 1:
        return _choice_of_table(codes, ask)
    fixture = read_fixture(ask.params.get("code", ""))
    code = fixture_code(fixture)
    was = read_fixture(current.saved.fixture) if current and current.saved.fixture else None
    if was == fixture:
        return Answer(address="/play", onward=True)
    shown = match_of(SavedGame(new_id(), [[army] for army in fixture.armies], list(fixture.handicaps), code), ask)
    # The organiser may send a table's link again, with a name, a handicap or a bid put right.
    same = current if current and was and was.place == fixture.place and _picks(current) == _picks(shown) else None
    if ask.action[0] == "start" and same:
        edit = StorageEdit(GAME.entry(replace(shown.saved, id=same.saved.id)))
        return replace(edits.store_and_go(ask.browser, edit, "/play"), same_step=False)
    if ask.action[0] == "start":
        return start_game(shown.saved, ask)
    ended = binned_match(lambda one: bool(one.fixture) and read_fixture(one.fixture).place == fixture.place, ask)
    html = ask.render("events/table", game=shown.game, code=code, carries_on=bool(same), ended=ended)
    return Answer(fixture.title, html, f"{ask.path}?code={code}")


def _picks(match: Match) -> list[list[str]]:
    return [sorted(side.armies[0].army.all_ids) for side in match.game.sides]


def _choice_of_table(codes: list[str], ask: Ask) -> Answer:
    """Offer the tables of a round's whole message. A message that was cut off still gives the tables that it has."""
    if len(codes) > MOST_TABLES:
        raise InputError(f"This message has more than {MOST_TABLES} tables.", "Paste only the part with yours.")
    tables, errors = {}, []
    for code in codes:
        try:
            fixture = read_fixture(code)
            tables[fixture_code(fixture)] = fixture
        except InputError as error:
            errors.append(error)
    if not tables:
        raise errors[0]
    html = ask.render("events/choice", tables=tables, is_cut=bool(errors))
    return Answer("Choose your table", html, f"{ask.path}?{as_query({'code': ask.params['code']})}")


def result(ask: Ask) -> Answer:
    """Ask how an event's game has ended, and give the message that tells the organiser."""
    browser = ask.browser
    match = under_way_with_id(ask.params[ID], ask) if ID in ask.params else under_way(browser.stored, ask)
    if match is None or not match.saved.fixture:
        raise InputError(
            "No game of an event is under way.", "Open the link that the organiser has sent for your table."
        )
    fixture, game, ending = read_fixture(match.saved.fixture), match.game, ask.params.get("ending", "")
    sides, losses = game.sides, {side.name: game.losses(n) for n, side in enumerate(game.sides)}
    has_routed = any(map(game.has_passed_its_level, range(len(sides))))
    ending = "rout" if has_routed else ending if ending in ("time", "0", "1") else ""
    message = ""
    if ending:
        loser = sides[int(ending)].name if ending.isdecimal() else ""
        is_unplayed = loser and not any(losses.values())
        levels = {side.name: rout.with_handicap(side.handicap) for side in sides if (rout := side.armies[0].rout)}
        if len(levels) != len(sides):
            raise InputError("An army of this game has no Rout Level.", "Tell the organiser the losses instead.")
        report = SentResult(
            fixture.event, fixture.round, {} if is_unplayed else losses, ending == "time", loser, levels
        )
        message = f"{fixture.title}: {' v '.join(levels)}, {in_words(as_played(report))}.\n{report_code(report)}"
    state = {ID: game.id} | ({"ending": ending} if ending and not has_routed else {})
    html = ask.render("events/result", match=match, losses=losses, message=message, ending=ending)
    return Answer("The result", html, f"{ask.path}?{as_query(state)}", same_step=browser.acting)
