"""The commands that look at nations."""

from pathlib import Path
from typing import Annotated

import typer

from gboh.cli import options as shared
from gboh.cli import terminal
from gboh.cli.inputs import all_nations, named_nations
from gboh.cli.wording import warn_of
from gboh.core import shipped
from gboh.core.owning import Can, fielding
from gboh.disk.lists import own_lists
from gboh.disk.workspace import Workspace
from gboh.errors import GbohError, ImpossibleError
from gboh.in_force.terms import Terms
from gboh.render.document import Cell, Paper, Table, Text, section
from gboh.reports.abbreviations import key, used_in
from gboh.reports.provenance import basis_of
from gboh.rules.counters import count_estimated
from gboh.search.clock import DEFAULT_SECONDS

FieldingOption = Annotated[
    Path | None, typer.Option("--collection", metavar="FILE", help="Say which nations your counters can field.")
]

FIGURES_WIDTH = 48  # of a row of a list, without its name and id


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
        **{key: getattr(nation, key) for key in ("id", "name", "game", "roman", "shipped")},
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
    from gboh.notation.nation_file import full_data
    from gboh.reports.list_sheet import list_sheet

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
    from gboh.cli.outputs import Delivery
    from gboh.reports.comparison import comparison, comparison_sheet, profile

    workspace, profiles, worst = Workspace(rules, collection), [], 0
    for nation in named_nations(names, workspace):
        try:
            terms, owned = Terms(nation, workspace.setup.rules, doctrine, points), workspace.setup.owned(nation)
            profiles.append(profile(terms, owned, shared.clock(seconds)))
        except GbohError as error:
            warn_of([error.note], nation.name)
            worst = max(worst, 1 if isinstance(error, ImpossibleError) else 2)
    found = comparison(profiles)
    if profiles:
        Delivery(outputs, paper, force).send(
            comparison_sheet(found), workspace.disk, found.to_json() if as_json else None
        )
    elif as_json:
        shared.print_json([])
    raise typer.Exit(worst)
