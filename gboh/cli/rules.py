"""The commands for a club's own rules and lists."""

from pathlib import Path
from typing import Annotated

import typer

from gboh.cli import options as shared
from gboh.cli import terminal
from gboh.cli.inputs import all_nations, named_nations
from gboh.cli.options import group
from gboh.cli.outputs import Delivery, consent, print_code
from gboh.cli.wording import warn_of
from gboh.core import shipped
from gboh.core.lists import club_pack, twins
from gboh.disk.access import Output
from gboh.disk.workspace import Workspace
from gboh.in_force.fingerprints import rules_fingerprint
from gboh.notation.packs import pack_code, pack_text
from gboh.render.document import Paper, Table, Text
from gboh.render.formats import format_of
from gboh.reports.price_sheet import price_sheet
from gboh.reports.provenance import rules_title
from gboh.search.clock import DEFAULT_SECONDS
from gboh.words import listed

app = group("See the formats, see what rules change, and make a club pack.")


@app.command()
def formats() -> None:
    """List the formats that --rules knows by name."""
    rows = [[name, one.about, rules_fingerprint(one.rules)] for name, one in shipped.formats().items()]
    how = Text("Pick one as in 'gboh build NATION --rules tournament'.")
    terminal.show_blocks([Table(["Format", "Is", "Fingerprint"], rows, (1,)), Text(""), how])


@app.command()
def show(
    rules: Annotated[Path, typer.Argument(metavar="RULES", help="A rules file, a format, or a club pack or its link.")],
    names: shared.NationsArgument = None,
    outputs: shared.OutputsOption = None,
    points: shared.PointsOption = None,
    seconds: shared.TimeOption = DEFAULT_SECONDS,
    paper: shared.PaperOption = Paper.LETTER,
    force: shared.ForceOption = False,
) -> None:
    """Show what the rules change, with old and new prices, and whether each nation is playable."""
    workspace = Workspace(rules, points=points)
    nations = named_nations(names, workspace)
    warn_of(workspace.setup.typos(nations) if names else [])
    Delivery(outputs, paper, force).send(price_sheet(nations, workspace.setup.rules, seconds), workspace.disk)


@app.command()
def pack(
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="The pack to write (.toml). Without it, its code is printed."
        ),
    ] = None,
    lists: Annotated[
        list[Path] | None,
        typer.Option("--list", metavar="FILE", help="A further list file to put in. May be repeated."),
    ] = None,
    points: shared.PointsOption = None,
    rules: shared.RulesOption = None,
    force: shared.ForceOption = False,
) -> None:
    """Put the rules and your own lists into one file or code for your club."""
    workspace = Workspace(rules, points=points)
    all_nations(workspace)  # It warns of lists that cannot be read.
    made = club_pack(workspace.setup, map(workspace.lists.at, lists or []))
    warn_of(twins(made, workspace.setup))
    if output is None:
        print_code(pack_code(made))
        return
    format_of(output, [".toml"])
    workspace.disk.write([Output(output, pack_text(made).encode())], consent(force))
    names = listed(nation.name for nation in made.lists)
    terminal.say(f"Wrote {output}, with {rules_title(made.rules)}. Lists: {names}.")
    terminal.say(f"Members open it in the app, or add --rules {output} to a command.")
