"""Reading a collection: how many of each counter a player owns."""

from pathlib import Path

from gboh.files.fields import parse_toml
from gboh.files.rows import MOST_MAX
from gboh.files.text import read_text


def load_collection(path: str | Path) -> dict[str, int]:
    """A counter that is not named is owned up to its Max."""
    owned = parse_toml(read_text(Path(path)), str(path), ["owned"]).table("owned", required=True)
    return {id_: owned.number(key, 0, MOST_MAX) for id_, key in owned.by_id().items()}
