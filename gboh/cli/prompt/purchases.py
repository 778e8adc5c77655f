"""A line of purchases as a player types it, with counts, names and rows by number, and what it does to his army."""

import contextlib
import re
from collections import Counter as Tally
from collections.abc import Callable, Sequence
from functools import reduce

from gboh.armies import advice, buying
from gboh.armies.buying import Legion
from gboh.armies.choices import Choices, GoAround, choices, in_order
from gboh.armies.setup import Setup
from gboh.cli.options import clock
from gboh.cli.prompt.commands import COMMANDS, LEGION
from gboh.engine.check import check
from gboh.engine.names import counted_names, find_counter, names_of
from gboh.errors import GbohError, InputError
from gboh.rules.army import Army
from gboh.rules.buying import Purchase, replay
from gboh.rules.counters import TROOPS, Category
from gboh.rules.nation import Nation
from gboh.words import did_you_mean, listed, matches, pick, slug

COUNT = re.compile(r"[0-9]{1,9}[xX×*]?")
LONGEST_LINE = 200  # words
LONGEST_NAME = 8  # words
NOT_BOUGHT = "Nothing was bought."
MOST_NAMED = 6  # of the counters that a name could mean
Buy = Callable[[Army, int, str, Setup, bool], Army]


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


def word_for(legion_id: str) -> str:
    """The word that buys a legion, such as 'legion-x'. No counter's name begins so, as it might with 'veteran'."""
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


def bought(army: Army, count: int, name: str, setup: Setup, any_order: bool) -> Army:
    """The army after one purchase."""
    if not is_legion(name, army.nation):
        return buying.buy(army, find_counter(name, army.nation), setup, count, any_order)
    for _ in range(count):
        army = buying.buy_legion(army, _legion(name, army, setup), setup)
    return army


def removed(army: Army, count: int, name: str, setup: Setup) -> Army:
    """The army without so many of a counter, or without all that it has of a legion."""
    if not is_legion(name, army.nation):
        return buying.remove(army, buying.find_held(name, count, army), count)
    whole = {word_for(one.id): Tally(one.lacks) for one in buying.on_offer(army.emptied(), setup)}
    held = {word: part for word, counts in whole.items() if (part := counts & Tally(army.infantry))}
    if slug(name) == LEGION and len(held) == 1:
        name = next(iter(held))
    word = pick(name, dict.fromkeys(held, ()), "legion in the army called")
    return reduce(buying.remove, held[word].elements(), army)


def after_line(line: str, shown: Choices, any_order: bool, buy: Buy = bought) -> tuple[Army, Category]:
    """The army after the purchases on a line, and the category of the last. This needs no search."""
    army, category = shown.verdict.army, shown.category
    wanted = read_line(line, army.nation, [row.piece.id for row in shown.offered])
    for count, name in wanted:
        if not is_legion(name, army.nation):
            name = _id_meant(name, army, shown, category, any_order, is_alone=wanted == [(1, name)])
        army = buy(army, count, name, shown.setup, any_order)
        category = army.nation.categories.get(name, Category.INFANTRY)
    return army, category


def with_room_for_line(line: str, shown: Choices) -> Army | None:
    """The army with every purchase on a line, out of turn if need be, and without the counters that make room."""
    before = shown.verdict.army
    wanted = Tally(before.all_ids)

    def make_room(army: Army, count: int, name: str, setup: Setup, any_order: bool) -> Army:
        if is_legion(name, army.nation):
            return bought(army, count, name, setup, any_order)
        for _ in range(count):
            try:
                army = buying.buy(army, name, setup, any_order=True)
            except buying.RefusedError:
                if (roomier := advice.with_room(army, setup, name)) is None:
                    raise
                army = roomier
        wanted[name] += count
        return army

    with contextlib.suppress(GbohError):
        after, _ = after_line(line, shown, True, make_room)
        if all(after.all_ids.count(id_) >= wanted[id_] for id_ in wanted - Tally(before.all_ids)):
            return after
    return None


def next_go_around(army: Army, category: Category, shown: Choices) -> GoAround | None:
    """Where an army stands in the cycle, if its counters are in their order of purchase and more are to come."""
    buyer = replay(shown.verdict.terms.markets[category], army.known(category)) if category in TROOPS else None
    return in_order(buyer) if buyer and buyer.market.cycle.runs and not buyer.finished else None


def again(shown: Choices, times: int) -> tuple[Army, str]:
    """Repeat the last go-around so many `times`. Returns the army, and why it stopped short or ''."""
    army, setup, category = shown.verdict.army, shown.setup, shown.category
    if (buyer := shown.verdict.buyers.get(category)) is None or (number := in_order(buyer).number) == 1:
        raise InputError(f"{category.label} has no whole go-around to repeat.")
    army = start = army.with_ids(category, [*buyer.bought, *(Tally(army.ids(category)) - buyer.counts).elements()])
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
    return army, f"{category.label} is finished." * (army is start)


def _length_of_name(words: list[str], nation: Nation, is_alone: bool) -> int:
    """How many words the first name has: all if the whole line is one name, else the longest exact or loose fit."""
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


def _id_meant(name: str, army: Army, shown: Choices, category: Category, any_order: bool, is_alone: bool) -> str:
    """The id that a name means at this point of a line. If it fits several counters, the one that is due wins.

    A leader's exact name means him if it stands alone, and amid a go-around it means his troops, as with Masinissa.
    """
    nation, names = army.nation, names_of(army.nation)
    if name in COMMANDS:
        raise InputError(f"'{name}' needs a line of its own.")
    if not (found := matches(name, names)):
        words = (word for piece in nation.pieces.values() for word in slug(piece.name).split("-"))
        raise InputError(f"There is no counter or leader '{name}'.", did_you_mean(name, [*words, *names, *COMMANDS]))
    here = [id_ for id_ in found if nation.categories[id_] is category]
    if len(here) == 1:
        return here[0]
    alike = here
    if not here and not is_alone and category in TROOPS and found[0] in shown.verdict.terms.pool.leaders:
        alike = matches(name, names_of(nation, (one.id for one in nation.section(category).counters)))
    allowed = [id_ for id_ in alike if buying.may_buy(army, id_, shown.setup, any_order)]
    under_way = next_go_around(army, category, shown)
    due = [id_ for id_ in allowed if under_way and shown.verdict.terms.counters[id_].group == under_way.due]
    *others, id_ = likeliest = due or allowed or here or found
    if others:
        some = [nation.name_of(one) for one in likeliest[:MOST_NAMED]]
        more = [f"{len(likeliest) - MOST_NAMED} more"] * (len(likeliest) > MOST_NAMED)
        raise InputError(f"'{name}' could be {listed([*some, *more], 'or')}.", "Type more of the name.")
    return id_


def _legion(name: str, army: Army, setup: Setup) -> Legion:
    """The legion that a word asks for. 'legion' alone means the first that may be bought."""
    offers = {word_for(one.id): one for one in buying.on_offer(army, setup)}
    if not offers:
        raise InputError("The army has every legion of its list.")
    if slug(name) == LEGION:
        return min(offers.values(), key=lambda one: bool(one.refused))
    if slug(name) in legion_words(army.nation) and slug(name) not in offers:
        raise InputError(f"'{name}' is in the army already.", f"Choose {listed(offers, 'or')}.")
    return offers[pick(name, dict.fromkeys(offers, ()), LEGION, f"Choose {listed(offers, 'or')}.")]
