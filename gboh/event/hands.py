"""Handing out nations, since there is only one Alexander: a deal, pass and pick, an auction, and corrections."""

from collections import Counter as Tally
from collections.abc import Mapping, Sequence
from dataclasses import replace

from gboh.documents.rules_file import rules_text
from gboh.engine.build import complete
from gboh.engine.check import check
from gboh.errors import ImpossibleError, InputError, Note, Way
from gboh.event.model import BID_STEP, BIDS, HIGHEST_BID, Event, Hand, Player, a_bid, a_name, different_names, unheld
from gboh.event.outdated import stale_invitation, stale_links
from gboh.event.records import ARMIES, TELL_HIM, EventChange, Records, entry_of
from gboh.rules.army import Army
from gboh.rules.rout import Rout
from gboh.words import as_id, counted, listed, pick

PASSES = 2


def rules_files(records: Records) -> dict[str, str]:
    """The text of each player's rules file, by the file's name. There are none until pass and pick is over."""
    settled = [] if records.event.passes_left else records.event.hands
    return {records.rules_name(hand): rules_text(records.rules_for(hand.player)) for hand in settled}


def free_nations(records: Records) -> list[str]:
    """The nations that nobody holds. A player who has dropped out holds none."""
    return unheld(records.nations, records.event.held_hands)


def on_offer(records: Records, name: str = "") -> list[str]:
    """The nations that a player may be given: his own and the free ones, or any if none is free."""
    hand, free = records.event.find_hand(name), free_nations(records)
    return [id_ for id_ in records.nations if not free or id_ in free or (hand and id_ in hand.nations)]


def holders(event: Event, nation: str) -> list[str]:
    return [hand.player for hand in event.held_hands if nation in hand.nations]


def why_pending(event: Event) -> Note | None:
    """Why it is too soon to invite the players, or None if everyone has his nation."""
    if event.passes_left:
        return Note("Pass and pick is still under way.", Way.SEE_HANDS)
    if event.bidders:
        return Note(f"The auction has no nation yet for {listed(event.bidders)}.", Way.END_AUCTION)
    return None


def deal(records: Records, names: Sequence[str], each: int = 1, copies: int = 1) -> EventChange:
    """Deal `each` player so many nations at random. If that is more than one, pass and pick begins."""
    event, nations = records.draft().event, records.nations
    _refuse_if_begun(event)
    if event.hands_out:
        raise InputError("Nations have already been handed out.", Way.CLEAR_HANDS)
    players = different_names(names)
    if each > 1 and (each % 3 or len(players) < 2):
        raise InputError(
            "Pass and pick needs two players or more, and a hand that divides into thirds: 3, 6 and so on."
        )
    if (needed := len(players) * each) > len(nations) * copies:
        raise InputError(
            f"{counted(len(players), 'player')} need {needed} nations, and the event has {len(nations)}.",
            Way.ALLOW_COPIES.using(copies=-(-needed // len(nations))),
        )
    deck = _deck(records, needed)  # It is dealt by the alphabet, so the order of typing decides nothing.
    dealt = {name: deck[n * each : (n + 1) * each] for n, name in enumerate(sorted(players, key=as_id))}
    event.hands = [Hand(name, dealt[name]) for name in players]
    event.passes_left = PASSES if each > 1 else 0
    return EventChange(event, "The nations are dealt.")


def to_keep(event: Event, hand: Hand) -> int:
    """How many nations a player keeps: a third of his hand before the first pass, and two thirds before the second."""
    return len(hand.nations) // 3 * (PASSES + 1 - event.passes_left)


def keep(records: Records, player: str, typed: Sequence[str]) -> EventChange:
    """Record a player's choice. When the last has chosen, each passes the rest to the next in the order of the deal."""
    event, nations = records.draft().event, [_nation(records, name) for name in typed]
    if not event.passes_left:
        raise InputError("There is no pass and pick under way.")
    hand = event.hand(player)
    if len(nations) != to_keep(event, hand) or Tally(nations) - Tally(hand.nations):
        chosen = f"cannot keep {records.named(nations)}, but " if nations else ""
        raise InputError(f"{hand.player} {chosen}must keep {to_keep(event, hand)} of {records.named(hand.nations)}.")
    hand.kept = list(nations)
    _pass_if_all_chose(event)
    return EventChange(event, f"{hand.player} keeps {records.named(nations)}.")


def undo_keep(records: Records, player: str) -> EventChange:
    """Take back a player's last choice. If the nations have been passed on since, they all go back."""
    event = records.draft().event
    hand, warnings = event.hand(player), list[Note]()
    if not hand.kept:
        if not can_pass_back(event):
            way = "" if event.passes_left else Way.GIVE_NATION
            raise InputError(f"{hand.player} has no choice that can be taken back.", way)
        if chosen := [one.player for one in event.hands if one.kept]:
            warnings.append(Note(f"{listed(chosen)} must choose again after the pass."))
        warnings += stale_invitation(event, player)
        _pass_back(event)
    hand.kept = []
    return EventChange(event, f"{hand.player} chooses again.", warnings)


def can_pass_back(event: Event) -> bool:
    """Whether the last pass can be taken back: no army is entered, and no hand was changed by `give`."""
    sizes = {len(hand.nations) for hand in event.hands}
    return event.passes_left < PASSES and len(sizes) == 1 and not sizes.pop() % 3 and not event.players


def auction(records: Records, typed: str, bids: Mapping[str, int]) -> EventChange:
    """Give a nation to the highest bidder. A tie is settled by lot."""
    draft = records.draft()
    event, nation = draft.event, _nation(records, typed)
    _refuse_if_begun(event)
    _check_free(records, nation, free_nations(records))
    bids = _under_todays_names(event, bids)
    for name, bid in bids.items():
        if hand := event.find_hand(name):
            raise InputError(f"{hand.player} already has {records.named(hand.nations)}, and cannot bid again.")
        _check_bid(name, bid)
    highest, known = max(bids.values()), set(map(as_id, event.bidders))
    winner = event.lots(f"auction {nation}").choice(sorted(name for name, bid in bids.items() if bid == highest))
    event.bidders += [name for name in bids if as_id(name) not in known]
    _give_hand(draft, Hand(winner, [nation], highest))
    by_lot = ", by lot, since the highest bids were equal" if [*bids.values()].count(highest) > 1 else ""
    return EventChange(event, f"{winner} wins it for {highest}{by_lot}.")


def give(records: Records, name: str, typed: str, bid: int | None = None) -> EventChange:
    """Give a player one nation, in place of any hand that he has. An army that he has entered is judged again.

    Without a `bid`, he keeps the one that he has.
    """
    draft = records.draft()
    event, nation = draft.event, _nation(records, typed)
    if not event.hands_out:
        _refuse_if_begun(event)
    old, player = event.find_hand(name), event.find(name)
    bid = bid if bid is not None else old.bid if old else 0
    hand = Hand(old.player if old else a_name(name), [nation], bid)
    _check_free(records, nation, on_offer(records, name))
    _check_bid(hand.player, bid)
    said = f"{hand.player} has {records.named([nation])}{f' for {bid}' if bid else ''}."
    if hand == old:
        return EventChange(event, said)
    if player and event.has_played(player.name):
        raise InputError(f"{player.name} has played with his army, so his nation and his bid stay.", Way.CLEAR_RESULT)
    _give_hand(draft, hand)
    warnings, files = _judge_again(records, draft, player) if player else ([], {})
    warnings += stale_links(records.event, event) or stale_invitation(records.event, name)
    if (renamed := event.about_former_name(name)) and len(event.names) > len(records.event.names):
        warnings.append(Note(f"{renamed} This is another player."))
    return EventChange(event, said, warnings, files)


def take_back(records: Records, typed: str) -> EventChange:
    """Take a player out of the handing out. His nations are free again, and an army built for them goes too."""
    event, name = records.draft().event, records.event.name_of(typed)
    if not event.hands_out:
        raise InputError("No nations have been handed out.")
    player = event.find(name)
    if player and event.has_been_seated(player.name):
        raise InputError(f"{name} has been paired, so he keeps his nation.", "It is free again if he drops out.")
    event.strike_off(name)
    _pass_if_all_chose(event)
    said = f"{name} is struck off.{freed(records, event, name)}"
    return EventChange(event, said, [_taken_out(records, player, "since he has no nation")] if player else [])


def take_all_back(records: Records) -> EventChange:
    event = records.draft().event
    if not event.hands_out:
        raise InputError("No nations have been handed out.")
    if event.rounds:
        raise InputError("The event has begun, so the nations stay as they are.", Way.UNPAIR_LATEST)
    for name in event.names:
        event.strike_off(name)
    warnings = [_taken_out(records, player, "since he has no nation") for player in records.event.players]
    warnings += stale_invitation(records.event, records.event.names[0])
    return EventChange(event, "All nations are taken back.", warnings)


def freed(records: Records, after: Event, name: str) -> str:
    """The sentence ' That frees Persian.', if a change leaves a player's nations with nobody; or else ''."""
    hand = records.event.find_hand(name)
    nations = [id_ for id_ in dict.fromkeys(hand.nations if hand else ()) if not holders(after, id_)]
    return f" That frees {records.named(nations)}." if nations else ""


def _under_todays_names(event: Event, bids: Mapping[str, int]) -> Mapping[str, int]:
    """The bids under their players' present names. If Ann and her former name both bid, that is a newcomer."""
    renamed = {event.todays_name(name, event.names): bid for name, bid in bids.items()}
    return renamed if len(set(map(as_id, renamed))) == len(bids) else bids


def _give_hand(draft: Records, hand: Hand) -> None:
    """Give a player this hand, unless its bid leaves him no legal army."""
    event, old = draft.event, draft.event.find_hand(hand.player)
    event.hands = [hand if one is old else one for one in event.hands] + [hand] * (old is None)
    event.bidders = [name for name in event.bidders if as_id(name) != as_id(hand.player)]
    try:
        complete(Army(draft.lists.by_id(hand.nations[0])), draft.rules_for(hand.player), seed=0)
    except ImpossibleError as error:
        raise ImpossibleError(
            f"A bid of {hand.bid} leaves no legal army, so it does not stand. {error.cause}"
        ) from None


def _judge_again(before: Records, draft: Records, player: Player) -> tuple[list[Note], dict[str, str]]:
    """Keep a player's army under his new hand if it is still legal, and else take it out."""
    event, name = draft.event, player.name
    verdict = check(replace(before.verdict(player).army, saved=None), draft.rules_for(name))
    old_bid, hand = before.event.hand(name).bid, event.hand(name)
    cause = f" with {a_bid(hand.bid)}" if hand.bid != old_bid and player.nation in hand.nations else ""
    if not verdict.legal or verdict.rout is None:
        if event.has_been_seated(name):
            raise InputError(
                f"{name} has been paired, and his army would no longer be legal{cause}.", Way.UNPAIR_LATEST
            )
        event.remove_entry(name)
        return [_taken_out(before, player, f"since it is no longer legal{cause}")], {}
    entry, files = entry_of(verdict)
    old, new = Rout(player.points, player.ratio).routs_at, verdict.rout.routs_at
    ratios = player.former_bids | {old_bid: player.ratio}
    player.former_bids = {bid: ratio for bid, ratio in ratios.items() if bid != hand.bid}
    player.army, player.points, player.ratio = entry.army, entry.points, entry.ratio
    moved = Note(f"{name}'s army is still legal, but routs at {new} and no longer at {old}.", TELL_HIM)
    return [moved] if old != new else [], files


def _taken_out(records: Records, player: Player, why: str) -> Note:
    file = records.place / ARMIES / player.army
    return Note(f"{player.name}'s army is taken out, {why}.", Way.ENTER_AGAIN.using(file=file))


def _deck(records: Records, size: int) -> list[str]:
    dice, deck = records.event.lots("deal"), list[str]()
    while len(deck) < size:
        deck += dice.sample(sorted(records.nations), len(records.nations))
    return deck[:size]


def _pass_if_all_chose(event: Event) -> None:
    if event.passes_left and all(hand.kept for hand in event.hands):
        passed = [list((Tally(hand.nations) - Tally(hand.kept)).elements()) for hand in event.hands]
        for seat, hand in enumerate(event.hands):
            hand.nations, hand.kept = hand.kept + passed[seat - 1], []
        event.passes_left -= 1


def _pass_back(event: Event) -> None:
    """Undo the last pass. Each hand begins with what its player kept, and the rest came from his neighbour."""
    event.passes_left += 1
    kept = to_keep(event, event.hands[0])
    passed = [hand.nations[kept:] for hand in (*event.hands[1:], event.hands[0])]
    for hand, his in zip(event.hands, passed, strict=True):
        hand.kept = hand.nations[:kept]
        hand.nations = hand.kept + his


def _nation(records: Records, typed: str) -> str:
    return pick(typed, {id_: [records.lists.by_id(id_).name] for id_ in records.nations}, "nation")


def _check_free(records: Records, nation: str, free: Sequence[str]) -> None:
    if records.event.passes_left:
        raise InputError("Pass and pick is under way.", Way.SEE_HANDS)
    if nation not in free:
        whose = holders(records.event, nation)
        problem = f"That nation, {records.named([nation])}, has already gone to {listed(whose)}."
        raise InputError(problem, Way.TAKE_NATION_BACK.using(player=whose[0]))


def _check_bid(name: str, bid: int) -> None:
    if bid not in BIDS:
        raise InputError(f"{name} bids {bid}, and bids go from 0 to {HIGHEST_BID} in steps of {BID_STEP}.")


def _refuse_if_begun(event: Event) -> None:
    if event.players and not event.hands_out:
        raise InputError("Armies have already been entered freely, so nations can no longer be handed out.")
    if event.rounds:
        raise InputError("The event has begun, so nations can no longer be handed out.")
