"""The commands that look at nations."""

import typer

from gboh.cli import options as shared
from gboh.cli.options import Setting
from gboh.cli.wording import explained
from gboh.errors import GbohError, ImpossibleError
from gboh.files import places
from gboh.render import terminal
from gboh.render.document import Block, Cell, Table, Text
from gboh.reports.provenance import RECONSTRUCTION, basis_of
from gboh.rules.counters import count_estimated
from gboh.rules.nation import Nation, PriceSource
from gboh.rules.rout import level_text
from gboh.rules.terms import Terms


def nations(rules: shared.RulesOption = None, as_json: shared.JsonOption = False) -> None:
    """List the nations: those that come with gboh, and your own."""
    setting = Setting(rules)
    found = [Terms(nation, setting.rules) for nation in all_nations(setting)]
    if as_json:
        shared.print_json([_summary(terms) for terms in found])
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
        Text(f"Your own lists go in {places.own_lists()}"),
    ])  # fmt: skip


def all_nations(setting: Setting) -> list[Nation]:
    """Those that the rules allow. A list that cannot be read does not hide the others."""
    found, errors = setting.catalog.readable()
    for error in errors:
        terminal.warn(str(error))
    for path in setting.catalog.hidden:
        terminal.warn(f"{path}: another list already has this id, so it is passed over. Rename the file.")
    setting.warn_of_typos(found)
    return [nation for nation in found if setting.rules.allows(nation)]


def _summary(terms: Terms) -> dict[str, object]:
    nation = terms.nation
    return {
        **{key: getattr(nation, key) for key in ("id", "name", "game", "roman", "shipped")},
        "limits": terms.limits,
        "estimated": count_estimated(nation.pieces.values()),
    }


def show(nation: shared.NationArgument, rules: shared.RulesOption = None, as_json: shared.JsonOption = False) -> None:
    """Show a nation's counters, prices, cycles, leaders and notes."""
    from gboh.files.nation_text import full_data
    from gboh.reports.list_sheet import list_sheet

    setting = Setting(rules)
    terms = Terms(setting.catalog.find(nation), setting.rules)
    setting.warn_of_typos([terms.nation])
    if as_json:
        shared.print_json(full_data(terms))
    else:
        terminal.show(list_sheet(terms, names=terminal.width() >= 99))


def compare(
    names: shared.NationsArgument = None,
    doctrine: shared.DoctrineOption = False,
    rules: shared.RulesOption = None,
    collection: shared.CollectionOption = None,
    seconds: shared.TimeOption = shared.SECONDS,
    as_json: shared.JsonOption = False,
) -> None:
    """Set nations side by side: the exact range of their legal armies."""
    from gboh.engine.compare import ranges

    setting, results, worst = Setting(rules, collection), [], 0
    for nation in [setting.catalog.find(name) for name in names] if names else all_nations(setting):
        try:
            results.append(
                (
                    nation,
                    ranges(Terms(nation, setting.rules, doctrine), setting.owned(nation), shared.clock(seconds)),
                )
            )
        except GbohError as error:
            terminal.warn(f"{nation.name}: {explained(error)}")
            worst = max(worst, 1 if isinstance(error, ImpossibleError) else 2)
    if as_json:
        shared.print_json([
            {"id": nation.id, "name": nation.name, "rout_level": [n / 100 for n in found.rout_level]}
            | {"counters": found.counters, "spent": found.spent}
            for nation, found in results
        ])  # fmt: skip
    elif results:
        rows = [
            [nation.name + ("*" if count_estimated(nation.pieces.values()) else "")]
            + [
                " to ".join(texts)
                for texts in (
                    map(level_text, found.rout_level),
                    map(str, found.counters),
                    map(str, found.spent),
                )
            ]
            for nation, found in results
        ]
        notes = ["The least and the most that any legal army has. Counters leave out leaders."]
        notes += ["* Has estimated ratings."] * any(row[0].endswith("*") for row in rows)
        notes += [RECONSTRUCTION] * any(nation.prices is PriceSource.FORMULA for nation, _ in results)
        blocks: list[Block] = [Table(["Nation", "Rout Level", "Counters", "Spent"], rows), Text("")]
        terminal.show_blocks([*blocks, *map(Text, notes)])
    raise typer.Exit(worst)
