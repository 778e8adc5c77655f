"""Documents and messages on a terminal."""

import contextlib
import shutil
import sys
import textwrap
import warnings
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TextIO

from gboh.render.document import Block, Bullets, Document, Heading, Table, Text
from gboh.words import printable

if TYPE_CHECKING:
    from rich.console import Console

WIDEST = 110
NAMES_WIDTH = 24  # the least for the first column of a grid
_STYLES = {"plain": "", "strong": "bold", "good": "bold green", "bad": "bold red", "quiet": "dim"}


def say(text: str = "") -> None:
    _write(text, sys.stdout)


def warn(text: str) -> None:
    _write(text, sys.stderr)


@contextlib.contextmanager
def plain_warnings() -> Iterator[None]:
    """Show each of Python's warnings once, and without the line of code that gave it."""
    with warnings.catch_warnings(action="default", category=UnicodeWarning):
        warnings.showwarning = lambda message, *_, **__: warn(str(message))
        yield


def _write(text: str, stream: TextIO) -> None:
    """Print a text, with its lines broken between words for a screen, and left whole for a program."""
    lines = printable(text).split("\n")
    if stream.isatty():
        lines = [_wrapped(line, "", " " * (len(line) - len(line.lstrip()) + 2)) for line in lines]
    print(*lines, sep="\n", file=stream)


def width() -> int:
    return max(40, min(WIDEST, shutil.get_terminal_size().columns - 1)) if sys.stdout.isatty() else WIDEST


def _wrapped(text: str, first: str = "", rest: str = "") -> str:
    return textwrap.fill(
        text,
        width(),
        initial_indent=first,
        subsequent_indent=rest,
        break_on_hyphens=False,
        break_long_words=False,
    )


def show(document: Document) -> None:
    show_blocks([Text(document.title, "strong"), *document.blocks])


def show_blocks(blocks: Iterable[Block]) -> None:
    from rich.console import Console

    console = Console(markup=False, emoji=False, highlight=False, width=width())

    def line(text: str, style: str = "", first: str = "", rest: str = "") -> None:
        text = printable(text)
        console.out(_wrapped(text, first, rest) if console.is_terminal else first + text, style=style or None)

    for block in blocks:
        match block:
            case Heading(text):
                console.out("")
                line(text, "bold")
            case Text(text, tone):
                line(text, _STYLES[tone])
            case Bullets(items):
                for item in items:
                    line(item, "", "- ", "  ")
            case Table():
                for part in _fitting(block) if block.tones is not None else [block]:
                    _table(console, part)


def _fitting(grid: Table) -> Iterator[Table]:
    """A grid in as many parts as the screen needs, each with the rows' names. A heading takes a line for each word."""
    headings = [grid.headings[0], *(heading.replace(" ", "\n") for heading in grid.headings[1:])]
    widest = max(len(word) for row in (headings, *grid.texts()) for cell in row[1:] for word in cell.split() or [""])
    most = max(1, (width() - NAMES_WIDTH) // (widest + 1))
    for start in range(1, len(headings), most):
        head, *rows = ([row[0], *row[start : start + most]] for row in (headings, *grid.texts()))
        yield Table(head, rows, tones={})


def _table(console: "Console", table: Table) -> None:
    from rich import box
    from rich.table import Table as RichTable

    is_wide = len(table.headings) >= 9
    shown = RichTable(
        box=box.SIMPLE_HEAD,
        show_edge=False,
        padding=(0, 1, 0, 0) if not is_wide and table.tones is None else 0,
        pad_edge=False,
    )
    for n, heading in enumerate(table.headings):
        words = n in table.words
        heading = heading.replace(" ", "\n") if is_wide and not words else heading
        shown.add_column(printable(heading), justify="left" if words else "right", no_wrap=not words, overflow="fold")
    for row in table.texts():
        shown.add_row(*map(printable, row))
    console.out("")
    console.print(shown)
