"""The commands that look at nations and their prices."""

from pathlib import Path
from typing import Annotated, Any

import typer

from gboh.armies import shipped
from gboh.armies.owning import Can, fielding
from gboh.cli import options as shared
from gboh.cli import terminal
from gboh.cli.inputs import all_nations, named_nations
from gboh.cli.outputs import deliver
from gboh.cli.wording import exit_status, warn_of
from gboh.disk.lists import own_lists
from gboh.disk.workspace import Workspace
from gboh.errors import GbohError, InputError
from gboh.in_force.terms import Terms
from gboh.rules.counters import TYPES, Role, count_estimated
from gboh.search.clock import DEFAULT_SECONDS
from gboh.sheets.columns import key, used_in
from gboh.sheets.provenance import RECONSTRUCTION, basis_of
from gboh.sheets.render.sheet import Cell, Paper, Table, Text, section

FieldingOption = Annotated[
    Path | None, typer.Option("--collection", metavar="FILE", help="Say which nations your counters can field.")
]
FIGURES_WIDTH = 48  # of a row of a list, without its name and id
PRICE_USAGE = (
    "Give a counter's ratings, as in 'gboh price --type HI --tq 5 --size 10', "
    "or a leader's, as in 'gboh price --role OC --initiative 7 --range 9'."
)


def nations(
    rules: shared.RulesOption = None, collection: FieldingOption = None, as_json: shared.JsonOption = False
) -> None:
    """List the nations: those that come with gboh, and your own."""
    workspace = Workspace(rules, collection)
    found = [Terms(nation, workspace.setup.rules) for nation in all_nations(workspace)]
    fieldings = {terms.nation.id: fielding(terms, workspace.setup) for terms in found} if collection else {}
    if as_json:
        can = {id_: {"can_field": one.can if one else Can.NO} for id_, one in fieldings.items()}
        shared.print_json([_summary(terms) | can.get(terms.nation.id, {}) for terms in found])
        return
    rows: list[list[Cell]] = [
        [
            t.nation.id,
            t.nation.name,
            "/".join(str(band.limit) for band in t.bands.values()),
            basis_of(t.nation),
        ]
        for t in found
    ]
    terminal.show_blocks([
        Table(["Id", "Nation", "Limits", "Ratings"], rows, (0, 1, 3)),
        Text(""),
        Text("Limits are for Infantry, Mounted and Leaders. 'gboh show ID' gives a whole list."),
        Text(f"Your own lists go in {own_lists()}"),
        *section("With your collection", [f"{id_}: {one}" for id_, one in fieldings.items() if one]),
    ])  # fmt: skip


def _summary(terms: Terms) -> dict[str, object]:
    nation = terms.nation
    return {
        "id": nation.id,
        "name": nation.name,
        "game": nation.command_rules,
        "roman": nation.roman,
        "shipped": nation.shipped,
        "limits": terms.limits,
        "estimated": count_estimated(nation.pieces.values()),
    }


def show(
    nation: shared.NationArgument,
    points: shared.PointsOption = None,
    rules: shared.RulesOption = None,
    as_json: shared.JsonOption = False,
) -> None:
    """Show a nation's counters, prices, cycles, leaders and notes."""
    from gboh.documents.list_file import full_data
    from gboh.sheets.list_sheet import list_sheet

    workspace = Workspace(rules)
    terms = Terms(workspace.lists.find(nation), workspace.setup.rules, points=points)
    warn_of(workspace.setup.typos([terms.nation]))
    if as_json:
        shared.print_json(full_data(terms))
    else:
        pieces, armies = terms.pieces.values(), shipped.starting_armies(terms.nation)
        room = terminal.width() - FIGURES_WIDTH - max((len(piece.id) for piece in pieces), default=0)
        sheet = list_sheet(terms, names=all(len(piece.name) <= room for piece in pieces))
        sheet.blocks += section("Abbreviations", [line.text for line in key(used_in(sheet.blocks, terms.nation))])
        sheet.blocks += section(
            "Starting armies, for 'gboh build --start'", [f"{id_}: {one.about}" for id_, one in armies.items()]
        )
        terminal.show(sheet)


def compare(
    names: shared.NationsArgument = None,
    points: shared.PointsOption = None,
    doctrine: shared.DoctrineOption = False,
    rules: shared.RulesOption = None,
    collection: shared.CollectionOption = None,
    seconds: shared.TimeOption = DEFAULT_SECONDS,
    outputs: shared.OutputsOption = None,
    paper: shared.PaperOption = Paper.LETTER,
    force: shared.ForceOption = False,
    as_json: shared.JsonOption = False,
) -> None:
    """Set nations side by side: a typical army, fair opponents, and the range of their legal armies."""
    from gboh.sheets.comparison import comparison, comparison_sheet, profile

    workspace, profiles, worst = Workspace(rules, collection), [], 0
    for nation in named_nations(names, workspace):
        try:
            terms, owned = Terms(nation, workspace.setup.rules, doctrine, points), workspace.setup.owned(nation)
            profiles.append(profile(terms, owned, shared.clock(seconds)))
        except GbohError as error:
            warn_of([error.note], nation.name)
            worst = max(worst, exit_status(error))
    found = comparison(profiles)
    if profiles:
        deliver(comparison_sheet(found), workspace.disk, outputs, paper, force, found.to_json() if as_json else None)
    elif as_json:
        shared.print_json([])
    raise typer.Exit(worst)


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
    from gboh.armies.lists import price_counter, price_leader

    counter = _given(type=type_, tq=tq, size=size, missile=missile, ma=ma, doctrine=doctrine or None)
    leader = _given(role=role, initiative=initiative, range=range_, strategy=strategy, charisma=charisma, combat=combat)
    leader |= _given(
        line=int(line) if line is not None and line.is_integer() else line,
        elite=elite or None,
        heroic=heroic or None,
    )
    if bool(counter) == bool(leader) or (counter and None in (type_, tq, size)) or (leader and role is None):
        raise InputError(PRICE_USAGE)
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
    from gboh.sheets import prices

    workspace = Workspace(rules)
    found = prices.audit(named_nations(names, workspace), workspace.setup)
    deliver(prices.audit_sheet(found), workspace.disk, outputs, paper, force, found.to_json() if as_json else None)
