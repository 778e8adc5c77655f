"""The checks that all three categories share: Max, caps and spending."""

from collections import Counter as Tally
from collections.abc import Iterator, Mapping

from gboh.rules.counters import Category, Piece
from gboh.rules.findings import Code, Finding
from gboh.rules.nation import Cap
from gboh.rules.ruleset import Band
from gboh.words import counted, listed


def stock_findings(
    category: Category, counts: Tally[str], pieces: Mapping[str, Piece], caps: tuple[Cap, ...]
) -> Iterator[Finding]:
    for id_, count in counts.items():
        most = pieces[id_].max
        if count > most:
            text = f"the army has {count} × {pieces[id_].name} and the Max is {most}."
            yield Finding(Code.OVER_MAX, category, text, f"Drop {count - most}.", {"count": count, "max": most}, id_)
    for cap in caps:
        count = sum(counts[id_] for id_ in cap.counters)
        if count > cap.max:
            names = listed(pieces[id_].name for id_ in cap.counters)
            text = f"{names} share a Max of {cap.max} and the army has {count}."
            yield Finding(Code.OVER_CAP, category, text, f"Drop {count - cap.max}.", {"count": count, "max": cap.max})


def spending_findings(
    category: Category, spent: int, band: Band, affordable: tuple[str, int] | None
) -> Iterator[Finding]:
    """`affordable` is the name and price of the cheapest piece that could still be bought."""
    numbers = {"spent": spent, "limit": band.limit, "tolerance": band.tolerance}
    if spent > band.high:
        text = f"{spent:,} spent, but the most allowed is {band.high:,} (limit {band.limit:,} + {band.tolerance})."
        yield Finding(Code.OVERSPENT, category, text, f"Drop at least {counted(spent - band.high, 'point')}.", numbers)
    elif spent < band.low:
        text = f"{spent:,} spent, but the least allowed is {band.low:,} (limit {band.limit:,} - {band.tolerance})."
        yield Finding(Code.UNDERSPENT, category, text, f"Spend at least {band.low - spent:,} more.", numbers)
    elif affordable:
        (name, cost), left = affordable, band.limit - spent
        text = (
            f"{counted(left, 'point')} {'is' if left == 1 else 'are'} left and {name} costs {cost}, "
            "so you must keep buying."
        )
        yield Finding(Code.MUST_KEEP_BUYING, category, text, numbers={**numbers, "left": left, "cost": cost})
