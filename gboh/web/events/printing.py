"""What the organiser prints and passes on: a round, its match sheets, its links, and the standings."""

from typing import NamedTuple

from gboh.errors import InputError
from gboh.event.messages import fixture_code
from gboh.event.sheets import fixture_at, in_parts, round_sheet, standings_sheet, table_sheets
from gboh.event.standings import with_handicaps
from gboh.web.events import storage
from gboh.web.events.storage import StoredEvent
from gboh.web.exchange import Answer, Ask, sheet_answer


def standings(ask: Ask) -> Answer:
    one = storage.asked_for(ask)
    return sheet_answer(ask, standings_sheet(one.records), {"id": one.id}, "events/sheet", back=one.address())


def round_(ask: Ask) -> Answer:
    one, number = _round(ask)
    state = {"id": one.id, "round": str(number)}
    return sheet_answer(ask, round_sheet(one.records, number), state, "events/sheet", back=one.address())


def sheets(ask: Ask) -> Answer:
    one, number = _round(ask)
    html = ask.render("events/tables", sheets=table_sheets(one.records, number).values(), back=one.address())
    return Answer(f"{one.event.name}: match sheets", html, one.address(ask.path, round=number))


class TableLink(NamedTuple):
    name: str
    code: str  # or '' if a list of the game is too large for one
    link: str  # or the code again, where the app has no address

    @property
    def paragraph(self) -> str:
        return f"{self.name}\n{self.link}"


def links(ask: Ask) -> Answer:
    one, number = _round(ask)
    tables = []
    for table, pairing in enumerate(one.event.round(number).pairings, 1):
        fixture = fixture_at(one.records, number, table, ask.host.setup.lists)
        code = fixture_code(fixture) if fixture else ""
        name = f"Table {table}: {' v '.join(with_handicaps(pairing))}"
        tables.append(TableLink(name, code, code and (ask.link_to(code) or code)))
    heading, title = f"{one.event.name}, round {number}", f"{one.event.name}: links for round {number}"
    bye = [f"Bye: {name}" for name in [one.event.round(number).bye] if name]
    html = ask.render(
        "events/links",
        title=title,
        tables=tables,
        messages=in_parts(heading, [*(table.paragraph for table in tables if table.code), *bye]),
        back=one.address(),
        sheets=one.address("/event/sheets", round=number),
        has_links=bool(ask.link_to("x")),
    )
    return Answer(title, html, one.address(ask.path, round=number))


def _round(ask: Ask) -> tuple[StoredEvent, int]:
    one, number = storage.asked_for(ask), ask.params.get("round", "")
    if not number.isdecimal() or len(number) > 4:
        raise InputError("The link names no round.")
    return one, int(number)
