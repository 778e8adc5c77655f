"""The one way to compare two lists or two sets of rules: each is flattened into facts, and the facts are compared."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from enum import IntEnum, auto
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from gboh.in_force.terms import Terms
from gboh.rules.counters import ROW_FIELDS, TROOPS, Category, Piece, entry_for, price_text, values_of
from gboh.rules.fields import Use
from gboh.rules.findings import Code
from gboh.rules.nation import Nation
from gboh.rules.ruleset import Rules
from gboh.words import listed

NONE = "none"  # the value of a fact that is absent
LONGEST_NOTE = 40  # A longer note is only said to have changed.


class Topic(IntEnum):
    """What a fact is about, in the order in which changes are told."""

    LIMIT = auto()  # or a cycle
    RULE = auto()
    LIST = auto()  # the list as a whole
    PRESENCE = auto()  # of a counter or leader in the list
    PRICE = auto()
    RATING = auto()
    DETAIL = auto()  # of a counter or leader, but not printed on it
    NOTE = auto()  # only for those who keep the list
    CAP = auto()


class Subject(NamedTuple):
    """What one fact gives the value of."""

    topic: Topic
    what: str = ""  # in words, or for a rating its key in a list file
    ids: tuple[str, ...] = ()  # of the counters that it is about

    @property
    def row(self) -> str:
        """The id of the one counter or leader that it is about, or ''."""
        return self.ids[0] if self.ids and self.topic is not Topic.CAP else ""


Facts = dict[Subject, str]
_CODES = {Topic.RULE: Code.RULES_CHANGED, Topic.PRICE: Code.PRICE_CHANGED, Topic.RATING: Code.RATINGS_CHANGED}


class Change(NamedTuple):
    subject: Subject
    names: str  # of the counters that it is about
    before: str
    after: str

    @property
    def code(self) -> Code:
        return _CODES.get(self.subject.topic, Code.LIST_CHANGED)

    @property
    def title(self) -> str:
        topic, what, _ = self.subject
        return f"Shared Max of {self.names}" if topic is Topic.CAP else self.names or what[:1].upper() + what[1:]

    def detail(self, arrow: str = "to") -> str:
        """Such as 'price 11 to 13'."""
        topic, what, _ = self.subject
        label = (ROW_FIELDS[what].label if what in ROW_FIELDS else what) if self.subject.row else ""
        if topic is Topic.PRESENCE and NONE in (self.before, self.after):
            return "no longer in the list" if self.after == NONE else "new in the list"
        if topic is Topic.NOTE and max(len(self.before), len(self.after)) > LONGEST_NOTE:
            return f"{label} changed".lstrip()
        if what.startswith("Formation "):
            return f"now {self.after}" if self.before == NONE else f"was {self.before}; now {self.after}"
        if what.endswith("cycle"):
            return " becomes ".join(map(_cycle_label, (self.before, self.after)))
        return f"{label} {self.before} {arrow} {self.after}".lstrip()


class ChangeLine(NamedTuple):
    """All the changes to one counter or leader, or one change of any other kind."""

    title: str
    changes: list[Change]

    @property
    def detail(self) -> str:
        return ", ".join(change.detail() for change in self.changes)

    def __str__(self) -> str:
        return f"{self.title}: {self.detail}"


def changes_between(before: Facts, now: Facts, name_of: Callable[[str], str]) -> list[Change]:
    """Every fact that differs. `name_of` gives the name of a counter or leader from its id."""
    differing = (subject for subject in now | before if before.get(subject) != now.get(subject))
    return [
        Change(one, listed(map(name_of, one.ids)) if one.ids else "", before.get(one, NONE), now.get(one, NONE))
        for one in differing
    ]


def in_lines(changes: Iterable[Change]) -> list[ChangeLine]:
    """Neighbouring changes to the same counter or leader share a line."""
    neighbours = groupby(changes, lambda change: (change.title, change.subject.ids))
    return [ChangeLine(title, list(same)) for (title, _), same in neighbours]


def list_changes(before: Nation, now: Nation, added: str = "is new, at {} points") -> dict[str, str]:
    """How a list has changed, in a sentence for each row, under its id, and one for each other change."""
    pieces = {**before.pieces, **now.pieces}
    changes = changes_between(of_terms(Terms(before)), of_terms(Terms(now)), lambda id_: pieces[id_].name)
    by_row: dict[str, list[Change]] = {}
    for change in sorted(changes, key=lambda change: not change.subject.row):
        by_row.setdefault(change.subject.row or change.title, []).append(change)
    sentences = {}
    for key, same in by_row.items():
        if key in pieces and key not in now.pieces:
            sentences[key] = f"{pieces[key].name} is removed."
        elif key in pieces and key not in before.pieces:
            sentences[key] = f"{pieces[key].name} {added.format(price_text(pieces[key]))}."
        else:  # A new rating also changes a row's basis, which then goes without saying.
            sentences[key] = in_a_sentence([one for one in same if one.subject.topic is not Topic.NOTE] or same)
    return sentences


def in_a_sentence(changes: Sequence[Change]) -> str:
    """Changes to one thing, with its price last, as in 'Cretan archers: TQ 4 → 5, price 11 → 13.'"""
    in_order = sorted(changes, key=lambda change: change.subject.topic is Topic.PRICE)
    return f"{changes[0].title}: {', '.join(change.detail('→') for change in in_order)}."


@lru_cache(maxsize=64)
def of_terms(terms: Terms) -> Facts:
    """All the facts of a list under some rules. The result is shared, and must not be changed."""
    nation = terms.nation
    facts = of_rules(terms.rules) | of_record(in_words(terms), terms.ratings) | _of_the_list(nation)
    facts[Subject(Topic.RULE, "This nation")] = "allowed" if terms.rules.allows(nation) else "not allowed"
    for id_, piece in terms.pieces.items():
        facts[Subject(Topic.PRESENCE, "", (id_,))] = nation.categories[id_].label
        facts |= {Subject(topic, what, (id_,)): text for topic, what, text in _details(piece, terms) if text}
    return facts


def of_rules(rules: Rules) -> Facts:
    """The facts that hold whatever the list. The size and the house splits show in its limits."""
    rout = rules.rout
    rules = replace(rules, rout=replace(rout, max_bonus=rout.largest_bonus))
    facts = {f"{category.label} tolerance": str(tolerance) for category, tolerance in rules.tolerances.items()}
    facts["Steps of the Rout Ratio"] = f"({', '.join(f'{step.adjust}% up to {step.up_to}' for step in rout.steps)})"
    facts |= {
        rule.label: rule.in_words(value)
        for _, rule, value in rules.declared()
        if rule.key not in ("name", "points", "house_splits")
    }
    return {Subject(Topic.RULE, what): text for what, text in facts.items()}


def in_words(terms: Terms) -> dict[str, str]:
    """The limits, cycles and caps as an army file records them."""
    words = {f"{category}_limit": str(band.limit) for category, band in terms.bands.items()}
    for category in TROOPS:
        cycle = terms.nation.troops(category).cycle
        swaps = "".join(f" ({swap.up_to} {swap.buy} for {swap.instead_of})" for swap in cycle.substitutions)
        words[f"{category}_cycle"] = f"{cycle}{swaps}" or "any order"
    for category in Category:
        caps = (f"{cap.max} of {'/'.join(cap.counters)}" for cap in terms.caps(category))
        words[f"{category}_caps"] = listed(caps)
    return words


def _cycle_label(recorded: str) -> str:
    """A cycle of `in_words` as a player reads it: 'HI:3, LI:1' is '3 HI, 1 LI'."""
    return re.sub(r"(^|, )([^,:]+):([0-9]+)", r"\1\3 \2", recorded)


def of_record(words: Mapping[str, str], counters: Mapping[str, Mapping[str, Any]]) -> Facts:
    """The facts in what an army file records: `in_words`, and the ratings of its counters."""
    facts = Facts()
    for what, text in words.items():
        if what.endswith("_caps"):
            for most, ids in re.findall(r"\b([0-9]+) of (\S+?),?(?= |$)", text):
                facts[Subject(Topic.CAP, "", tuple(sorted(ids.split("/"))))] = most
        else:
            is_limit = what.endswith("_limit") and text.isdecimal() and len(text) < 10
            facts[Subject(Topic.LIMIT, what.replace("_", " "))] = f"{int(text):,}" if is_limit else text
    for id_, row in counters.items():
        for key, value in row.items():
            if key != "name":
                text = "/".join(map(str, value)) if isinstance(value, list) else str(value)
                facts[Subject(Topic.PRICE if key == "cost" else Topic.RATING, key, (id_,))] = text
    return facts


def _of_the_list(nation: Nation) -> Facts:
    look = nation.look
    facts = {"Command rules": nation.command_rules.label, "Roman limits": "yes" if nation.roman else "no"}
    facts |= {f"Formation {one.name}": one.in_words for one in nation.formations if one.in_words}
    notes = {"Name": nation.own_name, "Notes": " ".join(nation.notes), "Colour": look.colour, "Era": look.era}
    notes |= {"Year": str(look.year or ""), "How it plays": look.plays}
    notes["Counters that stand for it"] = ", ".join(map(nation.name_of, look.counters))
    topics = {Topic.LIST: facts, Topic.NOTE: notes}
    return {Subject(topic, what): text for topic, some in topics.items() for what, text in some.items() if text}


def _details(piece: Piece, terms: Terms) -> Iterator[tuple[Topic, str, str]]:
    """The fields of a row that an army's file does not record, in words. One with no value is ''."""
    name_of = terms.nation.name_of
    values = values_of(piece) | ({"cost_doctrine": None} if terms.doctrine else {})  # That is its price then.
    for key, value in values.items():
        field = ROW_FIELDS[key]
        topic = Topic.NOTE if field.use is Use.NOTE else Topic.DETAIL
        if field.use in (Use.PRINTED, Use.COUNTED) or key == "id" or value in (None, ()):
            continue
        if key == "commands":
            yield from ((topic, f"{role}s commanded", str(number)) for role, number in value.items())
        elif key == "person":
            yield topic, key, name_of(value) if value != piece.id else ""
        else:
            yield (
                topic,
                key,
                listed(sorted(map(name_of, value)), "or") if field.type is tuple else field.in_words(value),
            )
    if piece.id in terms.counters and (multiplier := entry_for(piece, terms.rules.rout.multipliers)) is not None:
        yield Topic.DETAIL, "rout multiplier by house rule", str(multiplier)
