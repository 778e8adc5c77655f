"""A nation's whole list as a sheet, or as a file."""

from dataclasses import replace

from gboh.armies.setup import Setup
from gboh.documents.list_file import nation_text
from gboh.in_force.fingerprints import is_1996
from gboh.in_force.terms import Terms
from gboh.rules.counters import TROOPS, Category, Counter, Leader, Piece, count_estimated, flagged, mark, price_text
from gboh.rules.nation import Formation, Nation
from gboh.sheets.columns import DEATH, LEADER_RATINGS, RATINGS, ROLE, ROUT, cells, filled, headings
from gboh.sheets.provenance import ESTIMATED, provenance, rule_changes, rules_title
from gboh.sheets.render.formats import sheet_as
from gboh.sheets.render.sheet import Block, Bullets, Cell, Heading, Paper, Sheet, Table, Text, section
from gboh.sheets.roster.model import cycle_in_words
from gboh.words import listed


def list_as(nation: Nation, format_: str, setup: Setup, paper: Paper = Paper.LETTER) -> bytes:
    if format_ == ".xlsx":
        from gboh.sheets.list_workbook import list_workbook

        return list_workbook(nation, setup.formula)
    if format_ == ".toml":
        return nation_text(nation, setup.formula).encode()
    return sheet_as(list_sheet(Terms(nation)), format_, paper)


def list_sheet(terms: Terms, names: bool = True) -> Sheet:
    """The list as a sheet. Each row has the id that army files use, and with `names` its name too."""
    nation, under_doctrine = terms.nation, replace(terms, doctrine=True)
    kind = "Roman" if nation.roman else "Non-Roman"
    blocks: list[Block] = [
        Text(f"{nation.id} · {kind} · {nation.command_rules.label} command rules · {terms.limit:,} points")
    ]
    blocks += [] if is_1996(terms.rules) else [Text(f"Under {rules_title(terms.rules)}.")]

    def label(piece: Piece) -> list[Cell]:
        return [flagged(piece), piece.id] if names else [piece.id + mark(piece)]

    def table(what: str, others: list[str], rows: list[list[Cell]]) -> Table:
        first = [what, "Id"] if names else [what]
        return Table([*first, *others], rows, range(len(first) + 1))

    for category in TROOPS:
        troops, rows = nation.troops(category), []
        for id_ in (counter.id for counter in troops.counters):
            counter, other = terms.counters[id_], under_doctrine.counters[id_].cost
            cost = counter.cost if other == counter.cost else f"{counter.cost} ({other})"
            rows.append([*label(counter), counter.group, *cells(RATINGS, counter), counter.max, cost, terms.loss(id_)])
        blocks += [_heading(terms, category), Text(f"Cycle: {cycle_in_words(troops.cycle)}.")]
        blocks += [
            table("Counter", ["Group", *headings(RATINGS), "Max", "Cost", ROUT.heading], rows),
            Bullets(limits_in_words(terms, category)),
        ]
    leaders = terms.pool.leaders.values()
    ratings = [ROLE, *filled(LEADER_RATINGS, leaders)]
    rows = [[*label(one), *cells(ratings, one), one.max, _prices(one), terms.loss(one.id)] for one in leaders]
    blocks += [
        _heading(terms, Category.LEADERS),
        table("Leader", [*headings(ratings), "Max", "Cost", DEATH.heading], rows),
    ]
    blocks.append(Bullets(limits_in_words(terms, Category.LEADERS)))
    blocks += section("Formations", [_formation(one, members) for one, members in nation.members.items()])
    keys = [
        (count_estimated(terms.pieces.values()) > 0, ESTIMATED),
        (terms.has_doctrine, "A cost in brackets is that under Doctrine."),
        (any(one.elite for one in leaders), "Three costs are with no, partial and full Elite Initiative."),
    ]
    blocks += section("Notes", [*(text for applies, text in keys if applies), *nation.notes])
    blocks += section("Rules that differ from 1996", rule_changes(terms))
    return Sheet(nation.name, blocks + section("Where the figures come from", provenance(terms, terms.pieces).lines))


def _formation(formation: Formation, members: list[Counter]) -> str:
    return f"{', '.join(filter(None, [formation.name, formation.in_words]))}: {'; '.join(one.name for one in members)}."


def _heading(terms: Terms, category: Category) -> Heading:
    return Heading(f"{category.label}: limit {terms.bands[category].limit:,} ({terms.bands[category]})")


def _prices(leader: Leader) -> Cell:
    return price_text(leader) if leader.elite else leader.cost


def limits_in_words(terms: Terms, category: Category) -> list[str]:
    """The caps, and for leaders who may serve whom."""
    leaders = terms.pool.leaders.values() if category is Category.LEADERS else ()
    caps = terms.caps(category)
    return [
        *(line for leader in leaders for line in _limits(terms, leader)),
        *(f"{listed(map(terms.nation.name_of, cap.counters))} share a Max of {cap.max}." for cap in caps),
    ]


def _limits(terms: Terms, leader: Leader) -> list[str]:
    lines, leaders = [], terms.pool.leaders.values()
    if leader in terms.pool.commanders:
        most = listed(f"{n} {role}" for role, n in leader.commands.items())
        lines.append(f"{leader.name} commands {'up to ' * bool(leader.commands)}{most}.")
    if leader.serves:
        lines.append(f"{leader.name} serves only {listed(map(terms.nation.name_of, leader.serves), 'or')}.")
    selves = [other for other in leaders if other.person == leader.person]
    if len(selves) > 1 and selves[0] is leader:
        lines.append(f"{listed(other.name for other in selves)} are the same person.")
    if leader.heroic:
        lines.append(f"{leader.name} has Heroic Charisma, unless Elite Initiative is off.")
    return lines
