"""The commands that work out the odds of a shock or a volley. They need no army, and so start sooner."""

from typing import Annotated

import typer

from gboh.cli import options as shared
from gboh.cli.outputs import deliver
from gboh.disk.workspace import Workspace
from gboh.errors import InputError
from gboh.rules.counters import Counter
from gboh.sheets.render.sheet import Paper
from gboh.sheets.table.odds_sheet import counter_of, fire_sheet, odds_sheet, shock
from gboh.sheets.table.odds_sheet import fire as fired
from gboh.shock.charts import Aspect
from gboh.shock.clash import Attack

_AS_IN = "NATION:COUNTER, as in {}."
_FURTHER = "A further {}, given once or twice."
_HITS = "Hits that the {} has already. Repeat it for each further one."


def odds(
    attacker: Annotated[str, typer.Argument(metavar="ATTACKER", help=_AS_IN.format("greek:theban-block"))],
    defender: Annotated[str, typer.Argument(metavar="DEFENDER", help="NATION:COUNTER.")],
    with_attacker: Annotated[
        list[str] | None, typer.Option(metavar="NATION:COUNTER", help=_FURTHER.format("attacker"))
    ] = None,
    with_defender: Annotated[
        list[str] | None, typer.Option(metavar="NATION:COUNTER", help=_FURTHER.format("defender"))
    ] = None,
    support: Annotated[int, typer.Option(metavar="N", help="Phalanxes beside a defending phalanx, up to 2.")] = 0,
    aspect: Annotated[
        Aspect, typer.Option("--from", case_sensitive=False, help="Where the defender is hit.")
    ] = Aspect.FRONT,
    attacker_hits: Annotated[list[int] | None, typer.Option(metavar="N", help=_HITS.format("attacker"))] = None,
    defender_hits: Annotated[list[int] | None, typer.Option(metavar="N", help=_HITS.format("defender"))] = None,
    standing: Annotated[bool, typer.Option("--standing", help="The attacker did not move.")] = False,
    shift: Annotated[int, typer.Option(metavar="N", help="Columns to the right, or with a minus, to the left.")] = 0,
    modifier: Annotated[int, typer.Option(metavar="N", help="Added to the roll on the results chart.")] = 0,
    rules: shared.RulesOption = None,
    outputs: shared.OutputsOption = None,
    paper: shared.PaperOption = Paper.LETTER,
    force: shared.ForceOption = False,
    as_json: shared.JsonOption = False,
) -> None:
    """Work out the exact odds of a shock attack, with up to three counters a side."""
    workspace = Workspace(rules)
    attackers = [_counter(typed, "The attacker", workspace) for typed in (attacker, *(with_attacker or ()))]
    defenders = [_counter(typed, "The defender", workspace) for typed in (defender, *(with_defender or ()))]
    attack = Attack(aspect, not standing, shift, modifier, support)
    found = shock(attackers, defenders, attack, (attacker_hits or (), defender_hits or ()))
    deliver(odds_sheet(found), workspace.disk, outputs, paper, force, found.to_json() if as_json else None)


def fire(
    firer: Annotated[str, typer.Argument(metavar="FIRER", help=_AS_IN.format("persian:dahae"))],
    target: Annotated[str, typer.Argument(metavar="TARGET", help="NATION:COUNTER.")],
    range_: Annotated[int, typer.Option("--range", metavar="N", help="The range in hexes.")] = 1,
    moved: Annotated[bool, typer.Option("--moved", help="The firer has moved.")] = False,
    aspect: Annotated[
        Aspect, typer.Option("--from", case_sensitive=False, help="Where the target is hit.")
    ] = Aspect.FRONT,
    rules: shared.RulesOption = None,
    outputs: shared.OutputsOption = None,
    paper: shared.PaperOption = Paper.LETTER,
    force: shared.ForceOption = False,
    as_json: shared.JsonOption = False,
) -> None:
    """Work out the chance that one counter's missiles hit another."""
    workspace = Workspace(rules)
    counters = _counter(firer, "The firer", workspace), _counter(target, "The target", workspace)
    found = fired(*counters, range_, moved, aspect)
    deliver(fire_sheet(found), workspace.disk, outputs, paper, force, found.to_json() if as_json else None)


def _counter(typed: str, who: str, workspace: Workspace) -> Counter:
    nation, _, name = typed.rpartition(":")
    try:
        if not nation.strip() or not name.strip():
            raise InputError(f"'{typed}' is not a nation and a counter.", "Write it as in greek:theban-block.")
        return counter_of(workspace.lists.find(nation), name)
    except InputError as error:
        raise error.at(who) from None
