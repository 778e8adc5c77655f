"""A game of another size. Saved armies depend on these limits, so the method must not change."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from gboh.rules.counters import Category, Leader
from gboh.rules.staff import LeaderPool
from gboh.search.bounds import Bounds
from gboh.search.clock import Clock
from gboh.search.leaders import staffs

STEP = 5  # Limits are round numbers.


def scaled(limits: Mapping[Category, int], points: int, pool: LeaderPool) -> Mapping[Category, int]:
    """The nation's own split at this size. The troops share out whatever the leaders do not take."""
    foot, horse, leaders = (limits[category] for category in Category)
    if foot + horse + leaders == points:
        return limits
    leaders = _leaders_limit(_share(points, leaders, foot + horse + leaders), points, pool)
    infantry = _share(points - leaders, foot, foot + horse) if horse else points - leaders
    return dict(zip(Category, (infantry, points - leaders - infantry, leaders), strict=True))


def dearest_staff(pool: LeaderPool, commander: Leader) -> int:
    """The most that a commander's staff can cost, as far as his command of each role tells."""
    serving = [one for one in pool.leaders.values() if not one.serves or commander.id in one.serves]
    total = commander.cost
    for role, most in commander.commands.items():
        total += sum(sorted(one.cost for one in serving if one.role is role for _ in range(one.max))[::-1][:most])
    return total


def outward(wanted: int, most: int) -> Iterator[int]:
    """The round numbers up to `most`, nearest to `wanted` first."""
    return iter(sorted(range(0, most + STEP, STEP), key=lambda limit: abs(limit - wanted)))


def _share(amount: int, part: int, whole: int) -> int:
    return min(amount, STEP * ((2 * amount * part + STEP * whole) // (2 * STEP * whole))) if whole else 0


def _leaders_limit(share: int, points: int, pool: LeaderPool) -> int:
    """The limit nearest to the share under which every commander has a legal staff, or else as many as can.

    It pays for any commander, and grows no further than each can spend, so that the size does not by itself
    force a staff over or under its limit.
    """
    commanders, clock = pool.commanders, Clock()
    if not commanders:
        return share
    dearest = [dearest_staff(pool, commander) for commander in commanders]
    wanted = max(min(share, max(pool.band.limit, min(dearest))), *(commander.cost for commander in commanders))
    best, most_led = share, 0
    for limit in outward(wanted, min(max(dearest) + pool.band.tolerance, points - points % STEP)):
        trial = replace(pool, band=pool.band._replace(limit=limit))
        led = sum(bool(staffs(trial, clock, Bounds({commander.id: 1}))) for commander in commanders)
        if led == len(commanders):
            return limit
        if led > most_led:
            best, most_led = limit, led
    return best
