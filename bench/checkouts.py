"""The two versions of gboh that are measured side by side: this folder, and a commit to compare it with."""

import io
import os
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import NamedTuple

from bench.measure import Run, run

ROOT = Path(__file__).resolve().parent.parent


class Checkout(NamedTuple):
    name: str
    folder: Path
    python: Path

    @property
    def site(self) -> Path:
        return self.folder / "dist" / "site"

    @property
    def environment(self) -> dict[str, str]:
        return os.environ | {"PYTHONPATH": str(self.folder)}

    @property
    def files(self) -> Path:
        """The folder in which its commands run, so that neither version meets a file that the other has written."""
        Path(self.name).mkdir(exist_ok=True)
        return Path(self.name)

    def gboh(self, *arguments: object) -> Run:
        return run("-m", "gboh", *arguments, program=str(self.python), cwd=self.files, env=self.environment)


OURS = Checkout("This folder", ROOT, Path(sys.executable))


def checked_out(commit: str) -> Checkout:
    """A commit in build/, with the site and the Python that its own `make site` has made there. That is done once."""
    short = _git("rev-parse", "--verify", "--short=7", f"{commit}^{{commit}}").decode().strip()
    folder = ROOT / "build" / short
    if not (folder / "dist" / "gboh.html").exists():
        print(f"Building commit {short} in {folder}", file=sys.stderr)
        zipfile.ZipFile(io.BytesIO(_git("archive", "--format=zip", short))).extractall(folder)
        plain = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        subprocess.run(["make", "site"], cwd=folder, env=plain, stdout=sys.stderr, check=True)
    return Checkout(f"Commit {short}", folder, folder / ".venv" / "bin" / "python")


def _git(*arguments: str) -> bytes:
    git = subprocess.run(["git", *arguments], cwd=ROOT, stdout=subprocess.PIPE, check=False)
    if git.returncode:
        raise SystemExit("The benchmark needs a clone that has the commit to compare with.")
    return git.stdout
