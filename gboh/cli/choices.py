"""What may be bought next, as the terminal shows it: the go-around, the rows, and how the army stands."""

import textwrap

from gboh.cli import terminal
from gboh.cli.inputs import lacking
from gboh.cli.purchases import word_for
from gboh.cli.wording import WORDING
from gboh.core import legions
from gboh.core.choices import Choices, Row
from gboh.core.go_around import GoAround, go_around
from gboh.core.setup import Setup
from gboh.engine.check import Status, Verdict
from gboh.render.document import Block, Cell, Heading, Table, Text
from gboh.reports import columns
from gboh.reports.columns import cells, filled, headings
from gboh.reports.provenance import ESTIMATED, judged_by
from gboh.reports.roster import running_rout
from gboh.reports.roster_document import spending_line
from gboh.rules.counters import Category, Counter, count_estimated
from gboh.rules.findings import Code
from gboh.words import listed

WORDS_IN_SIGHT = ("army", "again", "undo", "finish", "help", "quit")
SHORT_TABLE = 6  # rows. Under it there is room to name more of the later counters.
FEW = 4  # So many counters from the end, he is told one way to get there.


def choice_blocks(choices: Choices) -> list[Block]:
    under_way = go_around(choices)
    blocks: list[Block] = [Heading(f"{choices.category.label} · {_state(choices, under_way)}")]
    blocks += [Text(text, "quiet") for text in _about_the_slots(choices, under_way)] if under_way else []
    if choices.offered:
        blocks.append(_table(choices))
        blocks += [Text(text, "quiet") for text in _under_the_table(choices, under_way)]
    return [*blocks, *_advice(choices)]


def slots_line(under_way: GoAround) -> str:
    """Such as 'Go-around 1   HI HI [MI] MI (LI) SK'. All before the brackets is done, and LI is skipped."""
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
        offered = {_group(row) for row in choices.offered}
        if others := [swap.buy for swap in swaps if swap.instead_of == under_way.due and swap.buy in offered]:
            notes.append(f"{listed(others, 'or')} may replace {under_way.due}.")
    else:
        notes.append("Buy in any order: gboh finds the order of purchase.")
    if skipped := dict.fromkeys(slot.group for slot in under_way.slots if slot.state == "skipped"):
        notes.append(f"Skipped, as used up or too dear: {listed(skipped)}.")
    return [" ".join(notes)] if notes else []


def _group(row: Row) -> str:
    return row.piece.group if isinstance(row.piece, Counter) else row.piece.role


def _table(choices: Choices) -> Table:
    offered, terms = choices.offered, choices.verdict.terms
    if choices.category is Category.LEADERS:
        what, ratings, loss = "Leader", [columns.ROLE, *columns.LEADER_RATINGS], columns.DEATH
    else:
        has_groups = any(columns.TYPE.cell(row) != _group(row) for row in offered)
        what, ratings, loss = "Counter", [*[columns.GROUP] * has_groups, *columns.AT_A_GLANCE], columns.ROUT
    ratings, has_dead_ends = filled(ratings, offered), any(row.is_dead_end for row in offered)
    rows: list[list[Cell]] = [
        [number, row.name, *cells(ratings, row.piece), row.piece.cost, terms.loss(row.piece.id), row.stock]
        + ["dead end" if row.is_dead_end else None] * has_dead_ends
        for number, row in enumerate(offered, 1)
    ]
    return Table(["#", what, *headings(ratings), "Cost", loss.heading, "Left", *[""] * has_dead_ends], rows, (1,))


def _under_the_table(choices: Choices, under_way: GoAround | None) -> list[str]:
    """What else he can name on a line: the counters of the later slots, and whole legions."""
    lines, offered = [], {_group(row) for row in choices.offered}
    for group in dict.fromkeys(slot.group for slot in under_way.slots if slot.state == "open") if under_way else ():
        rows = [f"{row.name} {row.price}" for row in choices.rows if _group(row) == group and row.stock]
        if rows and group not in offered:
            most = 2 if len(choices.offered) <= SHORT_TABLE else 1
            unbroken = ", ".join(row.replace(" ", "\xa0") for row in rows)
            text, width = f"Then {group}: {unbroken}", terminal.width()
            lines += textwrap.wrap(text, width, subsequent_indent="  ", max_lines=most, placeholder=" ...")
    if choices.category is Category.INFANTRY:
        whole = [one for one in legions.on_offer(choices.verdict.army, choices.setup) if not one.refused]
        prices = ", ".join(f"{word_for(one.id)}\xa0{one.cost:,}" for one in whole)
        lines += [f"A whole legion, with any ala: {prices}"] if whole else []
    if choices.outlook.dead_ends and choices.outlook.lacks is not None:
        lines.append("A dead end is allowed, but leaves no legal way to finish.")
    return lines + [ESTIMATED] * bool(count_estimated(row.piece for row in choices.offered))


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
