"""Codes and links as players pass them on."""

import random

import tomli
from tabs import Tab

import gboh
from gboh.documents.codes import PACK_CODE
from gboh.rules.counters import TROOPS

LONG_ADDRESS = "https://a-wargames-club.github.io/great-battles/#"


def renamed(number):
    """A browser whose Persians have so many names that no packing can shorten."""
    dice, persians = random.Random(1), gboh.load_nation("persian")
    rows = [f"{within} {one.id}" for within in TROOPS for one in persians.troops(within).counters][:number]
    return Tab().go("/list?id=persian").type({f"{row} name": dice.randbytes(60).hex() for row in rows})


def invitation_in(code):
    """All that an invitation says, whichever format it has."""
    return tomli.loads(PACK_CODE.read(code)) | {"format": None}
