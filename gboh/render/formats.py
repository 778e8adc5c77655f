"""The format of a file, chosen by its extension."""

from collections.abc import Collection
from pathlib import Path

from gboh.errors import InputError
from gboh.render import text
from gboh.render.document import Document, Paper
from gboh.render.marks import NO_ARMY, Mark, marked
from gboh.words import listed

TEXT_FORMATS = {".txt": text.plain, ".md": text.markdown, ".bbcode": text.bbcode}
DOCUMENT_FORMATS = (".html", ".pdf", ".xlsx", *TEXT_FORMATS)


def format_of(path: Path, formats: Collection[str]) -> str:
    format_ = {".htm": ".html"}.get(path.suffix.lower(), path.suffix.lower())
    if format_ not in formats:
        raise InputError("the name's ending picks the format.", f"Use {listed(formats, 'or')}.", path)
    return format_


def html_as(html: str, format_: str, paper: Paper = Paper.LETTER, mark: Mark = NO_ARMY) -> bytes:
    if format_ == ".pdf":
        from gboh.render.pdf import print_to_pdf

        return marked(print_to_pdf(f"{html}<style>@page {{ size: {paper}; }}</style>"), format_, mark)
    return marked(html.encode(), format_, mark)


def document_as(document: Document, format_: str, paper: Paper = Paper.LETTER, mark: Mark = NO_ARMY) -> bytes:
    if format_ in TEXT_FORMATS:
        return marked(TEXT_FORMATS[format_](document).encode(), format_, mark)
    if format_ == ".xlsx":
        from gboh.render.workbooks import document_workbook

        return marked(document_workbook(document), format_, mark)
    from gboh.render.html import document_page

    return html_as(document_page(document), format_, paper, mark)
