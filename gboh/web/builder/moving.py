"""Moving an army to the player's own rules and lists. A page first shows each change, and the verdict after it."""

import contextlib
from dataclasses import dataclass, replace
from functools import cached_property

from gboh.armies import checking
from gboh.armies.opening import Opened, is_earlier_release, under
from gboh.documents.links import as_query
from gboh.documents.stored import ARMY, PURPOSE, BinReason, SavedArmy
from gboh.engine.check import Status, Verdict, check
from gboh.errors import InputError, SearchLimitError
from gboh.in_force.changes import History
from gboh.in_force.facts import ChangeLine
from gboh.in_force.fingerprints import digest, is_standard, list_fingerprint, rules_fingerprint
from gboh.rules.army import Saved
from gboh.search.clock import Clock
from gboh.sheets.provenance import judged_by, own_setup
from gboh.web.army_links import judged_code, query_of
from gboh.web.exchange import WORDING, Answer, Ask
from gboh.web.store import edits
from gboh.web.store.edits import StorageEdit
from gboh.words import counted, listed

MY_ARMIES = "/armies"
MOST_ERRORS = 5
SECONDS = 2.0  # for each verdict. The changes are of use without it.


@dataclass(frozen=True)
class Move:
    """An army as it is judged now, and as it would be under the player's own setup."""

    now: Verdict
    ask: Ask
    stays: bool  # with the rules and the list that it carries, since it is for an event

    @cached_property
    def moved(self) -> Opened:
        """The army after the move, with a record of the list and the rules that it had before."""
        army, terms, saved = self.now.army, self.now.terms, self.now.army.saved or Saved()
        if not saved.list_fingerprint:
            saved = replace(saved, list_fingerprint=list_fingerprint(terms.nation), nation=terms.nation)
        if not saved.rules_fingerprint:
            saved = replace(saved, rules_fingerprint=rules_fingerprint(terms.rules), rules=terms.rules)
        army = replace(army, saved=saved)
        if self.stays:
            return Opened(army, replace(self.ask.setup, rules=terms.rules))
        return under(army, self.ask.setup)

    @cached_property
    def link(self) -> str:
        """The army's link once it is moved."""
        return query_of(self.moved.army.afresh(), self.moved.setup.rules, self.ask)

    @cached_property
    def history(self) -> History:
        return History(self.moved.army, self.moved.terms)

    @property
    def matters(self) -> bool:
        """Whether anything differs for this army's nation, or may."""
        return bool(self.history.changes or self.history.unknown)

    @cached_property
    def is_to_another_setup(self) -> bool:
        """Whether the move gives the army other rules or another list than it has now. Widening is no move."""
        army, nation = self.now.army.afresh(), self.moved.army.nation
        if army.nation.shipped and nation.shipped:
            army = replace(army, nation=nation)
        return self.link != query_of(army, self.now.terms.rules, self.ask)

    @property
    def is_on_own_setup(self) -> bool:
        """Whether the army's rules and list are the player's own, so that they need no warning."""
        return not (self.stays or self.is_to_another_setup) and self.now.terms.nation.id in self.ask.setup.lists.ids

    @property
    def setup_note(self) -> str:
        """A sentence on the army's rules and list, or '' if both it and the player have the standard ones."""
        terms = self.now.terms
        if self.is_on_own_setup:
            return own_setup(terms)
        return judged_by(terms, fingerprints=False) if self.is_to_another_setup or not is_standard(terms) else ""

    @property
    def built(self) -> str:
        """A sentence on how the army was saved, if that was with other rules or another list, or else ''."""
        history, is_own = self.history, self.is_to_another_setup
        is_release = is_earlier_release(self.now.terms.nation, history.saved.list_fingerprint)
        list_ = "an earlier release of the list" if is_release else "another version of the list"
        parts = ["under other rules"] * history.has_other_rules + [f"with {list_}"] * history.has_other_list
        return f"It was saved {listed(parts)}{' than you now use' * (is_own and not is_release)}." if parts else ""

    @property
    def invitation(self) -> str:
        """The words that lead to the changes."""
        number = sum(map(len, self.sections.values()))
        return f"See {counted(number, 'change')}" if number else "See what that means"

    @cached_property
    def sections(self) -> dict[str, list[ChangeLine]]:
        return checking.sections(self.history)

    @cached_property
    def before(self) -> Verdict | None:
        """The verdict by the rules and the list that the army was saved with, if those are known."""
        return checking.as_it_was(self.history, Clock(SECONDS))

    @cached_property
    def after(self) -> Verdict | None:
        """The verdict once the army is moved, or None if the search met its limit."""
        army, setup = self.moved
        with contextlib.suppress(SearchLimitError):
            return check(army, setup.rules, Clock(SECONDS)) if self.is_to_another_setup else self.now
        return None

    @property
    def errors(self) -> list[str]:
        """Why the moved army would not be legal, unless it is merely as unfinished as it was."""
        after, was_legal = self.after, (self.before or self.now).legal
        is_news = after and (was_legal or after.status is Status.ILLEGAL)
        return [finding.message(WORDING) for finding in after.errors[:MOST_ERRORS]] if after and is_news else []


def move_of_stored(id_: str, verdict: Verdict, ask: Ask) -> Move:
    purpose = PURPOSE.read(ask.stored, id_)
    return Move(verdict, ask, stays=bool(purpose and purpose.event))


def changes(ask: Ask) -> Answer:
    """The page of one stored army's changes."""
    browser, id_ = ask.browser, ask.params.get("saved", "")
    if (saved := ARMY.read(browser.stored, id_)) is None:
        raise InputError("This army is not saved in this browser.", "It may be in the bin, under My armies.")
    move = move_of_stored(id_, judged_code(f"/army?{saved.link}", ask.host.setup), ask)
    title, shown = move.now.army.name or move.now.army.nation.name, digest([saved.link, move.link])
    address = f"{ask.path}?{as_query({'saved': id_})}"
    if ask.action == ("move", shown):
        entry = ARMY.entry(SavedArmy(move.link, saved.notes, browser.now, browser.writer), id_)
        said = f"Moved {title}: {checking.standing(move.after)}." if move.after else f"Moved {title}."
        return edits.store_and_go(
            browser, StorageEdit(entry, MY_ARMIES, BinReason("Before it was moved")), MY_ARMIES, said
        )
    if ask.action[0]:
        return edits.store_and_go(
            browser, StorageEdit({}), address, "The army, your rules or your list just changed, so look again."
        )
    return Answer(f"{title}: what changed", ask.render("changes", title=title, move=move, id=id_, shown=shown), address)
