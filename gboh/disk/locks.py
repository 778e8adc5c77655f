"""Keeping two commands from changing one file at the same time.

The lock is the system's, on a small file beside the real one, so a killed command holds nobody up. The filelock
package does the same, but leaves that file in the player's folder and takes 90 ms to load.
"""

import contextlib
import errno
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from gboh.disk.swap import beside
from gboh.errors import InputError

WAIT_SECONDS = 60
_BUSY = (errno.EAGAIN, errno.EACCES, errno.EDEADLK)

if sys.platform == "win32":
    import msvcrt

    def _lock(handle: int, path: Path) -> bool:
        msvcrt.locking(handle, msvcrt.LK_NBLCK, 1)
        return True

    def _unlock(handle: int, path: Path) -> None:
        with contextlib.suppress(OSError):
            msvcrt.locking(handle, msvcrt.LK_UNLCK, 1)
        os.close(handle)
        with contextlib.suppress(OSError):  # Windows refuses while the next command has it open.
            path.unlink()

else:
    import fcntl

    def _lock(handle: int, path: Path) -> bool:
        """Take the lock. Returns False if the last holder removed the file while this command waited."""
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        with contextlib.suppress(FileNotFoundError):
            return os.path.samestat(os.fstat(handle), path.stat())
        return False

    def _unlock(handle: int, path: Path) -> None:
        with contextlib.suppress(OSError):
            path.unlink()
        os.close(handle)


@contextlib.contextmanager
def locked(target: Path) -> Iterator[None]:
    """Hold a file's lock. Where none can be had, as in a read-only folder, the work goes on without."""
    path = beside(target, "lock")
    handle = _wait_for(path, target)
    try:
        yield
    finally:
        if handle is not None:
            _unlock(handle, path)


def _wait_for(path: Path, target: Path) -> int | None:
    started = time.monotonic()
    while (waited := time.monotonic() - started) < WAIT_SECONDS:
        try:
            handle = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
        except (OSError, ValueError) as error:
            # Windows also denies a file for the moment that it takes to remove it.
            if sys.platform != "win32" or not isinstance(error, PermissionError) or waited > 1:
                return None
        else:
            try:
                if _lock(handle, path):
                    return handle
            except OSError as error:
                if error.errno not in _BUSY:  # Some network drives have no locks.
                    return handle
            os.close(handle)
        time.sleep(0.01)
    raise InputError(f"another gboh command has been changing it for {WAIT_SECONDS} s.", "Try again.", target)
