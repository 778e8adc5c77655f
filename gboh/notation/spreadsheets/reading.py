"""Any spreadsheet file as grids. The content decides how it is read, since people rename files freely."""

import contextlib
import io
import re
import zipfile
from collections import Counter as Tally
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import PurePath
from typing import TypeVar

from gboh.errors import InputError
from gboh.notation.spreadsheets.grid import Grid, Look, grids_as_seen
from gboh.notation.spreadsheets.text_file import text_grid
from gboh.notation.text import WORKBOOKS, ZIP, check_size

MOST_UNPACKED_BYTES = 50_000_000
SAVE_AS = "Open it in a spreadsheet program, and save it as .xlsx."
VALUES_ONLY = (
    "warning: only the values could be read. Merged cells, hidden parts, error cells and raised footnote marks "
    "cannot be seen in this file, so check the list. Saving it again as .xlsx may help."
)
Value = TypeVar("Value")
_COMPANION = re.compile(r"~\$(.+)|\.~lock\.(.+)#|\._(.+)")


def read_grids(files: Mapping[str, bytes], encoding: str | None = None) -> list[Grid]:
    """Every sheet of the files, which go by name. `encoding` is that of the text files, if the player names one."""
    names = Tally(PurePath(file).name.casefold() for file in files)
    return [
        replace(grid, has_namesake=names[PurePath(file).name.casefold()] > 1)
        for file, data in files.items()
        for grid in _grids(file, data, encoding)
    ]


@lru_cache(maxsize=1)  # A file is read to learn what it is, and then for what it holds.
def _grids(file: str, data: bytes, encoding: str | None) -> list[Grid]:
    check_size(data, file)
    if data.startswith(WORKBOOKS):
        with _minding_damage(file):
            return _zipped(file, data) if data.startswith(ZIP) else _old_excel(file, data)
    if companion := _COMPANION.fullmatch(PurePath(file).name):
        problem = "this is no spreadsheet, but a small file that Excel or your system keeps beside one."
        raise InputError(problem, f"Import {companion[companion.lastindex or 0]} instead.", file)
    if data.startswith(b"%PDF"):
        raise InputError("this is a PDF, not a spreadsheet.", "Copy its table into one, and import that.", file)
    return [text_grid(file, data, encoding)]


def _zipped(file: str, data: bytes) -> list[Grid]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MOST_UNPACKED_BYTES:
            limit = f"{MOST_UNPACKED_BYTES // 10**6} MB"
            raise InputError(f"this workbook unpacks to more than the limit of {limit}.", place=file)
        parts = {name: archive.read(name) for name in archive.namelist()}  # No part exceeds the size declared.
    if b"spreadsheet" in parts.get("mimetype", b""):
        from gboh.notation.spreadsheets.ods_file import ods_looks

        return _with_pandas(file, data, ods_looks(file, parts["content.xml"]))
    if not any(name.casefold().startswith("xl/") for name in parts):
        raise InputError("this is a document or an archive, but no xlsx or ods workbook.", SAVE_AS, file)
    from gboh.notation.spreadsheets.xlsx_file import xlsx_grids

    return _if_possible(lambda: xlsx_grids(file, data, parts)) or _with_pandas(file, data, None)


def _old_excel(file: str, data: bytes) -> list[Grid]:
    def looks() -> Mapping[str, Look]:
        from gboh.notation.spreadsheets.xls_file import xls_looks  # The app has no xlrd.

        return xls_looks(file, data)

    return _with_pandas(file, data, _if_possible(looks))


def _with_pandas(file: str, data: bytes, looks: Mapping[str, Look] | None) -> list[Grid]:
    """A workbook's bare values by pandas, which reads every kind and forgives much, but sees nothing else."""
    try:
        import pandas
    except ImportError:
        raise InputError("this kind of workbook cannot be read here.", SAVE_AS, file) from None
    frames = pandas.read_excel(
        io.BytesIO(data), sheet_name=None, header=None, dtype=object, na_filter=False, engine="calamine"
    )
    sheets = {str(sheet): frame.to_numpy().tolist() for sheet, frame in frames.items()}
    return grids_as_seen(file, sheets, looks or {}, VALUES_ONLY if looks is None else "")


def _if_possible(read: Callable[[], Value]) -> Value | None:
    """What a strict reader gives, if it can. Those fail in many ways on a file that others still open."""
    try:
        return read()
    except InputError:
        raise
    except Exception:
        return None


@contextlib.contextmanager
def _minding_damage(file: str) -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException:  # Calamine is written in Rust, and reports some damage as a panic.
        raise InputError("this workbook is damaged, cut off or locked with a password.", place=file) from None
