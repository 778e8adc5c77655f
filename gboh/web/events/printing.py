"""What the organiser prints and passes on: a round, its match sheets, its links, and the standings."""

from gboh.errors import InputError
from gboh.event.messages import Fixture, army_code, event_key, fixture_code
from gboh.event.results import with_handicaps
from gboh.event.sheets import round_sheet, standings_sheet, table_sheets, table_title
from gboh.web.events import storage
from gboh.web.events.storage import StoredEvent
from gboh.web.exchange import Answer, Ask, document_answer


def standings(ask: Ask) -> Answer:
    one = storage.asked_for(ask)
    return document_answer(ask, standings_sheet(one.records), {"id": one.id}, "events/sheet", back=one.address())


def round_(ask: Ask) -> Answer:
    one, number = _round(ask)
    state = {"id": one.id, "round": str(number)}
    return document_answer(ask, round_sheet(one.records, number), state, "events/sheet", back=one.address())


def sheets(ask: Ask) -> Answer:
    one, number = _round(ask)
    html = ask.render("events/tables", sheets=table_sheets(one.records, number).values(), back=one.address())
    return Answer(f"{one.event.name}: match sheets", html, one.address(ask.path, round=number))


def links(ask: Ask) -> Answer:
    one, number = _round(ask)
    event, records, tables = one.event, one.records, []
    for table, pairing in enumerate(event.round(number).pairings, 1):
        players = map(event.player, pairing.players)
        first, second = (
            army_code(records.verdict(p).army, records.rules_for(p.name), ask.host.setup.lists) for p in players
        )
        code = fixture_code(
            Fixture(table_title(event, number, table), event_key(event), number, (first, second), pairing.handicaps)
        )
        code = code if first and second else ""
        tables.append(
            (f"Table {table}: {' v '.join(with_handicaps(pairing))}", code, code and (ask.link_to(code) or code))
        )
    title = f"{event.name}: links for round {number}"
    message = "\n\n".join(f"{name}\n{link}" for name, _, link in tables if link)
    html = ask.render(
        "events/links",
        title=title,
        tables=tables,
        message=message,
        back=one.address(),
        has_links=bool(ask.link_to("x")),
    )
    return Answer(title, html, one.address(ask.path, round=number))


def _round(ask: Ask) -> tuple[StoredEvent, int]:
    one, number = storage.asked_for(ask), ask.params.get("round", "")
    if not number.isdecimal() or len(number) > 4:
        raise InputError("The link names no round.")
    return one, int(number)
