"""Any spreadsheet file as grids. The content decides how it is read, since a file's name may mislead."""

import contextlib
import csv
import io
import re
import zipfile
from collections import Counter as Tally
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import PurePath
from typing import TypeVar

from gboh.documents.text import MOST_BYTES, USUAL, WORKBOOKS, ZIP, check_size, reading_of
from gboh.errors import InputError, Way
from gboh.spreadsheets.columns import read_header, read_two_rows
from gboh.spreadsheets.grid import BadCell, Formatting, Grid, Rows, cell_name, grids_as_seen, refuse_far_cells

MOST_UNPACKED_BYTES = 50_000_000
SAVE_AS = "Open it in a spreadsheet program, and save it as .xlsx."
VALUES_ONLY = (
    "warning: only the values could be read. Merged cells, hidden parts, error cells and raised footnote marks "
    "cannot be seen in this file, so check the list. Saving it again as .xlsx may help."
)
Value = TypeVar("Value")
_COMPANION = re.compile(r"~\$(.+)|\.~lock\.(.+)#|\._(.+)")
SEPARATORS = "\t;,|"
HEADER_SEARCH_ROWS = 200
_ERROR = re.compile(r"(?i)#(n/?[avdb]|[^\W_][\w/¡¿ ]*[!?]|[¡¿].+[!?]|#+)|err:\d{3}")  # in any language of Excel
_MARKUP = re.compile(r"(?i)\s*(<(!doctype|html|table|\?xml|head|meta|body|style|div)\b|mime-version:)")
_END = "\0"  # No text has it, so it shows where the last row ended.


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
        from gboh.spreadsheets.xls_and_ods import ods_looks

        return _with_pandas(file, data, ods_looks(file, parts["content.xml"]))
    if not any(name.casefold().startswith("xl/") for name in parts):
        raise InputError("this is a document or an archive, but no xlsx or ods workbook.", SAVE_AS, file)
    from gboh.spreadsheets.xlsx_file import xlsx_grids

    return _if_possible(lambda: xlsx_grids(file, data, parts)) or _with_pandas(file, data, None)


def _old_excel(file: str, data: bytes) -> list[Grid]:
    def looks() -> Mapping[str, Formatting]:
        from gboh.spreadsheets.xls_and_ods import xls_looks  # The app has no xlrd.

        return xls_looks(file, data)

    return _with_pandas(file, data, _if_possible(looks))


def _with_pandas(file: str, data: bytes, looks: Mapping[str, Formatting] | None) -> list[Grid]:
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


def text_grid(file: str, data: bytes, encoding: str | None) -> Grid:
    reading = reading_of(data, file, [encoding] if encoding else USUAL, Way.NAME_ENCODING)
    text = reading.text
    if _MARKUP.match(text):
        remedy = "Open it in a spreadsheet program, and save it as .xlsx or .csv."
        raise InputError("this is a web page or an XML file, whatever its name says.", remedy, file)
    if declared := re.match(r'(?i)"?sep=(.)"?[^\n\w]*\n', text):
        rows = _split("\n" + text[declared.end() :], declared[1], file)
    else:
        rows = _split(text, max(SEPARATORS, key=lambda separator: _headings(text, separator)), file)
    return Grid(file, "", rows, code_page="" if reading.encoding.startswith("utf") else reading.encoding)


def _headings(text: str, separator: str) -> int:
    """The most columns that any row of headings has, if this is the separator."""
    top = text.split("\n", HEADER_SEARCH_ROWS)[:HEADER_SEARCH_ROWS]
    rows = [[cell.strip(' "') for cell in line.split(separator)] for line in top]
    headers = [*map(read_header, rows), *map(read_two_rows, rows, rows[1:])]
    return max(len(header.columns) if header else 0 for header in headers)


def _split(text: str, separator: str, file: str) -> Rows:
    csv.field_size_limit(MOST_BYTES)
    try:
        lines = io.StringIO(f"{text}\n{_END}")
        rows: Rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=separator != " "))
    except (csv.Error, ValueError) as error:
        raise InputError(f"{error}.", place=file) from None
    if rows.pop() != [_END]:
        raise InputError(f'row {len(rows) + 1}: a " is never closed.', "Was the file cut off?", file)
    refuse_far_cells(len(rows) * max(map(len, rows)), file)
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            if _ERROR.fullmatch(cell):
                row[column] = BadCell(cell_name(number, column), cell)
    return rows
