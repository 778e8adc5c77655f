"""Buying in a dialogue. Every step is saved before the next question, so quitting loses nothing."""

from gboh.cli import options as shared
from gboh.cli.choices import choice_blocks, offered, progress
from gboh.cli.options import Setting
from gboh.cli.wording import explained
from gboh.engine import steps
from gboh.engine.build import complete
from gboh.engine.check import check
from gboh.engine.lookahead import outlook
from gboh.engine.repair import Repair
from gboh.engine.wishes import Wishes
from gboh.errors import GbohError, InputError
from gboh.files.army_editor import ArmyEditor
from gboh.render import terminal
from gboh.render.document import Text
from gboh.rules.counters import Category, Elite
from gboh.rules.terms import terms_of
from gboh.words import split_count

KEYS = "Number or name; u undo, f finish for me, q quit; i, m, l change category."
_CATEGORIES = {word: category for category in Category for word in (category.value, category[0])}


class Dialogue:
    def __init__(self, editor: ArmyEditor, setting: Setting, any_order: bool) -> None:
        army = editor.army
        self._editor, self._any_order, self._owned = editor, any_order, setting.owned(army.nation)
        self._terms = terms_of(army, setting.rules)
        self._chosen: Category | None = None  # where the player has asked to be

    def run(self) -> None:
        try:
            while self._turn():
                pass
        except (KeyboardInterrupt, EOFError):
            terminal.say()
        terminal.say(f"{self._editor.path} is saved. 'gboh export {self._editor.path} -o roster.html' prints it.")

    def _turn(self) -> bool:
        """Show the choices, and ask until the player does something. False when he quits."""
        army, clock = self._editor.army, shared.clock()
        verdict = check(army, self._terms.rules, clock)
        faulty = [finding.category for finding in verdict.errors if finding.category]
        category = self._chosen or next(iter(faulty), Category.LEADERS)
        view = outlook(army, self._terms, category, self._owned, clock, self._any_order)
        terminal.show_blocks(
            [
                *choice_blocks(verdict, category, view, self._owned),
                Text(""),
                *map(Text, progress(verdict)),
                Text(KEYS, "quiet"),
            ]
        )
        while True:
            answer = input("> ").strip().casefold()
            if answer in ("q", "quit", "exit"):
                return False
            try:
                if answer:
                    self._do(answer, offered(verdict, view))
                    return True
            except GbohError as error:
                terminal.say(explained(error))

    def _do(self, answer: str, choices: list[str]) -> None:
        before = self._editor.army
        if answer in _CATEGORIES:
            self._chosen = _CATEGORIES[answer]
        elif answer in ("u", "undo"):
            self._editor.undo()
            self._chosen = None
        elif answer in ("f", "finish"):
            wishes = Wishes(owned=self._owned)
            self._editor.save(complete(before, self._terms.rules, wishes=wishes, clock=shared.clock()))
            self._chosen = None
        else:
            self._buy(answer, choices)
        for step in Repair(before, self._editor.army).steps(done=True):
            terminal.say(step)

    def _buy(self, answer: str, choices: list[str]) -> None:
        army, (count, name) = self._editor.army, split_count(answer)
        if name.isdecimal():
            if len(name) > 4 or not 0 < int(name) <= len(choices):
                raise InputError(f"There is no choice {name}. {KEYS}")
            name = choices[int(name) - 1]
        id_ = steps.find_counter(name, army.nation, choices)
        for _ in range(count):
            army = steps.buy(army, self._terms, id_, self._owned, self._any_order)
        leader = self._terms.pool.leaders.get(id_)
        if count and leader and leader.elite and self._terms.rules.elite:
            prices = ", ".join(f"{level} {leader.price(level)}" for level in Elite)
            typed = input(f"Elite Initiative ({prices})? [none] ").strip().casefold()
            army = steps.with_elite(
                army, self._terms, id_, next((one for one in Elite if one.startswith(typed)), Elite.NONE)
            )
        self._editor.save(army)
        category = army.nation.categories[id_]
        still_open = any(finding.category is category for finding in check(army, self._terms.rules).errors)
        self._chosen = category if still_open else None
