"""The state of an army that is being bought, and the choices that it has."""

from gboh.core.choices import Choices
from gboh.engine.check import Status, Verdict
from gboh.engine.steps import slots_due
from gboh.render.document import Block, Cell, Heading, Table, Text
from gboh.reports.provenance import ESTIMATED, judged_by
from gboh.reports.roster import running_rout
from gboh.reports.roster_document import RATINGS, leader_ratings, ratings
from gboh.rules.counters import Category, Counter, count_estimated


def progress(verdict: Verdict) -> list[str]:
    left = [
        f"{category.label} {abs(gap := band.limit - verdict.spent[category]):,}{' over' if gap < 0 else ''}"
        for category, band in verdict.terms.bands.items()
    ]
    lines = [f"Points left: {', '.join(left)}.", " ".join(running_rout(verdict))]
    if verdict.status is Status.ILLEGAL:
        return [*lines, "No further purchases can make this army legal. 'gboh check' says what to change."]
    return [*lines, f"The army is legal. {judged_by(verdict.terms)}"] if verdict.legal else lines


def choice_blocks(choices: Choices) -> list[Block]:
    verdict, category, view, offered = choices.verdict, choices.category, choices.outlook, choices.offered
    terms = verdict.terms
    state = "finished" if view.finished else slots_due(view.buyer) if view.buyer else "in any order"
    blocks: list[Block] = [
        Heading(f"{category.label}, {verdict.spent[category]:,} of {terms.bands[category].limit:,} spent, {state}")
    ]
    if view.lacks is None:
        blocks.append(Text("No legal finish is left from here. Undo, or remove a counter.", "bad"))
    elif view.elite:
        blocks.append(Text(f"To be legal the staff still lacks, for instance, {view.lacks_in_words(terms)}."))
    elif view.lacks and not view.in_order:
        lacks = view.lacks_in_words(terms)
        blocks.append(
            Text(f"The counters are taken in any order. To be legal the army still lacks, for instance, {lacks}.")
        )
    elif view.finished and offered:
        blocks.append(Text("You may stop here, or buy on within the tolerance."))
    if not offered:
        return blocks
    rows: list[list[Cell]] = []
    for number, row in enumerate(offered, 1):
        printed = ratings(row.piece) if isinstance(row.piece, Counter) else leader_ratings(row.piece)[:3]
        rows.append([number, row.name, *printed, row.piece.cost, row.stock, "dead end" if row.is_dead_end else None])
    headings = ["Leader", "Role", "Init", "Range"] if category is Category.LEADERS else ["Counter", *RATINGS]
    blocks.append(Table(["#", *headings, "Cost", "Stock", ""], rows, (1,)))
    if view.dead_ends and view.lacks is not None:
        blocks.append(Text("A dead end is allowed, but leaves no legal way to finish.", "quiet"))
    if count_estimated(row.piece for row in offered):
        blocks.append(Text(ESTIMATED, "quiet"))
    return blocks
