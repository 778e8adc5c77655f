"""gboh in a real pseudo-terminal, with a terminal emulator to say what a player sees."""

import contextlib
import os
import select
import subprocess
import sys
import time

import pyte

UP, LEFT, TAB, ENTER, CLEAR, CTRL_C, CTRL_D = "\x1b[A", "\x1b[D", "\t", "\r", "\x15", "\x03", "\x04"
PATIENCE = 60  # seconds, after which a test fails


class Terminal:
    def __init__(self, arguments, columns, lines, variables):
        import termios

        self._keys, program = os.openpty()
        termios.tcsetwinsize(program, (lines, columns))
        self.screen = pyte.Screen(columns, lines)
        self.screen.write_process_input = self.type  # A program asks where the cursor is.
        self._stream, self.output = pyte.ByteStream(self.screen), b""
        env = {key: value for key, value in os.environ.items() if key not in ("COLUMNS", "LINES", "NO_COLOR")}
        env |= {"TERM": "xterm-256color", "PYTHONUTF8": "1", **variables}
        command = [sys.executable, "-m", "gboh", *arguments]
        self.child = subprocess.Popen(command, stdin=program, stdout=program, stderr=program, env=env)
        os.close(program)

    @property
    def lines(self):
        return [line.rstrip() for line in self.screen.display]

    @property
    def text(self):
        return "\n".join(self.lines)

    def type(self, keys):
        os.write(self._keys, keys.encode())

    def enter(self, line, then):
        """Type a line, and wait until the screen has `then` above a new prompt."""
        self.type(line + ENTER)
        self.until(lambda: then in self.text and self.is_asking)

    @property
    def is_asking(self):
        return self.lines[self.screen.cursor.y] == ">" and "Rout Point" in self.lines[-1]

    def sees(self, text):
        self.until(lambda: text in self.text)

    def until(self, condition):
        end = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < end and self._read(), self.text

    def ends(self):
        """Its exit status, once all its output is on the screen."""
        end = time.monotonic() + PATIENCE
        while self._read():
            assert time.monotonic() < end, self.text
        return self.child.wait(PATIENCE)

    def colour_of(self, text):
        y = next(y for y, line in enumerate(self.lines) if text in line)
        return self.screen.buffer[y][self.lines[y].index(text)].fg

    def close(self):
        self.child.kill()
        self.child.wait()
        os.close(self._keys)

    def _read(self):
        """Take what the program has written. False once it has ended."""
        if not select.select([self._keys], [], [], 0.1)[0]:
            return True
        data = b""
        with contextlib.suppress(OSError):
            data = os.read(self._keys, 65_536)
        self.output += data
        self._stream.feed(data)
        return bool(data)


def terminal(line, columns=80, lines=24, **variables):
    return contextlib.closing(Terminal(line.split(), columns, lines, variables))
