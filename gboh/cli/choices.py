"""The state of an army that is being bought, and the choices that it has."""

from collections.abc import Mapping

from gboh.engine.check import Status, Verdict
from gboh.engine.lookahead import Outlook
from gboh.engine.steps import slots_due, stock
from gboh.render.document import Block, Cell, Heading, Table, Text
from gboh.reports.roster import ESTIMATED, running_rout
from gboh.reports.roster_document import RATINGS, leader_ratings, ratings
from gboh.rules.counters import Category, Counter, count_estimated, flagged


def progress(verdict: Verdict) -> list[str]:
    left = [
        f"{category.label} {abs(gap := band.limit - verdict.spent[category]):,}{' over' if gap < 0 else ''}"
        for category, band in verdict.terms.bands.items()
    ]
    lines = [f"Points left: {', '.join(left)}.", " ".join(running_rout(verdict))]
    if verdict.status is Status.ILLEGAL:
        return [*lines, "No further purchases can make this army legal. 'gboh check' says what to change."]
    return [*lines, "The army is legal."] if verdict.legal else lines


def offered(verdict: Verdict, view: Outlook) -> list[str]:
    """The choices in the list's order, so that their numbers stay put."""
    return [id_ for id_ in verdict.terms.pieces if id_ in view.buy or id_ in view.dead_ends]


def choice_blocks(verdict: Verdict, category: Category, view: Outlook, owned: Mapping[str, int]) -> list[Block]:
    terms, ids = verdict.terms, offered(verdict, view)
    state = "finished" if view.finished else slots_due(view.buyer) if view.buyer else "in any order"
    blocks: list[Block] = [
        Heading(f"{category.label}, {verdict.spent[category]:,} of {terms.bands[category].limit:,} spent, {state}")
    ]
    if view.lacks is None:
        blocks.append(Text("No legal finish is left from here. Undo, or remove a counter.", "bad"))
    elif view.lacks and not view.in_order:
        lacks = view.lacks_in_words(terms)
        blocks.append(
            Text(f"The counters are taken in any order. To be legal the army still lacks, for instance, {lacks}.")
        )
    elif view.finished and ids:
        blocks.append(Text("You may stop here, or buy on within the tolerance."))
    if not ids:
        return blocks
    rows: list[list[Cell]] = []
    for number, id_ in enumerate(ids, 1):
        piece = terms.pieces[id_]
        printed = ratings(piece) if isinstance(piece, Counter) else leader_ratings(piece)[:3]
        figures = [*printed, piece.cost, stock(verdict.army, terms, id_, owned)]
        rows.append([number, flagged(piece), *figures, "dead end" if id_ in view.dead_ends else None])
    headings = ["Leader", "Role", "Init", "Range"] if category is Category.LEADERS else ["Counter", *RATINGS]
    blocks.append(Table(["#", *headings, "Cost", "Stock", ""], rows, (1,)))
    if view.dead_ends and view.lacks is not None:
        blocks.append(Text("A dead end is allowed, but leaves no legal way to finish.", "quiet"))
    if count_estimated(terms.pieces[id_] for id_ in ids):
        blocks.append(Text(ESTIMATED, "quiet"))
    return blocks
