"""The prompt's own words: its commands, their short forms, and their help."""

from enum import StrEnum, auto

from gboh.rules.counters import Category
from gboh.words import split_count


class Command(StrEnum):
    ARMY = auto()
    AGAIN = auto()
    UNDO = auto()
    FINISH = auto()
    HELP = auto()
    QUIT = auto()
    REMOVE = auto()
    YES = auto()
    NO = auto()


LEGION = "legion"
IN_SIGHT = "army   again   undo   finish   help   quit"
# These words buy nothing, even if a counter's name begins with one.
COMMANDS = {command.value: command for command in Command} | {"exit": Command.QUIT, "swap": Command.YES}
_SHORT_FORMS = {"u": Command.UNDO, "f": Command.FINISH, "q": Command.QUIT, "?": Command.HELP}
_ANSWERS = {"y": Command.YES, "n": Command.NO}  # Without an offer to answer, they begin a name.
_CATEGORIES = {word: category for category in Category for word in (category.value, category[0])}
HELP = {
    "2 1": "Buy two of row 1. A number before another word is a count.",
    "NAME 2 NAME": "Buy several, by any part of their names. Tab finishes a name.",
    LEGION: "Buy a whole Roman legion with its ala. legion-x names one.",
    "again": "Repeat the last go-around. 3 again does so three times.",
    "remove NAME": "Take a counter or a legion out of the army.",
    "yes": "Make the swap that gboh has offered.",
    "i, m, l": "Go to Infantry, Mounted or Leaders.",
    "army": "Show what you have bought.",
    "undo, u": "Take back your last line.",
    "finish, f": "Let gboh buy the rest.",
    "quit, q": "Stop. Every line is saved at once.",
}


def command_in(line: str, has_offer: bool) -> Command | Category | None:
    """The command on a line, or the category that the line goes to. None means that the line has purchases."""
    line = " ".join(line.casefold().split())
    if split_count(line)[1] == Command.AGAIN:
        return Command.AGAIN
    if line.partition(" ")[0] == Command.REMOVE:
        return Command.REMOVE
    return _CATEGORIES.get(line) or (COMMANDS | _SHORT_FORMS | (_ANSWERS if has_offer else {})).get(line)
