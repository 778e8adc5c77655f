"""What a change leaves out of date: links and sheets that were sent, the points of byes, and later handicaps."""

from collections.abc import Collection
from itertools import groupby

from gboh.errors import Note, Remedy, Way
from gboh.event.model import Event, Pairing
from gboh.event.standings import WIN, new_pairing, wins_of
from gboh.words import listed

TablePlace = tuple[int, int]  # its round, and its number there


def tables(event: Event) -> dict[TablePlace, Pairing]:
    return {
        (number, table): pairing
        for number, round_ in enumerate(event.rounds, 1)
        for table, pairing in enumerate(round_.pairings, 1)
    }


def changed_tables(before: Event, after: Event) -> list[TablePlace]:
    """The tables that are gone, or whose title, players, armies, handicaps or bids have changed."""
    old, new = _terms(before), _terms(after)
    return [table for table in old if old[table] != new.get(table)]


def stale_links(before: Event, after: Event) -> list[Note]:
    """A warning for each round in which a game that is yet to be played has changed."""
    now, notes = tables(after), []
    stale = (table for table in changed_tables(before, after) if table not in now or not now[table].result)
    for number, same in groupby(stale, key=lambda table: table[0]):
        numbers = [str(table) for _, table in same]
        which = f"table{'s' * (len(numbers) > 1)} {listed(numbers)} of " if number <= len(after.rounds) else ""
        remedy = Way.SEND_AGAIN if which else "Send new ones when it is paired again."
        notes.append(
            Note(f"Any link or match sheet that you have sent for {which}round {number} is out of date.", remedy)
        )
    return notes


def stale_invitation(before: Event, name: str) -> list[Note]:
    """A warning if the invitation, which names each player with his hand, may have gone out."""
    is_out = before.find_hand(name) and not before.hands_are_pending
    problem = "Any invitation that you have sent still gives the players their old nations."
    return [Note(problem, Way.INVITE_AGAIN)] * bool(is_out)


def revalued_byes(before: Event, after: Event) -> list[Note]:
    """A warning if the byes of a round robin have ceased to score, or score again. Almost any change can do that."""
    if before.byes_score == after.byes_score:
        return []
    rounds = enumerate(zip(before.rounds, after.rounds, strict=False), 1)
    byes = [f"{new.bye}'s bye of round {number}" for number, (old, new) in rounds if new.bye and new.bye == old.bye]
    give = f"{'give' if byes[1:] else 'gives'} {WIN} points"
    outcome = f"{give} again" if after.byes_score else f"no longer {give}"
    rule = "In a round robin, byes count only if everyone gets exactly one."
    return [Note(f"{rule} So {listed(byes)} {outcome}.")] * bool(byes)


def due_handicaps(event: Event, number: int) -> dict[int, Pairing]:
    """The tables of a round whose handicap no longer fits the earlier results, each with the right pairing."""
    if not event.handicap:
        return {}
    wins, pairings = wins_of(event.before(number)), enumerate(event.round(number).pairings, 1)
    anew = ((table, pairing, new_pairing(event, *pairing.players, wins)) for table, pairing in pairings)
    return {table: due for table, pairing, due in anew if due.handicaps != pairing.handicaps}


def handicaps_to_renew(event: Event) -> dict[int, Pairing]:
    """The unplayed tables of the latest round whose handicap is wrong, once all earlier results are in."""
    if not event.rounds or not all(round_.is_complete for round_ in event.rounds[:-1]):
        return {}
    pairings = event.rounds[-1].pairings
    return {
        table: due for table, due in due_handicaps(event, len(event.rounds)).items() if not pairings[table - 1].result
    }


def stale_handicaps(event: Event, number: int, players: Collection[str]) -> list[Note]:
    """A warning for each later handicap that no longer fits, now that these players' result in a round has changed."""
    notes = []
    for later in range(number + 1, len(event.rounds) + 1):
        for table, due in due_handicaps(event, later).items():
            if any(name in players for name in due.players):
                notes.append(Note(handicap_in_words(event, later, table, due), _handicap_remedy(event, later, table)))
    return notes


def handicap_in_words(event: Event, number: int, table: int, due: Pairing) -> str:
    sides = zip(due.players, event.round(number).pairings[table - 1].handicaps, due.handicaps, strict=True)
    changes = (
        f"{name} should {f'now have a handicap of +{new}' if new else f'no longer have the handicap of +{old}'}"
        for name, old, new in sides
        if old != new
    )
    return f"In round {number}, table {table}, {listed(changes)}."


def _handicap_remedy(event: Event, number: int, table: int) -> Remedy:
    pairing = event.round(number).pairings[table - 1]
    if pairing.result or number < len(event.rounds):
        return "The game stands as it was played."
    if table not in handicaps_to_renew(event):
        return "Record the missing result first."
    return Way.RENEW_HANDICAP.using(one=pairing.players[0], other=pairing.players[1])


def _terms(event: Event) -> dict[TablePlace, object]:
    """All that each table's link and match sheet depend on."""
    armies = {player.name: player.army for player in event.players}
    return {
        table: (event.name, one.players, one.handicaps, one.bids, [armies[name] for name in one.players])
        for table, one in tables(event).items()
    }
