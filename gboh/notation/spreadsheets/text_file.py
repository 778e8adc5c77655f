"""A csv, tsv or other text file as a grid."""

import csv
import io
import re

from gboh.errors import InputError
from gboh.notation.spreadsheets.columns import read_header, read_two_rows
from gboh.notation.spreadsheets.grid import BadCell, Grid, Rows, cell_name, refuse_far_cells
from gboh.notation.text import MOST_BYTES, USUAL, reading_of
from gboh.remedies import Way

SEPARATORS = "\t;,|"
HEADER_SEARCH_ROWS = 200
_ERROR = re.compile(r"(?i)#(n/?[avdb]|[^\W_][\w/¡¿ ]*[!?]|[¡¿].+[!?]|#+)|err:\d{3}")  # in any language of Excel
_MARKUP = re.compile(r"(?i)\s*(<(!doctype|html|table|\?xml|head|meta|body|style|div)\b|mime-version:)")
_END = "\0"  # No text has it, so it shows where the last row ended.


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
