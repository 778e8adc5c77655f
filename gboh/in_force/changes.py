"""What an army file records of its list and rules, and what has changed since, in words."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from gboh.errors import Remedy, Way
from gboh.in_force import facts
from gboh.in_force.facts import NONE, Change, ChangeLine, Facts, Subject, Topic
from gboh.in_force.fingerprints import is_1996, is_same_list, list_fingerprint, rules_fingerprint, same_lists
from gboh.in_force.terms import Terms
from gboh.rules.army import Army, Saved
from gboh.rules.counters import Elite, Leader
from gboh.rules.findings import Code, Finding
from gboh.rules.ruleset import RULES_1996
from gboh.words import listed


@dataclass(frozen=True)
class History:
    """How some terms differ from those that an army was saved with."""

    army: Army
    terms: Terms

    @cached_property
    def saved(self) -> Saved:
        """What its file records. If our list has only been widened, its cycles count as those in force."""
        saved = self.army.saved or Saved()
        if saved.list_fingerprint == list_fingerprint(self.terms.nation) or self.has_other_list:
            return saved
        cycles = {what: words for what, words in facts.in_words(self.terms).items() if what.endswith("_cycle")}
        return replace(saved, terms={what: cycles.get(what, words) for what, words in saved.terms.items()})

    @cached_property
    def has_other_list(self) -> bool:
        saved = self.army.saved or Saved()
        return bool(saved.list_fingerprint) and not is_same_list(self.terms.nation, saved.list_fingerprint)

    @property
    def had_wider_list(self) -> bool:
        """Whether it was saved with a later release of our list than the one that judges it, as an old event's does."""
        same = same_lists(now := list_fingerprint(self.terms.nation))
        return self.saved.list_fingerprint in same[same.index(now) + 1 :]

    @cached_property
    def has_other_rules(self) -> bool:
        return self.saved.rules_fingerprint not in ("", rules_fingerprint(self.terms.rules))

    @cached_property
    def earlier(self) -> Terms | None:
        """The terms that it was saved with, if they are others and can be known."""
        saved, now = self.saved, self.terms
        # A fingerprint leaves out such details as a formation, in which two lists may still differ.
        is_alike = saved.nation and saved.list_fingerprint == list_fingerprint(now.nation)
        nation = saved.nation if self.has_other_list or is_alike else now.nation
        rules = saved.rules if self.has_other_rules else now.rules
        # Whether a list counts as ours, as an event's frozen copy does, is no change to it.
        if nation and rules and (replace(nation, shipped=now.nation.shipped) != now.nation or self.has_other_rules):
            return Terms(nation, rules, self.army.doctrine, self.army.points)
        return None

    @property
    def unknown(self) -> str:
        """A sentence on what cannot be compared, or ''."""
        lost = ["the rules"] * (self.has_other_rules and not self.saved.rules)
        lost += ["the list"] * (self.has_other_list and not self.saved.nation)
        what = "all that" if self.changes else "what"
        return f"It does not carry {listed(lost)} that it had, so gboh cannot say {what} changed." if lost else ""

    @cached_property
    def changes(self) -> list[Change]:
        """Every change that can be known, with those that touch the army first."""
        if not (self.earlier or self.has_other_list or self.has_other_rules or self._has_other_record()):
            return []
        before, now = self._facts_before(), facts.of_terms(self.terms)
        found = facts.changes_between(before, now, self._name_of)
        known = (change for change in found if self._can_compare(change.subject, before, now))
        return sorted(known, key=lambda change: (not self.is_touched_by(change), self._place(change.subject)))

    def is_touched_by(self, change: Change) -> bool:
        """Whether a change is about the whole game, or about a counter that the army has."""
        return not change.subject.ids or not set(self.army.all_ids).isdisjoint(change.subject.ids)

    def lines(self, touching: bool) -> list[ChangeLine]:
        return facts.in_lines(change for change in self.changes if self.is_touched_by(change) == touching)

    def to_json(self) -> list[dict[str, object]]:
        return [
            {
                "code": change.code,
                "message": f"{change.title}: {change.detail()}",
                "counters": list(change.subject.ids),
                "before": None if change.before == NONE else change.before,
                "after": None if change.after == NONE else change.after,
                "touches_army": self.is_touched_by(change),
            }
            for change in self.changes
        ]

    @property
    def headlines(self) -> list[Finding]:
        """Notices that the list or the rules differ from the saved ones, each with the way back."""
        saved, found = self.saved, list[tuple[Code, str, Remedy]]()
        if self.has_other_list and saved.own_list and self.terms.nation.shipped:
            text = "This army was saved with a player's own list, and is now judged by the list that is here."
            found.append((Code.LIST_CHANGED, text, Way.USE_OWN_RULES))
        elif self.has_other_list:
            is_spared = (self.earlier or saved.counters) and not any(
                self.is_touched_by(change) and change.subject.topic in (Topic.PRESENCE, Topic.PRICE, Topic.RATING)
                for change in self.changes
            )
            spared = ", but not the prices or ratings of the counters in it" if is_spared else ""
            found.append((Code.LIST_CHANGED, f"The list has changed since this army was saved{spared}.", ""))
        if self.has_other_rules:
            in_force = "those of 1996, which are in force" if is_1996(self.terms.rules) else "those in force"
            is_known = saved.own_rules or saved.rules_fingerprint == rules_fingerprint(RULES_1996)
            way = Way.NAME_RULES if saved.needs_rules else Way.USE_OWN_RULES if is_known else ""
            found.append((Code.RULES_CHANGED, f"This army was saved under other rules than {in_force}.", way))
        return [
            Finding(code, None, f"{text} {self.unknown}".strip() if n == len(found) else text, way)
            for n, (code, text, way) in enumerate(found, 1)
        ]

    @property
    def details(self) -> list[Finding]:
        """A notice for each change that touches the army. A counter that is gone has an error of its own."""
        return [finding for line in self.lines(touching=True) for finding in self._findings(line)]

    @property
    def renamings(self) -> list[Finding]:
        nation, held = self.terms.nation, set(self.army.all_ids)
        return [
            Finding(Code.RENAMED, nation.categories[id_], f"'{old}' is now called '{id_}'.", counter=id_)
            for old in self.saved.counters
            if (id_ := nation.current_id(old)) != old and id_ in held
        ]

    def _has_other_record(self) -> bool:
        """Whether the prices, ratings or limits in the army's file differ from today's. It is a quick first test."""
        saved = self.saved
        now = record(self.army, self.terms) if saved.terms or saved.counters else saved
        return (saved.terms, saved.counters) != (now.terms, now.counters)

    def _facts_before(self) -> Facts:
        """The facts as it was saved, under today's ids. What its file records counts before what is worked out."""
        saved, held = self.saved, set(self.army.all_ids)
        known = facts.of_terms(self.earlier) if self.earlier else facts.of_rules(saved.rules) if saved.rules else {}
        counters = {id_: row for id_, row in saved.counters.items() if self.terms.nation.current_id(id_) in held}
        gone = {Subject(Topic.PRESENCE, "", (id_,)): "listed" for id_ in counters if self._is_gone(id_)}
        return {
            key._replace(ids=tuple(sorted(map(self.terms.nation.current_id, key.ids)))): value
            for key, value in {**gone, **known, **facts.of_record(saved.terms, counters)}.items()
        }

    def _is_gone(self, id_: str) -> bool:
        return self.has_other_list and self.terms.nation.current_id(id_) not in self.terms.pieces

    def _can_compare(self, subject: Subject, before: Facts, now: Facts) -> bool:
        """Whether an army is told of this fact. One that a side lacks must be truly absent, and not merely unknown."""
        match subject.topic:
            case Topic.NOTE:
                return False
            case Topic.LIMIT | Topic.RULE | Topic.LIST:
                return bool(self.earlier) or (subject in before and subject in now)
            case Topic.CAP:
                return bool(self.earlier) or any(what.endswith("_caps") for what in self.saved.terms)
            case Topic.PRESENCE:
                return bool(self.earlier) or subject in before
        price = Subject(Topic.PRICE, "cost", subject.ids)  # A counter that has one is known.
        return price in before and price in now and (subject.topic is not Topic.DETAIL or bool(self.earlier))

    def _name_of(self, id_: str) -> str:
        lists = (self.terms.nation, self.saved.nation)
        return next((one.name_of(id_) for one in lists if one and id_ in one.pieces), self.army.name_of(id_))

    def _place(self, subject: Subject) -> tuple[int, int, str, int]:
        """The whole game comes first, then counter by counter as in the list, and then the caps."""
        if not subject.row:
            return subject.topic, 0, "", 0
        return Topic.PRESENCE, self._rows.get(subject.row, -1), subject.row, subject.topic

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {id_: number for number, id_ in enumerate(self.terms.pieces)}

    def _findings(self, line: ChangeLine) -> Iterator[Finding]:
        for topic, same in groupby(line.changes, lambda change: change.subject.topic):
            changes = list(same)
            subject, name, before, after = first = changes[0]
            if topic is Topic.PRESENCE and after == NONE:
                continue
            if topic is Topic.PRICE:
                text = f"{name} cost {before} when this army was saved, and costs {after} now."
            elif topic is Topic.RATING:
                parts = (f"{one.subject.what} was {one.before} and is {one.after}" for one in changes)
                text = f"{name} has changed since this army was saved: {'; '.join(parts)}."
            elif topic is Topic.LIMIT:
                text = f"Since this army was saved, the {subject.what} went from {before} to {after}."
            else:
                text = f"{ChangeLine(line.title, changes)}, since this army was saved."
            yield Finding(first.code, self.terms.nation.categories.get(subject.row), text, counter=subject.row or None)


def notices(army: Army, terms: Terms) -> list[Finding]:
    history = History(army, terms)
    headlines = history.headlines
    found = [*headlines, *history.renamings, *history.details]
    rows = army.saved.shown if army.saved else {}
    # Under other terms a workbook's figures differ as a matter of course, and those changes have their own notices.
    known = [] if headlines else [id_ for id_ in rows if id_ in terms.pieces]
    edits = (_rewritten_row(army, terms, id_, rows[id_]) for id_ in known)
    if unread := [row[:60] for row in rows if row not in terms.pieces and "Count" in rows[row]]:
        text = f"Some rows match no single counter of the list, so their Count is not read: {listed(unread)}."
        found.append(Finding(Code.WORKBOOK_DIFFERS, None, text))
    return [*found, *filter(None, edits)]


def _rewritten_row(army: Army, terms: Terms, id_: str, shown: Mapping[str, str]) -> Finding | None:
    """A notice if a row of the army's workbook has other figures than those that judge it."""
    piece, loss = terms.pieces[id_], terms.loss(id_)
    cost = piece.price(army.elite.get(id_, Elite.NONE)) if isinstance(piece, Leader) else piece.cost
    figures = {"Max": str(piece.max), "Cost": str(cost), "Rout Points": str(loss), "Death": str(loss)}
    if not (edited := [what for what, figure in figures.items() if shown.get(what, figure) != figure]):
        return None
    typed, true = (listed(f"{what} {source[what]}" for what in edited) for source in (shown, figures))
    text = f"the workbook gives {piece.name} {typed}, but the army is judged by {true}."
    remedy = "To change that, correct the list."
    return Finding(Code.WORKBOOK_DIFFERS, terms.nation.categories[id_], text, remedy, counter=id_)


def record(army: Army, terms: Terms) -> Saved:
    """What an army's file records of its terms. It keeps the record of a counter that the list has lost."""
    before = army.saved.counters if army.saved else {}
    counters = {
        id_: {"name": terms.pieces[id_].name, **terms.ratings[id_]} if id_ in terms.pieces else before[id_]
        for id_ in dict.fromkeys(army.all_ids)
        if id_ in terms.pieces or id_ in before
    }
    nation = terms.nation
    return Saved(nation.id, list_fingerprint(nation), rules_fingerprint(terms.rules), counters, facts.in_words(terms))
