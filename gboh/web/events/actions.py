"""What each button of the organiser's page does to the event."""

import re
from collections.abc import Callable
from dataclasses import asdict

from gboh.core import entries, handing_out, rounds
from gboh.core.events import Change, named_numbers
from gboh.errors import InputError
from gboh.event.model import Game, Round
from gboh.event.records import Records
from gboh.files.fields import typed_value
from gboh.in_force.fingerprints import digest
from gboh.web.exchange import Ask
from gboh.web.wording import WORDING

STALE = "Another tab has changed this meanwhile, so nothing was done. Look at it again."


def seen(part: Game | Round | None) -> str:
    """A form says what it showed, so that it cannot replace what another tab has recorded since."""
    return digest(part and asdict(part))


def act(records: Records, ask: Ask) -> Change:
    (action, target), asked, event = ask.action, ask.params, records.event
    one, other = asked.get("one", ""), asked.get("other", "")
    if action in ("result", "clear"):
        return _result(records, action, ask)
    latest = event.rounds[-1] if event.rounds else None
    if action in ("pair", "unpair", "fix", "swap") and asked.get("seen") != seen(latest):
        raise InputError(STALE)
    if action == "unpair" and latest and any(game.result for game in latest.games):
        ask.need_browser().confirm("Its results go with it. Go on?")
    changes: dict[str, Callable[[], Change]] = {
        "pair": lambda: rounds.pair(records),
        "unpair": lambda: rounds.unpair(records, force=True),
        "fix": lambda: rounds.fix(records, one, other),
        "swap": lambda: rounds.swap(records, one, other),
        "drop": lambda: entries.drop(records, target),
        "undrop": lambda: entries.undo_drop(records, target),
        "sit-out": lambda: entries.sit_out(records, target),
        "sit-in": lambda: entries.sit_out(records, target, undo=True),
        "apart": lambda: entries.keep_apart(records, one, other),
        "together": lambda: entries.keep_apart(records, one, other, undo=True),
    }
    return changes[action]() if action in changes else _hand_out(records, action, ask)


def lines(change: Change) -> list[str]:
    return [change.said, *(note.message(WORDING) for note in change.warnings)]


def _result(records: Records, action: str, ask: Ask) -> Change:
    number = _number(ask, "round", "The round")
    game = next((game for game in records.event.round(number).games if seen(game) == ask.params.get("seen")), None)
    if game is None:
        raise InputError(STALE)
    if action == "clear":
        return rounds.clear(records, game.players[0], number)
    ending, typed = ask.params.get("ending", ""), [n for n in (0, 1) if ask.params.get(f"lost{n}", "").strip()]
    losses = {game.players[n]: _number(ask, f"lost{n}", f"The losses of {game.players[n]}") for n in typed}
    conceded = [name for n, name in enumerate(game.players) if ending in (f"concede {n}", "no-show")]
    return rounds.record(records, losses, ending == "time", conceded, number)


def _hand_out(records: Records, action: str, ask: Ask) -> Change:
    typed = [line.strip() for line in re.split("[\n,]", ask.params.get("names", "")) if line.strip()]
    if action == "keep":
        kept = [id_ for key, id_ in ask.params.items() if key.startswith("keep")]
        return Change(handing_out.keep(records, ask.action[1], kept).records.event, "That choice is recorded.")
    if action not in ("deal", "draft", "auction") or not typed:
        raise InputError("Name the players first, one on each line.")
    if action == "auction":
        bids = named_numbers((re.sub(r"(?<![\s:=])[\s:=]++(\d+)$", r"=\1", line) for line in typed), "BID")
        won = handing_out.auction(records, ask.params.get("nation", ""), bids)
        return Change(won.records.event, won.said)
    each = _number(ask, "hand", "The size of a hand") if action == "draft" else 1
    dealt = handing_out.deal(
        records, typed, max(each, 3 * (action == "draft")), _number(ask, "copies", "The number of copies")
    )
    return Change(dealt.records.event, "The nations are dealt.")


def _number(ask: Ask, key: str, what: str) -> int:
    number = typed_value(ask.params.get(key, ""))
    if not isinstance(number, int) or not 0 <= number < 10**9:
        raise InputError("this needs a whole number of 0 or more.", place=what)
    return number
