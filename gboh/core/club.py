"""A club's own game: what its rules do to each nation, and the pack that passes it on."""

from collections.abc import Iterable

from gboh.core.lists import namesake
from gboh.core.setup import Setup
from gboh.engine.lint import errors
from gboh.engine.reach import too_large
from gboh.errors import InputError, SearchLimitError
from gboh.files.packs import Pack
from gboh.in_force.terms import Terms
from gboh.remedies import Note
from gboh.render.document import Document
from gboh.reports.price_sheet import Standing, price_sheet
from gboh.rules.nation import Nation
from gboh.search.clock import Clock


def prices(nations: Iterable[Nation], setup: Setup, seconds: float) -> Document:
    """Each nation has so many seconds to prove playable."""
    every = [Terms(nation, setup.rules) for nation in nations]
    return price_sheet(setup.rules, [Standing(terms, _problems(terms, Clock(seconds))) for terms in every])


def pack(setup: Setup, lists: Iterable[Nation] = ()) -> Pack:
    """The rules, and every list in force that they allow and that does not come with gboh."""
    given = dict[str, Nation]()
    for nation in lists:
        if given.setdefault(nation.id, nation) != nation:
            raise InputError(f"A pack has one list for each nation, and two are given for {nation.id}.")
    nations = setup.with_pack(Pack(setup.rules, tuple(given.values()))).nations()[0]
    return Pack(setup.rules, tuple(nation for nation in nations if not nation.shipped))


def twins(made: Pack, setup: Setup) -> list[Note]:
    """A warning for each list that looks like one of ours, and does not stand in for it."""
    pairs = ((one, namesake(one, setup.box())) for one in made.lists if not one.corrects)
    return [
        Note(
            f"the club would have it beside {ours.name}.",
            f'To stand in for that, its file needs corrects = "{ours.id}".',
            one.id,
        )
        for one, ours in pairs
        if ours
    ]


def _problems(terms: Terms, clock: Clock) -> list[str]:
    try:
        if note := too_large(terms, clock):
            return [note.problem]
        return [
            Note(one.problem, place=one.category.label if one.category else "").message()
            for one in errors(terms, clock)
        ]
    except SearchLimitError as error:
        return [f"Not known. {error.problem}"]
