"""Reading a line of purchases: counts, names with spaces, rows by number, and the word for a legion."""

import re
from collections.abc import Sequence

from gboh.engine.names import counted_names, names_of
from gboh.errors import InputError
from gboh.rules.nation import Nation
from gboh.words import matches, slug

LEGION = "legion"
# The words that buy nothing at the prompt, even if a counter's name begins with one.
COMMANDS = ("army", "again", "undo", "finish", "help", "quit", "exit", "remove", "yes", "no", "swap")
COUNT = re.compile(r"[0-9]{1,9}[xX×*]?")
LONGEST_LINE = 200  # words
LONGEST_NAME = 8  # words


def read_line(line: str, nation: Nation, rows: Sequence[str] = ()) -> list[tuple[int, str]]:
    """Each count and name on a line. A number before another word is a count, and any other stands for one of `rows`.

    A name needs no quotes around its spaces, and a comma may part two purchases.
    """
    words, entries = re.sub(r"(?<=[0-9])×", "× ", line.replace('"', " ").replace(",", ", ")).split(), list[str]()
    if len(words) > LONGEST_LINE:
        raise InputError(f"A line may have {LONGEST_LINE} words at most.")
    follows_a_name = False
    while words:
        count = words.pop(0).rstrip("xX×*") if COUNT.fullmatch(words[0]) and words[1:] else ""
        if count and words[1:] and words[0] in ("x", "×", "*"):
            del words[0]
        length = _length_of_name(words, nation, is_alone=not entries)
        name, is_parted = " ".join(words[:length]).rstrip(", "), words[length - 1].endswith(",")
        del words[:length]
        is_row = name.isdecimal()
        if is_row and follows_a_name and not count:
            raise InputError(f"A count goes before its name, as in: {name} {entries[-1].partition('×')[2]}.")
        if name:
            entries.append(f"{count or 1}×{_in_row(name, rows) if is_row else name}")
        follows_a_name = bool(name) and not is_row and not is_parted
    return counted_names(entries)


def _length_of_name(words: list[str], nation: Nation, is_alone: bool) -> int:
    """How many of these words make the first name: the whole line if that is one, and else the longest, exact first."""
    if words[0].rstrip(",").isdecimal():
        return 1
    names = names_of(nation) | dict.fromkeys(legion_words(nation), ())
    spellings = {slug(name): name for id_, others in names.items() for name in (id_, *others)}
    phrases = {length: " ".join(words[:length]) for length in range(min(len(words), LONGEST_NAME), 0, -1)}

    def is_exact(phrase: str) -> bool:
        return slug(phrase) in spellings and phrase.count(", ") <= spellings[slug(phrase)].count(",")

    def is_one_name(phrase: str) -> bool:
        """Its words may come in any order, so a comma, an id or a word that comes twice shows a second name."""
        if any(name.casefold().startswith(phrase.casefold()) for name in spellings.values()):
            return True
        parts = slug(phrase).split("-")
        return not re.search(", |-", phrase) and len(set(parts)) == len(parts) and bool(matches(phrase, names))

    if is_alone and len(words) in phrases and is_one_name(phrases[len(words)]):
        return len(words)
    exact = (length for length, phrase in phrases.items() if length > 1 and is_exact(phrase))
    return next(exact, 0) or next((length for length, phrase in phrases.items() if is_one_name(phrase)), 1)


def _in_row(number: str, rows: Sequence[str]) -> str:
    if len(number) > 4 or not 0 < int(number) <= len(rows):
        raise InputError(f"There is no row {number}.")
    return rows[int(number) - 1]


def word_for(legion_id: str) -> str:
    """Such as 'legion-x' or 'legion-veteran'. No counter's name begins that way, as it might with 'veteran'."""
    return "-".join([LEGION, *(word for word in legion_id.split("-") if word.removesuffix("s") != LEGION)])


def is_legion(name: str, nation: Nation) -> bool:
    """Whether a word asks for a whole legion. In a player's own list it may begin a counter's name instead."""
    typed, counters = slug(name), (slug(one) for id_, names in names_of(nation).items() for one in (id_, *names))
    return (
        typed.partition("-")[0] == LEGION
        and bool(legion_words(nation))
        and not any(one.startswith(typed) for one in counters)
    )


def legion_words(nation: Nation) -> list[str]:
    return [word_for(slug(one.name)) for one in nation.members if not one.beside]
