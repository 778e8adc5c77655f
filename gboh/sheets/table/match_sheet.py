"""The match sheet: two sides, and the rules of their battle."""

from collections import Counter as Tally
from collections.abc import Callable, Iterable, Mapping, Sequence

from gboh.armies.setup import Setup
from gboh.documents.catalog import in_one_box
from gboh.errors import Note, Way
from gboh.rules.findings import Code
from gboh.rules.nation import Nation
from gboh.rules.ruleset import BattleRules
from gboh.sheets.provenance import ESTIMATED
from gboh.sheets.render.sheet import Block, Cell, Heading, Sheet, Table, Text, section
from gboh.sheets.roster.model import Roster
from gboh.sheets.table.game import Game, Side, different_terms, in_a_match_file
from gboh.sheets.table.match_front import LONG_NAME, front, settings
from gboh.sheets.table.match_up import MatchUp
from gboh.sheets.table.turn import turn_of
from gboh.words import listed

PENDING = "Working out the edge…"
BY_THE_HOUSE = (
    "The armies were built for different rules of battle. The set-up, the Aux Phase and the Push on this sheet "
    "are those that you have set under Club, House rules."
)


def match(game: Game, setup: Setup, with_edge: bool = True) -> tuple[Sheet, list[Note]]:
    """The match sheet, with a warning if any army is not legal. The collection must supply both sides."""
    armies = [verdict for side in game.sides for verdict in side.armies]
    owned = {id_: count for one in armies for id_, count in setup.owned(one.army.nation).items()}
    is_legal = all(one.legal for one in armies)
    warnings = [] if is_legal else [Note("An army is not legal, and the sheet says so.", Way.SEE_REASONS)]
    return match_sheet(game, setup.box(), setup.rules.battle, owned=owned, with_edge=with_edge), warnings


def shared_battle_rules(sides: Sequence[Side]) -> BattleRules | None:
    """The rules of battle that all the armies were built with, if those are the same."""
    first, *others = {army.terms.rules.battle for side in sides for army in side.armies}
    return None if others else first


def match_sheet(
    game: Game,
    box: Iterable[Nation],
    house: BattleRules,
    terms: Iterable[str] = (),
    owned: Mapping[str, int] | None = None,
    with_edge: bool = True,
) -> Sheet:
    """The sheet of a game. `box` has the lists that tell what one copy of the games holds.

    The `house` rules of battle count if the armies' own differ. `terms` are sentences on what else was agreed.
    In an event its terms are settled: the rules may differ, and no handicap is suggested.
    """
    everyone = [(side, one) for side in game.sides for one in side.rosters]
    rosters, shared = [one for _, one in everyone], shared_battle_rules(game.sides)
    notes = [f"When this sheet was made, {game.state}."] * game.progress.has_begun
    notes += [*terms, *_for_all_or_each(everyone, lambda one: [one.judged_by])]
    warnings = [] if game.table else different_terms(game.sides)
    warnings += [] if shared else [BY_THE_HOUSE]
    warnings += [f"{side.name_of(one)}: {text}" for side, one in everyone for text in _changes(one)]
    held = in_one_box([*box, *(one.verdict.army.nation for one in rosters)])
    footnotes = [*_shortage(rosters, held, "one box"), *_shortage(rosters, owned or {}, "your collection")]
    footnotes += [Text(ESTIMATED, "quiet")] * any(one.has_estimates for one in rosters)
    page_one = front(game, shared or house, [*map(Text, notes), *(Text(text, "bad") for text in warnings)], footnotes)
    back = [
        *section("Rules that differ from 1996", _for_all_or_each(everyone, lambda one: one.rule_changes)),
        *_figures(game.sides),
        *_edge(game, with_edge),
    ]
    values = {
        "front": page_one,
        "back": back,
        "settings": settings(page_one),
        "long_name": LONG_NAME,
        "game": game,
        "turn": turn_of(game),
        "tracking": in_a_match_file(game),
    }
    return Sheet(game.title, [*page_one.blocks(), *back], "match.html", values)


def _figures(sides: Sequence[Side]) -> list[Block]:
    rows: list[list[Cell]] = []
    for side in sides:
        for name, one, rout in zip(side.names, side.rosters, side.routs, strict=True):
            verdict, size = one.verdict, sum(row.number for row in one.counters)
            ratio = f"{rout.ratio}%" if rout else None
            rows.append([name, size, f"{verdict.total:,}", verdict.rout_points, ratio, verdict.fingerprint])
    sources = (line for side in sides for one in side.rosters for line in one.provenance._replace(ratings=[]).lines)
    return [
        Heading("Where the figures come from"),
        Table(["Army", "Counters", "Spent", "Rout Points", "Ratio", "Fingerprint"], rows),
        Text(" ".join(dict.fromkeys(sources)), "quiet"),
    ]


def _edge(game: Game, is_wanted: bool) -> list[Block]:
    match_up, question = MatchUp(game.sides), Heading("Is it a fair fight?")
    if not is_wanted:
        return [question, Text(PENDING)]
    grid, suggestion = match_up.grid(), [] if game.table else match_up.about_suggestion
    blocks: list[Block] = [Heading("Counter against counter"), *grid] if grid else []
    return [*blocks, question, *match_up.summary(), *map(Text, [*match_up.about_handicap, *suggestion])]


def _changes(one: Roster) -> list[str]:
    """What has changed since an army was saved, since it may not be what its player expects."""
    changed = (Code.RULES_CHANGED, Code.LIST_CHANGED, Code.PRICE_CHANGED, Code.RATINGS_CHANGED)
    return [finding.message() for finding in one.verdict.findings if finding.code in changed]


def _for_all_or_each(everyone: Sequence[tuple[Side, Roster]], lines_of: Callable[[Roster], list[str]]) -> list[str]:
    """The lines that hold for all the armies, and under its side's name each that holds only for some."""
    lines = (
        line if all(line in lines_of(other) for _, other in everyone) else f"{side.name_of(one)}: {line}"
        for side, one in everyone
        for line in lines_of(one)
    )
    return list(dict.fromkeys(lines))


def _shortage(rosters: Sequence[Roster], supply: Mapping[str, int], source: str) -> list[Text]:
    """A warning of the counters that the armies together need more of than there are. `supply` may leave some out."""
    needed, names = Tally[str](), {}
    for row in (row for one in rosters for row in one.rows):
        needed[row.piece.id] += row.number
        names[row.piece.id] = row.name
    lacking = [f"{n - supply[id_]} × {names[id_]}" for id_, n in needed.items() if n > supply.get(id_, n)]
    return [Text(f"Warning: to field these armies, {source} lacks {listed(lacking)}.")] if lacking else []
