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
from gboh.sheets.table.match_front import LONG_NAME, ArmyPart, Front, army_parts, rules_of_battle, settings
from gboh.sheets.table.match_up import MatchUp
from gboh.sheets.table.turn import turn_of
from gboh.words import listed

PENDING = "Working out the edge…"
BY_THE_HOUSE = (
    "The armies were built for different rules of battle. The set-up, the Aux Phase and the Push on this sheet "
    "are those that you have set under Club, House rules."
)


def match(game: Game, setup: Setup, with_edge: bool = True) -> tuple[Sheet, list[Note]]:
    """Make the match sheet under a player's setup, with a warning if any army is not legal."""
    armies = [verdict for side in game.sides for verdict in side.armies]
    owned = {id_: count for one in armies for id_, count in setup.owned(one.army.nation).items()}
    is_legal = all(one.legal for one in armies)
    warnings = [] if is_legal else [Note("An army is not legal, and the sheet says so.", Way.SEE_REASONS)]
    return match_sheet(game, setup.lists_of_the_boxes(), setup.rules.battle, owned=owned, with_edge=with_edge), warnings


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
    """Make the sheet of a game. `box` has the lists that tell what one copy of each boxed game holds.

    The `house` rules of battle count if the armies' own differ. `terms` are sentences on what else was agreed.
    In an event its terms are settled: the rules may differ, and no handicap is suggested.
    """
    shared = shared_battle_rules(game.sides)
    by_side = army_parts(game, shared or house)
    armies = [army for side in by_side for army in side]
    rosters = [army.roster for army in armies]
    notes = [f"When this sheet was made, {game.state}."] * game.progress.has_begun
    notes += [*terms, *_for_all_or_each(armies, lambda one: [one.judged_by])]
    warnings = [] if game.table else different_terms(game.sides)
    warnings += [] if shared else [BY_THE_HOUSE]
    warnings += [f"{army.name}: {text}" for army in armies for text in _changes(army.roster)]
    held = in_one_box([*box, *(one.verdict.army.nation for one in rosters)])
    footnotes = [*_shortage(rosters, held, "one copy of the game"), *_shortage(rosters, owned or {}, "your collection")]
    footnotes += [Text(ESTIMATED, "quiet")] * any(one.has_estimates for one in rosters)
    above = [*map(Text, notes), *(Text(text, "bad") for text in warnings)]
    front = Front(game, above, by_side, rules_of_battle(game, shared or house), footnotes)
    back = [
        *section("Rules that differ from 1996", _for_all_or_each(armies, lambda one: one.rule_changes)),
        *_figures(armies),
        *_edge(game, with_edge),
    ]
    values = {
        "front": front,
        "back": back,
        "settings": settings(front),
        "long_name": LONG_NAME,
        "game": game,
        "turn": turn_of(game),
        "tracking": in_a_match_file(game),
    }
    return Sheet(game.title, [*front.blocks(), *back], "match.html", values)


def _figures(armies: Sequence[ArmyPart]) -> list[Block]:
    rows: list[list[Cell]] = []
    for army in armies:
        verdict, rout, size = army.roster.verdict, army.roster.rout, sum(row.number for row in army.roster.counters)
        ratio = f"{rout.ratio}%" if rout else None
        rows.append([army.name, size, f"{verdict.total:,}", verdict.rout_points, ratio, verdict.fingerprint])
    sources = (line for army in armies for line in army.roster.provenance._replace(ratings=[]).lines)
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
    """Say what has changed since an army was saved, since it may not be what its player expects."""
    changed = (Code.RULES_CHANGED, Code.LIST_CHANGED, Code.PRICE_CHANGED, Code.RATINGS_CHANGED)
    return [finding.message() for finding in one.verdict.findings if finding.code in changed]


def _for_all_or_each(armies: Sequence[ArmyPart], lines_of: Callable[[Roster], list[str]]) -> list[str]:
    """Give once each line that holds for all the armies. Any other line begins with its army's name."""
    lines = (
        line if all(line in lines_of(other.roster) for other in armies) else f"{army.name}: {line}"
        for army in armies
        for line in lines_of(army.roster)
    )
    return list(dict.fromkeys(lines))


def _shortage(rosters: Sequence[Roster], supply: Mapping[str, int], source: str) -> list[Text]:
    """Warn of the counters that the armies together need more of than the `supply` has. It may leave some out."""
    needed, names = Tally[str](), {}
    for row in (row for one in rosters for row in one.rows):
        needed[row.piece.id] += row.number
        names[row.piece.id] = row.name
    lacking = [f"{n - supply[id_]} × {names[id_]}" for id_, n in needed.items() if n > supply.get(id_, n)]
    return [Text(f"Warning: to field these armies, {source} lacks {listed(lacking)}.")] if lacking else []
