"""The commands for a club's own lists and rules."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from gboh.armies import lists, shipped
from gboh.cli import options as shared
from gboh.cli import terminal
from gboh.cli.inputs import all_nations, named_nations, report_unusable
from gboh.cli.options import group
from gboh.cli.outputs import consent, deliver, print_code, say_written
from gboh.cli.wording import WORDING, typed, warn_of
from gboh.disk.access import Output
from gboh.disk.lists import own_lists
from gboh.disk.swap import real
from gboh.disk.workspace import Workspace
from gboh.documents.catalog import list_id
from gboh.documents.packs import pack_code, pack_text
from gboh.documents.text import check_size
from gboh.engine.lint import Remark, playable
from gboh.errors import GbohError, InputError
from gboh.in_force.fingerprints import rules_fingerprint
from gboh.rules.nation import CommandRules, PriceSource
from gboh.search.clock import DEFAULT_SECONDS
from gboh.sheets.provenance import rules_title
from gboh.sheets.render.formats import SHEET_FORMATS, format_of
from gboh.sheets.render.sheet import Block, Paper, Table, Text, section
from gboh.words import listed

list_app = group("Start, import, export and lint nation lists.")
rules_app = group("See the formats, see what rules change, and make a club pack.")
IMPORT_LINT_SECONDS = 1.0
EXAMPLE_ROWS = """
# Put rows like these between the brackets after "counters", each in its own part and without the #.
# { id = "phalanx", name = "Phalanx", type = "PH", hexes = 2, size = 10, tq = 7, max = 12 },
# { id = "horse", name = "Heavy horse", type = "HC", size = 4, tq = 7, max = 16 },
# { id = "king", name = "The king", role = "OC", initiative = 6, commands = { SC = 4 } },
# { id = "general", name = "General", role = "SC", initiative = 4, max = 4 },
"""
FitOption = Annotated[bool, typer.Option("--fit", help="Give the list a house split that makes it playable.")]


@list_app.command()
def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The new nation's name.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The .xlsx or .toml to fill in.")],
    origin: Annotated[
        str | None, typer.Option("--from", metavar="NATION", help="The list to copy. Without it, the new one is blank.")
    ] = None,
    author: Annotated[str, typer.Option(metavar="NAME", help="Whose list it is.", show_default=False)] = "",
    force: shared.ForceOption = False,
) -> None:
    """Start a nation of your own, blank or as a copy of any list."""
    from gboh.sheets.list_sheet import list_as

    format_, workspace = format_of(output, [".xlsx", ".toml"]), Workspace()
    copied = workspace.lists.find(origin) if origin else None
    if copied and (path := workspace.lists.path_of(copied)) and real(path) == real(output):
        raise InputError("this is the list to be copied.", "Give the copy a file of its own.", output)
    nation = lists.new_list(list_id(output), name, author, copied)
    data = list_as(nation, format_, workspace.setup)
    is_blank_text = format_ == ".toml" and not copied
    workspace.disk.write([Output(output, data + EXAMPLE_ROWS.encode() * is_blank_text)], consent(force))
    say_written([output])
    then = ("import", output, "-o", output.with_suffix(".toml")) if format_ == ".xlsx" else ("lint", output)
    to_do = "Give it a row for each kind of counter and each leader."
    if copied:
        to_do = f"It is a copy of {copied.name}, with {lists.contents(nation)}. Change what you like."
    terminal.say(f"{to_do} Then run: {typed('list', *then)}")
    own_id = "" if workspace.lists.shipped(nation.id) else nation.id  # The new file may be among the lists by now.
    if other := lists.list_with_same_name(replace(nation, id=own_id), workspace.setup):
        terminal.warn(f"There is a list called {other.own_name} already. Another name would tell them apart.")


@list_app.command("import")
def import_(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE", help="An xlsx, xls, ods, csv, tsv or txt file. A second may hold the leaders."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="LIST", help="The list file to write (.toml).")],
    sheets: Annotated[
        list[str] | None, typer.Option("--sheet", metavar="NAME", help="The sheet to read. May be repeated.")
    ] = None,
    army: Annotated[str | None, typer.Option(metavar="NAME", help="The army to read, if there are several.")] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="A text file's encoding, such as mac-roman, if accents go wrong.")
    ] = None,
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="The nation's name.")] = None,
    game: Annotated[
        CommandRules | None, typer.Option(case_sensitive=False, help="Whose command rules it plays by.")
    ] = None,
    roman: Annotated[bool | None, typer.Option("--roman/--no-roman", help="Whether it has the Roman limits.")] = None,
    prices: Annotated[PriceSource | None, typer.Option(help="Whose prices the sheet has.")] = None,
    corrects: Annotated[
        str | None, typer.Option(metavar="NATION", help="The nation of ours whose list it replaces.")
    ] = None,
    author: Annotated[str | None, typer.Option(metavar="NAME", help="Whose list or correction it is.")] = None,
    fit: FitOption = False,
    force: shared.ForceOption = False,
) -> None:
    """Make a list file from a spreadsheet."""
    format_of(output, [".toml"])
    workspace = Workspace()
    given = {"name": name, "game": game, "roman": roman, "prices": prices, "author": author}
    given["corrects"] = corrects and workspace.lists.find(corrects).id
    given = {key: value for key, value in given.items() if value is not None}
    request = lists.ImportRequest(list_id(output), sheets or (), army, given, fit, encoding)
    contents = {str(file): workspace.disk.read(file) for file in files}
    seconds = DEFAULT_SECONDS if fit else IMPORT_LINT_SECONDS
    nation, text, report, remarks, is_linted = lists.import_list(contents, request, workspace.setup, seconds)
    check_size(text.encode(), str(output))
    workspace.disk.write([Output(output, text.encode())], consent(force))

    verdict = "The list is playable." if playable(remarks) else "The list is not playable yet."
    if not is_linted:
        verdict = f"The list is too large to lint at once. Run 'gboh list lint {output}'."
    blocks: list[Block] = [Text(f"Wrote {output}: {lists.contents(nation)}.", "strong")]
    for heading, lines in report.sections(WORDING).items():
        blocks += section(heading, lines)
    blocks += section("What lint says", [_remark(remark) for remark in remarks])
    verdict += " Some rows were not read: see above." if report.unread else ""
    verdict += " Some counts were not given: see above." if report.counts else ""
    blocks += [Text(""), Text(verdict, "strong")]
    if not nation.corrects and (ours := lists.list_named_like(nation, workspace.setup.lists_of_the_boxes())):
        blocks.append(
            Text(f"It is a new nation, and {ours.name} stays. To replace that list, add --corrects {ours.id}.")
        )
    terminal.show_blocks(blocks + [Text(f"To have it replace {nation.id}, keep it in {own_lists()}")] * nation.corrects)


@list_app.command()
def export(
    nation: shared.NationArgument,
    outputs: Annotated[
        list[Path],
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A .toml or .xlsx to edit, or a .html, .pdf, .txt, .md or .bbcode to read.",
        ),
    ],
    paper: shared.PaperOption = Paper.LETTER,
    force: shared.ForceOption = False,
) -> None:
    """Write a list to edit or to print."""
    from gboh.sheets.list_sheet import list_as

    workspace = Workspace()
    found = workspace.lists.find(nation)
    formats = {path: format_of(path, (".toml", *SHEET_FORMATS)) for path in outputs}
    files = [Output(path, list_as(found, format_, workspace.setup, paper)) for path, format_ in formats.items()]
    workspace.disk.write(files, consent(force))
    say_written(formats)
    if ".toml" in formats.values():
        terminal.say(f"To build from it, name this file. Or give it a new name, and put it in {own_lists()}")


@list_app.command("lint")
def lint_(
    names: shared.NationsArgument = None,
    fit: FitOption = False,
    rules: shared.RulesOption = None,
    seconds: shared.TimeOption = DEFAULT_SECONDS,
    as_json: shared.JsonOption = False,
) -> None:
    """Say whether lists are playable, and what is odd in them."""
    workspace, worst = Workspace(rules), 0
    for name in names or workspace.lists.ids:
        try:
            nation = workspace.lists.find(name)
            _, remarks, fitted = lists.lint(nation, workspace.setup, shared.clock(seconds), fit)
            if fit and fitted:
                workspace.lists.save_fit(nation, fitted)
        except GbohError as error:
            worst = report_unusable("nation", name, error, as_json)
            continue
        worst = max(worst, 0 if playable(remarks) else 1)
        if as_json:
            findings = [
                {"code": r.code, "severity": r.severity, "category": r.category, "message": r.message(WORDING)}
                for r in remarks
            ]
            split = fitted and fitted.limits
            shared.print_json(
                {"nation": name, "playable": playable(remarks), "findings": findings, "house_split": split}
            )
        else:
            terminal.say(
                "\n  ".join([f"{name}: {'playable' if playable(remarks) else 'NOT PLAYABLE'}", *map(_remark, remarks)])
            )
    raise typer.Exit(worst)


@rules_app.command()
def formats() -> None:
    """List the formats that --rules knows by name."""
    rows = [[name, one.about, rules_fingerprint(one.rules)] for name, one in shipped.formats().items()]
    how = Text("Pick one as in 'gboh build NATION --rules tournament'.")
    terminal.show_blocks([Table(["Format", "Is", "Fingerprint"], rows, (1,)), Text(""), how])


@rules_app.command()
def show(
    rules: Annotated[Path, typer.Argument(metavar="RULES", help="A rules file, a format, or a club pack or its link.")],
    names: shared.NationsArgument = None,
    outputs: shared.OutputsOption = None,
    points: shared.PointsOption = None,
    seconds: shared.TimeOption = DEFAULT_SECONDS,
    paper: shared.PaperOption = Paper.LETTER,
    force: shared.ForceOption = False,
) -> None:
    """Show what the rules change. That includes old and new prices, and whether each nation is playable."""
    from gboh.sheets.prices import price_sheet

    workspace = Workspace(rules, points=points)
    nations = named_nations(names, workspace)
    warn_of(workspace.setup.typos(nations) if names else [])
    deliver(price_sheet(nations, workspace.setup.rules, seconds), workspace.disk, outputs, paper, force)


@rules_app.command()
def pack(
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="The pack to write (.toml). Without it, its code is printed."
        ),
    ] = None,
    more_lists: Annotated[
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
    made = lists.club_pack(workspace.setup, map(workspace.lists.at, more_lists or []))
    warn_of(lists.lookalike_warnings(made, workspace.setup))
    if output is None:
        print_code(pack_code(made))
        return
    format_of(output, [".toml"])
    workspace.disk.write([Output(output, pack_text(made).encode())], consent(force))
    names = listed(nation.name for nation in made.lists)
    terminal.say(f"Wrote {output}, with {rules_title(made.rules)}. Lists: {names}.")
    terminal.say(f"Members open it in the app, or add --rules {output} to a command.")


def _remark(remark: Remark) -> str:
    return f"{remark.severity}: {remark.message(WORDING)} [{remark.code}]"
