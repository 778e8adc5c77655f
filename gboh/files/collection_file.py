"""Reading a collection: how many of each counter a player owns."""

from gboh.files.fields import parse_toml
from gboh.files.rows import MOST_MAX


def parse_collection(text: str, name: str) -> dict[str, int]:
    """A counter that is not named is owned up to its Max."""
    owned = parse_toml(text, name, ["owned"]).table("owned", required=True)
    return {id_: owned.number(key, 0, MOST_MAX) for id_, key in owned.by_id().items()}
