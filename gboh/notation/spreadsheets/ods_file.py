"""What the owner of an OpenDocument spreadsheet sees, read from the XML inside it."""

import re
from collections.abc import Collection, Iterator
from itertools import product
from xml.etree.ElementTree import Element, fromstring

from gboh.notation.spreadsheets.grid import BadCell, Look, Merge, cell_name, raised, refuse_far_cells

OFFICE, STYLE, TABLE, TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"


def ods_looks(file: str, content: bytes) -> dict[str, Look]:
    root = fromstring(content)
    tables = list(root.iter(f"{TABLE}table"))
    refuse_far_cells(sum(map(_area, tables)), file)
    hidden = _styles(root, f"{TABLE}display", "false")
    marks = _styles(root, f"{STYLE}text-position", r"super|sub|-?[1-9]")
    return {table.get(f"{TABLE}name", ""): _look(table, hidden, marks) for table in tables}


def _styles(root: Element, attribute: str, pattern: str) -> set[str]:
    """The names of the styles that set an attribute to a value that begins so."""
    styles = root.iter(f"{STYLE}style")
    return {one.get(f"{STYLE}name", "") for one in styles for part in one if re.match(pattern, part.get(attribute, ""))}


def _spans(elements: Iterator[Element], what: str) -> Iterator[tuple[range, Element]]:
    """The places that rows or columns take up. Like ones are stored once, with their number."""
    start = 0
    for element in elements:
        stop = start + int(element.get(f"{TABLE}number-{what}-repeated", 1))
        yield range(start, stop), element
        start = stop


def _cells(table: Element) -> Iterator[tuple[range, range, Element]]:
    for rows, row in _spans(table.iter(f"{TABLE}table-row"), "rows"):
        for columns, cell in _spans(iter(row), "columns"):
            yield rows, columns, cell


def _is_filled(cell: Element) -> bool:
    return f"{OFFICE}value-type" in cell.attrib or f"{TABLE}formula" in cell.attrib


def _area(table: Element) -> int:
    corners = [(rows.stop, columns.stop) for rows, columns, cell in _cells(table) if _is_filled(cell)]
    return max((row for row, _ in corners), default=0) * max((column for _, column in corners), default=0)


def _hidden(table: Element, what: str) -> list[range]:
    spans = _spans(table.iter(f"{TABLE}table-{what}"), f"{what}s")
    return [span for span, element in spans if element.get(f"{TABLE}visibility", "visible") != "visible"]


def _look(table: Element, hidden_styles: Collection[str], marks: Collection[str]) -> Look:
    look = Look(table.get(f"{TABLE}style-name") in hidden_styles, _hidden(table, "row"), _hidden(table, "column"))
    for rows, columns, cell in _cells(table):
        down, across = (int(cell.get(f"{TABLE}number-{what}-spanned", 1)) for what in ("rows", "columns"))
        if not _is_filled(cell):
            continue
        lines = cell.findall(f"{TEXT}p")
        shown = " ".join(_text(line, marks) for line in lines)
        is_error = cell.get(f"{CALC}value-type") == "error"
        is_unsaved = f"{OFFICE}value-type" not in cell.attrib and not lines
        has_marks = any(span.get(f"{TEXT}style-name") in marks for line in lines for span in line.iter())
        for row, column in product(rows, columns):
            if down * across > 1:
                look.merges.append(Merge(range(row, row + down), range(column, column + across)))
            if is_error or is_unsaved:
                look.cells[row, column] = BadCell(cell_name(row, column), shown)
            elif has_marks:
                look.cells[row, column] = shown
    return look


def _text(element: Element, marks: Collection[str]) -> str:
    if element.tag in (f"{TEXT}s", f"{TEXT}tab", f"{TEXT}line-break"):
        return " "
    text = (element.text or "") + "".join(_text(part, marks) + (part.tail or "") for part in element)
    return raised(text) if element.get(f"{TEXT}style-name") in marks else text
