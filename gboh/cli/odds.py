"""The odds command."""

from typing import Annotated

import typer

from gboh.cli import options as shared
from gboh.cli.outputs import deliver_or_json
from gboh.disk.workspace import Workspace
from gboh.errors import InputError
from gboh.reports.odds_sheet import counter_of, odds_sheet, shock
from gboh.rules.counters import Counter
from gboh.shock.charts import Aspect
from gboh.shock.clash import Attack


def odds(
    attacker: Annotated[str, typer.Argument(metavar="ATTACKER", help="NATION:COUNTER, as in greek:theban-block.")],
    defender: Annotated[str, typer.Argument(metavar="DEFENDER", help="NATION:COUNTER.")],
    aspect: Annotated[
        Aspect, typer.Option("--from", case_sensitive=False, help="Where the defender is hit.")
    ] = Aspect.FRONT,
    attacker_hits: Annotated[int, typer.Option(metavar="N", help="Hits that the attacker has already.")] = 0,
    defender_hits: Annotated[int, typer.Option(metavar="N", help="Hits that the defender has already.")] = 0,
    standing: Annotated[bool, typer.Option("--standing", help="The attacker did not move.")] = False,
    shift: Annotated[int, typer.Option(metavar="N", help="Columns to the right, or with a minus, to the left.")] = 0,
    modifier: Annotated[int, typer.Option(metavar="N", help="Added to the roll on the results chart.")] = 0,
    rules: shared.RulesOption = None,
    outputs: shared.OutputsOption = None,
    as_json: shared.JsonOption = False,
) -> None:
    """Work out the exact odds of one counter's shock attack on another."""
    workspace = Workspace(rules)
    first, second = _counter(attacker, "The attacker", workspace), _counter(defender, "The defender", workspace)
    found = shock(first, second, Attack(aspect, not standing, shift, modifier), (attacker_hits, defender_hits))
    deliver_or_json(odds_sheet(found), outputs, workspace.disk, found.to_json() if as_json else None)


def _counter(typed: str, who: str, workspace: Workspace) -> Counter:
    nation, _, name = typed.rpartition(":")
    try:
        if not nation.strip() or not name.strip():
            raise InputError(f"'{typed}' is not a nation and a counter.", "Write it as in greek:theban-block.")
        return counter_of(workspace.lists.find(nation), name)
    except InputError as error:
        raise error.at(who) from None
