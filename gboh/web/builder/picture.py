"""An army drawn up for battle, as the builder pictures it. It is no deployment, and has no part in the rules."""

from collections.abc import Sequence
from itertools import count
from math import ceil
from typing import NamedTuple

from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.counters import TYPES, Category, Counter, Piece

SCREEN = ("SK", "OX", "CH", "EL")  # the types that stand in front
NARROWEST = 15  # hexes, so that a few counters are not drawn huge
HEXES_PER_LINE = 4.5  # the picture's shape


class Position(NamedTuple):
    """Where one counter stands, in hexes from the top left."""

    sign: str
    x: float
    y: int
    hexes: int


class Field(NamedTuple):
    width: int
    depth: int
    places: list[Position]


def drawn_up(army: Army, terms: Terms) -> Field:
    """A screen in front, then the foot with the horse on its wings, and the leaders behind."""
    foot, horse, leaders = ([terms.pieces[id_] for id_ in army.known(category)] for category in Category)
    order = list(TYPES)
    troops = sorted((one for one in foot + horse if isinstance(one, Counter)), key=lambda one: order.index(one.type))
    screen = [one for one in troops if one.type in SCREEN]
    body = [one for one in troops if one.type not in SCREEN]
    wings = [one for one in body if TYPES[one.type].category is Category.MOUNTED]
    centre = [one for one in body if TYPES[one.type].category is not Category.MOUNTED]

    sizes = [_hexes(screen), _hexes(body), len(leaders)]
    depths = ((width, [ceil(size / width) for size in sizes]) for width in count(NARROWEST))
    front, main, rear = next(depth for width, depth in depths if sum(depth) * HEXES_PER_LINE <= width)
    ranks = zip(_dealt(centre, main), _dealt(wings, main), strict=True)
    lines = [
        *_dealt(screen[::-1], front),
        *([*sides[::2][::-1], *middle, *sides[1::2]] for middle, sides in ranks),
        *_dealt(leaders, rear),
    ]
    width = max([NARROWEST, *map(_hexes, lines)])
    places = []
    for y, line in enumerate(lines):
        x = (width - _hexes(line)) / 2
        for piece in line:
            places.append(Position(piece.type if isinstance(piece, Counter) else "leader", x, y, _hexes([piece])))
            x += places[-1].hexes
    return Field(width, len(lines), places)


def _hexes(pieces: Sequence[Piece]) -> int:
    return sum(min(piece.hexes, 2) if isinstance(piece, Counter) else 1 for piece in pieces)


def _dealt(pieces: Sequence[Piece], number: int) -> list[list[Piece]]:
    """The pieces in their order, in so many lines of about one length."""
    lines: list[list[Piece]] = [[] for _ in range(number)]
    placed, whole = 0, _hexes(pieces)
    for piece in pieces:
        lines[placed * number // whole].append(piece)
        placed += _hexes([piece])
    return lines
