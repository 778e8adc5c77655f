"""Sheets and messages on a terminal, whose streams may be closed, full, or in an old code page."""

import contextlib
import errno
import io
import os
import shutil
import sys
import textwrap
import warnings
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, TextIO

from gboh.errors import InputError
from gboh.sheets.render.sheet import Block, Bullets, Heading, Sheet, Table, Text, Tone
from gboh.words import printable

if TYPE_CHECKING:
    from rich.console import Console

WIDEST = 110
NAMES_WIDTH = 24  # the least for the first column of a grid
_STYLES = {"plain": "", "strong": "bold", "good": "bold green", "bad": "bold red", "quiet": "dim"}
# Nobody is reading any more. Windows reports a closed pipe as EINVAL.
_CLOSED = (errno.EPIPE, errno.EINVAL, errno.EBADF)


def say(text: str = "", tone: Tone = "plain") -> None:
    if tone != "plain" and sys.stdout.isatty():
        show_blocks(Text(line, tone) for line in text.split("\n"))
    else:
        _write(text, sys.stdout)


def warn(text: str) -> None:
    _write(text, sys.stderr)


def width() -> int:
    """The longest line of a sheet. A pipe or a file counts as 80 columns, unless the variable COLUMNS is set."""
    columns = max(40, shutil.get_terminal_size().columns - 1)
    return min(WIDEST, columns) if sys.stdout.isatty() else columns


def height(blocks: Iterable[Block]) -> int:
    """How many lines these blocks take, if no cell of a table is broken."""

    def lines_of(block: Block) -> int:
        if isinstance(block, Table):
            return len(block.rows) + 3 + _is_wide(block)
        return isinstance(block, Heading) + sum(line.count("\n") + 1 for line in _lines(block))

    return sum(map(lines_of, blocks))


def wrapped(text: str, first: str = "", rest: str = "") -> str:
    """Break a text into lines, but never at a no-break space or between a count and its name."""
    return textwrap.fill(
        text.replace(" × ", "\xa0×\xa0"),
        width(),
        initial_indent=first,
        subsequent_indent=rest,
        break_on_hyphens=False,
        break_long_words=False,
    ).replace("\xa0", " ")


def show(sheet: Sheet) -> None:
    show_blocks([Text(sheet.title, "strong"), *sheet.blocks])


def show_blocks(blocks: Iterable[Block]) -> None:
    from rich.console import Console

    # Every Windows console has its own calls for colour, but not every one that claims to take escape codes does.
    by_console_calls = sys.platform == "win32" and sys.stdout.isatty()
    console = Console(markup=False, emoji=False, highlight=False, width=width(), legacy_windows=by_console_calls)
    for block in blocks:
        match block:
            case Heading():
                console.out("", *_lines(block), sep="\n", style="bold cyan")
            case Text(_, tone):
                console.out(*_lines(block), style=_STYLES[tone] or None)
            case Bullets():
                for line in _lines(block):
                    console.out(line)
            case Table():
                for part in _fitting(block) if block.tones is not None else [block]:
                    _table(console, part)


@contextlib.contextmanager
def guarded() -> Iterator[None]:
    """Run a command with streams that never raise an error, and with Python's warnings as plain messages."""
    before = sys.stdin, sys.stdout, sys.stderr
    sys.stdin = _usable(sys.stdin)
    sys.stdout, sys.stderr = _Guarded(_usable(sys.stdout)), _Guarded(_usable(sys.stderr))
    try:
        with warnings.catch_warnings(action="default", category=UnicodeWarning):
            warnings.showwarning = lambda message, *_, **__: warn(str(message))
            yield
    finally:
        sys.stderr.flush()
        sys.stdin, sys.stdout, sys.stderr = before


def check_output() -> None:
    """Raise an error if output was lost, but not if its reader has only stopped reading."""
    sys.stdout.flush()
    failure = getattr(sys.stdout, "failure", None)
    if failure and failure.errno not in _CLOSED:
        raise InputError(f"The output could not be written: {str(failure.strerror).lower()}.")


def _write(text: str, stream: TextIO) -> None:
    """Print a message, with its lines broken between words for a screen, and left whole for a program."""
    lines = printable(text).split("\n")
    if stream.isatty():
        lines = [wrapped(line, "", " " * (len(line) - len(line.lstrip()) + 2)) for line in lines]
    print(*lines, sep="\n", file=stream)


def _lines(block: Heading | Text | Bullets) -> list[str]:
    if not isinstance(block, Bullets):
        return [wrapped(printable(block.text))]
    return [wrapped(printable(item), "- ", "  ") for item in block.items]


def _fitting(grid: Table) -> Iterator[Table]:
    """Split a grid into parts that fit the screen, each with the rows' names. Headings get a line for each word."""
    headings = [grid.headings[0], *(heading.replace(" ", "\n") for heading in grid.headings[1:])]
    widest = max(len(word) for row in (headings, *grid.texts()) for cell in row[1:] for word in cell.split() or [""])
    most = max(1, (width() - NAMES_WIDTH) // (widest + 1))
    for start in range(1, len(headings), most):
        head, *rows = ([row[0], *row[start : start + most]] for row in (headings, *grid.texts()))
        yield Table(head, rows, tones={})


def _is_wide(table: Table) -> bool:
    """Whether a table fits the screen only with narrow gaps, and with a line for each word of a heading."""
    columns = zip(table.headings, *table.texts(), strict=True)
    return sum(max(map(len, column)) + 2 for column in columns) - 2 > width()


def _table(console: "Console", table: Table) -> None:
    from rich import box
    from rich.table import Table as RichTable

    is_wide = _is_wide(table)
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


class _Guarded:
    """A stream that falls silent when it fails, so that the command still ends with its true exit status."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.failure: OSError | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with self._guard():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._guard():
            self._stream.flush()

    @contextlib.contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.failure = self.failure or error
            # What is still buffered must go somewhere, or Python complains of it on the way out.
            with contextlib.suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())


def _usable(stream: TextIO | None) -> TextIO:
    if isinstance(stream, io.TextIOWrapper):
        # Into a pipe or a file, Windows would use a code page that lacks most of the world's letters.
        with contextlib.suppress(io.UnsupportedOperation):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    return stream or io.StringIO()
