"""The one way to read and write files. It knows what a command has read, and which files it has locked."""

import contextlib
import os
import stat
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from gboh.disk.swap import beside, naming, real, swap_in
from gboh.documents.file_names import is_device
from gboh.documents.text import MOST_BYTES, UNICODE, USUAL, accents_in_doubt, decode
from gboh.errors import InputError, Way

OTHER_NAME = "Choose another name."
ENCODING_VARIABLE = "GBOH_ENCODING"
WAIT_SECONDS = 60


class OutputKind(Enum):
    """The kinds of output, which differ in what they may replace. Only an edit replaces a file that was read."""

    NEW = auto()  # unless the player agrees, it replaces only what gboh knows to be its own
    EDIT = auto()  # a change to a file, which must still be as it was read
    KEPT = auto()  # a file that gboh keeps in an event's folder


class Output(NamedTuple):
    path: Path
    data: bytes
    kind: OutputKind = OutputKind.NEW


Consent = Callable[[str], bool]  # whether the player lets a file be replaced, once he is told what speaks against it


def never(_: str) -> bool:
    return False


class ChangedError(InputError):
    """A file changed between being read and being saved."""


class Disk:
    """The files that one command reads and writes."""

    def __init__(self) -> None:
        self._read: dict[Path, int] = {}  # the hash of each file, as it was last read or written
        self._held: set[Path] = set()  # the lock files
        self.encodings = (*UNICODE, named) if (named := os.environ.get(ENCODING_VARIABLE)) else USUAL

    def read(self, path: Path) -> bytes:
        data = _contents(path)
        self._read[path] = hash(data)
        return data

    def read_words(self, path: Path) -> bytes:
        """Read a file that may be text. If its accents had to be guessed, a warning says how they were read."""
        data = self.read(path)
        if note := accents_in_doubt(data, str(path), self.encodings):
            warnings.warn(note.message(), UnicodeWarning, stacklevel=1)
        return data

    def read_text(self, path: Path) -> str:
        return decode(self.read_words(path), str(path), self.encodings)

    def also_read(self, path: Path) -> None:
        """Protect a file that was read earlier, through another `Disk`."""
        self._read.setdefault(path, 0)

    @contextlib.contextmanager
    def holding(self, path: Path) -> Iterator[None]:
        """Make other commands wait for a file, so that it can be read, changed and saved as one step."""
        target = real(path)
        if (lock := beside(target, "lock")) in self._held:
            yield
            return
        with locked(target):
            self._held.add(lock)
            try:
                yield
            finally:
                self._held.remove(lock)

    def write(self, outputs: Sequence[Output], consent: Consent = never, guard: Path | None = None) -> None:
        """Write all of the outputs or none, the last one last.

        Each is locked meanwhile, unless the lock of `guard` stands for all: a Mac lets a program open only 256 files.
        """
        for output in outputs:
            _refuse_devices(output.path)
        by_target = _by_target(outputs)
        with contextlib.ExitStack() as stack:
            for target, output in sorted(by_target.items()):  # in one order, so that no two commands block each other
                with naming(output.path, "write"):
                    stack.enter_context(_folder(target.parent))
                    stack.enter_context(self.holding(guard or target))
                    self._check_replaceable(output, consent)
            swap_in({output.path: output.data for output in by_target.values()})
        self._read |= {output.path: hash(output.data) for output in outputs if output.kind is OutputKind.EDIT}

    def _check_replaceable(self, output: Output, consent: Consent) -> None:
        """Raise an error unless this output may replace whatever is at its path."""
        from gboh.disk.replacing import why_it_stays

        path, data, kind = output
        try:
            status = path.stat()
        except FileNotFoundError:
            return
        if not stat.S_ISREG(status.st_mode):
            raise InputError("this is not an ordinary file, so it is left alone.", place=path)
        if not status.st_mode & 0o222 or not os.access(path, os.W_OK):
            raise InputError("this file is write-protected.", "Lift the protection, or work on a copy.", path)
        old = _contents(path)
        if kind is OutputKind.EDIT:
            if hash(old) != self._read[path]:
                raise ChangedError("another program has changed the file meanwhile.", "Nothing was saved.", path)
        elif self._was_read(status) and not (kind is OutputKind.KEPT and old == data):
            raise InputError("this command reads that file, so it does not replace it.", OTHER_NAME, path)
        elif kind is OutputKind.NEW and old != data:
            problem = why_it_stays(old, data, path, self._read)
            if problem and not consent(f"{path}: {problem}"):
                raise InputError(problem, Way.REPLACE_FILE, path)

    def _was_read(self, status: os.stat_result) -> bool:
        """Whether this command has read the file, whatever links or letter case lead to it."""
        for path in self._read:
            with contextlib.suppress(OSError):
                if os.path.samestat(status, path.stat()):
                    return True
        return False


@contextlib.contextmanager
def locked(target: Path) -> Iterator[None]:
    """Hold a file's lock. It lies beside the file, where all users find it, and is freed if the command is killed."""
    from filelock import FileLock, Timeout  # Only a command that writes needs it.

    lock = beside(target, "lock")
    with contextlib.ExitStack() as held:
        try:
            lock.parent.stat()  # or filelock would make a folder that was only misspelt
            held.enter_context(FileLock(lock, WAIT_SECONDS, mode=0o666))
        except Timeout:
            problem = f"another gboh command has been changing it for {WAIT_SECONDS} s."
            raise InputError(problem, "Try again.", target) from None
        except (OSError, ValueError):
            pass  # Where no lock can be written, nor can the file, and the attempt will say why.
        else:
            # filelock removes its file only on Windows. Elsewhere, a command that waits sees it go and makes another.
            if sys.platform != "win32":
                held.callback(lock.unlink, missing_ok=True)
        yield


def _contents(path: Path) -> bytes:
    if sys.platform == "win32" and is_device(path.name):
        raise InputError("on Windows this is the name of a device, not of a file.", place=path)
    with naming(path, "read"):
        if path.is_dir():
            raise InputError("this is a folder, not a file.", place=path)
        try:
            with path.open("rb") as file:
                return file.read(MOST_BYTES + 1)
        except FileNotFoundError:
            hidden = Path(f"{path}.txt")
            hint = f"There is a {hidden.name}: Notepad adds .txt unless told not to." if os.path.lexists(hidden) else ""
            raise InputError("there is no such file.", hint, path) from None


def _refuse_devices(path: Path) -> None:
    """Refuse a new name that Windows takes for a device. Files travel, so this holds on every system."""
    for part in (path, *path.parents):
        if is_device(part.name) and (sys.platform == "win32" or not os.path.lexists(part)):
            raise InputError(f"Windows takes '{part.name}' for the name of a device.", OTHER_NAME, path)


def _by_target(outputs: Sequence[Output]) -> dict[Path, Output]:
    by_target: dict[Path, Output] = {}
    for output in outputs:
        first = by_target.setdefault(real(output.path), output)
        if first.data != output.data:
            raise InputError(
                f"this is the same file as {first.path}, which this command uses.", OTHER_NAME, output.path
            )
    return by_target


@contextlib.contextmanager
def _folder(path: Path) -> Iterator[None]:
    """Make a folder, and take it away again if the write fails."""
    made = [folder for folder in (path, *path.parents) if not os.path.lexists(folder)]
    try:
        if made:
            path.mkdir(parents=True, exist_ok=True)
        yield
    except BaseException:
        for folder in made:
            with contextlib.suppress(OSError, ValueError):
                folder.rmdir()
        raise
