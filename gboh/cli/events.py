"""The commands that run an event."""

import random
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gboh.cli import options as shared
from gboh.cli.nations import all_nations
from gboh.cli.options import Setting, group
from gboh.cli.outputs import deliver
from gboh.cli.wording import explained
from gboh.disk.access import Disk, Kind
from gboh.disk.names import real
from gboh.errors import ImpossibleError, InputError
from gboh.event.model import Event, Player, System
from gboh.files.fields import LONGEST_NAME
from gboh.render import terminal
from gboh.render.document import Cell, Table, Text
from gboh.render.formats import document_as
from gboh.rules.nation import Nation
from gboh.rules.ruleset import Rules
from gboh.words import as_id, counted, listed, one_line, slug

if TYPE_CHECKING:
    from gboh.event.folder import Folder

app = group("Run a competition: entries, pairings, results and standings.")
DirArgument = Annotated[Path, typer.Argument(metavar="DIR", help="The event's folder.")]
RoundOption = Annotated[int | None, typer.Option("--round", metavar="N", min=1, help="The round, if not the latest.")]


def folder_at(path: Path, disk: Disk | None = None) -> "Folder":
    from gboh.event.folder import Folder

    return Folder(path, disk)


def a_name(typed: str) -> str:
    if not 0 < len(name := one_line(typed)) <= LONGEST_NAME:
        raise InputError(f"A name needs 1 to {LONGEST_NAME} characters.")
    return name


def named_numbers(words: Sequence[str], what: str) -> dict[str, int]:
    numbers: dict[str, int] = {}
    for word in words:
        if not (parts := re.fullmatch(r"(.+)=\s*([0-9]{1,9})\s*", word)):
            raise InputError(f"'{word}' is not NAME={what}, with a whole number of 0 or more.")
        if as_id(parts[1]) in map(as_id, numbers):
            raise InputError(f"{parts[1]} is named twice.")
        numbers[a_name(parts[1])] = int(parts[2])
    return numbers


@app.command()
def new(
    path: DirArgument,
    name: Annotated[str, typer.Option(help="The event's name.")] = "",
    system: Annotated[System, typer.Option(case_sensitive=False, help="How rounds are paired.")] = System.SWISS,
    rounds: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=1000, help="The number of rounds, if it is fixed.")
    ] = None,
    handicap: Annotated[
        bool, typer.Option("--handicap", help="A point of Rout Ratio for each win behind, 3 at most.")
    ] = False,
    lists: Annotated[
        list[Path] | None, typer.Option("--list", metavar="FILE", help="A further list file to allow. May be repeated.")
    ] = None,
    seed: shared.SeedOption = None,
    rules: shared.RulesOption = None,
) -> None:
    """Start an event, and freeze its rules, lists and prices."""
    from gboh.event.event_file import LARGEST_SEED
    from gboh.event.folder import NO_CHANGES

    setting = Setting(rules)
    nations = {nation.id: nation for nation in (*all_nations(setting), *map(setting.catalog.at, lists or []))}
    for nation in [nation for nation in nations.values() if not setting.rules.allows(nation)]:
        terminal.warn(f"{nation.id} is left out of the event, since its rules name other nations.")
        del nations[nation.id]
    if not nations:
        raise InputError("These rules allow no nation that there is a list for.")
    nations = _able_to_field(nations, setting.rules)
    seed = random.randrange(1_000_000) if seed is None else seed % LARGEST_SEED
    event = Event(a_name(name or real(path).name or "Event"), system, seed, rounds or 0, handicap)
    event.shipped = [id_ for id_, nation in nations.items() if nation.shipped]
    folder_at(path, setting.disk).create(
        event, setting.disk.read_text(rules) if rules else NO_CHANGES, list(nations.values())
    )
    terminal.say(f"Started {event.name} in {path}: {system}, seed {seed}, {counted(len(nations), 'list')} frozen.")
    terminal.say(f"Players build with --rules {path / 'rules.toml'} and a list from {path / 'lists'}.")


def _able_to_field(nations: dict[str, Nation], rules: Rules) -> dict[str, Nation]:
    """The others are left out, so that nobody is dealt one."""
    from gboh.engine.build import why_no_army

    errors = {id_: error for id_, nation in nations.items() if (error := why_no_army(nation, rules))}
    if len(errors) == len(nations):
        first = next(iter(errors.values()))
        raise ImpossibleError(f"No nation can field an army under these rules. {first.problem}", first.remedy)
    for id_, error in errors.items():
        terminal.warn(f"{id_} is left out of the event. {explained(error)}")
    return {id_: nation for id_, nation in nations.items() if id_ not in errors}


@app.command()
def enter(
    path: DirArgument,
    file: shared.ArmyArgument,
    player: Annotated[str, typer.Option(metavar="NAME", help="The player who enters it.")],
    replace: Annotated[bool, typer.Option("--replace", help="Take the place of the army that he has entered.")] = False,
) -> None:
    """Check an army against the frozen rules and lists, and enter it."""
    folder, name = folder_at(path), a_name(player)
    with folder.changing() as event:
        if event.rounds:
            raise InputError("Armies were locked when the first round was paired.")
        if event.passes_left:
            raise InputError("Pass and pick is still under way. 'gboh event hands' says who has yet to choose.")
        earlier = event.find(name)
        if earlier and not replace:
            raise InputError(f"{earlier.name} has already entered. To change his army, add --replace.")
        name = earlier.name if earlier else event.hand(name).player if event.hands else name
        verdict = folder.judge(event, name, file)
        if not verdict.legal or verdict.rout is None:
            findings = [finding.with_code for finding in verdict.findings]
            raise ImpossibleError("\n  ".join([f"{file} is not legal in this event, and was not entered:", *findings]))
        shared.warn_of_changes(file, verdict.army, verdict.terms.rules)
        entry = Player(name, verdict.army.nation.id, folder.keep_army(verdict), verdict.rout.points, verdict.rout.ratio)
        event.players = [*(other for other in event.players if other is not earlier), entry]
    terminal.say(
        f"Entered {name}: {verdict.army.nation.name}, routs at {verdict.rout.routs_at}, "
        f"fingerprint {verdict.fingerprint}."
    )


@app.command()
def drop(path: DirArgument, name: Annotated[str, typer.Argument(metavar="NAME", help="The player.")]) -> None:
    """Let a player drop out. His results stand."""
    with folder_at(path).changing() as event:
        player = event.player(name)
        if player.dropped:
            raise InputError(f"{player.name} has already dropped out.")
        player.dropped = True
        if not event.rounds:
            event.players.remove(player)
    terminal.say(f"{player.name} has dropped out.")
    if any(game.result is None and player.name in game.players for game in event.games()):
        terminal.say(f'His game still needs a result, such as: gboh event result {path} --concede "{player.name}"')


@app.command()
def pair(
    path: DirArgument,
    with_sheets: Annotated[bool, typer.Option("--sheets", help="Write the round's match sheets too.")] = False,
    as_json: shared.JsonOption = False,
) -> None:
    """Pair the next round."""
    from gboh.event.pairing import next_round

    folder = folder_at(path)
    with folder.changing() as event:
        round_ = next_round(event)
        event.rounds.append(round_)
        written = _add_sheets(folder, event, len(event.rounds)) if with_sheets else ""
    number = len(event.rounds)
    playing = {round_.bye, *(name for game in round_.games for name in game.players)}
    idle = [player.name for player in event.players if not player.dropped and player.name not in playing]
    if as_json:
        shared.print_json(
            {"pairs": [game.players for game in round_.games], "bye": round_.bye or None, "round": number, "idle": idle}
        )
        return
    rows: list[list[Cell]] = [
        [
            n,
            *(
                name + (f" (ratio +{more})" if more else "")
                for name, more in zip(game.players, game.handicaps, strict=True)
            ),
        ]
        for n, game in enumerate(round_.games, 1)
    ]
    notes = [round_.bye and f"Bye: {round_.bye}", f"No game this round: {listed(idle)}" if idle else "", written]
    terminal.show_blocks(
        [
            Text(f"Round {number}", "strong"),
            Table(["Table", "Player", "Opponent"], rows, (1, 2)),
            *map(Text, filter(None, notes)),
        ]
    )


@app.command()
def sheets(path: DirArgument, number: RoundOption = None) -> None:
    """Write a round's match sheets."""
    folder = folder_at(path)
    event = folder.read()
    if not 0 < (number or len(event.rounds)) <= len(event.rounds):
        raise InputError(f"That round has not been paired: the event has {counted(len(event.rounds), 'round')}.")
    written = _add_sheets(folder, event, number or len(event.rounds))
    folder.save()
    terminal.say(written)


def _add_sheets(folder: "Folder", event: Event, number: int) -> str:
    from gboh.reports.match_sheet import Side, match_sheet

    box, games = folder.catalog.readable()[0], event.rounds[number - 1].games
    for table, game in enumerate(games, 1):
        first, second = (
            Side(name, [folder.verdict(event, event.player(name))], handicap)
            for name, handicap in zip(game.players, game.handicaps, strict=True)
        )
        sheet = match_sheet((first, second), box, f"{event.name}, round {number}, table {table}")
        name = f"round-{number}/table-{table}-{slug(' '.join(game.players))[:60]}.html"
        folder.add(name, document_as(sheet, ".html").decode(), Kind.REPORT)
    return f"Wrote {counted(len(games), 'match sheet')} in {folder.path / f'round-{number}'}"


@app.command()
def result(
    path: DirArgument,
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="NAME=LOSSES", help="What each player lost, in Rout Points."),
    ] = None,
    time: Annotated[bool, typer.Option("--time", help="Time ran out: a lead of 10 margin points wins.")] = False,
    concede: Annotated[
        str | None, typer.Option(metavar="NAME", help="This player gave up. Losses may then be left out.")
    ] = None,
    number: RoundOption = None,
) -> None:
    """Record a game's result, or correct it."""
    from gboh.event.results import decide, find_game, in_words

    typed = named_numbers(words or [], "LOSSES")
    if len(typed) != 2 and (typed or not concede):
        raise InputError("Give both players' losses, as in Ann=112 Ben=64, or only --concede NAME.")
    if time and concede:
        raise InputError("A game ends on --time or by --concede, not both.")
    with folder_at(path).changing() as event:
        losses = {event.player(name).name: count for name, count in typed.items()}
        loser = event.player(concede).name if concede else ""
        number = number or len(event.rounds)
        game = find_game(event, {*losses, *filter(None, [loser])}, number)
        before = f" This corrects: {in_words(game)}." if game.result else ""
        game.result = decide(event, game, losses, time, loser)
    terminal.say(f"Round {number}, {' v '.join(game.players)}: {in_words(game)}.{before}")
    for name, count in losses.items():
        if count > (points := event.player(name).points):
            terminal.warn(
                f"Check that figure: {name} lost {count}, and all his counters have only {points} Rout Points."
            )


@app.command()
def standings(path: DirArgument, outputs: shared.OutputsOption = None, as_json: shared.JsonOption = False) -> None:
    """Show the standings, or write them as .html, .xlsx, .pdf or text."""
    from gboh.event import standings as table

    folder = folder_at(path)
    event = folder.read()
    if outputs or not as_json:
        names = {player.nation: folder.catalog.by_id(player.nation).name for player in event.players}
        deliver(table.standings_document(event, names), outputs or [], folder.disk, quietly=as_json)
    if as_json:
        shared.print_json([row.to_json() for row in table.standings(event)])
