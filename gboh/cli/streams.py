"""Standard input and output that may be closed, full, or in an old code page."""

import contextlib
import errno
import io
import os
import sys
from collections.abc import Iterator
from typing import Any, TextIO

from gboh.errors import InputError

# Nobody is reading any more. Windows reports a closed pipe as EINVAL.
_CLOSED = (errno.EPIPE, errno.EINVAL, errno.EBADF)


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

    def writelines(self, lines: list[str]) -> None:
        self.write("".join(lines))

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


@contextlib.contextmanager
def guarded() -> Iterator[None]:
    before = sys.stdin, sys.stdout, sys.stderr
    sys.stdin = _usable(sys.stdin)
    sys.stdout, sys.stderr = _Guarded(_usable(sys.stdout)), _Guarded(_usable(sys.stderr))
    try:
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
