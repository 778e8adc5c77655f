"""Documents as narrow plain text, Markdown and forum BBCode."""

import re
import textwrap
from collections.abc import Iterator

from gboh.render.document import Bullets, Document, Heading, Table, Text

NARROW = 60


def plain(document: Document) -> str:
    """Plain text that is narrow enough for mail and VASSAL's notes.

    A table becomes a list, to suit any font. The first cell of each row stays on one line.
    """

    def wrap(text: str, first: str = "", rest: str = "") -> list[str]:
        return textwrap.wrap(text, NARROW, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False)

    lines = wrap(document.title)
    for block in document.blocks:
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


def markdown(document: Document) -> str:
    def safe(text: str) -> str:
        text = re.sub(r"[\\`*_\[\]|#~$!]", r"\\\g<0>", text).replace("&", "&amp;").replace("<", "&lt;")
        return re.sub(r"^(\d+(?=[.)](?: |$))|(?=[-+=>]))", r"\1\\", text)  # what would begin a list or a quotation

    parts = [f"# {safe(document.title)}"]
    for block in document.blocks:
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


def bbcode(document: Document) -> str:
    """BBCode with only the tags that every forum has. Brackets cannot be escaped, so they become look-alikes."""

    def safe(text: str) -> str:
        return text.replace("[", "\N{FULLWIDTH LEFT SQUARE BRACKET}").replace("]", "\N{FULLWIDTH RIGHT SQUARE BRACKET}")

    lines = [f"[b]{safe(document.title)}[/b]"]
    for block in document.blocks:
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
