"""Any spreadsheet file as plain rows of cells."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from gboh.errors import InputError
from gboh.files.text import check_size, decode
from gboh.sheets.columns import read_header
from gboh.words import one_line

MOST_UNPACKED_BYTES = 50_000_000
MOST_CELLS = 3_000_000
SEPARATORS = "\t;,|"
HEADER_SEARCH_ROWS = 200
ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class Grid(NamedTuple):
    file: str
    sheet: str  # empty for a text file
    rows: list[list[Any]]  # an empty cell is ""

    @property
    def label(self) -> str:
        return self.sheet or Path(self.file).stem

    @property
    def place(self) -> str:
        return f"{Path(self.file).name}, sheet {self.sheet}" if self.sheet else Path(self.file).name


def read_grids(name: str, data: bytes) -> list[Grid]:
    """The content decides how a file is read, since people rename files freely."""
    import pandas

    check_size(data, name)
    if not data.startswith((ZIP, OLD_EXCEL)):
        return [Grid(name, "", _text_rows(decode(data, name), name))]
    try:
        if data.startswith(ZIP):
            _refuse_if_huge(data, name)
        frames = pandas.read_excel(
            io.BytesIO(data), sheet_name=None, header=None, dtype=object, na_filter=False, engine="calamine"
        )
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException:  # The reader is written in Rust, and reports some damage as a panic.
        raise InputError(f"{name}: this workbook is damaged, cut off or locked with a password.") from None
    return [Grid(name, one_line(str(sheet)), frame.to_numpy().tolist()) for sheet, frame in frames.items()]


def _text_rows(text: str, name: str) -> list[list[Any]]:
    """The separator is the one under which a row of headings has the most columns."""
    if declared := re.match(r'"?sep=(.)"?[^\n\w]*\n', text):
        return [[], *_split(text[declared.end() :], declared[1], name)]
    return _split(text, max(SEPARATORS, key=lambda separator: _headings(text, separator)), name)


def has_headings(text: str) -> bool:
    return any(_headings(text, separator) for separator in SEPARATORS)


def _headings(text: str, separator: str) -> int:
    top = text.split("\n", HEADER_SEARCH_ROWS)[:HEADER_SEARCH_ROWS]
    headers = (read_header([cell.strip(' "') for cell in line.split(separator)]) for line in top)
    return max(len(header.columns) if header else 0 for header in headers)


def _split(text: str, separator: str, name: str) -> list[list[Any]]:
    import pandas

    # Quoted text can hold line breaks, so it is set aside while the longest row is measured.
    bare = re.sub(rf'(?:^|(?<={re.escape(separator)})) *"[^"]*(?:""[^"]*)*"', "", text, flags=re.MULTILINE)
    widths = [line.count(separator) + 1 for line in bare.split("\n")]
    _refuse_cells(len(widths) * max(widths), name)
    try:
        frame = pandas.read_csv(
            io.StringIO(text),
            sep=separator,
            header=None,
            names=range(max(widths)),
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except ValueError as error:
        row = re.search(r"EOF inside string starting at row (\d+)", str(error))
        cause = f'row {int(row[1]) + 1}: a " is never closed. Was the file cut off?' if row else f"{error}"
        raise InputError(f"{name}: {cause.strip()}") from None
    rows: list[list[Any]] = frame.to_numpy().tolist()
    return rows


def _refuse_if_huge(data: bytes, name: str) -> None:
    """The reader lays out every cell up to the furthest, so one stray value could take all memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise InputError(
                f"{name}: this workbook unpacks to more than the limit of {MOST_UNPACKED_BYTES // 10**6} MB."
            )
        cells = 0
        for entry in archive.namelist():
            content = archive.read(entry)  # stops at the size declared, and fails if there is more
            if entry == "content.xml":
                cells += sum(_ods_areas(content))
            elif "worksheets/" in entry:
                cells += _xlsx_area(content)
    _refuse_cells(cells, name)


def _refuse_cells(cells: int, name: str) -> None:
    if cells > MOST_CELLS:
        raise InputError(
            f"{name}: the data spans more than the limit of {MOST_CELLS:,} cells. Is there a stray value far out?"
        )


def _xlsx_area(xml: bytes) -> int:
    places = re.findall(rb'<(?:\w+:)?c [^<>]*?r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>', xml)
    letters = max((column for column, _ in places), key=lambda column: (len(column), column), default=b"")
    width = sum((letter - ord("@")) * 26**power for power, letter in enumerate(reversed(letters)))
    return int(width * max((int(row) for _, row in places), default=0))


def _ods_areas(xml: bytes) -> Iterator[int]:
    for table in xml.split(b"<table:table ")[1:]:
        rows = column = height = width = 0
        for kind, attributes in re.findall(rb"<table:(?:covered-)?table-(row|cell)([ /][^<>]*)?>", table):
            repeated = re.search(rb'-repeated="(\d{1,12})"', attributes)
            count = int(repeated[1]) if repeated else 1
            rows, column = (rows + count, 0) if kind == b"row" else (rows, column + count)
            if b"value-type" in attributes:
                height, width = rows, max(width, column)
        yield height * width
