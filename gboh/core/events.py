"""Running an event: its start, entries, drops, rounds and results. Each change gives a new event."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from gboh.core.checking import changes
from gboh.core.setup import Setup
from gboh.engine.build import why_no_army
from gboh.engine.check import Verdict
from gboh.errors import ImpossibleError, InputError
from gboh.event.event_file import LARGEST_SEED
from gboh.event.model import Event, Game, Player
from gboh.event.records import ARMIES, LISTS, RULES, Records, file_name
from gboh.event.results import decide, find_game, in_words
from gboh.files.army_text import army_text
from gboh.files.fields import LONGEST_NAME
from gboh.files.nation_text import data_text, frozen_data
from gboh.in_force.fingerprints import digest
from gboh.remedies import Note, Way
from gboh.render.formats import document_as
from gboh.reports.match_sheet import match_sheet
from gboh.reports.sides import Side
from gboh.rules.nation import Nation
from gboh.words import counted, one_line, slug

NO_CHANGES = "# The rules of 1996, unchanged.\nformat = 1\n"
Files = dict[str, str]  # texts to keep, by their names within the event


class Started(NamedTuple):
    event: Event
    files: Files
    nations: list[Nation]
    warnings: list[Note]


class Entered(NamedTuple):
    event: Event
    files: Files
    verdict: Verdict
    warnings: list[Note]


class Dropped(NamedTuple):
    event: Event
    player: Player
    owes_a_result: bool


class Recorded(NamedTuple):
    event: Event
    round: int
    game: Game
    corrects: str  # the result that it replaces, in words, if there was one
    warnings: list[Note]


class IllegalEntryError(ImpossibleError):
    verdict: Verdict


def a_name(typed: str) -> str:
    if not 0 < len(name := one_line(typed)) <= LONGEST_NAME:
        raise InputError(f"A name needs 1 to {LONGEST_NAME} characters.")
    return name


def a_seed(given: int | None) -> int:
    return random.randrange(1_000_000) if given is None else given % LARGEST_SEED


def start(event: Event, nations: Sequence[Nation], setup: Setup, rules_text: str = NO_CHANGES) -> Started:
    """Freeze the rules and the lists. A nation that cannot play is left out, so that nobody is dealt it."""
    by_id = {nation.id: nation for nation in nations}
    allowed = [nation for nation in by_id.values() if setup.rules.allows(nation)]
    if not allowed:
        raise InputError("These rules allow no nation that there is a list for.")
    errors = {nation.id: error for nation in allowed if (error := why_no_army(nation, setup.rules))}
    playable = [nation for nation in allowed if nation.id not in errors]
    if not playable:
        first = next(iter(errors.values()))
        raise ImpossibleError(f"No nation can field an army under these rules. {first.cause}", first.remedy)
    warnings = [
        Note(f"{id_} is left out of the event, since its rules name other nations.")
        for id_, nation in by_id.items()
        if not setup.rules.allows(nation)
    ]
    warnings += [Note(f"{id_} is left out of the event. {error.cause}", error.remedy) for id_, error in errors.items()]
    files = {RULES: rules_text} | {f"{LISTS}/{nation.id}.toml": data_text(frozen_data(nation)) for nation in playable}
    shipped = [nation.id for nation in playable if nation.shipped]
    return Started(replace(event, name=a_name(event.name), shipped=shipped), files, playable, warnings)


def enter(records: Records, player: str, text: str, name: str, replacing: bool = False) -> Entered:
    """`text` is that of an army file, and `name` is what errors call it."""
    event, player = records.draft().event, a_name(player)
    if event.rounds:
        raise InputError("Armies were locked when the first round was paired.")
    if event.passes_left:
        raise InputError("Pass and pick is still under way.", Way.SEE_HANDS)
    earlier = event.find(player)
    if earlier and not replacing:
        raise InputError(f"{earlier.name} has already entered.", Way.REPLACE_ENTRY)
    player = earlier.name if earlier else event.hand(player).player if event.hands else player
    verdict = records.judge(player, text, name)
    if not verdict.legal or verdict.rout is None:
        refusal = IllegalEntryError(f"{name} is not legal in this event, and was not entered:")
        refusal.verdict = verdict
        raise refusal
    kept = army_text(verdict.army, verdict.terms.rules)
    file = f"{file_name(player)}-{digest(kept)}.toml"  # named by its content, so that it replaces no army that counts
    entry = Player(player, verdict.army.nation.id, file, verdict.rout.points, verdict.rout.ratio)
    event.players = [*(other for other in event.players if other is not earlier), entry]
    warnings = [note.at(name) for note in changes(verdict.army, verdict.terms.rules)]
    return Entered(event, {f"{ARMIES}/{file}": kept}, verdict, warnings)


def drop(records: Records, name: str) -> Dropped:
    """His results stand. Before the first round, he is struck off."""
    event = records.draft().event
    player = event.player(name)
    if player.dropped:
        raise InputError(f"{player.name} has already dropped out.")
    player.dropped = True
    if not event.rounds:
        event.players.remove(player)
    return Dropped(event, player, any(game.result is None and player.name in game.players for game in event.games()))


def pair(records: Records) -> Event:
    """The event with its next round."""
    from gboh.event.pairing import next_round

    return replace(records.event, rounds=[*records.event.rounds, next_round(records.event)])


def idle(event: Event) -> list[str]:
    """Those who have neither a game nor the bye in the latest round."""
    round_ = event.rounds[-1]
    playing = {round_.bye, *(name for game in round_.games for name in game.players)}
    return [player.name for player in event.players if not player.dropped and player.name not in playing]


def round_folder(number: int) -> str:
    return f"round-{number}"


def match_sheets(records: Records, number: int) -> Files:
    event, box, files = records.event, records.lists.readable()[0], {}
    if not 0 < number <= len(event.rounds):
        raise InputError(f"That round has not been paired: the event has {counted(len(event.rounds), 'round')}.")
    for table, game in enumerate(event.rounds[number - 1].games, 1):
        first, second = (
            Side(name, [records.verdict(event.player(name))], handicap)
            for name, handicap in zip(game.players, game.handicaps, strict=True)
        )
        sheet = match_sheet((first, second), box, f"{event.name}, round {number}, table {table}")
        name = f"{round_folder(number)}/table-{table}-{slug(' '.join(game.players))[:60]}.html"
        files[name] = document_as(sheet, ".html").decode()
    return files


def record(
    records: Records, losses: Mapping[str, int], time: bool = False, conceded_by: str = "", number: int | None = None
) -> Recorded:
    """A game's result, in the latest round unless another is named. `losses` are by the players' names."""
    if len(losses) != 2 and (losses or not conceded_by):
        raise InputError("A result needs both players' losses, unless one concedes.", Way.GIVE_LOSSES)
    if time and conceded_by:
        raise InputError("A game ends on time or by concession, not both.")
    event = records.draft().event
    losses = {event.player(name).name: count for name, count in losses.items()}
    loser = conceded_by and event.player(conceded_by).name
    number = number or len(event.rounds)
    game = find_game(event, {*losses, *filter(None, [loser])}, number)
    corrects = in_words(game) if game.result else ""
    game.result = decide(event, game, losses, time, loser)
    warnings = [
        Note(f"Check that figure: {name} lost {count}, and all his counters have only {points} Rout Points.")
        for name, count in losses.items()
        if count > (points := event.player(name).points)
    ]
    return Recorded(event, number, game, corrects, warnings)
