"""A request for a page (`Ask`) and its `Answer`, which are the same under `gboh serve` and in the browser."""

import base64
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import date, timedelta
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import urlencode

from gboh.armies.setup import Setup
from gboh.documents import stored
from gboh.documents.codes import too_long
from gboh.documents.file_names import is_device
from gboh.documents.stored import TYPED, Stored, Writes
from gboh.errors import InputError, Way, Wording
from gboh.in_force.fingerprints import digest
from gboh.search.clock import Clock
from gboh.sheets.render.formats import sheet_as
from gboh.sheets.render.html import page
from gboh.sheets.render.sheet import Sheet
from gboh.web import player_setup
from gboh.words import one_line, slug

PAGE_SECONDS = 5.0  # for the searches that showing a page needs
# A browser stores 5.3 million characters at most, and a backup takes up to three bytes for each, and its keys.
MOST_UPLOAD_BYTES = 20_000_000
LOCAL_NAMES = ("localhost", "127.0.0.1", "::1")
DOWNLOADS = {"html": "a web page", "xlsx": "a workbook", "txt": "plain text", "bbcode": "forum text", "md": "Markdown"}
_UNFOLD = 'unfold "If the file holds several armies"'
WORDING: Wording = {
    Way.SEE_NATIONS: "The army may come from a list of its owner's own, which is not here.",
    Way.SEE_COUNTERS: "Use a name from the list of counters.",
    Way.LINT_LIST: "Its page under Club, Lists says more.",
    Way.ALLOW_ELITE: "The Elite Initiative format under Club allows it.",
    Way.ALLOW_BOXES: "Choose a smaller game, or allow {boxes} boxes under Club, House rules.",
    Way.CHOOSE_SHEET: f"To choose, {_UNFOLD}, type one under Sheets, and import again.",
    Way.CHOOSE_ARMY: f"To choose, {_UNFOLD}, type one under Army, and import again.",
    Way.TAKE_SHEET: f'To take them too, import again: {_UNFOLD}, and add "{{sheet}}" under Sheets.',
    Way.NAME_ENCODING: 'Import it again under Club, Lists, and choose its encoding under "If accents come out wrong".',
    Way.CREDIT_DESIGNER: 'If they are Sal Vasta\'s, set prices = "1996" under As text.',
    Way.NAME_RULES: "To go on with your own rules, accept the change at the top of the army's page.",
    Way.FIT_LIST: "",
    Way.SEE_HANDS: "",
    Way.NAME_ROUND: "",
    Way.NAME_PLAYER: "Type his name.",
    Way.ALLOW_COPIES: "Set Copies to {copies}.",
    Way.ADD_ROUND: "To go on, change Number of rounds, under ⋯ at the top.",
    Way.SEND_AGAIN: "Send the new ones, from Links for Play or Match sheets.",
    Way.RENEW_HANDICAP: "If they have not begun, press Use the new handicap, at their table.",
    Way.GIVE_NATION: "You can give him a nation, under ⋯ beside his name.",
    Way.FREE_NATION: "If he has left for good, press Strike off, beside his name under Hand out the nations.",
    Way.LET_MEET: "To count it, first press Let them meet, under Change the pairing of that round.",
    Way.CHOOSE_LEVELS: "",
    Way.GIVE_LOSSES: "Type both, or say how the game ended.",
    Way.NAME_ENDING: "Check the losses, or say how the game ended.",
    Way.GIVE_UP_ELITE: "Set it to none.",
    Way.SEARCH_LONGER: "",
    Way.UPGRADE: "Get the latest gboh, and open it there.",
    Way.START_ARMY: "Open an army file or a roster.",
}


class File(NamedTuple):
    name: str
    data: bytes


def titled(title: str, ending: str, data: bytes, otherwise: str) -> File:
    """A download that is named after a player's title, as far as every system allows. `otherwise` says what it is."""
    name = (slug(title)[:60] or otherwise) + ending
    return File(f"{otherwise}-{name}" if is_device(name) else name, data)


@dataclass(frozen=True)
class Host:
    """What differs between the server and the browser's own copy of gboh."""

    setup: Setup  # what a player has who has stored nothing: under `gboh serve`, its rules, lists and collection
    long_search: Callable[[], Clock] = lambda: Clock(PAGE_SECONDS)  # starts the clock of a search for the best army
    root: str = ""  # goes before a page's path in a link


@dataclass(frozen=True)
class Tab:
    """What one step of a tab's history remembers. A link forgets it, so it holds nothing that a player would miss."""

    id: str = ""  # of the saved army that the builder works on
    seen: str = ""  # the digest of that army's picks when this tab last showed them
    touched: str = ""  # the category that the player changed last
    enemy: str = ""  # the army's Purpose, until the army is saved
    event: str = ""
    offer: dict[str, str] | None = None  # the entries of a pack or an import that is not yet accepted
    invitation: str = ""  # the text of the invitation that came with the offer
    report: dict[str, list[str]] = field(default_factory=dict)  # of an import, as lines under their headings


class InTheBinError(InputError):
    """What a page was about has gone to the bin since, which is nobody's mistake."""


class QuestionError(Exception):
    """The action goes no further until the player has agreed."""


@dataclass(frozen=True)
class Browser:
    """What a page's script sends along with a request. A request without a script has the defaults."""

    stored: Stored = field(default_factory=dict)
    tab: Tab = field(default_factory=Tab)
    writer: str = ""  # tells this tab from the others
    now: int = 0  # in milliseconds
    behind_utc: int = 0  # in minutes
    home: str = ""  # the app's address, if it has one that others can open
    acting: bool = False  # The player pressed a button. A link alone never changes what is stored.
    refreshing: bool = False  # The page is on show already, so nobody is waiting for it.
    durable: bool = False  # The browser has promised to keep what is stored.
    refusals: int = 0  # how often storage has refused the writes of this very action
    agreed: Sequence[str] = ()  # the questions to which the player has said yes, for this action

    def confirm(self, question: str) -> None:
        """Go on only if the player agrees. The script puts the question, and then sends the action again."""
        if question not in self.agreed:
            raise QuestionError(question)

    def day(self, milliseconds: int) -> date:
        """The date of a moment in the player's time zone."""
        days = (milliseconds - self.behind_utc * 60_000) // 86_400_000
        return date(1970, 1, 1) + timedelta(days=max(0, min(days, 1_000_000)))

    def after(self, writes: Writes, tab: Tab) -> "Browser":
        """The browser as it will be once an answer has arrived."""
        return replace(self, stored=stored.after(self.stored, writes), tab=tab, acting=False)


class News(NamedTuple):
    """What an action tells the page that follows it."""

    said: Sequence[str] = ()
    binned: str = ""  # the key of what it has put in the bin
    errors: Mapping[str, str] = {}  # what is wrong with each input that was not saved
    where: str = ""  # the place on the page that shows what is said; without one, it floats above the page


@dataclass(frozen=True)
class Ask:
    """A request for a page: a link that was followed, or a form that was sent."""

    host: Host
    path: str
    params: Mapping[str, str] = field(default_factory=dict)
    files: Sequence[File] = ()
    browser: Browser = field(default_factory=Browser)
    news: News = field(default_factory=News)

    @cached_property
    def setup(self) -> Setup:
        """The player's own rules, lists and collection. An army that is opened has a setup of its own."""
        return player_setup.setup_in(self.stored, self.host.setup)

    @property
    def file(self) -> File | None:
        return self.files[0] if self.files else None

    @property
    def stored(self) -> Stored:
        return self.browser.stored

    @property
    def tab(self) -> Tab:
        return self.browser.tab

    @property
    def action(self) -> tuple[str, str]:
        """What the button that was pressed does, and to what."""
        action, _, target = (self.params.get("do", "") if self.browser.acting else "").partition(" ")
        return action, target

    def link_to(self, code: str) -> str:
        """The link that opens a code, or '' if the app has no address that others can open."""
        home = self.browser.home
        return home and home + (f"#{code}" if self.host.root else f"open?code={code}")

    def render(self, template: str, **values: object) -> str:
        common = {"root": self.host.root, "browser": self.browser, "news": self.news, "too_long_to_send": too_long}
        return page(f"web/{template}.html", **common, **values)


@dataclass
class Answer:
    """A page, a download or a question, with all that the script is to store and remember."""

    title: str = ""
    html: str = ""  # of the page's main part
    address: str = ""  # of the page
    status: int = 200
    onward: bool = False  # There is no page here: go to the address.
    same_step: bool = False  # It makes no new step in the browser's history.
    ask_again: bool = False  # The page was made in haste, and the next asking will add to it.
    problem: str = ""
    question: str = ""  # Nothing is done unless the player says yes.
    download: File | None = None
    writes: Writes = field(default_factory=dict)  # to the browser's storage, all or none
    tab: Tab = field(default_factory=Tab)
    news: News = field(default_factory=News)
    notice: str = ""  # the HTML of the news that floats above the page
    subject: str = ""  # what the page's inputs are about, if that is not its address

    def to_json(self) -> dict[str, object]:
        download = self.download and {"name": self.download.name, "data": base64.b64encode(self.download.data).decode()}
        keys = ("title", "html", "address", "same_step", "ask_again", "problem", "question", "writes", "notice")
        return {
            **{key: getattr(self, key) for key in keys},
            "download": download,
            "tab": {key: value for key, value in asdict(self.tab).items() if value != getattr(Tab(), key)},
            "refused": list(self.news.errors),
            "typed_key": TYPED.key + digest(self.subject or self.address),
        }


def sheet_answer(ask: Ask, sheet: Sheet, state: Mapping[str, str], template: str, **values: object) -> Answer:
    """A report as a page, or as the file that is asked for. `state` is what the page's address holds."""
    if (format_ := ask.params.get("download")) in DOWNLOADS:
        return Answer(download=titled(sheet.title, f".{format_}", sheet_as(sheet, f".{format_}"), "sheet"))
    html = ask.render(template, sheet=sheet, state=state, path=ask.path, formats=DOWNLOADS, **values)
    address = "?".join(filter(None, [ask.path, urlencode(state)]))
    return Answer(sheet.title, html, address, same_step=ask.action[0] == "set", tab=ask.tab)


def for_scripts() -> dict[str, object]:
    """What every page tells its script."""
    return {**stored.for_scripts(), "mostUploadBytes": MOST_UPLOAD_BYTES}


def ask_from_json(data: Mapping[str, Any], host: Host) -> Ask:
    files = [File(one_line(one["name"])[-100:], base64.b64decode(one["data"])) for one in data.get("files", ())]
    browser = Browser(**{**data["browser"], "tab": stored.as_type(Tab, data["browser"].get("tab", {}))})
    return Ask(host, data["path"], data["params"], files, browser)
