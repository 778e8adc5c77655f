"""What an event prints and passes on: its standings, a round's pairings and links, and each table's match sheet."""

import contextlib
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from gboh.documents.catalog import Catalog
from gboh.documents.codes import LONGEST_MESSAGE
from gboh.errors import InputError
from gboh.event.messages import Fixture, army_code, event_key
from gboh.event.model import Event
from gboh.event.outdated import changed_tables, tables
from gboh.event.records import Records
from gboh.event.rounds import idle, remarks
from gboh.event.standings import Standing, in_words, mean, routs, standings, with_handicaps
from gboh.in_force.fingerprints import list_fingerprint
from gboh.sheets.provenance import CREDIT, all_changes, rules_title
from gboh.sheets.render.sheet import Block, Cell, Heading, Sheet, Table, Text
from gboh.sheets.table.game import Game, Side
from gboh.sheets.table.match_sheet import match_sheet
from gboh.words import listed, slug

POINTS = "3 points for a win or a bye, 1 for a draw."
POINTS_WITHOUT_BYES = "3 points for a win, 1 for a draw. Byes count for nothing, since not everyone gets one."
_SHEET = re.compile(r"round-\d+/table-\d+-[^/]*\.html")


def standings_sheet(records: Records) -> Sheet:
    event, table = records.event, standings(records.event)
    names = {player.nation: records.lists.by_id(player.nation).name for player in event.players}
    rows: list[list[Cell]] = [
        [row.rank, row.player.name + " (dropped)" * row.player.dropped, names[row.player.nation], *_figures(row)]
        for row in table
    ]
    blocks: list[Block] = [
        Table(["#", "Player", "Nation", "Points", "Margin", "Opp", "W", "D", "L", "Bye"], rows, (0, 1, 2)),
        Text(f"{POINTS if event.byes_score else POINTS_WITHOUT_BYES} {event.scoring.about_ties}", "quiet"),
    ]
    by_nation: list[list[Cell]] = []
    for id_ in dict.fromkeys(row.player.nation for row in table):
        same = [row for row in table if row.player.nation == id_]
        counts = [sum(getattr(row, key) for row in same) for key in ("wins", "draws", "losses")]
        by_nation.append(
            [names[id_], len(same), *counts, round(float(mean([m for row in same for m in row.margins])), 1)]
        )
    blocks += [
        Heading("Results by nation"),
        Table(["Nation", "Players", "Won", "Drawn", "Lost", "Margin in play"], by_nation),
    ]
    if pairings := _results(event):
        blocks += [Heading("Games"), Table(["Round", "Players", "Result"], pairings, (0, 1, 2))]
    return Sheet(f"{event.name}: standings", [*blocks, Text(f"{played_by(records)} {CREDIT}", "quiet")])


def round_sheet(records: Records, number: int) -> Sheet:
    event, round_ = records.event, records.event.round(number)
    rows: list[list[Cell]] = []
    for table, pairing in enumerate(round_.pairings, 1):
        sides = zip(with_handicaps(pairing), routs(event, pairing), strict=True)
        rows.append([table, *(f"{name}, routs at {rout.routs_at}" for name, rout in sides)])
    blocks: list[Block] = [Table(["Table", "Player", "Opponent"], rows, (0, 1, 2))]
    blocks += map(Text, [*without_a_game(event, number), *remarks(records, number)])
    return Sheet(f"{event.name}: Round {number}", [*blocks, Text(played_by(records), "quiet")])


def without_a_game(event: Event, number: int) -> list[str]:
    """Lines that name a round's bye and its players without a game. An earlier round names only who sat out."""
    bye, sat_out = event.round(number).bye, [player.name for player in event.players if number in player.sits_out]
    away = idle(event, number) if number == len(event.rounds) else sat_out
    return [f"Bye: {bye}"] * bool(bye) + [f"No game this round: {listed(away)}"] * bool(away)


def table_sheets(records: Records, number: int) -> dict[str, Sheet]:
    """A round's match sheets, by their names within the event."""
    pairings = enumerate(records.event.round(number).pairings, 1)
    return {_sheet_name(number, table, one.players): _table_sheet(records, number, table) for table, one in pairings}


def is_sheet_name(name: str) -> bool:
    return bool(_SHEET.fullmatch(name))


def outdated_sheets(before: Event, after: Event, names: Iterable[str]) -> set[str]:
    """The match sheets, among these file names, of the tables that a change has altered or that no longer stand."""
    changed = set(changed_tables(before, after))
    current = {_sheet_name(*table, one.players) for table, one in tables(after).items() if table not in changed}
    return {name for name in names if is_sheet_name(name) and name not in current}


def renewed_sheets(before: Records, after: Records, names: Collection[str]) -> dict[str, Sheet]:
    """A new match sheet for each changed table whose old sheet is among these file names."""
    old, new, sheets = tables(before.event), tables(after.event), {}
    for table in changed_tables(before.event, after.event):
        if table in new and _sheet_name(*table, old[table].players) in names:
            with contextlib.suppress(InputError):  # An army that cannot be read holds up no change.
                sheets[_sheet_name(*table, new[table].players)] = _table_sheet(after, *table)
    return sheets


def round_folder(number: int) -> str:
    return f"round-{number}"


def played_by(records: Records) -> str:
    own = (records.lists.by_id(id_) for id_ in records.nations if id_ not in records.event.shipped)
    lists = [f"{nation.name} ({list_fingerprint(nation)})" for nation in own]
    rules = f"Played by {rules_title(records.rules)}"
    rules += f", with the club's own lists for {listed(lists)}." if lists else " and the lists that come with gboh."
    allowed = [f"Nations allowed: {records.named(records.nations)}."] * bool(records.rules.nations)
    return " ".join([rules, *allowed, *all_changes(replace(records.rules, nations=()), list(records.all_lists))])


def fixture_at(records: Records, number: int, table: int, ours: Catalog) -> Fixture | None:
    """The game at a table of that round, or None if a list of it is too large for a link."""
    event, pairing = records.event, records.event.round(number).pairings[table - 1]
    verdicts = (records.verdict_in(pairing, name) for name in pairing.players)
    first, second = (army_code(verdict.army, verdict.terms.rules, ours) for verdict in verdicts)
    fixture = Fixture(_table_title(event, number, table), event_key(event), number, (first, second), pairing.handicaps)
    return fixture if first and second else None


def in_parts(title: str, paragraphs: Sequence[str]) -> list[str]:
    """Split paragraphs into messages that a chat takes, each under the title. An overlong paragraph stands alone."""
    room, parts = LONGEST_MESSAGE - len(f"{title} (999 of 999)"), list[str]()
    for paragraph in (f"\n\n{one}" for one in paragraphs):
        if parts and len(parts[-1] + paragraph) <= room:
            parts[-1] += paragraph
        else:
            parts.append(paragraph)
    return [title + f" ({n} of {len(parts)})" * (len(parts) > 1) + part for n, part in enumerate(parts, 1)]


def _table_title(event: Event, number: int, table: int) -> str:
    return f"{event.name}, round {number}, table {table}"


def _table_sheet(records: Records, number: int, table: int) -> Sheet:
    event, pairing = records.event, records.event.round(number).pairings[table - 1]
    records.refuse_misstated(pairing.players)
    first, second = (
        Side(name, [records.verdict_in(pairing, name)], handicap)
        for name, handicap in zip(pairing.players, pairing.handicaps, strict=True)
    )
    bids = {hand.player: hand.bid for hand in event.hands if hand.player in pairing.players} | pairing.bids
    terms = [f"{name}'s bid of {bid} is taken off the Mounted limit." for name, bid in bids.items() if bid]
    game = Game((first, second), _table_title(event, number, table))
    return match_sheet(game, records.all_lists, records.rules.battle, terms)


def _sheet_name(number: int, table: int, players: Iterable[str]) -> str:
    return f"{round_folder(number)}/table-{table}-{slug(' '.join(players))[:60]}.html"


def _figures(row: Standing) -> list[Cell]:
    points, margin, opponents = row.score
    return [points, round(float(margin), 1), round(opponents, 2), row.wins, row.draws, row.losses, row.byes]


def _results(event: Event) -> list[list[Cell]]:
    rows: list[list[Cell]] = []
    for number, round_ in enumerate(event.rounds, 1):
        rows += [[number, " v ".join(with_handicaps(pairing)), in_words(pairing)] for pairing in round_.pairings]
        rows += [[number, round_.bye, "bye"]] if round_.bye else []
        rows += [[number, player.name, "sat out"] for player in event.players if number in player.sits_out]
    return rows
