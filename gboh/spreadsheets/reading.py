"""Any spreadsheet file as grids. The content decides how it is read, since a file's name may mislead."""

import csv
import io
import re
import zipfile
from collections import Counter as Tally
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import PurePath
from typing import TypeVar

from gboh.documents.text import MOST_BYTES, USUAL, WORKBOOKS, ZIP, check_size, reading_of
from gboh.errors import InputError, Way
from gboh.spreadsheets.columns import read_header, read_two_rows
from gboh.spreadsheets.grid import BadCell, Formatting, Grid, Rows, cell_name, grid_as_seen, refuse_far_cells

MOST_UNPACKED_BYTES = 50_000_000
SEPARATORS = "\t;,|"
HEADER_SEARCH_ROWS = 200
SAVE_AS = "Open it in a spreadsheet program, and save it as .xlsx."
VALUES_ONLY = (
    "warning: only the values could be read. Merged cells, hidden parts, error cells and raised footnote marks "
    "cannot be seen in this file, so check the list. Saving it again as .xlsx may help."
)
_COMPANION = re.compile(r"~\$(.+)|\.~lock\.(.+)#|\._(.+)")
_ERROR = re.compile(r"(?i)#(n/?[avdb]|[^\W_][\w/¡¿ ]*[!?]|[¡¿].+[!?]|#+)|err:\d{3}")  # in any language of Excel
_MARKUP = re.compile(r"(?i)\s*(<(!doctype|html|table|\?xml|head|meta|body|style|div)\b|mime-version:)")
_END = "\0"  # No text has it, so it shows where the last row ended.
Value = TypeVar("Value")


def read_grids(files: Mapping[str, bytes], encoding: str | None = None) -> list[Grid]:
    """Read every worksheet of the files. `encoding` is that of the text files, if the player has named it."""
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
        try:
            return _workbook_grids(file, data)
        except (InputError, KeyboardInterrupt):
            raise
        except ImportError:  # The app has neither pandas nor xlrd.
            raise InputError("this kind of workbook cannot be read here.", SAVE_AS, file) from None
        except BaseException:  # Calamine is written in Rust, and reports some damage as a panic.
            raise InputError("this workbook is damaged, cut off or locked with a password.", place=file) from None
    if companion := _COMPANION.fullmatch(PurePath(file).name):
        problem = "this is no spreadsheet, but a small file that Excel or your system keeps beside one."
        raise InputError(problem, f"Import {companion[companion.lastindex or 0]} instead.", file)
    if data.startswith(b"%PDF"):
        raise InputError("this is a PDF, not a spreadsheet.", "Copy its table into one, and import that.", file)
    return [_text_grid(file, data, encoding)]


def _workbook_grids(file: str, data: bytes) -> list[Grid]:
    if not data.startswith(ZIP):
        from gboh.spreadsheets.xls_and_ods import xls_formatting

        return _with_pandas(file, data, _if_possible(lambda: xls_formatting(file, data)))
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MOST_UNPACKED_BYTES:
            limit = f"{MOST_UNPACKED_BYTES // 10**6} MB"
            raise InputError(f"this workbook unpacks to more than the limit of {limit}.", place=file)
        parts = {name: archive.read(name) for name in archive.namelist()}  # No part exceeds the size declared.
    if b"spreadsheet" in parts.get("mimetype", b""):
        from gboh.spreadsheets.xls_and_ods import ods_formatting

        return _with_pandas(file, data, ods_formatting(file, parts["content.xml"]))
    if not any(name.casefold().startswith("xl/") for name in parts):
        raise InputError("this is a document or an archive, but no xlsx or ods workbook.", SAVE_AS, file)
    from gboh.spreadsheets.xlsx_file import xlsx_grids

    return _if_possible(lambda: xlsx_grids(file, data, parts)) or _with_pandas(file, data, None)


def _with_pandas(file: str, data: bytes, formatting: Mapping[str, Formatting] | None) -> list[Grid]:
    """Read a workbook's values with pandas, which takes every kind and forgives much, but sees no formatting."""
    import pandas

    frames = pandas.read_excel(
        io.BytesIO(data), sheet_name=None, header=None, dtype=object, na_filter=False, engine="calamine"
    )
    known, caveat = formatting or {}, VALUES_ONLY if formatting is None else ""
    return [
        grid_as_seen(file, name, frame.to_numpy().tolist(), known.get(name, Formatting()), caveat)
        for name, frame in frames.items()
    ]


def _if_possible(read: Callable[[], Value]) -> Value | None:
    """Try a strict reader, and return None if it fails, as it may in many ways on a file that pandas still opens."""
    try:
        return read()
    except InputError:
        raise
    except Exception:
        return None


def _text_grid(file: str, data: bytes, encoding: str | None) -> Grid:
    text, read_as = reading_of(data, file, [encoding] if encoding else USUAL, Way.NAME_ENCODING)
    if _MARKUP.match(text):
        remedy = "Open it in a spreadsheet program, and save it as .xlsx or .csv."
        raise InputError("this is a web page or an XML file, whatever its name says.", remedy, file)
    if declared := re.match(r'(?i)"?sep=(.)"?[^\n\w]*\n', text):
        rows = _split("\n" + text[declared.end() :], declared[1], file)
    else:
        rows = _split(text, max(SEPARATORS, key=lambda separator: _known_columns(text, separator)), file)
    return Grid(file, "", rows, code_page="" if read_as.startswith("utf") else read_as)


def _known_columns(text: str, separator: str) -> int:
    """Count the columns that the best row of headings has when it is split at this separator."""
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
