"""The roster as a sheet, for the terminal and the text formats."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from gboh.engine.check import Status
from gboh.in_force.terms import Terms
from gboh.rules.counters import MISSILES, Category, Elite
from gboh.sheets import columns
from gboh.sheets.columns import cells, filled, headings, key, used_in
from gboh.sheets.render.sheet import Block, Bullets, Cell, Heading, Sheet, Table, Text, section
from gboh.sheets.roster.model import FOR_ONE, CounterRow, LeaderRow, Roster

# A leader's ratings on a line of text. Charisma has the C.
LETTERS = {one.spelt_out.heading: one.heading[0] for one in columns.LEADER_RATINGS} | {"Combat": "Cb"}


def roster_sheet(roster: Roster, findings: bool = True, as_lines: bool = False) -> Sheet:
    """Make the whole roster. Without `findings` it leaves out the errors, for a caller that gives them in full.

    With `as_lines`, each kind of counter is a short line of text, for a font in which no table would line up.
    """
    stamp = Text(f"{roster.stamp}. {roster.judged_by}", "good" if roster.verdict.legal else "bad")
    blocks: list[Block] = [Text(roster.byline), stamp, *[Text(roster.headline)] * as_lines]
    if findings and roster.errors:
        blocks.append(Bullets(roster.errors))
    blocks += [*(_counter_lines if as_lines else _counter_tables)(roster), *map(Text, roster.legend)]
    rest = [*purchase_blocks(roster), *note_blocks(roster), *_totals(roster)]
    return Sheet(roster.title, [*blocks, *key(used_in([*blocks, *rest], roster.verdict.army.nation)), *rest])


def counters_in_brief(roster: Roster) -> list[Block]:
    """Show what the army has in as few lines as may be: a table of its troops and a table of its leaders."""
    shown = [columns.COUNT, *filled(columns.AT_A_GLANCE, roster.counters), columns.COST, columns.ROUT]
    troops = [[row.name, *cells(shown, row)] for row in roster.counters]
    blocks: list[Block] = [Table(["Counter", *headings(shown)], troops)] if troops else []
    shown = [columns.COUNT, *filled([columns.INITIATIVE.spelt_out], roster.leaders), columns.COST]
    shown += [columns.ELITE] if roster.verdict.army.elite else []
    leaders = [[row.name, row.piece.role.label, *cells(shown, row)] for row in roster.leaders]
    return blocks + ([Table(["Leader", "Role", *headings(shown)], leaders, (0, 1))] if leaders else [])


def verdict_in_brief(roster: Roster) -> list[Text]:
    """Say what the army has spent, and how that gives the losses at which it routs."""
    verdict = roster.verdict
    if verdict.status is Status.UNFINISHED:
        sums = [f"{verdict.total:,} of {verdict.terms.limit:,} spent, with {verdict.rout_points} Rout Points so far."]
    else:
        sums = [roster.ratio_sum, roster.rout_sum]
    return [Text(spending_line(verdict.spent, verdict.terms), "strong"), *map(Text, sums)]


def spending_line(spent: Mapping[Category, int], terms: Terms) -> str:
    return "   ".join(f"{category.label} {spent[category]:,}/{terms.limits[category]:,}" for category in Category)


def purchase_blocks(roster: Roster) -> list[Block]:
    blocks: list[Block] = []
    for bought in roster.purchases:
        told = [f"Go-around {number}: {steps}. Spent {spent:,}." for number, steps, spent in bought.go_arounds]
        blocks += section(f"{bought.category.label} purchases ({bought.cycle})", [*told, bought.ending])
    return blocks


def note_blocks(roster: Roster) -> list[Block]:
    return [
        *section("Formations", [f"{name}: {state}." for name, state in roster.formations.items()]),
        *section("Notes", [*roster.notices, *roster.verdict.army.nation.notes]),
        *section("Rules that differ from 1996", roster.rule_changes),
        *section("Where the figures come from", roster.provenance.lines),
    ]


def _by_formation(roster: Roster) -> Iterator[tuple[str, Iterable[CounterRow]]]:
    for (category, formation), held in groupby(roster.counters, lambda row: (row.category, row.piece.formation)):
        yield ": ".join(filter(None, [category.label, formation])), held


def _counter_lines(roster: Roster) -> list[Block]:
    def of_a_counter(row: CounterRow) -> list[Cell]:
        one = row.piece
        figures = (column for column in filled(columns.RATINGS, [one]) if column not in (columns.TYPE, columns.MISSILE))
        headed = (f"{column.heading}{column.cell(one)}" for column in figures)
        ratings = [one.type, *(text for text in headed if text != "HX1"), one.missile]
        return [f"{row.number} {row.name}: {' '.join(filter(None, ratings))} ({row.cost}, {row.loss})"]

    def of_a_leader(row: LeaderRow) -> list[Cell]:
        ratings = [f"{LETTERS[name]}{value}" for name, value in columns.leader_ratings(row)]
        elite = f", elite {row.ability}" if row.elite is not Elite.NONE or row.heroic else ""
        name = f"{row.number} {row.name}" if row.number > 1 else row.name
        return [f"{name}: {' '.join([row.piece.role, *ratings])}{elite} ({row.cost}, {row.loss})"]

    blocks: list[Block] = [
        Table([f"{name} (cost, Rout Points)"], list(map(of_a_counter, held))) for name, held in _by_formation(roster)
    ]
    blocks += [Table(["Leaders (cost, death)"], list(map(of_a_leader, roster.leaders)))] * bool(roster.leaders)
    fired = {code for row in roster.counters for code in row.piece.missile.split(",")}
    rated = {name for row in roster.leaders for name, _ in columns.leader_ratings(row)}
    missiles = ", ".join(f"{code} {name}" for code, name in MISSILES.items() if code in fired)
    letters = ", ".join(f"{letter} {name}" for name, letter in LETTERS.items() if name in rated)
    reading = [FOR_ONE, f"Missiles: {missiles}." * bool(missiles), f"Leaders: {letters}." * bool(letters)]
    return [*blocks, Text(""), *map(Text, filter(None, reading))] if blocks else []


def _counter_tables(roster: Roster) -> list[Block]:
    blocks: list[Block] = []
    for name, held in _by_formation(roster):
        rows = [[row.name, *cells(columns.COUNTERS, row)] for row in held]
        blocks.append(Table([name, *headings(columns.COUNTERS)], rows))
    if roster.leaders:
        ratings = filled([*columns.LEADER_RATINGS, columns.ELITE], roster.leaders)
        shown = [columns.COUNT, columns.ROLE, *ratings, columns.COST, columns.DEATH]
        blocks.append(Table(["Leaders", *headings(shown)], [[row.name, *cells(shown, row)] for row in roster.leaders]))
    return [*blocks, Text(FOR_ONE, "quiet")] if blocks else []


def _totals(roster: Roster) -> list[Block]:
    spent, bands = roster.verdict.spent, roster.verdict.terms.bands
    rows: list[list[Cell]] = [
        [one.label, spent[one], bands[one].limit, f"{bands[one].low} to {bands[one].high}"] for one in Category
    ]
    rows.append(["Total", roster.verdict.total, roster.verdict.terms.limit, None])
    return [
        Table(["Spending", "Spent", "Limit", "Allowed"], rows),
        Heading(roster.headline),
        Text(roster.ratio_sum),
        Text(roster.rout_sum),
        Text(f"Fingerprint {roster.verdict.fingerprint}", "quiet"),
    ]
