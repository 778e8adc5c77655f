"""What may be bought next, as the terminal shows it: the go-around, the rows, and how the army stands."""

import textwrap

from gboh.armies import buying
from gboh.armies.choices import Choices, GoAround, Row, go_around
from gboh.armies.setup import Setup
from gboh.cli import terminal
from gboh.cli.inputs import lacking
from gboh.cli.prompt.purchases import word_for
from gboh.cli.wording import WORDING
from gboh.engine.check import Status, Verdict
from gboh.rules.counters import Category, count_estimated
from gboh.rules.findings import Code
from gboh.sheets import columns
from gboh.sheets.columns import cells, filled, headings
from gboh.sheets.provenance import ESTIMATED, judged_by
from gboh.sheets.render.sheet import Block, Cell, Heading, Table, Text
from gboh.sheets.roster.as_text import spending_line
from gboh.sheets.roster.model import running_rout
from gboh.words import listed

AROUND_A_TABLE = 8  # lines
SHORT_TABLE = 6  # rows. Under it there is room to name more of the later counters.
NO_BREAK = "\N{NO-BREAK SPACE}"
FEW = 4  # With no more counters than this left to buy, the prompt shows one way to finish.


def choice_blocks(choices: Choices, room: int | None = None) -> list[Block]:
    """A category's go-around, rows and advice. If the rows need more `room`, the substitutes are only named."""
    under_way, rows = go_around(choices), choices.offered
    if under_way and choices.outlook.in_order and room is not None and len(rows) > room - AROUND_A_TABLE:
        rows = [row for row in rows if row.group == under_way.due] or rows
    blocks: list[Block] = [Heading(f"{choices.category.label} · {_state(choices, under_way)}")]
    blocks += [Text(text, "quiet") for text in _about_the_slots(choices, under_way)] if under_way else []
    if rows:
        others = _other_groups(choices, under_way, rows) if under_way else []
        blocks += [_table(choices, rows), *(Text(text, "quiet") for text in (*others, *_notes(choices, rows)))]
    return [*blocks, *_advice(choices)]


def slots_line(under_way: GoAround) -> str:
    """A line such as 'Go-around 1   HI HI [MI] MI (LI) SK'. There the first MI is next, and LI is skipped."""
    shapes = {"filled": "{}", "skipped": "({})", "next": "[{}]", "open": "{}"}
    has_gaps = "filled" in [slot.state for slot in under_way.slots][under_way.place :]  # He has picked out of turn.
    slots = sorted(under_way.slots, key=lambda slot: has_gaps and slot.state != "filled")
    return f"Go-around {under_way.number}   {' '.join(shapes[slot.state].format(slot.group) for slot in slots)}"


def totals(verdict: Verdict, setup: Setup) -> list[Text]:
    """What the army has spent, whether it is legal, and where it routs."""
    spending = Text(spending_line(verdict.spent, verdict.terms), "strong")
    lacks = [Text(line, "bad") for line in lacking(verdict.army, setup)]
    if verdict.status is Status.ILLEGAL:
        return [
            spending,
            *lacks,
            Text("No further purchases can make this army legal. 'gboh check' says what to change.", "bad"),
        ]
    legal = [Text(f"The army is legal. {judged_by(verdict.terms)}", "good")] if verdict.legal else []
    return [spending, *legal, Text(" ".join(running_rout(verdict))), *lacks]


def _state(choices: Choices, under_way: GoAround | None) -> str:
    if under_way:
        return slots_line(under_way)
    return {Status.LEGAL: "finished", Status.UNFINISHED: "in any order", Status.ILLEGAL: "stuck"}[choices.status]


def _about_the_slots(choices: Choices, under_way: GoAround) -> list[str]:
    notes = []
    if choices.outlook.in_order:
        swaps = choices.verdict.terms.markets[choices.category].cycle.substitutions
        offered = {row.group for row in choices.offered}
        if others := [swap.buy for swap in swaps if swap.instead_of == under_way.due and swap.buy in offered]:
            notes.append(f"{listed(others, 'or')} may replace {under_way.due}.")
    else:
        notes.append("Buy in any order: gboh finds the order of purchase.")
    if skipped := dict.fromkeys(slot.group for slot in under_way.slots if slot.state == "skipped"):
        notes.append(f"Skipped, as used up or too dear: {listed(skipped)}.")
    return [" ".join(notes)] if notes else []


def _table(choices: Choices, offered: list[Row]) -> Table:
    terms, numbers = choices.verdict.terms, {row.piece.id: n for n, row in enumerate(choices.offered, 1)}
    if choices.category is Category.LEADERS:
        what, ratings, loss = "Leader", [columns.ROLE, *columns.LEADER_RATINGS], columns.DEATH
    else:
        has_groups = any(columns.TYPE.cell(row) != row.group for row in offered)
        what, ratings, loss = "Counter", [*[columns.GROUP] * has_groups, *columns.AT_A_GLANCE], columns.ROUT
    ratings, has_dead_ends = filled(ratings, offered), any(row.is_dead_end for row in offered)
    rows: list[list[Cell]] = [
        [
            numbers[row.piece.id],
            row.name,
            *cells(ratings, row.piece),
            row.piece.cost,
            terms.loss(row.piece.id),
            row.stock,
        ]
        + ["dead end" if row.is_dead_end else None] * has_dead_ends
        for row in offered
    ]
    return Table(["#", what, *headings(ratings), "Cost", loss.heading, "Left", *[""] * has_dead_ends], rows, (1,))


def _other_groups(choices: Choices, under_way: GoAround, shown: list[Row]) -> list[str]:
    """Lines on the counters that may be typed but are not in the table: those of later slots, and substitutes."""
    cycle = choices.verdict.terms.markets[choices.category].cycle
    later = [slot.group for slot in under_way.slots if slot.state == "open"]
    leads = {swap.buy: "Or" for swap in cycle.substitutions if swap.instead_of in (under_way.due, *later)}
    leads = dict.fromkeys(later, "Then") | {group: lead for group, lead in leads.items() if group not in later}
    lines, most = [], 2 if len(shown) <= SHORT_TABLE else 1
    for group, lead in leads.items():
        few = max(2, cycle.slots.count(group))
        rows = [row for row in choices.rows if row.group == group and row.stock]
        entries = (f"{row.name} {row.price}{f' ({row.stock} left)' * (row.stock < few)}" for row in rows)
        if rows and all(row.group != group for row in shown):
            text = f"{lead} {group}: {', '.join(entry.replace(' ', NO_BREAK) for entry in entries)}"
            lines += textwrap.wrap(text, terminal.width(), subsequent_indent="  ", max_lines=most, placeholder=" ...")
    return lines


def _notes(choices: Choices, shown: list[Row]) -> list[str]:
    lines = []
    if choices.category is Category.INFANTRY:
        whole = [one for one in buying.on_offer(choices.verdict.army, choices.setup) if not one.refused]
        prices = ", ".join(f"{word_for(one.id)}{NO_BREAK}{one.cost:,}" for one in whole)
        lines += [f"A whole legion, with any ala: {prices}"] if whole else []
    if any(row.is_dead_end for row in shown) and choices.outlook.lacks is not None:
        lines.append("You may buy a row marked dead end, but could not finish legally after it.")
    return lines + [ESTIMATED] * bool(count_estimated(row.piece for row in shown))


def _advice(choices: Choices) -> list[Text]:
    verdict, view = choices.verdict, choices.outlook
    if choices.status is Status.ILLEGAL:
        return [Text(why, "bad") for why in choices.why_stuck(WORDING)]
    advice = []
    is_near = len(view.lacks or ()) <= FEW or not view.in_order
    if view.finished and choices.offered:
        advice.append("You may stop here, or buy on within the tolerance.")
    elif not view.finished and is_near and verdict.army.ids(choices.category):
        advice.append(f"One way to finish: {view.lacks_in_words(verdict.terms)}.")
    if choices.category is Category.LEADERS and verdict.army.leaders:
        advice += [finding.message(WORDING) for finding in verdict.findings if finding.code is Code.NO_OFFICER]
    return list(map(Text, advice))
