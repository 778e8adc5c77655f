"""What a set of rules does to each list: its old and new prices, and whether it is still playable."""

from collections.abc import Iterable
from dataclasses import replace

from gboh.engine.lint import errors
from gboh.engine.reach import too_large
from gboh.errors import SearchLimitError
from gboh.in_force.terms import Terms
from gboh.remedies import Note
from gboh.render.document import Block, Cell, Document, Heading, Table, Text, section
from gboh.reports.provenance import ESTIMATED, RECONSTRUCTION, all_changes, rules_title
from gboh.rules.counters import Counter, count_estimated, flagged, price_text
from gboh.rules.nation import Nation
from gboh.rules.ruleset import RULES_1996, Rules
from gboh.search.clock import Clock


def price_sheet(lists: Iterable[Nation], rules: Rules, seconds: float) -> Document:
    """The sheet for these lists, each of which has so many seconds to prove playable."""
    nations = [(terms, _problems(terms, Clock(seconds))) for terms in (Terms(nation, rules) for nation in lists)]
    changed = [_changed(terms) for terms, _ in nations]
    unplayable = [f"{terms.nation.name}: {problem}" for terms, problems in nations for problem in problems]
    rows: list[list[Cell]] = [
        [terms.nation.name, "NO" if problems else "yes", " / ".join(f"{n:,}" for n in terms.limits.values()), len(new)]
        for (terms, problems), new in zip(nations, changed, strict=True)
    ]
    blocks: list[Block] = [
        *section("What differs from 1996", all_changes(rules, [terms.nation for terms, _ in nations])),
        Heading("Nations"),
    ]
    blocks += [Table(["Nation", "Playable", "Limits", "New prices"], rows, (0, 1))]
    blocks += [Text("Limits are for Infantry, Mounted and Leaders.", "quiet"), *section("Not playable", unplayable)]
    for (terms, _), new in zip(nations, changed, strict=True):
        blocks += [Heading(terms.nation.name), Table(["Counter", "Type", "Old", "New"], new, (0, 1))] if new else []
    has_estimates = any(count_estimated(terms.pieces.values()) for terms, _ in nations)
    notes = [*([ESTIMATED] if has_estimates else []), RECONSTRUCTION] if any(changed) else ["No price is changed."]
    return Document(f"Prices and nations under {rules_title(rules)}", [*blocks, Text(" ".join(notes), "quiet")])


def _changed(terms: Terms) -> list[list[Cell]]:
    before = replace(terms, rules=RULES_1996).pieces
    rows: list[list[Cell]] = []
    for id_, new in terms.pieces.items():
        old, kind = before[id_], new.type if isinstance(new, Counter) else new.role.value
        if price_text(old) != price_text(new):
            rows.append([flagged(new), kind, price_text(old), price_text(new)])
        if isinstance(old, Counter) and isinstance(new, Counter) and old.cost_doctrine != new.cost_doctrine:
            rows.append([f"{flagged(new)}, under Doctrine", kind, old.cost_doctrine or old.cost, new.cost_doctrine])
    return rows


def _problems(terms: Terms, clock: Clock) -> list[str]:
    """Why the list is not playable, if it is not."""
    try:
        if note := too_large(terms, clock):
            return [note.problem]
        return [
            Note(one.problem, place=one.category.label if one.category else "").message()
            for one in errors(terms, clock)
        ]
    except SearchLimitError as error:
        return [f"Not known. {error.problem}"]
