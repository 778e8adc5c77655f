"""The room in one group's caps, as its kinds are chosen one after another."""

from collections.abc import Iterable

from gboh.search.stock import Stock

# One number a cap. What the bounds need is set aside from the start, so no choice can crowd it out.
Rooms = tuple[int, ...]


class Caps:
    def __init__(self, stock: Stock, which: Iterable[int]) -> None:
        """`which` are the caps to follow, as indexes into the stock's `cap_rooms`."""
        self._kinds, self._which = stock.kinds, tuple(which)
        self.start: Rooms = tuple(stock.spare_rooms[n] for n in self._which)
        self._of_kind = [[at for at, n in enumerate(self._which) if n in kind.caps] for kind in stock.kinds]
        # After each kind, the most that the dearer ones can still take of each cap.
        self.to_come: list[Rooms] = []
        totals = [0] * len(self._which)
        for kind, its_caps in zip(reversed(self._kinds), reversed(self._of_kind), strict=True):
            self.to_come.append(tuple(totals))
            for at in its_caps:
                totals[at] += kind.most - kind.least
        self.to_come.reverse()

    def most(self, rooms: Rooms, place: int) -> int:
        """How many of this kind there is room for."""
        kind = self._kinds[place]
        return min([kind.most, *(kind.least + rooms[at] for at in self._of_kind[place])])

    def after(self, rooms: Rooms, place: int, count: int, beyond_reach: int = 0) -> Rooms:
        """The rooms once `count` of this kind are taken.

        Room that the dearer kinds cannot use is forgotten, so that more choices lead to the same rooms.
        With `beyond_reach` at 1, a cap that can no longer fill up still differs from one that can.
        """
        then, beyond_needed = list(rooms), count - self._kinds[place].least
        for at in self._of_kind[place]:
            then[at] = min(then[at] - beyond_needed, self.to_come[place][at] + beyond_reach)
        return tuple(then)


def tightest_caps(stock: Stock, most_ways: int) -> Caps:
    """The tightest cap, and as many more as can stand together in so many ways."""
    chosen: list[int] = []
    ways = [1] * len(stock.kinds)
    for n in sorted(range(len(stock.spare_rooms)), key=stock.spare_rooms.__getitem__):
        with_it = [before * more for before, more in zip(ways, _ways(stock, n), strict=True)]
        if not chosen or max(with_it) <= max(most_ways, *ways):
            chosen.append(n)
            ways = with_it
    return Caps(stock, chosen)


def _ways(stock: Stock, cap: int) -> list[int]:
    """After each kind, how many different rooms this cap can have."""
    takes = [kind.most - kind.least if cap in kind.caps else 0 for kind in stock.kinds]
    room, taken, to_come, ways = stock.spare_rooms[cap], 0, sum(takes), []
    for more in takes:
        taken, to_come = taken + more, to_come - more
        least_room, most_room = max(0, room - taken), min(room, to_come)
        ways.append(max(1, most_room - least_room + 1))
    return ways
