"""event.toml, the one file that changes during an event."""

from collections.abc import Collection
from dataclasses import asdict

from gboh.event.model import Ending, Event, Game, Hand, Player, Result, Round, System
from gboh.files import toml_text
from gboh.files.fields import FORMAT, Fields, parse_toml

KEYS = ("name", "system", "seed", "planned_rounds", "handicap", "shipped", "passes_left", "hands", "players", "rounds")
LARGEST = 10**9
LARGEST_SEED = 2**63 - 1


def event_text(event: Event) -> str:
    head = {key: getattr(event, key) for key in KEYS[:-3]}
    lines = ["# Kept by gboh. Make your changes through it.", *toml_text.pairs({"format": FORMAT, **head})]
    lines += [
        toml_text.column("hands", map(asdict, event.hands)),
        toml_text.column("players", map(asdict, event.players)),
    ]
    for round_ in event.rounds:
        lines += [
            "",
            "[[rounds]]",
            *toml_text.pairs({"bye": round_.bye}),
            toml_text.column("games", map(_game_data, round_.games)),
        ]
    return "\n".join(lines) + "\n"


def _game_data(game: Game) -> dict[str, object]:
    data = {"players": game.players, "handicaps": game.handicaps, **(asdict(game.result) if game.result else {})}
    return {key: value for key, value in data.items() if value is not None and (key, value) != ("handicaps", (0, 0))}


def parse_event(text: str, name: str) -> Event:
    file = parse_toml(text, name, KEYS)
    players = [_player(row) for row in file.tables("players")]
    names = {player.name for player in players}
    return Event(
        name=file.text("name"),
        system=file.choice("system", System),
        seed=file.number("seed", -LARGEST_SEED, LARGEST_SEED),
        planned_rounds=file.number("planned_rounds", 0, LARGEST, 0),
        handicap=file.flag("handicap"),
        shipped=list(file.ids("shipped")),
        passes_left=file.number("passes_left", 0, 2, 0),
        hands=[_hand(row) for row in file.tables("hands")],
        players=players,
        rounds=[
            Round([_game(game, names) for game in row.only("bye", "games").tables("games")], _name(row, "bye", names))
            for row in file.tables("rounds")
        ],
    )


def _player(row: Fields) -> Player:
    row.only("name", "nation", "army", "points", "ratio", "dropped")
    texts = row.text("name"), row.text("nation"), row.text("army")
    return Player(*texts, row.number("points", 0, LARGEST), row.number("ratio", 0, 200), row.flag("dropped"))


def _hand(row: Fields) -> Hand:
    row.only("player", "nations", "bid", "kept")
    return Hand(
        row.text("player"), list(row.texts("nations")), row.number("bid", 0, LARGEST, 0), list(row.texts("kept"))
    )


def _game(row: Fields, names: Collection[str]) -> Game:
    players = row.only("players", "handicaps", "ending", "winner", "losses").texts("players")
    if len(players) != 2 or any(name not in names for name in players):
        raise row.error("players", "a game needs two of the event's players.")
    result = (
        Result(row.choice("ending", Ending), _name(row, "winner", players), _two(row, "losses"))
        if "ending" in row
        else None
    )
    return Game((players[0], players[1]), _two(row, "handicaps") or (0, 0), result)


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
