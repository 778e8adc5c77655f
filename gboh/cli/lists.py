"""The commands for keeping lists."""

from pathlib import Path
from typing import Annotated

import typer

from gboh.cli import options as shared
from gboh.cli.options import Setting, group
from gboh.cli.outputs import say_written
from gboh.cli.wording import WORDING, explained
from gboh.disk.access import Disk, Kind, Output
from gboh.engine.lint import Remark, oddities, playable
from gboh.engine.review import Review, review
from gboh.errors import GbohError, InputError, SearchLimitError
from gboh.files import places
from gboh.files.catalog import list_id
from gboh.files.nation_text import nation_text, with_fit
from gboh.files.rows import stand_in_commander
from gboh.files.text import check_size, decode, with_line_ends_of
from gboh.render import terminal
from gboh.render.document import Block, Text, section
from gboh.render.formats import DOCUMENT_FORMATS, document_as, format_of
from gboh.rules.nation import CommandRules, Nation, PriceSource
from gboh.rules.ruleset import RULES_1996
from gboh.rules.terms import Terms
from gboh.search.clock import Clock
from gboh.words import counted, one_line

app = group("Import, export and lint nation lists.")
IMPORT_LINT_SECONDS = 1.0
FitOption = Annotated[bool, typer.Option("--fit", help="Give the list a house split that makes it playable.")]


@app.command("import")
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
    name: Annotated[str | None, typer.Option(help="The nation's name.")] = None,
    game: Annotated[
        CommandRules | None, typer.Option(case_sensitive=False, help="Whose command rules it plays by.")
    ] = None,
    roman: Annotated[bool | None, typer.Option("--roman/--no-roman", help="Whether it has the Roman limits.")] = None,
    prices: Annotated[PriceSource | None, typer.Option(help="Whose prices the sheet has.")] = None,
    fit: FitOption = False,
    force: shared.ForceOption = False,
) -> None:
    """Make a list file from a spreadsheet."""
    from gboh.spreadsheets.importer import import_list
    from gboh.spreadsheets.report import lines

    format_of(output, [".toml"])
    given = {
        key: value
        for key, value in {"name": name, "game": game, "roman": roman, "prices": prices}.items()
        if value is not None
    }
    disk = Disk()
    nation, report = import_list(
        {str(file): disk.read(file) for file in files}, list_id(output), sheets or (), army, given
    )
    try:
        clock = shared.clock() if fit else Clock(IMPORT_LINT_SECONDS)
        nation, remarks, _ = review(nation, RULES_1996, stand_in_commander(), clock, fit)
        verdict = "The list is playable." if playable(remarks) else "The list is not playable yet."
    except SearchLimitError:
        remarks, verdict = oddities(nation), f"The list is too large to lint at once. Run 'gboh list lint {output}'."
    unread = lines(report.unread, WORDING)
    data = ("".join(f"# Not read: {one_line(line)}\n" for line in unread) + nation_text(nation)).encode()
    check_size(data, str(output))
    disk.write([Output(output, data, Kind.WORK)], force)

    troops, leaders = nation.infantry.counters + nation.mounted.counters, nation.leaders.counters
    size = f"{counted(sum(c.max for c in troops), 'counter')} in {counted(len(troops), 'kind')}"
    blocks: list[Block] = [
        Text(f"Wrote {output}: {size}, and {counted(sum(one.max for one in leaders), 'leader')}.", "strong")
    ]
    blocks += section("Not read, and so not in the list", unread)
    blocks += section("Inferred", lines(report.inferred, WORDING)) + section(
        "Passed over", lines(report.passed_over, WORDING)
    )
    blocks += section("What lint says", [_remark(remark) for remark in remarks])
    verdict += " Some rows were not read: see above." if unread else ""
    terminal.show_blocks([*blocks, Text(""), Text(verdict, "strong")])


@app.command()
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
    force: shared.ForceOption = False,
) -> None:
    """Write a list to edit or to print."""
    setting = Setting()
    found, formats = (
        setting.catalog.find(nation),
        {path: format_of(path, (".toml", *DOCUMENT_FORMATS)) for path in outputs},
    )
    kinds = {".toml": Kind.WORK, ".xlsx": Kind.WORK}
    files = [
        Output(path, _list_as(found, format_), kinds.get(format_, Kind.REPORT)) for path, format_ in formats.items()
    ]
    setting.disk.write(files, force)
    say_written(formats)
    if ".toml" in formats.values():
        terminal.say(f"Use it by its path, or keep it, under a name that no nation has, in {places.own_lists()}")


def _list_as(nation: Nation, format_: str) -> bytes:
    from gboh.reports.list_sheet import list_sheet

    if format_ == ".xlsx":
        from gboh.spreadsheets.exporter import list_workbook

        return list_workbook(nation)
    return nation_text(nation).encode() if format_ == ".toml" else document_as(list_sheet(Terms(nation)), format_)


@app.command("lint")
def lint_(
    names: shared.NationsArgument = None,
    fit: FitOption = False,
    rules: shared.RulesOption = None,
    seconds: shared.TimeOption = shared.SECONDS,
    as_json: shared.JsonOption = False,
) -> None:
    """Say whether lists are playable, and what is odd in them."""
    setting, worst = Setting(rules), 0
    for name in names or setting.catalog.paths:
        try:
            _, remarks, fitted = _reviewed(name, setting, seconds, fit)
        except GbohError as error:
            message, worst = explained(error) if isinstance(error, InputError) else f"{name}: {explained(error)}", 2
            terminal.warn(message)
            if as_json:
                shared.print_json({"nation": name, "error": message})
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


def _reviewed(name: str, setting: Setting, seconds: float, fit: bool) -> Review:
    nation = setting.catalog.find(name)
    path = Path(nation.path or setting.catalog.paths[nation.id])
    data = setting.disk.read(path)
    found = review(nation, setting.rules, stand_in_commander(), shared.clock(seconds), fit)
    if fit and found.fitted:
        if nation.shipped:
            raise InputError("this list comes with gboh, and stays as it is.", "Export a copy, and fit that.", name)
        text = with_fit(decode(data, str(path)), nation, found.fitted)
        setting.disk.write([Output(path, with_line_ends_of(text, data), Kind.EDIT)])
    return found


def _remark(remark: Remark) -> str:
    return f"{remark.severity}: {remark.message(WORDING)} [{remark.code}]"
