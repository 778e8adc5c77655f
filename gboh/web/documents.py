"""A report as a page of the app, or as a file."""

from collections.abc import Mapping
from urllib.parse import urlencode

from gboh.render.document import Document
from gboh.render.formats import document_as
from gboh.web.exchange import Answer, Ask, titled

FORMATS = {"html": "Download", "xlsx": "Workbook", "txt": "Text", "bbcode": "Forum", "md": "Markdown"}


def document_answer(ask: Ask, document: Document, state: Mapping[str, str], template: str, **values: object) -> Answer:
    """`state` is what the page's address holds. The tab goes on with what it was working on."""
    if (format_ := ask.params.get("download")) in FORMATS:
        return Answer(download=titled(document.title, f".{format_}", document_as(document, f".{format_}"), "sheet"))
    html = ask.render(template, document=document, state=state, path=ask.path, formats=FORMATS, **values)
    address = "?".join(filter(None, [ask.path, urlencode(state)]))
    return Answer(document.title, html, address, same_step=ask.action[0] == "set", tab=ask.tab)
