"""The earlier release that the app is measured against."""

import io
import os
import subprocess
import sys
import zipfile
from pathlib import Path

RELEASE = "e7660ec"
NAME = f"Release {RELEASE}"
ROOT = Path(__file__).resolve().parent.parent


def site() -> Path:
    """It is built from git by its own `make site`, once."""
    folder = ROOT / "build" / RELEASE
    if not (folder / "dist" / "gboh.html").exists():
        print(f"Building release {RELEASE} in {folder}", file=sys.stderr)
        git = subprocess.run(["git", "archive", "--format=zip", RELEASE], cwd=ROOT, stdout=subprocess.PIPE, check=False)
        if git.returncode:
            raise SystemExit(f"The benchmark needs a clone that has the commit {RELEASE}.")
        zipfile.ZipFile(io.BytesIO(git.stdout)).extractall(folder)
        plain = {name: value for name, value in os.environ.items() if name != "PYTHONPYCACHEPREFIX"}
        subprocess.run(["make", "site"], cwd=folder, env=plain, stdout=sys.stderr, check=True)
    return folder / "dist" / "site"
