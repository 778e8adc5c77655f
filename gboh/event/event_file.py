"""event.toml, the one file that changes during an event. It may have been edited by hand, so all of it is checked."""

from collections import Counter as Tally
from collections.abc import Collection, Mapping
from dataclasses import asdict, replace
from functools import partial

from gboh.documents import toml_text
from gboh.documents.fields import Fields, parse_toml
from gboh.event.model import Ending, Event, Hand, Pairing, Player, Result, Round, System, TieBreak
from gboh.event.standings import check_result
from gboh.rules.rout import MOST_HANDICAP
from gboh.upgrade.events import upgraded_event
from gboh.words import as_id

_HEAD = ("name", "system", "seed", "planned_rounds", "handicap", "tie_break", "shipped", "passes_left", "apart")
_IF_ANY = ("first_name", "bidders", "former_names", "restarts")
KEYS = (*_HEAD, *_IF_ANY, "hands", "players", "rounds")
FORMAT = 3
LARGEST = 10**9
LARGEST_SEED = 2**63 - 1
HIGHEST_RATIO = 200


def event_text(event: Event) -> str:
    head = {key: getattr(event, key) for key in (*_HEAD, *_IF_ANY) if key in _HEAD or getattr(event, key)}
    lines = ["# Kept by gboh. Make your changes through it.", *toml_text.pairs({"format": FORMAT, **head})]
    lines += [
        toml_text.column("hands", map(asdict, event.hands)),
        toml_text.column("players", map(_player_data, event.players)),
    ]
    for round_ in event.rounds:
        lines += [
            "",
            "[[rounds]]",
            *toml_text.pairs({"bye": round_.bye}),
            *toml_text.pairs({"bye_given_up": round_.bye_given_up} if round_.bye_given_up else {}),
            toml_text.column("games", map(_pairing_data, round_.pairings)),
        ]
    return "\n".join(lines) + "\n"


def parse_event(text: str, name: str) -> Event:
    file = Fields(upgraded_event(parse_toml(text, name, KEYS, FORMAT).data), name, text)
    renamed = file.table("former_names")
    event = Event(
        name=file.text("name"),
        first_name=file.text("first_name", ""),
        system=file.choice("system", System),
        seed=file.number("seed", -LARGEST_SEED, LARGEST_SEED),
        planned_rounds=file.number("planned_rounds", 0, LARGEST, 0),
        handicap=file.flag("handicap"),
        tie_break=file.choice("tie_break", TieBreak),
        shipped=list(file.ids("shipped")),
        passes_left=file.number("passes_left", 0, 2, 0),
        hands=[read_hand(row) for row in _each_once(file.tables("hands"), "player")],
        players=[_player(row) for row in _each_once(file.tables("players"), "name")],
        bidders=list(file.texts("bidders")),
        former_names={name: list(renamed.texts(name)) for name in renamed.data},
        restarts=file.number("restarts", 0, LARGEST, 0),
    )
    players = {player.name: player for player in event.players}
    event.rounds = [_round(row, event, players) for row in file.tables("rounds")]
    for pair in file.get("apart", list, "a list of pairs of players", []):
        if not isinstance(pair, list) or len(pair) != 2 or sum(name in players for name in {*map(str, pair)}) != 2:
            raise file.error("apart", "each pair needs two of the event's players.")
        event.apart.append(sorted(map(str, pair)))
    return event


def read_hand(row: Fields) -> Hand:
    row.only("player", "nations", "bid", "kept")
    hand = Hand(
        row.text("player"), list(row.texts("nations")), row.number("bid", 0, LARGEST, 0), list(row.texts("kept"))
    )
    if not hand.nations or (hand.bid and len(hand.nations) > 1):
        raise row.error("nations", "a player needs a nation, and only one if he has a bid.")
    if Tally(hand.kept) - Tally(hand.nations):
        raise row.error("kept", f"{hand.player} can keep only nations that he holds.")
    return hand


def _player_data(player: Player) -> dict[str, object]:
    former_bids = [{"bid": bid, "ratio": ratio} for bid, ratio in player.former_bids.items()]
    return {key: value for key, value in (asdict(player) | {"former_bids": former_bids}).items() if value != []}


def _pairing_data(pairing: Pairing) -> dict[str, object]:
    data = {
        "players": pairing.players,
        "handicaps": pairing.handicaps,
        "bids": pairing.bids or None,
        **(asdict(pairing.result) if pairing.result else {}),
    }
    return {key: value for key, value in data.items() if value is not None and (key, value) != ("handicaps", (0, 0))}


def _each_once(rows: list[Fields], key: str) -> list[Fields]:
    first: dict[str, Fields] = {}
    for row in rows:
        if first.setdefault(as_id(row.text(key)), row) is not row:
            raise row.error(key, f"{row.text(key)} is here twice.")
    return rows


def _player(row: Fields) -> Player:
    row.only("name", "nation", "army", "points", "ratio", "dropped", "sits_out", "former_bids")
    texts = row.text("name"), row.text("nation"), row.text("army")
    rounds = [
        row.in_range("sits_out", number, 1, LARGEST) for number in row.get("sits_out", list, "a list of rounds", [])
    ]
    former = (one.only("bid", "ratio") for one in row.tables("former_bids"))
    bids = {one.number("bid", 0, LARGEST): one.number("ratio", 0, HIGHEST_RATIO) for one in former}
    figures = row.number("points", 0, LARGEST), row.number("ratio", 0, HIGHEST_RATIO)
    return Player(*texts, *figures, row.flag("dropped"), rounds, bids)


def _round(table: Fields, event: Event, entered: Mapping[str, Player]) -> Round:
    table.only("bye", "bye_given_up", "games")
    round_ = Round([], _name(table, "bye", entered), _name(table, "bye_given_up", entered))
    seated = {round_.bye}
    for row in table.tables("games"):
        round_.pairings.append(_pairing(row, event, entered))
        for name in round_.pairings[-1].players:
            if name in seated:
                raise row.error("players", f"{name} is seated twice in this round.", "Give him one game, or the bye.")
            seated.add(name)
    return round_


def _pairing(row: Fields, event: Event, entered: Mapping[str, Player]) -> Pairing:
    players = row.only("players", "handicaps", "bids", "ending", "winner", "losses").texts("players")
    if len(players) != 2 or any(name not in entered for name in players):
        raise row.error("players", "a game needs two of the event's players.")
    if players[0] == players[1]:
        raise row.error("players", f"{players[0]} is seated twice in this game.")
    pairing = Pairing((players[0], players[1]), _two(row, "handicaps") or (0, 0))
    for name in (bids := row.table("bids").only(*players)).data:
        pairing.bids[name] = bids.number(name, 0, LARGEST)
        if pairing.bids[name] not in entered[name].former_bids:
            raise row.error("bids", f"{pairing.bids[name]} is none of {name}'s former_bids.")
    is_strict = event.scoring.checks_edits
    if is_strict and max(pairing.handicaps) > MOST_HANDICAP:
        raise row.error("handicaps", f"a handicap is {MOST_HANDICAP} at most.")
    if "ending" in row or (is_strict and ("winner" in row or "losses" in row)):
        pairing.result = Result(row.choice("ending", Ending), _name(row, "winner", players), _two(row, "losses"))
    if is_strict and pairing.result:
        of_these_two = replace(event, players=[entered[name] for name in players])  # Finding them among many is slow.
        row.read("winner", partial(check_result, of_these_two, pairing))
    return pairing


def _name(row: Fields, key: str, names: Collection[str]) -> str:
    name = row.text(key, "")
    if name and name not in names:
        raise row.error(key, f"'{name}' is not a player here.")
    return name


def _two(row: Fields, key: str) -> tuple[int, int] | None:
    if key not in row:
        return None
    numbers = tuple(row.in_range(key, value, 0, LARGEST) for value in row.get(key, list, "two numbers"))
    if len(numbers) != 2:
        raise row.error(key, "expected two numbers, one for each player.")
    return numbers[0], numbers[1]
