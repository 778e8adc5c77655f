"""The commands that explain a price, and test it against shock."""

from typing import Annotated, Any

import typer

from gboh.cli import options as shared
from gboh.cli import terminal
from gboh.cli.inputs import named_nations
from gboh.cli.outputs import Delivery
from gboh.core.lists import price_counter, price_leader
from gboh.disk.workspace import Workspace
from gboh.errors import InputError
from gboh.render.document import Paper, Table, Text
from gboh.reports.audit_sheet import audit as audited
from gboh.reports.audit_sheet import audit_sheet
from gboh.reports.provenance import RECONSTRUCTION
from gboh.rules.counters import TYPES, Role

USAGE = (
    "Give a counter's ratings, as in 'gboh price --type HI --tq 5 --size 10', "
    "or a leader's, as in 'gboh price --role OC --initiative 7 --range 9'."
)


def _rating(name: str, about: str) -> Any:
    return typer.Option(f"--{name}", metavar="N", help=about)


def price(
    type_: Annotated[
        str | None, typer.Option("--type", metavar="TYPE", help=f"A counter's type: {' '.join(TYPES)}.")
    ] = None,
    tq: Annotated[int | None, _rating("tq", "Its Troop Quality.")] = None,
    size: Annotated[int | None, _rating("size", "Its size.")] = None,
    missile: Annotated[str | None, typer.Option(metavar="CODES", help="Its missiles, such as J or J,A.")] = None,
    ma: Annotated[str | None, _rating("ma", "Its Movement Allowance, if not the usual for the type.")] = None,
    doctrine: Annotated[bool, typer.Option("--doctrine", help="Its price as triarii under Doctrine.")] = False,
    role: Annotated[str | None, typer.Option(metavar="ROLE", help=f"A leader's role: {' '.join(Role)}.")] = None,
    initiative: Annotated[int | None, _rating("initiative", "His Initiative.")] = None,
    range_: Annotated[int | None, _rating("range", "His command range.")] = None,
    line: Annotated[float | None, _rating("line", "His line commands; 0.5 if limited.")] = None,
    strategy: Annotated[int | None, _rating("strategy", "His strategy rating.")] = None,
    charisma: Annotated[int | None, _rating("charisma", "His charisma.")] = None,
    combat: Annotated[int | None, _rating("combat", "His personal combat rating.")] = None,
    elite: Annotated[bool, typer.Option("--elite", help="He can have Elite Initiative.")] = False,
    heroic: Annotated[bool, typer.Option("--heroic", help="He has Heroic Charisma.")] = False,
    rules: shared.RulesOption = None,
    as_json: shared.JsonOption = False,
) -> None:
    """Show the price formula's arithmetic for any ratings."""
    counter = _given(type=type_, tq=tq, size=size, missile=missile, ma=ma, doctrine=doctrine or None)
    leader = _given(role=role, initiative=initiative, range=range_, strategy=strategy, charisma=charisma, combat=combat)
    leader |= _given(
        line=int(line) if line is not None and line.is_integer() else line,
        elite=elite or None,
        heroic=heroic or None,
    )
    if bool(counter) == bool(leader) or (counter and None in (type_, tq, size)) or (leader and role is None):
        raise InputError(USAGE)
    setup = Workspace(rules).setup
    quote = price_counter(counter, setup) if counter else price_leader(leader, setup)
    if as_json:
        lines = [{"what": what, "sum": sum_, "result": float(result)} for what, sum_, result in quote.lines]
        shared.print_json({"cost": quote.prices if len(quote.prices) > 1 else quote.prices[0], "lines": lines})
        return
    rows = [[what, sum_, f"{result.normalize():f}"] for what, sum_, result in quote.lines]
    how = " (no, partial and full Elite Initiative)" if len(quote.prices) > 1 else ""
    total = Text(f"Price, rounded: {' / '.join(map(str, quote.prices))}{how}", "strong")
    terminal.show_blocks([Table(["Step", "Sum", "Result"], rows), Text(""), total, Text(RECONSTRUCTION)])


def _given(**values: object) -> dict[str, object]:
    return {key: value for key, value in values.items() if value is not None}


def audit(
    names: shared.NationsArgument = None,
    rules: shared.RulesOption = None,
    outputs: shared.OutputsOption = None,
    paper: shared.PaperOption = Paper.LETTER,
    force: shared.ForceOption = False,
    as_json: shared.JsonOption = False,
) -> None:
    """Set each counter's price against its record in shock."""
    workspace = Workspace(rules)
    nations = named_nations(names, workspace)
    found = audited(nations, workspace.setup)
    Delivery(outputs, paper, force).send(audit_sheet(found), workspace.disk, found.to_json() if as_json else None)
