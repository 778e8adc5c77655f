"""Buying in a dialogue. Every step is saved before the next question, so quitting loses nothing."""

from gboh.cli import options as shared
from gboh.cli import terminal
from gboh.cli.choices import choice_blocks, progress
from gboh.cli.wording import explained
from gboh.core.building import Request, build
from gboh.core.choices import choices
from gboh.core.setup import Setup
from gboh.disk.army_editor import ArmyEditor
from gboh.engine import steps
from gboh.engine.check import check
from gboh.engine.names import find_counter
from gboh.engine.repair import Repair
from gboh.errors import GbohError, InputError
from gboh.render.document import Text
from gboh.rules.counters import Category, Elite
from gboh.words import split_count

KEYS = "Number or name; u undo, f finish for me, q quit; i, m, l change category."
_CATEGORIES = {word: category for category in Category for word in (category.value, category[0])}


class Dialogue:
    def __init__(self, editor: ArmyEditor, setup: Setup, any_order: bool) -> None:
        self._editor, self._setup, self._any_order = editor, setup, any_order
        self._terms, self._owned = setup.terms(editor.army), setup.owned(editor.army.nation)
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
        view = choices(army, verdict, category, self._setup, clock, self._any_order)
        terminal.show_blocks(
            [
                *choice_blocks(view),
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
                    self._do(answer, [row.piece.id for row in view.offered])
                    return True
            except GbohError as error:
                terminal.say(explained(error))

    def _do(self, answer: str, offered: list[str]) -> None:
        before = self._editor.army
        if answer in _CATEGORIES:
            self._chosen = _CATEGORIES[answer]
        elif answer in ("u", "undo"):
            self._editor.undo()
            self._chosen = None
        elif answer in ("f", "finish"):
            self._editor.save(build(before, Request(), self._setup, shared.clock()).verdict.army)
            self._chosen = None
        else:
            self._buy(answer, offered)
        for step in Repair(before, self._editor.army).steps(done=True):
            terminal.say(step)

    def _buy(self, answer: str, offered: list[str]) -> None:
        army, (count, name) = self._editor.army, split_count(answer)
        if name.isdecimal():
            if len(name) > 4 or not 0 < int(name) <= len(offered):
                raise InputError(f"There is no choice {name}.", KEYS)
            name = offered[int(name) - 1]
        id_ = find_counter(name, army.nation, offered)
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
