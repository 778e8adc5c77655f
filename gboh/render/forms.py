"""The form of a file, chosen by its extension."""

from collections.abc import Collection
from pathlib import Path

from gboh.errors import InputError
from gboh.render import text
from gboh.render.document import Document
from gboh.words import listed

TEXT_FORMS = {".txt": text.plain, ".md": text.markdown, ".bbcode": text.bbcode}
DOCUMENT_FORMS = (".html", ".pdf", ".xlsx", *TEXT_FORMS)


def form_of(path: Path, forms: Collection[str]) -> str:
    form = {".htm": ".html"}.get(path.suffix.lower(), path.suffix.lower())
    if form not in forms:
        raise InputError(f"{path}: the name's ending picks the form. Use {listed(forms, 'or')}.")
    return form


def html_as(html: str, form: str) -> bytes:
    if form == ".pdf":
        from gboh.render.pdf import print_to_pdf

        return print_to_pdf(html)
    return html.encode()


def document_as(document: Document, form: str) -> bytes:
    if form in TEXT_FORMS:
        return TEXT_FORMS[form](document).encode()
    if form == ".xlsx":
        from gboh.render.cells import document_workbook

        return document_workbook(document)
    from gboh.render.html import document_page

    return html_as(document_page(document), form)
