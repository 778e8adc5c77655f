"""The sides at the table: their armies and handicaps, the level at which each routs, and their losses."""

from collections import Counter as Tally
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle
from string import ascii_uppercase

from gboh.engine.check import Verdict
from gboh.engine.names import counted_names, find_counter
from gboh.errors import ImpossibleError, InputError
from gboh.in_force.fingerprints import list_fingerprint, rules_fingerprint, same_lists
from gboh.remedies import Note, Way
from gboh.reports.roster import Roster, roster
from gboh.rules.look import unlike
from gboh.rules.rout import Rout, joint_level, level_text, routs_at
from gboh.words import listed

# Each army of a side, with the name of its file if it has one.
Armies = Sequence[tuple[Verdict, str]]


@dataclass(frozen=True)
class Side:
    name: str
    armies: Sequence[Verdict]  # more than one in a team game
    handicap: int = 0  # added to the Rout Ratio
    allies: Sequence[str] = ()  # the name of each army, in a team game

    @property
    def names(self) -> Sequence[str]:
        return self.allies or [self.name]

    @property
    def routs(self) -> list[Rout | None]:
        return [army.rout and army.rout.with_handicap(self.handicap) for army in self.armies]

    @property
    def hundredths(self) -> int | None:
        return joint_level((army.rout for army in self.armies), self.handicap)

    @property
    def routs_at(self) -> int | None:
        return None if self.hundredths is None else routs_at(self.hundredths)

    @property
    def level(self) -> str:
        if self.hundredths is None:
            return "no Rout Level, since the spending is too far from the limit."
        return f"ROUTS AT {self.routs_at} ({self.exact_level})"

    @property
    def exact_level(self) -> str:
        if self.hundredths is None:
            return "The spending is too far from the limit."
        handicap = f", with a handicap of {self.handicap}" if self.handicap else ""
        return f"Rout Level {level_text(self.hundredths)}{handicap}"

    def name_of(self, one: Roster) -> str:
        """What to call one of its armies. Each ally goes by his own name."""
        return self.names[[other is one for other in self.rosters].index(True)]

    @cached_property
    def rosters(self) -> list[Roster]:
        return [roster(army) for army in self.armies]


@dataclass(frozen=True)
class Losses:
    roster: Roster
    lost: Mapping[str, int]
    routs_at: int
    warnings: list[Note]

    @property
    def total(self) -> int:
        return sum(row.loss * self.lost.get(row.piece.id, 0) for row in self.roster.rows)

    @property
    def left(self) -> int:
        """How many more Rout Points the army can lose, or 0 once it has routed."""
        return max(0, self.routs_at - self.total)


def add_up_losses(verdict: Verdict, typed: Sequence[str], name: str, handicap: int = 0) -> Losses:
    """Add up the counters and leaders that are `typed` as lost. `name` is what errors call the army."""
    sheet, nation = roster(verdict, handicap=handicap), verdict.army.nation
    fielded, lost = Tally({row.piece.id: row.number for row in sheet.rows}), Tally[str]()
    for count, counter in counted_names(typed):
        lost[find_counter(counter, nation, fielded)] += count
    for id_ in lost - fielded:
        raise InputError(f"{name} fields {fielded[id_]} × {nation.name_of(id_)}, so it cannot lose {lost[id_]}.")
    if sheet.rout is None:
        raise ImpossibleError(f"{name} has no Rout Level: {sheet.ratio_sum}", "Finish the army first.")
    warnings = [] if verdict.legal else [Note(f"The army is {verdict.status}.", Way.SEE_REASONS)]
    return Losses(sheet, lost, sheet.rout.routs_at, warnings)


def two_sides(first: Armies, second: Armies, handicaps: tuple[int, int] = (0, 0)) -> tuple[Side, Side]:
    """Both sides, with no two armies of one name. A handicap is so many points more of Rout Ratio."""
    names = _names([*first, *second])
    return side_of(first, handicaps[0], names[: len(first)]), side_of(second, handicaps[1], names[len(first) :])


def side_of(armies: Armies, handicap: int = 0, names: Sequence[str] = ()) -> Side:
    names = names or _names(armies)
    side = Side(listed(names), [verdict for verdict, _ in armies], handicap, names)
    _refuse_shared_leaders(side)
    return side


def _names(armies: Armies) -> list[str]:
    """Each army goes by its player, or else its commander. Namesakes add the first thing that tells them apart."""
    known_by = [
        [army.player, army.commander, army.name, file, army.nation.name]
        for army, file in ((verdict.army, file) for verdict, file in armies)
    ]
    plain = [next(filter(None, one)) for one in known_by]
    names = list(plain)
    for name in set(plain):
        if len(namesakes := [n for n, other in enumerate(plain) if other == name]) > 1:
            features = zip(*(known_by[n] for n in namesakes), strict=True)
            apart = next((one for one in features if len({*one} - {"", name}) == len(one)), ascii_uppercase)
            for n, feature in zip(namesakes, cycle(apart)):
                names[n] = f"{name} ({feature})"
    return names


def colours(sides: Sequence[Side]) -> list[str]:
    """Each side wears its first nation's colour. The second takes another if the two could be mistaken."""
    first, *others = (side.armies[0].army.nation.look.shade for side in sides)
    return [first, *(unlike(first, other) for other in others)]


def _refuse_shared_leaders(side: Side) -> None:
    """Refuse allies who field the same person. A leader with a Max over 1 is an office, such as tribune."""
    named = [{row.piece.person: row.piece.name for row in one.leaders if row.piece.max == 1} for one in side.rosters]
    persons = Tally(person for army in named for person in army)
    if twice := {name for army in named for person, name in army.items() if persons[person] > 1}:
        raise ImpossibleError(
            f"no leader serves twice on a side, and the allies share {listed(sorted(twice))}.", place=side.name
        )


def different_terms(sides: tuple[Side, Side]) -> list[str]:
    """Warnings, if the armies were not all bought on the same terms."""
    terms = [army.terms for side in sides for army in side.armies]
    lists = {(one.nation.id, same_lists(list_fingerprint(one.nation))[0]) for one in terms}
    differ = {
        "under different rules": len({rules_fingerprint(replace(one.rules, nations=())) for one in terms}) > 1,
        "for games of different sizes": len({one.size for one in terms}) > 1 and len({one.limit for one in terms}) > 1,
        "from different versions of one list": len(lists) > len(dict(lists)),
    }
    return [f"Warning: these armies were bought {how}." for how, is_so in differ.items() if is_so]
