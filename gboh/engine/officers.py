"""Searching only among the armies that lack no more than so many officers.

A post crosses groups and categories, so no search within one can count its officers. Each search here ignores them. If
its army lacks too many, the case is split in two: one post is charged an officer more, or is held to those that it has.
"""

from collections import Counter as Tally
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

from gboh.engine.check import staff_of
from gboh.engine.finishing import with_staff
from gboh.in_force.terms import Terms
from gboh.rules.army import MOST_COUNTERS, Army
from gboh.rules.buying import Buyer, Market
from gboh.rules.counters import Role
from gboh.rules.formations import Officers, Post, officers_lacking, officers_needed, posts
from gboh.rules.staff import Staff
from gboh.search.bounds import Bounds, Worth
from gboh.search.clock import Clock
from gboh.search.leaders import ranked_staffs
from gboh.search.troops import TroopSearch

ANY_NUMBER = MOST_COUNTERS  # of officers lacking
# Finds a legal army within the bounds that has one of the staffs. None gives up all such armies.
Search = Callable[[Bounds, Sequence[Staff]], Army | None]


@dataclass(frozen=True)
class _Case:
    """Some of the armies to search: those within the bounds whose posts need certain numbers of officers."""

    bounds: Bounds
    charged: Mapping[Post, int]  # how many officers each post is known to need
    held: frozenset[Post] = frozenset()  # the posts that may need no more


class OfficerSearch:
    """Steers another search to the armies that have their officers."""

    def __init__(self, army: Army, terms: Terms, officers: Officers, clock: Clock) -> None:
        self._army, self._terms, self._clock = army, terms, clock
        self.wanted, self.posts = officers, posts(army.nation, officers)

    def lacking(self, army: Army) -> int:
        return officers_lacking(army, self.wanted)

    def demands(self) -> Iterator[Tally[Role]]:
        """Yield every number of officers of each role that a commander might have and troops might need."""
        pool, ranges = self._terms.pool, dict[Role, range]()
        every = Tally({id_: counter.max for id_, counter in self._terms.counters.items()})
        for role in dict.fromkeys(post.role for post in self.posts):
            commanded = max((commander.commands.get(role, 0) for commander in pool.commanders), default=0)
            listed = sum(leader.max for leader in pool.leaders.values() if leader.role is role)
            needed = sum(post.officers_for(every) for post in self.posts if post.role is role)
            ranges[role] = range(min(commanded, listed, needed) + 1)
        for counts in product(*ranges.values()):
            self._clock.tick()
            yield Tally(dict(zip(ranges, counts, strict=True)))

    def staffs(self, bounds: Bounds, worth: Worth | None = None) -> list[Staff]:
        """List the best staff at each price and for each demand: by Initiative, unless a `worth` is given."""
        return ranked_staffs(self._terms.pool, self._clock, bounds, self._army.elite, self.demands(), worth)

    def armies(self, bounds: Bounds, most_lacking: int, search: Search, staffs: Sequence[Staff]) -> Iterator[Army]:
        """Yield the army that `search` finds in each case, if it lacks few enough officers.

        Every army within the bounds that lacks so few belongs to a case that gave an army, or that was given up.
        """
        stack: list[tuple[_Case, Army | None]] = [(_Case(bounds, self._first_charges), None)]
        while stack:
            self._clock.tick()
            case, earlier = stack.pop()
            case, choice = self._narrowed(case, staffs, most_lacking)
            if not choice:
                continue
            army = earlier if earlier and self._fits(earlier, case.bounds, choice) else search(case.bounds, choice)
            if army and self.lacking(army) <= most_lacking:
                yield army
            elif army:
                stack += [(part, army) for part in self._split(case, army)]

    def is_possible(self, bounds: Bounds, most_lacking: int, staffs: Sequence[Staff]) -> bool:
        """Tell whether any legal army lacks so few officers. That is far quicker than to find the best."""

        def some_army(within: Bounds, choice: Sequence[Staff]) -> Army | None:
            army = with_staff(self._army, choice[0])
            for category, market in self._terms.markets.items():
                if (found := TroopSearch(Buyer(market), self._clock, within).any()) is None:
                    return None
                army = army.with_ids(category, found.order)
            return army

        if not self.posts:
            return True
        roles = {post.role for post in self.posts}
        officers = most_lacking + max((sum(staff.roles[role] for role in roles) for staff in staffs), default=0)
        is_enough = all(
            self._most_spent(market, officers) >= market.band.low for market in self._terms.markets.values()
        )
        return is_enough and any(self.armies(bounds, most_lacking, some_army, staffs))

    @cached_property
    def _first_charges(self) -> dict[Post, int]:
        """Charge an officer to each post that every army needs, where a single officer leads all its troops."""

        def is_needed(post: Post) -> bool:
            without = Bounds({}, dict.fromkeys(post.ids, 0))
            return not all(
                TroopSearch(Buyer(market), self._clock, without).any() for market in self._terms.markets.values()
            )

        return {post: int(post.size == MOST_COUNTERS and is_needed(post)) for post in self.posts}

    def _most_spent(self, market: Market, officers: int) -> int:
        """Bound the cost of troops that need only so many officers. In a large game this saves a search."""
        sizes = {id_: post.size for post in self.posts for id_ in post.ids}
        unled = sum(offer.cost * offer.max for offer in market.offers.values() if offer.id not in sizes)
        return unled + officers * max(
            (offer.cost * sizes.get(offer.id, 0) for offer in market.offers.values()), default=0
        )

    def _narrowed(self, case: _Case, staffs: Sequence[Staff], most_lacking: int) -> tuple[_Case, list[Staff]]:
        """Tighten a case by all that follows from it, and list the staffs that can meet its charges."""
        least, at_most = Tally(case.bounds.at_least), dict(case.bounds.at_most)
        charged = {post: max(count, post.officers_for(least)) for post, count in case.charged.items()}
        if any(charged[post] > case.charged[post] for post in case.held):
            return case, []
        needed = Tally(post.role for post, count in charged.items() for _ in range(count))
        # Each staff that will do, with how many more officers the army may then lack.
        slack = [(staff, spare) for staff in staffs if (spare := most_lacking - (needed - staff.roles).total()) >= 0]
        held = set(case.held)
        for post in self.posts if slack else ():
            free = (spare + max(0, staff.roles[post.role] - needed[post.role]) for staff, spare in slack)
            if not (more := 0 if post in held else max(free)):
                held.add(post)
            room = (charged[post] + more) * post.size - sum(least[id_] for id_ in post.ids)
            at_most |= {id_: min(least[id_] + room, at_most.get(id_, least[id_] + room)) for id_ in post.ids}
        return _Case(Bounds(least, at_most), charged, frozenset(held)), [staff for staff, _ in slack]

    def _fits(self, army: Army, bounds: Bounds, choice: Sequence[Staff]) -> bool:
        leaders = Tally(army.leaders)
        return bounds.allow(Tally(army.all_ids)) and any(staff.counts == leaders for staff in choice)

    def _split(self, case: _Case, army: Army) -> Iterator[_Case]:
        """Share a case's armies among smaller cases, each of which comes nearer to ruling `army` out."""
        counts = Tally(army.all_ids)
        short = officers_needed(army, self.wanted) - staff_of(army, self._terms).roles
        beyond = {
            post: sum(counts[id_] for id_ in post.ids) - case.charged[post] * post.size
            for post in self.posts
            if post.role in short
        }
        post = max(beyond, key=beyond.__getitem__)
        if post not in case.held:
            yield replace(case, held=case.held | {post})
            yield replace(case, charged={**case.charged, post: case.charged[post] + 1})
            return
        # Bounds cannot hold several kinds to one total. So one of them is the first that has fewer than in this army.
        least = Tally(case.bounds.at_least)
        for id_ in post.ids:
            if counts[id_] > least[id_]:
                yield replace(case, bounds=Bounds(least.copy(), {**case.bounds.at_most, id_: counts[id_] - 1}))
                least[id_] = counts[id_]
