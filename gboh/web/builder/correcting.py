"""My counter says…: correcting one row of the player's list from the builder, by the list editor's own code.

The army goes onto the corrected list, and keeps its rules. His other armies stay as they were built.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

from markupsafe import Markup

from gboh.armies.opening import under
from gboh.armies.setup import Setup
from gboh.documents.stored import Writes, after
from gboh.errors import InputError
from gboh.in_force.facts import changes_between, in_a_sentence, of_record
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.counters import TYPES, Basis, Counter, Piece
from gboh.rules.nation import Nation
from gboh.sheets.columns import LEADER_RATINGS, MA, RATINGS, TYPE, Column
from gboh.web import player_setup
from gboh.web.club import editor
from gboh.web.club.lists import editor_address
from gboh.web.exchange import Ask, Browser
from gboh.web.store import edits, live_forms
from gboh.web.store.autosave import ArmyDraft
from gboh.web.store.edits import StorageEdit


class RatingInput(NamedTuple):
    name: str  # It has the row's id, so that text which waits in it never shows in another row.
    key: str
    label: str
    text: str


class Corrected(NamedTuple):
    army: Army
    edit: StorageEdit  # of his list
    said: list[str]


@dataclass(frozen=True)
class Correction:
    army: Army
    id: str  # of the row
    ask: Ask

    @property
    def refused(self) -> str:
        """Why this row cannot be corrected from this army, or '' if it can."""
        if event := ArmyDraft(self.ask.browser).purpose.event:
            return f"This army is for {event}, and stays on its list. If your counter differs, tell the organiser."
        is_his = self.army.nation.id in self.ask.setup.lists.ids and self.id in self.his_list.pieces
        if not (is_his and self.id in self.army.nation.pieces):
            return "This row came with the army and is in none of your lists, so you cannot correct it."
        return ""

    @property
    def his_list(self) -> Nation:
        return self.ask.setup.lists.by_id(self.army.nation.id)

    @property
    def piece(self) -> Piece:
        return self.his_list.pieces[self.id]

    @property
    def moves_the_army(self) -> bool:
        """Whether the army has another version of the list than his, and gives that up. Widening is no move."""
        return self.army.nation != self.his_list and not (self.army.nation.shipped and self.his_list.shipped)

    @property
    def inputs(self) -> list[RatingInput]:
        return _inputs(self.piece)

    def form(self) -> Markup:
        types = [code for code, one in TYPES.items() if one.category is self.army.nation.categories[self.id]]
        return Markup(self.ask.render("builder/correction", correction=self, types=types))

    def made(self, setup: Setup) -> Corrected:
        """What Save does. `setup` is the army's own."""
        if self.refused:
            raise InputError(self.refused)
        ask, old = self.ask, self.his_list
        row = f"{old.categories[self.id]} {self.id}"
        typed = {one.key: text for one in self.inputs if (text := ask.params.get(one.name, one.text)) != one.text}
        if TYPE.field in typed:  # Else the MA would become the new type's usual one, whatever its input says.
            typed.setdefault(MA.field, str(MA.cell(self.piece)))
        new = editor.with_typed(ask, old, {f"{row} {key}": text for key, text in typed.items()}) if typed else old
        if new.pieces[self.id].basis is Basis.ESTIMATED:  # He has seen the counter, even if our estimate was right.
            new = editor.with_typed(ask, new, {f"{row} estimated": ""})
        writes = editor.writes_for_list(old, new, editor.author_of_change(old, ask.browser), ask) if new != old else {}
        lists = player_setup.setup_in(after(ask.stored, writes), ask.host.setup).lists
        army = under(self.army, replace(setup, lists=lists)).army
        said = [_what_changed(setup.terms(self.army), setup.terms(army), self.id)]
        said += ["This army is now on your list."] * self.moves_the_army
        return Corrected(army, StorageEdit(writes, editor_address(old), live_forms.bin_reason_for(writes, ask)), said)


def taken_back(browser: Browser, nation: Nation, picks: str) -> Writes:
    """The writes that undo the correction which gave an army these picks, unless he has changed the list since."""
    key, step = edits.last_step(browser, editor_address(nation)) or ("", None)
    is_last = step and step.picks == picks and edits.is_untouched(step, browser.stored)
    return step.before | {key: None} if step and is_last else {}


def _inputs(piece: Piece) -> list[RatingInput]:
    def input_for(column: Column) -> RatingInput:
        value = column.cell(piece)
        name, label = f"says {piece.id} {column.field}", column.spelt_out.heading
        return RatingInput(name, column.field, label, "" if value is None else str(value))

    columns = RATINGS if isinstance(piece, Counter) else LEADER_RATINGS
    return [input_for(column) for column in columns if column.field != "hexes"]  # It is a shape, not a figure.


def _what_changed(old: Terms, new: Terms, id_: str) -> str:
    """What the correction has done to a row's ratings and to its price in force."""
    was, now = old.pieces[id_], new.pieces[id_]
    before, after = (of_record({}, {id_: terms.ratings[id_]}) for terms in (old, new))
    if changes := changes_between(before, after, new.nation.name_of):
        return in_a_sentence(changes)
    return f"{now.name} {'is no longer an estimate' if was.basis is Basis.ESTIMATED else 'has those ratings already'}."
