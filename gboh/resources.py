"""Where the data that comes with gboh is."""

from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
DATA = PACKAGE / "data"


def folder(name: str) -> Path:
    """A folder of data. A wheel has lists/ and templates/ inside the package, and a clone has them beside it."""
    return PACKAGE / name if (PACKAGE / name).is_dir() else PACKAGE.parent / name


@cache
def list_ids() -> frozenset[str]:
    """The ids of the lists that come with gboh."""
    return frozenset(path.stem for path in folder("lists").glob("*.toml"))


def text(name: str) -> str:
    return (DATA / name).read_text(encoding="utf-8")
