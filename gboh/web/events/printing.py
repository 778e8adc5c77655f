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
    stored = storage.addressed_event(ask)
    return sheet_answer(ask, standings_sheet(stored.records), {"id": stored.id}, "events/sheet", back=stored.address())


def round_(ask: Ask) -> Answer:
    stored, number = _addressed_round(ask)
    state = {"id": stored.id, "round": str(number)}
    return sheet_answer(ask, round_sheet(stored.records, number), state, "events/sheet", back=stored.address())


def sheets(ask: Ask) -> Answer:
    stored, number = _addressed_round(ask)
    html = ask.render("events/tables", sheets=table_sheets(stored.records, number).values(), back=stored.address())
    return Answer(f"{stored.event.name}: match sheets", html, stored.address(ask.path, round=number))


class TableLink(NamedTuple):
    name: str
    code: str  # or '' if a list of the game is too large for a code
    link: str  # or the code again, where the app has no address

    @property
    def paragraph(self) -> str:
        return f"{self.name}\n{self.link}"


def links(ask: Ask) -> Answer:
    stored, number = _addressed_round(ask)
    tables = []
    for table, pairing in enumerate(stored.event.round(number).pairings, 1):
        fixture = fixture_at(stored.records, number, table, ask.host.setup.lists)
        code = fixture_code(fixture) if fixture else ""
        name = f"Table {table}: {' v '.join(with_handicaps(pairing))}"
        tables.append(TableLink(name, code, code and (ask.link_to(code) or code)))
    heading, title = f"{stored.event.name}, round {number}", f"{stored.event.name}: links for round {number}"
    bye = [f"Bye: {name}" for name in [stored.event.round(number).bye] if name]
    html = ask.render(
        "events/links",
        title=title,
        tables=tables,
        messages=in_parts(heading, [*(table.paragraph for table in tables if table.code), *bye]),
        back=stored.address(),
        sheets=stored.address("/event/sheets", round=number),
        has_links=bool(ask.link_to("x")),
    )
    return Answer(title, html, stored.address(ask.path, round=number))


def _addressed_round(ask: Ask) -> tuple[StoredEvent, int]:
    stored, number = storage.addressed_event(ask), ask.params.get("round", "")
    if not number.isdecimal() or len(number) > 4:
        raise InputError("The link names no round.")
    return stored, int(number)
