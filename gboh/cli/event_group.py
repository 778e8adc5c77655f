"""All the event commands. Each module adds its own when it is loaded."""

from gboh.cli import entries, handing_out, rounds
from gboh.cli.events import app

__all__ = ["app", "entries", "handing_out", "rounds"]
