"""Finding the function that answers a request, and turning its errors and redirections into pages."""

from dataclasses import replace
from importlib import import_module
from urllib.parse import parse_qsl

from gboh.documents.stored import BIN
from gboh.documents.text import accents_in_doubt
from gboh.errors import GbohError
from gboh.web import opening
from gboh.web.exchange import WORDING, Answer, Ask, InTheBinError, News, QuestionError
from gboh.web.store import edits

# Each page with its module and function. A module loads when it is first needed, so that the app starts sooner.
PAGES = {
    "/": "builder.choosing.nations",
    "/army": "builder.page.army",
    "/open": "opening.open_anything",
    "/roster": "play.printing.roster_page",
    "/share": "play.printing.share",
    "/armies": "my_armies.armies",
    "/changes": "builder.moving.changes",
    "/bin": "bin_page.bin_",
    "/match": "play.game_pages.match",
    "/play": "play.game_pages.play",
    "/result": "events.joining.result",
    "/events": "events.listing.events",
    "/event": "events.desk.desk",
    "/event/round": "events.printing.round_",
    "/event/links": "events.printing.links",
    "/event/sheets": "events.printing.sheets",
    "/event/standings": "events.printing.standings",
    "/invitation": "events.joining.invitation",
    "/table": "events.joining.table",
    "/enemy": "builder.enemy.choice",
    "/odds": "play.odds_page.odds",
    "/compare": "club.hub.compare",
    "/audit": "club.hub.audit",
    "/pull": "play.printing.pull",
    "/stand-ins": "play.printing.stand_ins",
    "/club": "club.hub.club",
    "/prices": "club.hub.prices",
    "/pack": "club.hub.share",
    "/offer": "club.hub.offer",
    "/rules": "club.rules.rules",
    "/lists": "club.lists.lists",
    "/list": "club.editor.editor",
    "/collection": "club.collection.collection",
    **{
        f"/download/{name}": "play.printing.download" for name in ("toml", "html", "xlsx", "txt", "md", "bbcode", "csv")
    },
}
LONGEST_ADDRESS = 500_000


def respond(ask: Ask) -> Answer:
    if ask.path not in PAGES:
        return trouble(ask, "There is no such page.", 404)
    if sum(len(key) + len(value) for key, value in ask.params.items()) > LONGEST_ADDRESS:
        return trouble(ask, "This is longer than any link, code or list.")
    module, function = PAGES[ask.path].rsplit(".", 1)
    try:
        takes_things_in = ask.browser.acting and (ask.path, ask.action[0]) in opening.TAKES
        elsewhere = opening.page_for_misplaced(ask) if takes_things_in else None
        answer: Answer = elsewhere or getattr(import_module(f"gboh.web.{module}"), function)(ask)
    except QuestionError as question:
        return Answer(question=str(question))
    except InTheBinError as error:
        title, problem = "That is in the bin", error.problem
        return Answer(title, ask.render("message", title=title, lines=[problem], in_bin=True), problem=problem)
    except GbohError as error:
        return trouble(ask, error.message(WORDING))
    answer = _with_accents(ask, answer)
    return _followed(ask, answer) if answer.onward else answer


def trouble(ask: Ask, problem: str, status: int = 400) -> Answer:
    """The page that says why a request was refused."""
    title = "That did not work"
    return Answer(title, ask.render("message", title=title, lines=[problem], onward=""), "", status, problem=problem)


def _with_accents(ask: Ask, answer: Answer) -> Answer:
    """The answer, with how the accents of each file were read if that was a guess. An import reports on a sheet's."""
    texts = (
        file for file in ask.files if not (file.name.lower().endswith(opening.SHEETS) or ask.params.get("encoding"))
    )
    lines = [note.message(WORDING) for file in texts if (note := accents_in_doubt(file.data, file.name))]
    if not lines:
        return answer
    if answer.onward:
        return replace(answer, news=answer.news._replace(said=[*answer.news.said, *lines]))
    return replace(answer, notice=_notice(replace(ask, news=News(lines))))


def _followed(ask: Ask, answer: Answer) -> Answer:
    """The page that an answer leads on to, as it will be when the writes are made, so a script gets it at once."""
    news, (path, _, query) = answer.news, answer.address.partition("?")
    ask = Ask(ask.host, path, dict(parse_qsl(query)), (), ask.browser.after(answer.writes, answer.tab), news=news)
    page = respond(ask)
    if answer.writes:  # The action is done, even if its page cannot be shown.
        page = replace(page, problem="", address=page.address or answer.address, writes=answer.writes)
    notice = _notice(ask) if news.said and not news.where else page.notice
    return replace(page, same_step=answer.same_step, download=answer.download, news=news, notice=notice)


def _notice(ask: Ask) -> str:
    step = BIN.parse(ask.stored.get(ask.news.binned))
    return ask.render("notice", stays=bool(step and step.loss and step.loss.stays), days=edits.DAYS)
