"""Three ways to hand out nations, since there is only one Alexander: a deal, pass and pick, and an auction."""

from collections import Counter as Tally
from collections.abc import Mapping, Sequence

from gboh.engine.build import complete
from gboh.errors import ImpossibleError, InputError
from gboh.event.model import Event, Hand, a_name
from gboh.event.records import Change, Records
from gboh.notation.rules_file import rules_text
from gboh.remedies import Way
from gboh.rules.army import Army
from gboh.words import as_id, counted, listed, pick

BID_STEP, HIGHEST_BID = 10, 100
PASSES = 2


def rules_files(records: Records) -> dict[str, str]:
    """The rules file that each player builds against, by its name. Nobody has one until pass and pick is over."""
    settled = [] if records.event.passes_left else records.event.hands
    return {records.rules_name(hand): rules_text(records.rules_for(hand.player)) for hand in settled}


def deal(records: Records, names: Sequence[str], each: int = 1, copies: int = 1) -> Change:
    """Deal the nations at random. With more than one `each`, pass and pick begins."""
    event, nations, players = records.draft().event, records.nations, [a_name(name) for name in names]
    _before_entries(event)
    if event.hands:
        raise InputError("Nations have already been handed out.")
    _all_different(players)
    if each > 1 and (each % 3 or len(players) < 2):
        raise InputError(
            "Pass and pick needs two players or more, and a hand that divides into thirds: 3, 6 and so on."
        )
    needed, dice, deck = len(players) * each, event.dice("deal"), list[str]()
    if needed > len(nations) * copies:
        raise InputError(
            f"{counted(len(players), 'player')} need {needed} nations, and the event has {len(nations)}.",
            Way.ALLOW_COPIES.using(copies=-(-needed // len(nations))),
        )
    while len(deck) < needed:
        deck += dice.sample(sorted(nations), len(nations))
    event.hands = [Hand(name, deck[n * each : (n + 1) * each]) for n, name in enumerate(players)]
    event.passes_left = PASSES if each > 1 else 0
    return Change(event, "The nations are dealt.")


def to_keep(event: Event, hand: Hand) -> int:
    """How many nations a player keeps: a third of his hand before the first pass, and two thirds before the second."""
    return len(hand.nations) // 3 * (PASSES + 1 - event.passes_left)


def keep(records: Records, player: str, typed: Sequence[str]) -> Change:
    """Record a player's choice. When the last has chosen, each passes the rest to the next in the order of the deal."""
    event, nations = records.draft().event, [_nation(records, name) for name in typed]
    if not event.passes_left:
        raise InputError("There is no pass and pick under way.")
    hand = event.hand(player)
    if len(nations) != to_keep(event, hand) or Tally(nations) - Tally(hand.nations):
        raise InputError(
            f"{hand.player} cannot keep {listed(nations)}, "
            f"but must keep {to_keep(event, hand)} of {listed(hand.nations)}."
        )
    hand.kept = list(nations)
    if all(one.kept for one in event.hands):
        passed = [list((Tally(one.nations) - Tally(one.kept)).elements()) for one in event.hands]
        for seat, one in enumerate(event.hands):
            one.nations, one.kept = one.kept + passed[seat - 1], []
        event.passes_left -= 1
    return Change(event, "That choice is recorded.")


def auction(records: Records, typed: str, bids: Mapping[str, int]) -> Change:
    """Give a nation to the highest bidder. A tie is settled by lot."""
    draft = records.draft()
    event, nation = draft.event, _nation(records, typed)
    _before_entries(event)
    if event.passes_left:
        raise InputError("Pass and pick is under way.")
    for hand in event.hands:
        if nation in hand.nations:
            raise InputError(f"{nation} has already gone to {hand.player}.")
        if as_id(hand.player) in map(as_id, bids):
            raise InputError(f"{hand.player} already has {listed(hand.nations)}, and cannot bid again.")
    for name, bid in bids.items():
        if bid % BID_STEP or bid > HIGHEST_BID:
            raise InputError(f"{name} bids {bid}, and bids go from 0 to {HIGHEST_BID} in steps of {BID_STEP}.")
    highest = max(bids.values())
    winner = event.dice(f"auction {nation}").choice(sorted(name for name, bid in bids.items() if bid == highest))
    event.hands.append(Hand(winner, [nation], highest))
    try:
        complete(Army(records.lists.by_id(nation)), draft.rules_for(winner), seed=0)
    except ImpossibleError as error:
        raise ImpossibleError(f"A bid of {highest} leaves no legal army, so it does not stand. {error.cause}") from None
    by_lot = ", by lot, since the highest bids were equal" if [*bids.values()].count(highest) > 1 else ""
    return Change(event, f"{winner} wins it for {highest}{by_lot}.")


def _nation(records: Records, typed: str) -> str:
    return pick(typed, {id_: [records.lists.by_id(id_).name] for id_ in records.nations}, "nation")


def _before_entries(event: Event) -> None:
    if event.players and not event.hands:
        raise InputError("Armies have already been entered freely, so nations can no longer be handed out.")
    if event.rounds:
        raise InputError("The event has begun, so nations can no longer be handed out.")


def _all_different(players: Sequence[str]) -> None:
    for name, count in Tally(map(as_id, players)).items():
        if count > 1:
            raise InputError(f"'{name}' is named twice.")
