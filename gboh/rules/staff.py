"""The limits on leaders. They are bought in no order."""

from collections import Counter as Tally
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from gboh.errors import Remedy, Way
from gboh.rules.counters import Category, Elite, Leader, Role
from gboh.rules.findings import Code, Finding
from gboh.rules.limits import spending_findings, stock_findings
from gboh.rules.nation import Cap
from gboh.rules.ruleset import Band
from gboh.words import listed


@dataclass(frozen=True)
class LeaderPool:
    """A list's leaders, at the prices and limits in force."""

    leaders: Mapping[str, Leader]
    caps: tuple[Cap, ...]
    band: Band
    elite_allowed: bool

    @property
    def commanders(self) -> list[Leader]:
        return [leader for leader in self.leaders.values() if leader.role is Role.OC]

    @property
    def has_elite(self) -> bool:
        """Whether any leader could have Elite Initiative, if the rules allow it."""
        return any(leader.elite for leader in self.leaders.values())


@dataclass(frozen=True)
class Staff:
    pool: LeaderPool
    ids: tuple[str, ...]
    elite: Mapping[str, Elite]

    @cached_property
    def counts(self) -> Tally[str]:
        return Tally(self.ids)

    @cached_property
    def members(self) -> list[Leader]:
        return [self.pool.leaders[id_] for id_ in self.counts]

    @cached_property
    def roles(self) -> Tally[Role]:
        return Tally(self.pool.leaders[id_].role for id_ in self.ids)

    @cached_property
    def spent(self) -> int:
        return sum(self.counts[m.id] * m.price(self.elite.get(m.id, Elite.NONE)) for m in self.members)

    @property
    def left(self) -> int:
        return self.pool.band.limit - self.spent

    @property
    def commanders(self) -> list[Leader]:
        return [member for member in self.members if member.role is Role.OC]

    def joined_by(self, leader: Leader) -> "Staff":
        return Staff(self.pool, (*self.ids, leader.id), self.elite)

    def could_join(self, leader: Leader) -> bool:
        """Whether he would break no limit but that on spending."""
        return all(breach in self.breaches for breach in self.joined_by(leader).breaches)

    def still_affordable(self) -> Leader | None:
        """The cheapest leader who forbids stopping. Elite Initiative is never forced."""
        by_price = sorted(self.pool.leaders.values(), key=lambda leader: leader.cost)
        return next((one for one in by_price if one.cost <= self.left and self.could_join(one)), None)

    @cached_property
    def breaches(self) -> list[Finding]:
        """The broken limits that no further leader can mend."""
        return [
            *stock_findings(Category.LEADERS, self.counts, self.pool.leaders, self.pool.caps),
            *_one_commander(self),
            *_no_person_twice(self),
            *_within_command(self),
        ]

    @property
    def legal(self) -> bool:
        return not any(finding.is_error for finding in self.findings())

    def findings(self) -> list[Finding]:
        found = [*self.breaches, *_elite(self)]
        if not self.commanders:
            choice = listed((leader.name for leader in self.pool.commanders), "or")
            found.insert(0, _found(Code.NO_COMMANDER, "there is no Overall Commander.", f"Add one: {choice}."))
        next_up = self.still_affordable()
        cheapest = (next_up.name, next_up.cost) if next_up else None
        return found + list(spending_findings(Category.LEADERS, self.spent, self.pool.band, cheapest))


def _found(code: Code, problem: str, remedy: Remedy, counter: str | None = None, **numbers: int) -> Finding:
    return Finding(code, Category.LEADERS, problem, remedy, numbers, counter)


def _one_commander(staff: Staff) -> Iterator[Finding]:
    count = sum(staff.counts[leader.id] for leader in staff.commanders)
    if count > 1:
        names = listed(leader.name for leader in staff.commanders)
        text = f"the army has {count} Overall Commanders ({names}) and may have only one."
        yield _found(Code.TWO_COMMANDERS, text, f"Drop {count - 1}.", count=count)


def _no_person_twice(staff: Staff) -> Iterator[Finding]:
    for person, count in Tally(member.person for member in staff.members).items():
        if count > 1:
            names = listed(member.name for member in staff.members if member.person == person)
            yield _found(Code.SAME_PERSON, f"{names} are the same person, who serves once.", "Keep one.")


def _within_command(staff: Staff) -> Iterator[Finding]:
    if len(staff.commanders) != 1:
        return
    (commander,) = staff.commanders
    for role, count in staff.roles.items():
        most = commander.commands.get(role, 0)
        if role is not Role.OC and count > most:
            text = (
                f"{commander.name} may command {most or 'no'} {role.label}{'' if most == 1 else 's'} "
                f"({role}) and the army has {count}."
            )
            yield _found(Code.OVER_COMMAND, text, f"Drop {count - most}.", count=count, max=most)
    for member in staff.members:
        if member.serves and member is not commander and commander.id not in member.serves:
            masters = listed((staff.pool.leaders[id_].name for id_ in member.serves), "or")
            text = f"{member.name} serves only {masters}, not {commander.name}."
            yield _found(Code.WRONG_COMMANDER, text, "Drop him or change commander.", member.id)


def _elite(staff: Staff) -> Iterator[Finding]:
    remove = "Remove him from 'elite'."
    for id_, level in staff.elite.items():
        name = staff.pool.leaders[id_].name if id_ in staff.pool.leaders else id_
        if id_ not in staff.counts:
            yield _found(Code.NOT_ELITE, f"{name} has {level} Elite Initiative but is not in the army.", remove, id_)
        elif not staff.pool.leaders[id_].elite:
            yield _found(Code.NOT_ELITE, f"{name} cannot have Elite Initiative.", remove, id_)
        elif not staff.pool.elite_allowed:
            text = f"{name} has {level} Elite Initiative, which these rules do not allow."
            yield _found(Code.ELITE_NOT_ALLOWED, text, Way.GIVE_UP_ELITE, id_)
    for member in staff.members:
        if member.heroic and not staff.pool.elite_allowed:
            text = f"{member.name} has no Heroic Charisma while Elite Initiative is off. His price is the same."
            yield _found(Code.HEROIC_OFF, text, "", member.id)
