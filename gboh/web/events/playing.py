"""An event's game at the table: from its link to Play, and from Play to a result for the organiser."""

from dataclasses import replace

from gboh.errors import InputError
from gboh.event.messages import Report, fixture_code, read_fixture, report_code
from gboh.event.model import Event, Game, Player, System
from gboh.event.results import decide, in_words
from gboh.files.stored import SavedGame, new_id
from gboh.reports.sides import Side
from gboh.web.exchange import Answer, Ask
from gboh.web.game_pages import started
from gboh.web.under_way import sides_of, under_way


def table(ask: Ask) -> Answer:
    """A link alone changes nothing, so it takes one press to start."""
    current = under_way(ask.need_browser().stored, ask)
    fixture = read_fixture(ask.params.get("code", ""))
    code = fixture_code(fixture)
    if current and current.saved.fixture and read_fixture(current.saved.fixture) == fixture:
        return Answer(address="/play", onward=True)
    game = SavedGame(new_id(), [[army] for army in fixture.armies], list(fixture.handicaps), code)
    if ask.action[0] == "start":
        return started(game, ask)
    html = ask.render("events/table", title=fixture.title, code=code, sides=sides_of(game, ask))
    return Answer(fixture.title, html, f"{ask.path}?code={code}")


def result(ask: Ask) -> Answer:
    stored = ask.need_browser().stored
    game = under_way(stored, ask)
    if game is None or not game.saved.fixture:
        raise InputError(
            "No game of an event is under way.", "Open the link that the organiser has sent for your table."
        )
    fixture, sides, ending = read_fixture(game.saved.fixture), game.sides, ask.params.get("ending", "")
    losses = {side.name: _lost(side, n, game.lost) for n, side in enumerate(sides)}
    has_routed = any(side.routs_at and losses[side.name] >= side.routs_at for side in sides)
    ending = "rout" if has_routed else ending if ending in ("time", "0", "1") else ""
    message = ""
    if ending:
        loser = sides[int(ending)].name if ending.isdecimal() else ""
        is_unplayed = loser and not any(losses.values())
        report = Report(fixture.event, fixture.round, {} if is_unplayed else losses, ending == "time", loser)
        message = f"{fixture.title}: {_in_words(report, sides)}.\n{report_code(report)}"
    html = ask.render("events/result", title=fixture.title, sides=sides, losses=losses, message=message, ending=ending)
    return Answer(
        "The result",
        html,
        f"{ask.path}?ending={ending}" if ending and not has_routed else ask.path,
        same_step=bool(ask.browser and ask.browser.acting),
    )


def _lost(side: Side, number: int, ticked: list[str]) -> int:
    """The boxes are named as in game.html."""
    rows = side.rosters[0].rows
    return sum(row.loss for row in rows for n in range(row.number) if f"{number}/0/{row.piece.id}/{n}" in ticked)


def _in_words(report: Report, sides: tuple[Side, Side]) -> str:
    routs = [side.armies[0].rout for side in sides]
    players = [
        Player(side.name, "", "", rout.points, rout.ratio) for side, rout in zip(sides, routs, strict=True) if rout
    ]
    event = Event("", System.SWISS, 0, players=players)
    game = Game((sides[0].name, sides[1].name), (sides[0].handicap, sides[1].handicap))
    words = in_words(replace(game, result=decide(event, game, report.losses, report.time, report.conceded_by)))
    return f"{' v '.join(game.players)}, {words}"
