"""Buying an army line by line. Every line is saved before the next is asked for, so quitting loses nothing."""

import os
import sys
from collections import Counter as Tally
from collections.abc import Sequence

from gboh.armies import advice, building, buying
from gboh.armies.advice import OfferedChange
from gboh.armies.building import Request
from gboh.armies.choices import choices
from gboh.cli import options as shared
from gboh.cli import terminal, verdicts
from gboh.cli.prompt import purchases
from gboh.cli.prompt.choices import choice_blocks, totals
from gboh.cli.prompt.commands import HELP, IN_SIGHT, LEGION, Command, command_in
from gboh.cli.prompt.purchases import NOT_BOUGHT, is_legion, read_line
from gboh.cli.wording import AT_THE_PROMPT, WORDING, typed
from gboh.disk.workspace import ArmyEditor
from gboh.engine.check import Status, Verdict, check
from gboh.engine.repair import Repair
from gboh.errors import GbohError, InputError
from gboh.rules.army import Army
from gboh.rules.counters import Category, Elite
from gboh.sheets.columns import key, used_in
from gboh.sheets.render.sheet import Bullets, Table, Text, Tone
from gboh.sheets.roster.model import roster
from gboh.words import has_control_keys, listed, printable, split_count

CYCLE_HELP = (
    "A go-around is a row of slots, which you fill from the left, again and again. "
    "The slot in [brackets] is next. One in (parentheses) is skipped."
)


class Dialogue:
    def __init__(self, editor: ArmyEditor, any_order: bool) -> None:
        self._editor, self._setup, self._any_order = editor, editor.setup, any_order
        self._offer: OfferedChange | None = None  # what a yes would do
        self._explained = set[str]()  # the abbreviations whose key has been shown
        self._keyboard = None
        if sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb":
            from gboh.cli.prompt.keyboard import Keyboard  # No other command, and no pipe, waits for its library.

            self._keyboard = Keyboard()

    def run(self) -> None:
        try:
            self._show()
            while self._take_line():
                pass
        except (KeyboardInterrupt, EOFError):
            terminal.say()
        path = self._editor.path
        terminal.say(f"{path} is saved. '{typed('export', path)}' writes its roster and its workbook.")

    def _take_line(self) -> bool:
        """Do what the player types next. Returns False when he quits."""
        before, has_offer = self._editor.army, bool(self._offer)
        line = self._keyboard.read_line(self._view, has_offer) if self._keyboard else input("> ")
        try:
            if (command := command_in(line := _tidied(line), has_offer)) is Command.QUIT:
                return False
            self._do(command, line)
        except GbohError as error:
            if self._editor.army is not before:  # Another program has changed the file, or a search has given up.
                self._show()
            _print(error.message(AT_THE_PROMPT), "bad")
        return True

    def _do(self, command: Command | Category | None, line: str) -> None:
        army = self._editor.army
        match command:
            case Category() as category:
                self._show(category)
            case Command.UNDO:
                self._editor.undo()
                self._show_change(army)
            case Command.FINISH:
                self._save(building.build(army, Request(), self._setup, shared.clock()).verdict.army)
            case Command.HELP:
                self._help()
            case Command.ARMY:
                verdicts.show_counters(roster(self._view.verdict, WORDING))
                terminal.show_blocks(totals(self._view.verdict, self._setup))
            case Command.YES:
                self._accept()
            case Command.NO:
                self._offer = None
            case Command.AGAIN:
                self._again(split_count(line)[0])
            case Command.REMOVE:
                self._remove(line.partition(" ")[2])
            case None if line:
                self._buy(line)

    def _buy(self, line: str) -> None:
        try:
            army = self._with_elite(purchases.after_line(line, self._view, self._any_order)[0])
        except GbohError as error:
            _print(f"{error.message(AT_THE_PROMPT)} {NOT_BOUGHT}", "bad")
            if isinstance(error, buying.RefusedError):
                self._offer_a_way_round(line)
        else:
            self._save(army)

    def _save(self, army: Army) -> None:
        """Save and show a change. A legion or a swap can spoil the order, so a finished category gets a legal one."""
        before, verdict = self._editor.army, check(army, self._setup.rules, shared.clock())
        army = army if self._any_order else verdict.army
        for category in Category:
            army = army if Repair(before, army).size(category) else army.with_ids(category, before.ids(category))
        self._editor.save(army)
        self._show_change(before, verdict)

    def _show_change(self, before: Army, verdict: Verdict | None = None) -> None:
        change = Repair(before, self._editor.army)
        for step in change.steps(done=True):
            _print(step, "good")
        self._show(changed=[category for category in Category if change.size(category)], verdict=verdict)

    def _show(
        self, chosen: Category | None = None, changed: Sequence[Category] = (), verdict: Verdict | None = None
    ) -> None:
        """Show the choices in the `chosen` category, or else in an unfinished one, preferring those just `changed`."""
        army, clock = self._editor.army, shared.clock()
        verdict = verdict or check(army, self._setup.rules, clock)
        still_open = [finding.category for finding in verdict.errors if finding.category]
        first = next((one for one in (*changed, *still_open) if one in still_open), Category.LEADERS)
        self._view = choices(army, verdict, chosen or first, self._setup, clock, self._any_order)
        blocks = choice_blocks(self._view, self._keyboard.room() if self._keyboard else None)
        unexplained = {code: name for code, name in used_in(blocks, army.nation).items() if code not in self._explained}
        self._explained |= set(unexplained)
        blocks += key(unexplained)
        if self._keyboard and terminal.height(blocks) > self._keyboard.room():
            blocks.append(blocks[0])  # The go-around would have scrolled out of sight.
        if not self._keyboard or verdict.rout:  # Until then, the line of totals says it all.
            blocks += [Text(""), *totals(verdict, self._setup)]
        terminal.show_blocks(blocks if self._keyboard else [*blocks, Text(IN_SIGHT, "quiet")])
        self._offer_a_better_army()

    def _offer_a_better_army(self) -> None:
        view = self._view
        if view.status is Status.ILLEGAL:
            self._make_offer(advice.way_out(self._editor.army, self._setup, [view.category]))
            return
        ratio = advice.ratio(view.verdict, self._setup, hasty=False)
        better = ratio.better
        self._make_offer(ratio.swap, f", and rout later: at {better.routs_at} with {better.ratio}%" if better else "")

    def _offer_a_way_round(self, line: str) -> None:
        """Offer all of a line that was refused: as it is if it was only out of turn, and else by a swap."""
        after = purchases.with_room_for_line(line, self._view)
        if after is None or check(after, self._setup.rules, shared.clock()).status is Status.ILLEGAL:
            self._make_offer(None)
        else:
            change = advice.change(self._editor.army, after)
            self._make_offer(change, "" if change.drops or change.plain else " out of turn")

    def _make_offer(self, change: OfferedChange | None, result: str = "") -> None:
        """Offer a change, which a later yes accepts. A question would take a pipe's next line for its answer."""
        self._offer = change
        if change:
            offer = f"{'Swap these' if change.lines else change.words}{result}? Type yes."
            terminal.show_blocks([Text(offer, "strong"), Bullets(change.lines)])

    def _accept(self) -> None:
        if (offer := self._offer) is None:
            raise InputError("No swap is on offer.")
        self._save(advice.swapped(self._editor.army, offer.drops, offer.adds, offer.plain, self._setup))

    def _again(self, times: int) -> None:
        army, why_not = purchases.again(self._view, times)
        if army.all_ids != self._view.verdict.army.all_ids:
            self._save(army)
        if why_not:
            _print(why_not, "bad")

    def _remove(self, line: str) -> None:
        army = self._editor.army
        if not any(map(str.isalpha, line)):
            raise InputError("Say what to remove, by its name.", "'army' lists what you have.")
        for count, name in read_line(line, army.nation):
            army = purchases.removed(army, count, name, self._setup)
        self._save(army)

    def _with_elite(self, army: Army) -> Army:
        """Ask for the Elite Initiative of each new leader who may have it."""
        terms = self._view.verdict.terms
        for id_ in Tally(army.leaders) - Tally(self._editor.army.leaders) if terms.rules.elite else ():
            if (leader := terms.pool.leaders[id_]).elite:
                prices = ", ".join(f"{level} {leader.price(level)}" for level in Elite)
                answer = _tidied(input(f"Elite Initiative for {printable(leader.name)} ({prices})? [none] "))
                if (level := next((one for one in Elite if one.startswith(answer)), None)) is None:
                    raise InputError(f"Elite Initiative is {listed(Elite, 'or')}.")
                army = buying.set_elite(army, id_, level, self._setup)
        return army

    def _help(self) -> None:
        nation = self._editor.army.nation
        rows = [row for row in HELP.items() if row[0] != LEGION or is_legion(row[0], nation)]
        meanings = used_in(choice_blocks(self._view), nation)
        terminal.show_blocks([Table(["Type", "To"], rows, (0, 1)), Text(""), Text(CYCLE_HELP), *key(meanings)])


def _print(text: str, tone: Tone) -> None:
    terminal.show_blocks([Text(text, tone)])


def _tidied(answer: str) -> str:
    if has_control_keys(answer):
        raise InputError("The arrow keys do not work here.", (NOT_BOUGHT, "Type a row's number or a name."))
    return " ".join(answer.casefold().split())
