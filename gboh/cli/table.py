"""The commands for the game table."""

from collections import Counter as Tally
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from gboh.cli import options as shared
from gboh.cli.options import Setting
from gboh.cli.outputs import deliver
from gboh.engine.steps import counted_names, find_counter
from gboh.errors import ImpossibleError, InputError
from gboh.render import terminal
from gboh.render.document import Block, Cell, Table, Text
from gboh.reports.roster import ESTIMATED, LOSS_REMINDER, roster
from gboh.rules.counters import count_estimated


def losses(
    file: shared.ArmyArgument,
    counters: Annotated[
        list[str] | None,
        typer.Argument(metavar="COUNTER", help="All counters and leaders lost so far, as in: 2 companion."),
    ] = None,
    rules: shared.RulesOption = None,
    as_json: shared.JsonOption = False,
) -> None:
    """Add up losses, and say whether the army has routed."""
    sheet = roster(Setting(rules).judge(file))
    nation, rout = sheet.verdict.army.nation, sheet.rout
    fielded, lost = Tally({row.piece.id: row.number for row in sheet.rows}), Tally[str]()
    for count, name in counted_names(counters or []):
        lost[find_counter(name, nation, fielded)] += count
    for id_ in lost - fielded:
        raise InputError(f"{file} fields {fielded[id_]} × {nation.name_of(id_)}, so it cannot lose {lost[id_]}.")
    if rout is None:
        raise ImpossibleError(f"{file} has no Rout Level: {sheet.ratio_sum} Finish the army first.")
    if not sheet.verdict.legal:
        terminal.warn(f"The army is {sheet.verdict.status}. 'gboh check' gives the reasons.")
    total = sum(row.loss * lost[row.piece.id] for row in sheet.rows)
    left = max(0, rout.routs_at - total)
    if as_json:
        shared.print_json({"losses": total, "routs_at": rout.routs_at, "left": left, "routed": not left, "lost": lost})
        return
    shown = [row for row in sheet.rows if lost[row.piece.id] or not lost]
    rows: list[list[Cell]] = [[r.name, r.number, lost[r.piece.id], r.loss, r.loss * lost[r.piece.id]] for r in shown]
    blocks: list[Block] = [Table(["Counter", "Fielded", "Lost", "Each", "Losses"], rows), Text("")]
    blocks.append(
        Text(
            f"Losses {total}, routs at {rout.routs_at}: " + (f"{left} to go." if left else "ROUTED."),
            "strong" if left else "bad",
        )
    )
    notes = [LOSS_REMINDER, ESTIMATED] if count_estimated(row.piece for row in shown) else [LOSS_REMINDER]
    terminal.show_blocks([*blocks, *(Text(note, "quiet") for note in notes)])


def match(
    first: Annotated[Path, typer.Argument(metavar="A", help="One side's army file.")],
    second: Annotated[Path, typer.Argument(metavar="B", help="The other side's.")],
    outputs: shared.OutputsOption = None,
    allies_a: Annotated[
        list[Path] | None,
        typer.Option("--ally-a", metavar="ARMY", help="An ally of A, for a team game. May be repeated."),
    ] = None,
    allies_b: Annotated[
        list[Path] | None, typer.Option("--ally-b", metavar="ARMY", help="An ally of B. May be repeated.")
    ] = None,
    rules: shared.RulesOption = None,
) -> None:
    """Write the sheet for a battle between two armies."""
    from gboh.reports.match_sheet import Side, match_sheet

    setting = Setting(rules)

    def side(files: list[Path]) -> Side:
        armies = [setting.judge(file) for file in files]
        names = (one.army.player or one.army.name or file.stem for one, file in zip(armies, files, strict=True))
        return Side(" and ".join(names), armies)

    sides = side([first, *(allies_a or [])]), side([second, *(allies_b or [])])
    if sides[0].name == sides[1].name:
        sides = replace(sides[0], name=f"{sides[0].name} (A)"), replace(sides[1], name=f"{sides[1].name} (B)")
    box = [nation for nation in setting.catalog.readable()[0] if nation.shipped]
    deliver(match_sheet(sides, box), outputs or [], setting.disk)
    if not all(army.legal for one in sides for army in one.armies):
        terminal.warn("An army is not legal, and the sheet says so. 'gboh check' gives the reasons.")
        raise typer.Exit(1)
