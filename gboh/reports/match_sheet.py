"""The match sheet: two sides, and the rules of their battle."""

from collections import Counter as Tally
from collections.abc import Callable, Iterable, Sequence

from gboh.core.setup import Setup
from gboh.notation.catalog import in_one_box
from gboh.remedies import Note, Way
from gboh.render.document import Block, Bullets, Cell, Document, Heading, Table, Text, section
from gboh.reports.game import Game
from gboh.reports.match_up import MatchUp
from gboh.reports.provenance import ESTIMATED
from gboh.reports.roster import LOSS_REMINDER, LeaderRow, Roster
from gboh.reports.sides import Side, different_terms
from gboh.reports.tracking import in_a_match_file
from gboh.reports.turn import turn_of
from gboh.rules.counters import Elite, Role
from gboh.rules.findings import Code
from gboh.rules.nation import CommandRules, Nation
from gboh.rules.ruleset import AuxPhase, BattleRules
from gboh.words import listed

PENDING = "Working out the edge…"
BY_THE_HOUSE = (
    "The armies were built for different rules of battle. The set-up, the Aux Phase and the Push on this sheet "
    "are those that you have set under Club, House rules."
)


def match(game: Game, setup: Setup, with_edge: bool = True) -> tuple[Document, list[Note]]:
    """The match sheet, with a warning if any army is not legal. The collection must supply both sides."""
    armies = [verdict.army for side in game.sides for verdict in side.armies]
    needed = Tally(id_ for army in armies for id_ in army.all_ids)
    short = {
        id_: f"Warning: the armies need {needed[id_]} × {army.nation.name_of(id_)} and your collection has {owned}."
        for army in armies
        for id_, owned in setup.owned(army.nation).items()
        if needed[id_] > owned and id_ in army.all_ids
    }
    legal = all(army.legal for side in game.sides for army in side.armies)
    warnings = [] if legal else [Note("An army is not legal, and the sheet says so.", Way.SEE_REASONS)]
    return match_sheet(game, setup.box(), setup.rules.battle, list(short.values()), with_edge), warnings


def shared_battle_rules(sides: Sequence[Side]) -> BattleRules | None:
    """The rules of battle that all the armies were built with, if those are the same."""
    first, *others = {army.terms.rules.battle for side in sides for army in side.armies}
    return None if others else first


def match_sheet(
    game: Game, box: Iterable[Nation], house: BattleRules, warnings: Sequence[str] = (), with_edge: bool = True
) -> Document:
    """The sheet of a game. `box` has the lists that tell what one copy of the games holds.

    The `house` rules of battle count if the armies' own differ.
    In an event its terms are settled: the rules may differ, and no handicap is suggested.
    """
    sides, is_agreed = game.sides, bool(game.table)
    everyone = [(side, one) for side in sides for one in side.rosters]
    shared = shared_battle_rules(sides)
    battle = shared or house
    blocks: list[Block] = [Text(f"{side.name}: {side.level}", "strong") for side in sides]
    blocks += [Text(f"When this sheet was made, {game.state}.")] if game.progress.has_begun else []
    blocks += map(Text, _for_all_or_each(everyone, lambda one: [one.judged_by]))
    blocks += [Text(text, "bad") for text in different_terms(sides) if not is_agreed]
    blocks += [] if shared else [Text(BY_THE_HOUSE, "bad")]
    blocks += [
        Text(f"{side.name_of(one)}: {one.title} is {one.stamp}. {' '.join(one.errors)}", "bad")
        for side, one in everyone
        if one.errors
    ]
    blocks += [Text(f"{side.name_of(one)}: {text}", "bad") for side, one in everyone for text in _changes(one)]
    rows: list[list[Cell]] = []
    for side in sides:
        for one, rout in zip(side.rosters, side.routs, strict=True):
            verdict, size = one.verdict, sum(row.number for row in one.counters)
            figures = [
                verdict.rout_points,
                f"{rout.ratio}%" if rout else None,
                rout.level if rout else None,
                verdict.fingerprint,
            ]
            rows.append([side.name_of(one), verdict.army.nation.name, size, verdict.total, *figures])
    blocks.append(
        Table(["Side", "Nation", "Counters", "Spent", "Points", "Ratio", "Level", "Fingerprint"], rows, (0, 1))
    )
    blocks += section("Counters in short supply", [*_shortages([one for _, one in everyone], box), *warnings])
    match_up = MatchUp(sides)
    blocks += [Heading("Is it a fair fight?"), *(_fairness(match_up, is_agreed) if with_edge else [Text(PENDING)])]
    blocks += section("Setting up", _set_up(battle))
    any_caesar = any(one.verdict.army.nation.game is CommandRules.CAESAR for _, one in everyone)
    for side, one in everyone:
        heading = ": ".join(dict.fromkeys([side.name_of(one), one.title]))
        blocks += [Heading(heading), Bullets(_command(one, battle, any_caesar))]
        blocks.append(Text("Counters: " + "; ".join(f"{row.number} × {row.name}" for row in one.counters) + "."))
    blocks += section("Combat and winning", _combat(battle, sides))
    blocks += section("Rules that differ from 1996", _for_all_or_each(everyone, lambda one: one.rule_changes))
    blocks += [Heading("Counter against counter"), *grid] if with_edge and (grid := match_up.grid()) else []
    estimates = [ESTIMATED] if any(one.has_estimates for _, one in everyone) else []
    sources = dict.fromkeys(line for _, one in everyone for line in one.provenance._replace(ratings=[]).lines)
    blocks.append(Text(" ".join([*estimates, *sources]), "quiet"))
    values = {"game": game, "turn": turn_of(game), "tracking": in_a_match_file(game)}
    return Document(game.title, blocks, "match.html", values)


def _fairness(match_up: MatchUp, is_agreed: bool) -> list[Block]:
    suggestion = [] if is_agreed else match_up.about_suggestion
    return [*match_up.summary(), *map(Text, [*match_up.about_handicap, *suggestion])]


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


def _shortages(rosters: Sequence[Roster], box: Iterable[Nation]) -> list[str]:
    held = in_one_box([*box, *(one.verdict.army.nation for one in rosters)])
    needed, names = Tally[str](), {}
    for row in (row for one in rosters for row in one.rows):
        needed[row.piece.id] += row.number
        names[row.piece.id] = row.name
    return [
        f"Warning: the armies need {count} × {names[id_]} and one box holds {held[id_]}."
        for id_, count in needed.items()
        if count > held[id_]
    ]


def _set_up(battle: BattleRules) -> list[str]:
    return [
        "Each side rolls a die. The winner chooses: pick the map and set up first, or make the other side do both.",
        f"Deploy {battle.deploy_from} to {battle.deploy_to} hexes from your Retreat Edge.",
        "Deploy as near the side edges as you like. Nothing passes them, so a flank that rests on one is safe.",
    ]


def _command(one: Roster, battle: BattleRules, any_caesar: bool) -> list[str]:
    command = one.verdict.army.nation.game
    aux = (
        command is CommandRules.CAESAR
        or battle.aux is AuxPhase.BOTH
        or (battle.aux is AuxPhase.BOTH_IF_CAESAR and any_caesar)
    )
    mccs = sum(row.number for row in one.leaders if row.piece.role is Role.MCC)
    lines = [
        f"{command.label} command rules. MCCs: {mccs or 'none'}. Aux Phase: {'yes' if aux else 'no'}.",
        "A leader's death costs: " + listed(map(_death, one.leaders)) + ".",
    ]
    for row in one.leaders:
        if row.elite is Elite.PARTIAL:
            lines.append(
                f"{row.name} has Elite Initiative on two turns: the first, and one more "
                "that is declared as it begins. Second turn: ____"
            )
        elif row.elite is Elite.FULL:
            lines.append(f"{row.name} has Elite Initiative on every turn.")
        if row.piece.heroic:
            lines.append(f"{row.name} {'has' if row.heroic else 'does not have'} Heroic Charisma.")
    return lines


def _death(row: LeaderRow) -> str:
    text = f"{row.name} ({row.piece.role}) {row.loss}"
    return text if row.number == 1 else f"{row.number} × {text} each"


def _combat(battle: BattleRules, sides: tuple[Side, Side]) -> list[str]:
    lines = [
        "Both sides play the Push in Shock Combat."
        if battle.push
        else "No Push: both sides skip that step of Shock Combat.",
        "Both sides pursue by the SPQR rules.",
        f"A side routs if its losses exceed its Rout Level at the end of a turn, so both may. {LOSS_REMINDER}",
        "If both rout, the side whose losses are the lower percentage of its own Rout Level wins, by our ruling.",
    ]
    if any(len(side.armies) > 1 for side in sides):
        lines.append("Allies add their losses and rout together. Team games are an addition to the 1996 rules.")
    return lines
