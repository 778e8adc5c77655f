"""PDF, printed by a browser that is already installed."""

import contextlib
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from gboh.errors import InputError

BROWSER_VARIABLE = "GBOH_BROWSER"
SECONDS = 60
SNAP = Path("/snap/bin/chromium")
_COMMANDS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "msedge",
)
_ON_WINDOWS = ("Microsoft/Edge/Application/msedge.exe", "Google/Chrome/Application/chrome.exe")
_ON_MACOS = ("Google Chrome", "Chromium", "Microsoft Edge")
_QUIETLY = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-pdf-header-footer",
)
_INSTEAD = "Write a .html file instead, open it in any browser and print it to PDF there."


def find_browser() -> str | None:
    if chosen := os.environ.get(BROWSER_VARIABLE):
        return shutil.which(chosen)
    roots = filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")))
    places = [str(Path(root, program)) for root in roots for program in _ON_WINDOWS]
    places += [f"/Applications/{name}.app/Contents/MacOS/{name}" for name in _ON_MACOS]
    return next(filter(None, map(shutil.which, (*_COMMANDS, *places))), None)


def print_to_pdf(html: str) -> bytes:
    browser = find_browser()
    if browser is None:
        raise InputError(
            "A PDF needs Chrome, Chromium or Edge, and none was found.",
            f"{_INSTEAD} Or set {BROWSER_VARIABLE} to the browser's program.",
        )
    # Ubuntu's Chromium is a snap, which sees only what is not hidden in the home folder.
    parent = Path.home() if SNAP.exists() else None
    with tempfile.TemporaryDirectory(prefix="gboh-", dir=parent, ignore_cleanup_errors=True) as folder:
        source, target = Path(folder, "page.html"), Path(folder, "page.pdf")
        source.write_text(html, encoding="utf-8")
        command = [
            browser,
            *_QUIETLY,
            f"--user-data-dir={Path(folder, 'profile')}",
            f"--print-to-pdf={target}",
        ]
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            command.append("--no-sandbox")  # Chromium does not start as root with its sandbox on.
        if pdf := _printed([*command, source.as_uri()], target):
            return pdf
    raise InputError(f"{browser} did not print the page.", _INSTEAD)


def _printed(command: list[str], target: Path) -> bytes:
    """Wait for the finished file and not for the browser: Chrome on macOS may never exit, and Edge may exit early."""
    silent = subprocess.DEVNULL
    try:
        child = subprocess.Popen(command, stdin=silent, stdout=silent, stderr=silent)
    except OSError:
        return b""
    try:
        deadline = time.monotonic() + SECONDS
        while time.monotonic() < deadline:
            failed = child.poll() not in (None, 0)
            with contextlib.suppress(OSError):
                if (pdf := target.read_bytes()).rstrip().endswith(b"%%EOF"):
                    return pdf
            if failed:
                break
            time.sleep(0.05)
        return b""
    finally:
        _stop(child)


def _stop(child: "subprocess.Popen[bytes]") -> None:
    """End the browser, after a moment in which it can tidy up after itself."""
    try:
        child.wait(1)
    except subprocess.TimeoutExpired:
        child.kill()
        child.wait()
