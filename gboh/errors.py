"""What gboh says when something is wrong: errors and notes, each with a problem, a remedy and a place.

Most remedies read the same everywhere, and are plain sentences. A `Way` is one that depends on the front end:
the command line names an option where the builder names a button.
"""

from collections.abc import Callable, Mapping
from enum import Enum
from typing import NamedTuple, Self


class Way(Enum):
    """A way out that a front end may word for itself. Each value is the wording that holds otherwise."""

    REPLACE_FILE = "Choose another name, or ask for it to be replaced."
    LINT_LIST = "Lint says more about the list."
    CHOOSE_SHEET = "Choose a sheet."
    CHOOSE_ARMY = "Choose one."
    TAKE_SHEET = 'To take them too, choose the sheet "{sheet}" as well.'
    NAME_ENCODING = "Name the encoding that the file was saved in."
    SAVE_AS_UTF8 = "Open it in a text editor, check its accents, and save it again as UTF-8."
    NAME_LIST = "You can give it another name."
    SAY_ROMAN = "If it is Roman, say so."
    SAY_NOT_ROMAN = "If it is not, say so."
    CHOOSE_COMMAND_RULES = "You can choose another game."
    CREDIT_DESIGNER = "If they are Sal Vasta's, say so."
    FIT_LIST = "gboh can apply it."
    SEE_NATIONS = "Choose one of those on offer."
    SEE_COUNTERS = "The nation's list has their names."
    SEE_REASONS = "Its verdict gives the reasons."
    ALLOW_ELITE = "To allow it, use rules with elite = true."
    NAME_RULES = "Say which rules are to judge it."
    USE_OWN_RULES = "You can instead judge it by the rules that it was built with."
    ALLOW_BOXES = "Choose a smaller game, or rules with boxes = {boxes}."
    SEE_FORMATS = "The formats are {formats}."
    START_ARMY = "Build an army from it."
    REMOVE_COUNTER = "You can still remove any counter."
    SEARCH_LONGER = "A longer search may find one."
    BUILD_AFRESH = "An army that is bought afresh can have {ratio}%."
    UPGRADE = "Upgrade gboh."
    PLAY_ALLOWED = "Play one of the nations that they allow."
    GIVE_UP_ELITE = "Remove him from 'elite', or use a rules file with elite = true."
    SAVE_AS_ARMY = "Save it as an army file first."
    START_EVENT = "Start one first."
    SEE_HANDS = "Wait until everyone has chosen."
    REPLACE_ENTRY = "To change his army, replace his entry."
    ALLOW_COPIES = "Let each be handed out {copies} times."
    NAME_ROUND = "To correct that of round {number}, name that round."
    ENTER_LATE = "A newcomer can still enter late."
    NAME_PLAYER = "Give his name."
    CONCEDE = "If he does not play it, let him concede."
    CLEAR_RESULT = "To change that, clear its result first."
    UNDO_DROP = "Take him back first."
    UNPAIR = "Take that round back first, or swap him with a player who has no game."
    FORCE_UNPAIR = "Clear them first."
    UNPAIR_LATEST = "Take the latest round back first."
    ADD_ROUND = "To go on, raise the number of rounds."
    LET_IN_LATE = "Whoever is missing can still enter late, or you can take the round back."
    SEAT_LATECOMER = "Let him meet a player who has no game, or add a round."
    SEND_AGAIN = "Send the new ones."
    INVITE_AGAIN = "Send the new one."
    RENEW_HANDICAP = "If they have not begun, give them the new handicap."
    GIVE_NATION = "You can give him a nation."
    TAKE_NATION_BACK = "If that is wrong, take it back from {player} first."
    FREE_NATION = "If he has left for good, strike him off."
    CLEAR_HANDS = "To begin again, take them all back."
    END_AUCTION = "Hand out more, or strike off whoever has left."
    ENTER_AGAIN = "He can send one again."
    LET_MEET = "To count it, let them meet in that round."
    CHOOSE_LEVELS = "Say which levels count."
    GIVE_LOSSES = "Give them."
    NAME_ENDING = "Say if time ran out, or if a player conceded."

    def using(self, **values: object) -> "Advice":
        return Advice(self, tuple(values.items()))


class Advice(NamedTuple):
    """A way out, with the values that its wording needs."""

    way: Way
    values: tuple[tuple[str, object], ...]


Remedy = str | Way | Advice | tuple["Remedy", ...]
# A front end's words for the ways that it offers: a text with {places} for the values, or a function of them.
Wording = Mapping[Way, str | Callable[..., str]]
PLAIN: Wording = {}


def worded(remedy: Remedy, wording: Wording = PLAIN) -> str:
    """Put a remedy into words: the front end's own `wording` if it has any, and else the plain wording."""
    if isinstance(remedy, str):
        return remedy
    if not isinstance(remedy, Way | Advice):
        return " ".join(filter(None, (worded(part, wording) for part in remedy)))
    way, values = remedy if isinstance(remedy, Advice) else remedy.using()
    words = wording.get(way, way.value)
    return words.format(**dict(values)) if isinstance(words, str) else words(**dict(values))


class Note(NamedTuple):
    """A warning, or any other remark. Errors and findings have the same three parts."""

    problem: str
    remedy: Remedy = ""
    place: str = ""

    def message(self, wording: Wording = PLAIN) -> str:
        return " ".join(filter(None, [self.place and f"{self.place}:", self.problem, worded(self.remedy, wording)]))

    def at(self, place: object) -> "Note":
        """Put the note within a larger place, such as a file."""
        return self._replace(place=": ".join(filter(None, [str(place), self.place])))


class GbohError(Exception):
    """Anything that gboh refuses to do: what is wrong, the way out, and where."""

    def __init__(self, problem: str = "", remedy: Remedy = "", place: object = "") -> None:
        super().__init__(problem)
        self.problem, self.remedy, self.place = problem, remedy, str(place)

    def __str__(self) -> str:
        return self.message()

    @property
    def note(self) -> Note:
        return Note(self.problem, self.remedy, self.place)

    @property
    def cause(self) -> str:
        """Give the place and the problem, for a message that has its own remedy."""
        return Note(self.problem, place=self.place).message()

    def message(self, wording: Wording = PLAIN) -> str:
        return self.note.message(wording)

    def at(self, place: object) -> Self:
        """Put the error within a larger place, such as a file."""
        return type(self)(*self.note.at(place))


class InputError(GbohError):
    """A file, name or option cannot be used."""


class ImpossibleError(GbohError):
    """The rules do not allow what was asked for."""


class SearchLimitError(GbohError):
    """A search reached its limit of time or memory without an answer."""
