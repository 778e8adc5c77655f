"""The prompt at a terminal: editing, history, Tab, and totals that follow what is being typed."""

import contextlib
import shutil
import sys
from collections.abc import Iterator
from typing import Any

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import InMemoryHistory

from gboh.armies import buying
from gboh.armies.choices import Choices
from gboh.cli import terminal
from gboh.cli.prompt import purchases
from gboh.cli.prompt.choices import slots_line
from gboh.cli.prompt.commands import COMMANDS, IN_SIGHT, Command, command_in
from gboh.cli.prompt.purchases import COUNT, word_for
from gboh.errors import GbohError
from gboh.rules.army import Army
from gboh.rules.counters import Category, Counter, Piece, flagged, group_or_role
from gboh.sheets.roster.as_text import spending_line
from gboh.words import counted, printable, slug


class Keyboard:
    def __init__(self) -> None:
        self._history, self._pasted, self._devices = InMemoryHistory(), list[str](), _devices()

    def room(self) -> int:
        """The lines of the screen that the prompt and its two lines of totals leave."""
        return shutil.get_terminal_size().lines - 3

    def read_line(self, shown: Choices, has_offer: bool) -> str:
        """Read the next line. If several are pasted at once, each call returns one of them."""
        if not self._pasted:
            session = PromptSession[str](
                history=self._history, completer=_Names(shown), complete_while_typing=False, **self._devices
            )
            typed = session.prompt("> ", bottom_toolbar=lambda: _totals(session.default_buffer.text, shown, has_offer))
            self._pasted = typed.split("\n")
        return self._pasted.pop(0)


def _devices() -> dict[str, Any]:
    """On Windows, use the console's own calls for keys and drawing. Wine only claims to know escape codes."""
    if sys.platform == "win32":
        from prompt_toolkit.input import win32
        from prompt_toolkit.output.win32 import Win32Output

        class Keys(win32.Win32Input):
            def raw_mode(self) -> win32.raw_mode:
                return win32.raw_mode()

        keys = Keys()
        keys.console_input_reader = win32.ConsoleInputReader(recognize_paste=False)
        return {"input": keys, "output": Win32Output(sys.stdout)}
    return {}


def _as_typed(line: str, shown: Choices) -> tuple[Army, Category]:
    """The army after as much of a line as can be bought. Its last words may be half typed."""
    words = line.split()
    for length in range(len(words), max(0, len(words) - 3), -1):
        if length > 1 and COUNT.fullmatch(words[length - 1]) and not words[length - 2].isdecimal():
            continue  # The count of the next purchase
        with contextlib.suppress(GbohError):
            return purchases.after_line(" ".join(words[:length]), shown, shown.any_order)
    return shown.verdict.army, shown.category


def _totals(line: str, shown: Choices, has_offer: bool) -> str:
    """The two lines under the prompt: the spending, and the Rout Points beside the go-around or the commands."""
    terms = shown.verdict.terms
    army, category = _as_typed("" if command_in(line, has_offer) else line, shown)
    spent = {one: shown.verdict.spent[one] + _cost(army, one, shown) for one in Category}
    points = terms.rout_points_of(army)
    left, words = terms.limit - sum(spent.values()), IN_SIGHT
    if army is not shown.verdict.army and (under_way := purchases.next_go_around(army, category, shown)):
        words = slots_line(under_way)
    figures = f"{counted(points, 'Rout Point')}   {abs(left):,} {'over' if left < 0 else 'left'}"
    return f"{_spread(terms.nation.name, spending_line(spent, terms))}\n{_spread(words, figures)}"


def _cost(army: Army, category: Category, shown: Choices) -> int:
    """What the counters that a line has added to a category cost."""
    added = army.known(category)[len(shown.verdict.army.known(category)) :]
    return sum(shown.verdict.terms.pieces[id_].cost for id_ in added)


def _spread(left: str, right: str) -> str:
    """One line with a text at either end. The left one gives way on a narrow screen."""
    room = max(0, terminal.width() - len(right) - 3)
    return f" {printable(left)[:room]:{room}}  {right}"


def _about(piece: Piece) -> str:
    return f"{piece.cost} points, {f'{piece.group}, TQ {piece.tq}' if isinstance(piece, Counter) else piece.role}"


class _Names(Completer):
    """Tab's completions: what may be bought after the purchases that are already on the line."""

    def __init__(self, shown: Choices) -> None:
        self._shown = shown

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        before, _space, typed = document.text_before_cursor.rpartition(" ")
        for anywhere in (False, True) if typed else (False,):
            candidates = sorted(self._candidates(before, anywhere), key=lambda one: not one[0].startswith(slug(typed)))
            if fitting := [one for one in candidates if any(f"-{slug(typed)}" in f"-{slug(text)}" for text in one[:2])]:
                yield from (
                    Completion(f"{word} ", -len(typed), printable(name), printable(about))
                    for word, name, about in fitting
                )
                return

    def _candidates(self, before: str, anywhere: bool) -> Iterator[tuple[str, str, str]]:
        """Each word that Tab may offer, with its name and price: from the current category, or from `anywhere`."""
        shown, terms = self._shown, self._shown.verdict.terms
        if command_in(before, has_offer=False) is Command.REMOVE:
            held = dict.fromkeys(shown.verdict.army.all_known)
            yield from ((id_, flagged(terms.pieces[id_]), "") for id_ in held)
            return
        army, category = _as_typed("" if COUNT.fullmatch(before.strip()) else before, shown)
        dead_ends = shown.outlook.dead_ends if army is shown.verdict.army else ()
        due = under_way.due if (under_way := purchases.next_go_around(army, category, shown)) else ""
        for one in dict.fromkeys([category, *(Category if anywhere else ())]):
            pieces = (terms.pieces[listed.id] for listed in army.nation.section(one).counters)
            for piece in sorted(pieces, key=lambda piece: group_or_role(piece) != due):
                if buying.may_buy(army, piece.id, shown.setup, shown.any_order):
                    yield piece.id, flagged(piece), _about(piece) + ", a dead end" * (piece.id in dead_ends)
        for legion in buying.on_offer(army, shown.setup) if anywhere or category is Category.INFANTRY else ():
            if not legion.refused:
                yield word_for(legion.id), legion.name, f"{legion.cost:,} points"
        if anywhere and not before.strip():
            yield from ((word, word, "") for word in (*COMMANDS, *Category))
