"""The match sheet: two sides, and the rules of their battle."""

from collections import Counter as Tally
from collections.abc import Callable, Iterable, Sequence

from gboh.core.setup import Setup
from gboh.in_force.fingerprints import digest
from gboh.notation.catalog import in_one_box
from gboh.remedies import Note, Way
from gboh.render.document import Block, Bullets, Cell, Document, Heading, Table, Text, section
from gboh.reports.game import Game
from gboh.reports.match_up import MatchUp
from gboh.reports.provenance import ESTIMATED
from gboh.reports.roster import LOSS_REMINDER, LeaderRow, Roster
from gboh.reports.sides import Side, different_terms
from gboh.rules.counters import Elite, Role
from gboh.rules.findings import Code
from gboh.rules.nation import CommandRules, Nation
from gboh.rules.ruleset import AuxPhase, BattleRules
from gboh.words import listed


def match(game: Game, setup: Setup) -> tuple[Document, list[Note]]:
    """The match sheet, with a warning if any army is not legal. The collection must supply both sides."""
    both, title = game.sides, game.table
    armies = [verdict.army for side in both for verdict in side.armies]
    needed = Tally(id_ for army in armies for id_ in army.all_ids)
    short = {
        id_: f"Warning: the armies need {needed[id_]} × {army.nation.name_of(id_)} and your collection has {owned}."
        for army in armies
        for id_, owned in setup.owned(army.nation).items()
        if needed[id_] > owned and id_ in army.all_ids
    }
    legal = all(army.legal for side in both for army in side.armies)
    warnings = [] if legal else [Note("An army is not legal, and the sheet says so.", Way.SEE_REASONS)]
    return match_sheet(both, setup.box(), title, list(short.values()), is_agreed=bool(title)), warnings


def match_sheet(
    sides: tuple[Side, Side],
    box: Iterable[Nation],
    title: str = "",
    warnings: Sequence[str] = (),
    is_agreed: bool = False,
) -> Document:
    """The sheet for two sides. `box` has the lists that tell what one copy of the games holds.

    With `is_agreed`, as in an event, its terms are settled: the rules may differ, and no handicap is suggested.
    """
    from gboh.notation.stored import LOSSES

    everyone = [(side, one) for side in sides for one in side.rosters]
    battle = sides[0].armies[0].terms.rules.battle
    blocks: list[Block] = [Text(f"{side.name}: {side.level}", "strong") for side in sides]
    blocks += map(Text, _for_all_or_each(everyone, lambda one: [one.judged_by]))
    blocks += [Text(text, "bad") for text in different_terms(sides) if not is_agreed]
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
    blocks += [Heading("Is it a fair fight?"), *match_up.summary(), *map(Text, match_up.about_handicap)]
    blocks += [] if is_agreed else map(Text, match_up.about_suggestion)
    blocks += section("Setting up", _set_up(battle))
    any_caesar = any(one.verdict.army.nation.game is CommandRules.CAESAR for _, one in everyone)
    for side, one in everyone:
        heading = ": ".join(dict.fromkeys([side.name_of(one), one.title]))
        blocks += [Heading(heading), Bullets(_command(one, battle, any_caesar))]
        blocks.append(Text("Counters: " + "; ".join(f"{row.number} × {row.name}" for row in one.counters) + "."))
    blocks += section("Combat and winning", _combat(battle, sides))
    blocks += section("Rules that differ from 1996", _for_all_or_each(everyone, lambda one: one.rule_changes))
    blocks += [Heading("Counter against counter"), *grid] if (grid := match_up.grid()) else []
    estimates = [ESTIMATED] if any(one.has_estimates for _, one in everyone) else []
    sources = dict.fromkeys(line for _, one in everyone for line in one.provenance._replace(ratings=[]).lines)
    blocks.append(Text(" ".join([*estimates, *sources]), "quiet"))
    title = title or f"{sides[0].name} against {sides[1].name}"
    key = digest([title, [[side.handicap, *(army.fingerprint for army in side.armies)] for side in sides]])
    values = {"sides": sides, "losses_key": LOSSES.key + key, "reminder": LOSS_REMINDER}
    return Document(title, blocks, "match.html", values)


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
        f"A side wins when the other's losses exceed its Rout Level. {LOSS_REMINDER}",
    ]
    if any(len(side.armies) > 1 for side in sides):
        lines.append("Allies add their losses and rout together. Team games are an addition to the 1996 rules.")
    return lines
