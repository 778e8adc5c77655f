"""From what a player types to his purchases: several on a line, by name or by row, and a legion by one word."""

import re
from collections.abc import Sequence

from gboh.cli.options import clock
from gboh.core import buying, legions
from gboh.core.choices import Choices, choices
from gboh.core.go_around import in_order
from gboh.core.legions import Legion
from gboh.core.setup import Setup
from gboh.engine.check import check
from gboh.engine.names import counted_names, find_counter, names_of
from gboh.errors import InputError
from gboh.rules.army import Army
from gboh.rules.buying import Purchase, replay
from gboh.rules.counters import TROOPS, Category
from gboh.rules.nation import Nation
from gboh.words import listed, matches, pick, slug

NOT_BOUGHT = "Nothing was bought."
LEGION = "legion"
# The words that buy nothing at the prompt, even if a counter's name begins with one.
COMMANDS = ("army", "again", "undo", "finish", "help", "quit", "exit", "remove", "yes", "swap", *Category, *"ufqiml")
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
            raise InputError(f"A count goes before its name, as in: {name} {entries[-1].partition('×')[2]}")
        if name:
            entries.append(f"{count or 1}×{_in_row(name, rows) if is_row else name}")
        follows_a_name = bool(name) and not is_row and not is_parted
    return counted_names(entries)


def _length_of_name(words: list[str], nation: Nation, is_alone: bool) -> int:
    """How many of these words make the first name: the whole line if that is one, and else the longest, exact first."""
    if words[0].rstrip(",").isdecimal():
        return 1
    names = names_of(nation) | dict.fromkeys(_legion_words(nation), ())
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


def bought(army: Army, count: int, name: str, setup: Setup, any_order: bool, category: Category | None = None) -> Army:
    """The army after one purchase. A name that fits several counters means the one that `category` allows next."""
    if is_legion(name, army.nation):
        for _ in range(count):
            army = legions.buy_legion(army, _legion(name, army, setup), setup)
        return army
    alike = (id_ for id_ in matches(name, names_of(army.nation)) if army.nation.categories[id_] is category)
    allowed = [id_ for id_ in alike if buying.may_buy(army, id_, setup, any_order)]
    return buying.buy(army, find_counter(name, army.nation, allowed), setup, count, any_order)


def after_line(line: str, shown: Choices, any_order: bool) -> tuple[Army, Category]:
    """The army after the purchases on a line, and the category of the last. This needs no search."""
    army, category = shown.verdict.army, shown.category
    for count, name in read_line(line, army.nation, [row.piece.id for row in shown.offered]):
        before, army = army, bought(army, count, name, shown.setup, any_order, category)
        category = next(one for one in Category if army.ids(one) != before.ids(one))
    return army, category


def again(shown: Choices, times: int) -> tuple[Army, str]:
    """The army with so many go-arounds filled as the last one was, and why that has stopped short, if it has."""
    army, setup, category = shown.verdict.army, shown.setup, shown.category
    buyer = replay(shown.verdict.terms.markets[category], army.known(category)) if category in TROOPS else None
    if buyer is None or (number := in_order(buyer).number) == 1:
        raise InputError(f"{category.label} has no whole go-around to repeat.")
    last = [step for step in buyer.steps() if step.go_around == number - 1]
    while not buyer.finished and (under_way := in_order(buyer)).number < number + times:
        if under_way.place >= len(last) or not isinstance(step := last[under_way.place], Purchase):
            break
        view = choices(army, check(army, setup.rules, clock()), category, setup, clock(), any_order=False)
        row = next(row for row in view.rows if row.piece.id == step.offer.id)
        if row.piece.id not in view.outlook.buy:
            why = row.refused or f"{row.why_dead_end or 'it is a dead end'}."
            return army, f"No further {row.name}: {why}"
        army, buyer = buying.buy(army, row.piece.id, setup), buyer.after(row.piece.id)
    return army, f"{category.label} is finished." * (army is shown.verdict.army)


def word_for(legion_id: str) -> str:
    """Such as 'legion-x' or 'legion-veteran'. No counter's name begins that way, as it might with 'veteran'."""
    return "-".join([LEGION, *(word for word in legion_id.split("-") if word.removesuffix("s") != LEGION)])


def is_legion(name: str, nation: Nation) -> bool:
    """Whether a word asks for a whole legion. In a player's own list it may begin a counter's name instead."""
    typed, counters = slug(name), (slug(one) for id_, names in names_of(nation).items() for one in (id_, *names))
    return (
        typed.partition("-")[0] == LEGION
        and bool(_legion_words(nation))
        and not any(one.startswith(typed) for one in counters)
    )


def _legion_words(nation: Nation) -> list[str]:
    return [word_for(slug(one.name)) for one in nation.members if not one.beside]


def _legion(name: str, army: Army, setup: Setup) -> Legion:
    """The word alone means the first that fits."""
    offers = {word_for(one.id): one for one in legions.on_offer(army, setup)}
    if not offers:
        raise InputError("The army has every legion of its list.")
    if slug(name) == LEGION:
        return min(offers.values(), key=lambda one: bool(one.refused))
    if slug(name) in _legion_words(army.nation) and slug(name) not in offers:
        raise InputError(f"'{name}' is not left to buy.", f"Choose {listed(offers, 'or')}.")
    return offers[pick(name, dict.fromkeys(offers, ()), LEGION, f"Choose {listed(offers, 'or')}.")]
