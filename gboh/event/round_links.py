"""The links that open a round's games in Play, and the message that holds them."""

from collections.abc import Sequence

from gboh.event.messages import Fixture, army_code, event_key
from gboh.event.records import Records
from gboh.event.sheets import table_title
from gboh.notation.catalog import Catalog
from gboh.notation.codes import LONGEST_MESSAGE


def fixture_at(records: Records, number: int, table: int, ours: Catalog) -> Fixture | None:
    """The game at a table of that round, or None if a list of it is too large for a link."""
    event, pairing = records.event, records.event.round(number).pairings[table - 1]
    verdicts = (records.verdict_in(pairing, name) for name in pairing.players)
    first, second = (army_code(verdict.army, verdict.terms.rules, ours) for verdict in verdicts)
    fixture = Fixture(table_title(event, number, table), event_key(event), number, (first, second), pairing.handicaps)
    return fixture if first and second else None


def in_parts(title: str, paragraphs: Sequence[str]) -> list[str]:
    """The paragraphs as messages that a chat takes, each under the title. One that is too long stands alone."""
    room, parts = LONGEST_MESSAGE - len(f"{title} (999 of 999)"), list[str]()
    for paragraph in (f"\n\n{one}" for one in paragraphs):
        if parts and len(parts[-1] + paragraph) <= room:
            parts[-1] += paragraph
        else:
            parts.append(paragraph)
    return [title + f" ({n} of {len(parts)})" * (len(parts) > 1) + part for n, part in enumerate(parts, 1)]
