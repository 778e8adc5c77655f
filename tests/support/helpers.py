import json
import os
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pytest
import tomlkit

from gboh.armies import shipped
from gboh.disk.workspace import Workspace
from gboh.documents.collection_file import Collection
from gboh.rules.ruleset import RULES_1996
from gboh.web.server import create_app

TESTS = Path(__file__).resolve().parent.parent
CASES, ROOT = TESTS / "cases", TESTS.parent
FORMULA = shipped.formula()
SHIPPED = sorted(path.stem for path in (ROOT / "lists").glob("*.toml"))
# How much the random tests try: the rounds that they play, and Hypothesis's examples. .ci/run asks for more.
SEEDS, EXAMPLES = int(os.environ.get("GBOH_SEEDS", 1)), int(os.environ.get("GBOH_EXAMPLES", 24))
on_posix = pytest.mark.skipif(os.name != "posix", reason="It needs Linux or macOS.")

# With drill.toml: 194 + 281 + 100 = 575 of 600 spent, and 2 × 14 + 2 × 5 + 2 × 1 + 2 × 8 + 6 + 2 = 64 Rout Points.
ARMY = {
    "nation": "drill.toml",
    "infantry": ["phalanx", "peltast", "archer", "phalanx", "peltast", "archer"],
    "mounted": ["2 companion", "scout", "elephant"],
    "leaders": ["king", "general", "mcc"],
}


class Printed(NamedTuple):
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def read(name):
    return Path(name).read_text(encoding="utf-8")


def edit(name, old, new):
    assert old in read(name)
    write(name, read(name).replace(old, new))


def write_army(file="army.toml", **changes):
    write(file, tomlkit.dumps(ARMY | changes))


def everything():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def refused(run, command, cause):
    """The command fails for this cause, and changes no file."""
    before = everything()
    assert cause in run(command, code=2).err
    assert everything() == before


def need(program, name):
    if os.environ.get("GBOH_QUICK"):
        pytest.skip(f"'make quick' does without {name}")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return program


def soffice():
    """The command that starts LibreOffice. Its settings lie where the later tests of this process find them ready."""
    profile = f"-env:UserInstallation={(Path.cwd().parent / 'office-profile').as_uri()}"
    return [need(shutil.which("soffice"), "LibreOffice"), profile, "--headless"]


def libreoffice(file, form, *others):
    """The file as LibreOffice saves it in another form. The others are saved beside it."""
    command = [*soffice(), "--convert-to", form, "--outdir", "converted", file, *others]
    subprocess.run(command, check=True, capture_output=True, timeout=180)
    return Path("converted", file).with_suffix(f".{form}")


def served_setup(collection=None, rules=RULES_1996):
    """What gives `gboh serve` its setup: the lists of this folder as they are now, a collection and rules."""
    workspace, owned = Workspace(), Collection(counts=collection or {})
    return lambda: replace(workspace.current_setup(), collection=owned, rules=rules)


def server(collection=None, host="127.0.0.1", rules=RULES_1996):
    """`gboh serve`, to be called within this process."""
    return create_app(served_setup(collection, rules), host)
