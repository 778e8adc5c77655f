"""How a nation is shown to a player who is choosing one. None of it counts in play, or in a fingerprint."""

from collections.abc import Collection
from dataclasses import dataclass, field
from math import dist

PLAIN = "#5b554c"
# Of a colour under white lettering, or of lettering on the page, for the contrast of 4.5 that WCAG asks for.
MOST_LUMINANCE = 0.14
SPARE = ("#1d4e91", "#8a4b00", "#a02a1c", "#1f5f3a")  # for a side that would look like the other
# For players' own nations. None is the colour of one of ours.
FREE = ("#0b6e2e", "#b3175b", "#0a5fb4", "#666400", "#7a1fa2", "#00666b", "#3d2b56", "#4a3a10", "#6b0f0f", "#12403a")
LEAST_DISTANCE = 75  # between two sides' colours, in steps of red, green and blue


@dataclass(frozen=True)
class Look:
    colour: str = PLAIN  # as #rrggbb
    era: str = ""  # the heading that it stands under, such as "Rome and her rivals"
    year: int | None = None  # when it fought; below 0 is BC
    plays: str = ""  # a line on how it plays
    counters: tuple[str, ...] = ()  # the ids of the few that stand for it
    missing: tuple[str, ...] = field(default=(), compare=False)  # further ids in its file, which no counter has

    @property
    def shade(self) -> str:
        """The colour, darkened until a counter's white figures can be read on it."""
        parts = tuple(bytes.fromhex(self.colour[1:]))
        while _luminance(parts) > MOST_LUMINANCE:
            parts = tuple(part * 19 // 20 for part in parts)
        return f"#{bytes(parts).hex()}"


def unlike(taken: str, wanted: str) -> str:
    """The wanted colour, unless it is so near the taken one that a spare must serve."""
    return wanted if _distance(taken, wanted) >= LEAST_DISTANCE else farthest(SPARE, [taken])


def farthest(colours: Collection[str], taken: Collection[str]) -> str:
    """The colour that is least like any of those that are taken."""
    return max(colours, key=lambda colour: min(_distance(colour, one) for one in taken))


def _distance(one: str, other: str) -> float:
    return dist(bytes.fromhex(one[1:]), bytes.fromhex(other[1:]))


def _luminance(parts: tuple[int, ...]) -> float:
    """WCAG's relative luminance of red, green and blue."""
    linear = (part / 255 / 12.92 if part <= 10 else ((part / 255 + 0.055) / 1.055) ** 2.4 for part in parts)
    return sum(weight * part for weight, part in zip((0.2126, 0.7152, 0.0722), linear, strict=True))
