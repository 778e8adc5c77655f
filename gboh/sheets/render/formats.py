"""A sheet in the format that a file's extension names. Plain text, Markdown and forum BBCode are drawn here."""

import re
import textwrap
from collections.abc import Collection, Iterator
from pathlib import Path

from gboh.errors import InputError
from gboh.sheets.render.marks import NO_ARMY, Mark, marked
from gboh.sheets.render.sheet import Bullets, Heading, Paper, Sheet, Table, Text
from gboh.words import listed

TEXT_FORMATS = (".txt", ".md", ".bbcode")
SHEET_FORMATS = (".html", ".pdf", ".xlsx", *TEXT_FORMATS)
NARROW = 60  # letters in a line of plain text


def sheet_as(sheet: Sheet, format_: str, paper: Paper = Paper.LETTER, mark: Mark = NO_ARMY) -> bytes:
    if format_ in TEXT_FORMATS:
        write = {".txt": _plain, ".md": _markdown, ".bbcode": _bbcode}[format_]
        return marked(write(sheet).encode(), format_, mark)
    if format_ == ".xlsx":
        from gboh.sheets.render.workbooks import sheet_workbook

        return marked(sheet_workbook(sheet), format_, mark)
    from gboh.sheets.render.html import page

    return html_as(page(sheet.template, sheet=sheet, **sheet.values), format_, paper, mark)


def html_as(html: str, format_: str, paper: Paper = Paper.LETTER, mark: Mark = NO_ARMY) -> bytes:
    if format_ == ".pdf":
        from gboh.sheets.render.pdf import print_to_pdf

        return marked(print_to_pdf(f"{html}<style>@page {{ size: {paper}; }}</style>"), format_, mark)
    return marked(html.encode(), format_, mark)


def format_of(path: Path, formats: Collection[str]) -> str:
    format_ = {".htm": ".html"}.get(path.suffix.lower(), path.suffix.lower())
    if format_ not in formats:
        raise InputError("the name's ending picks the format.", f"Use {listed(formats, 'or')}.", path)
    return format_


def _plain(sheet: Sheet) -> str:
    """Write plain text that is narrow enough for mail and VASSAL's notes.

    A table becomes a list, to suit any font. The first cell of each row stays on one line.
    """

    def wrap(text: str, first: str = "", rest: str = "") -> list[str]:
        return textwrap.wrap(text, NARROW, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False)

    lines = wrap(sheet.title)
    for block in sheet.blocks:
        match block:
            case Heading(text):
                lines += ["", *wrap(text), "-" * min(len(text), NARROW)]
            case Text(text):
                lines += wrap(text) or [""]
            case Bullets(items):
                lines += [line for item in items for line in wrap(item, "- ", "  ")]
            case Table():
                lines += ["", *wrap(block.headings[0] + ":")]
                for name, details in _entries(block, "\xa0"):
                    lines += [f"- {name}", *wrap(details, "    ", "    ")]
    return "\n".join(lines).replace("\xa0", " ") + "\n"


def _markdown(sheet: Sheet) -> str:
    def safe(text: str) -> str:
        text = re.sub(r"[\\`*_\[\]|#~$!]", r"\\\g<0>", text).replace("&", "&amp;").replace("<", "&lt;")
        return re.sub(r"^(\d+(?=[.)](?: |$))|(?=[-+=>]))", r"\1\\", text)  # what would begin a list or a quotation

    parts = [f"# {safe(sheet.title)}"]
    for block in sheet.blocks:
        match block:
            case Heading(text):
                parts.append(f"## {safe(text)}")
            case Text(text, tone):
                parts.append(safe(text) if tone in ("plain", "quiet") else f"**{safe(text)}**")
            case Bullets(items):
                parts.append("\n".join(f"- {safe(item)}" for item in items))
            case Table(headings, _, words):
                head, *rows = ([safe(cell) for cell in row] for row in (headings, *block.texts()))
                rule = ["---" if n in words else "--:" for n in range(len(headings))]
                parts.append("\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *rows)))
    return "\n\n".join(parts) + "\n"


def _bbcode(sheet: Sheet) -> str:
    """Write BBCode with only the tags that every forum has. Brackets cannot be escaped, so they become look-alikes."""

    def safe(text: str) -> str:
        return text.replace("[", "\N{FULLWIDTH LEFT SQUARE BRACKET}").replace("]", "\N{FULLWIDTH RIGHT SQUARE BRACKET}")

    lines = [f"[b]{safe(sheet.title)}[/b]"]
    for block in sheet.blocks:
        match block:
            case Heading(text):
                lines += ["", f"[b][u]{safe(text)}[/u][/b]"]
            case Text(text, tone):
                lines.append(safe(text) if tone in ("plain", "quiet") else f"[b]{safe(text)}[/b]")
            case Bullets(items):
                lines += [f"• {safe(item)}" for item in items]
            case Table():
                lines += ["", f"[u]{safe(block.headings[0])}[/u]"]
                lines += [f"• [b]{safe(name)}[/b]: {safe(details)}" for name, details in _entries(block, " ")]
    return "\n".join(lines) + "\n"


def _entries(table: Table, space: str) -> Iterator[tuple[str, str]]:
    for name, *cells in table.texts():
        pairs = zip(table.headings[1:], cells, strict=True)
        yield name, ", ".join(f"{heading}{space}{cell}".strip() for heading, cell in pairs if cell)
