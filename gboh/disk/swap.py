"""Putting several files in place, all of them or none, and the paths that this needs."""

import contextlib
import hashlib
import os
import shutil
import sys
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

from gboh.errors import InputError


def real(path: Path) -> Path:
    """Where a file really is, with links followed. Unlike `Path.resolve`, this survives a loop of links."""
    try:
        return Path(os.path.realpath(path))
    except (OSError, ValueError):
        return path.absolute()


def way_to(file: Path, folder: Path) -> Path:
    """The path from a folder to a file, with links among their folders followed."""
    try:
        return Path(os.path.relpath(real(file.parent), real(folder)), file.name)
    except ValueError:  # On Windows, another drive has no relative path.
        return file


@contextlib.contextmanager
def naming(path: Path, doing: str) -> Iterator[None]:
    """Turn what the system refuses into an error that names the file."""
    try:
        yield
    except (OSError, ValueError) as error:
        cause = (getattr(error, "strerror", None) or str(error)).lower()
        in_use = isinstance(error, PermissionError) and doing == "write"
        remedy = "If it is open in another program, close it there." if in_use else ""
        raise InputError(f"cannot {doing} it: {cause}.", remedy, path) from None


def was_interrupted(path: Path) -> bool:
    """Whether a command was killed while it wrote a set of files that ends with this one."""
    return os.path.lexists(beside(real(path), "new"))


def swap_in(files: Mapping[Path, bytes]) -> None:
    """Write each file in full beside its place, and then rename them in the order given.

    A reader sees the old file or the new, never a part. If one cannot be renamed, those before it are put back.
    """
    targets = {path: real(path) for path in files}
    done: list[Path] = []
    try:
        for path in reversed(targets):
            with naming(path, "write"):
                _draft(targets[path], files[path], keep_old=len(files) > 1)
        for path, target in targets.items():
            with naming(path, "write"):
                _rename(beside(target, "new"), target)
            done.append(target)
    except BaseException:
        for target in done:
            _put_back(target)
        raise
    finally:
        for target in targets.values():
            for purpose in ("new", "old"):
                with contextlib.suppress(OSError, ValueError):
                    beside(target, purpose).unlink()


def beside(target: Path, purpose: str) -> Path:
    """The path of a file's hidden draft, backup or lock. Its name is short, however long the file's name is."""
    code = hashlib.sha256(os.fsencode(target.name.casefold())).hexdigest()[:12]
    return target.parent / f".gboh-{code}.{purpose}"


def _draft(target: Path, data: bytes, keep_old: bool) -> None:
    new, old = beside(target, "new"), beside(target, "old")
    for leftover in (new, old):
        leftover.unlink(missing_ok=True)
    with new.open("xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    if target.exists():
        shutil.copymode(target, new)
        if keep_old:
            shutil.copy2(target, old)


def _rename(source: Path, target: Path) -> None:
    """Rename a file. Windows refuses while a virus scanner has it open, so there it tries for a moment."""
    for _ in range(10 if sys.platform == "win32" else 0):
        with contextlib.suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(0.05)
    source.replace(target)


def _put_back(target: Path) -> None:
    with contextlib.suppress(OSError):
        if beside(target, "old").exists():
            _rename(beside(target, "old"), target)
        else:
            target.unlink()
