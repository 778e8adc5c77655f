"""Codes and links as players pass them on."""

import random

from tabs import Tab

import gboh
from gboh.rules.counters import TROOPS

LONG_ADDRESS = "https://a-wargames-club.github.io/great-battles/#"


def renamed(number):
    """A browser whose Persians have so many names that no packing can shorten."""
    dice, persians = random.Random(1), gboh.load_nation("persian")
    rows = [f"{within} {one.id}" for within in TROOPS for one in persians.troops(within).counters][:number]
    return Tab().go("/list?id=persian").type({f"{row} name": dice.randbytes(60).hex() for row in rows})
