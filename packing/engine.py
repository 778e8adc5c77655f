"""The engine's three parts: the worker's script, Pyodide's WebAssembly, and all the Python."""

import importlib.util
import json
import re
import shutil
import subprocess
import tempfile
from importlib import metadata
from pathlib import Path

from gboh.sheets.render.html import environment

ROOT = Path(__file__).resolve().parent.parent
PYODIDE = ROOT / "node_modules" / "pyodide"
# Each library that gboh loads in the browser, with the version that `make lock` has fixed.
LIBRARIES = dict(re.findall(r"(?m)^([\w-]+)==(\S+)", (ROOT / "packing" / "libraries.txt").read_text("utf-8")))
NOT_IN_A_BROWSER = ("cli", "disk", "folder.py", "server.py", "__main__.py")


def bundled(script: str, **constants: object) -> str:
    """A script with all that it imports."""
    return _node("bundle.js", ROOT / "templates" / "scripts" / script, json.dumps(constants))


def parts() -> dict[str, bytes]:
    lock = json.loads((PYODIDE / "pyodide-lock.json").read_bytes())
    worker = bundled("worker.js", LOCK_FILE=json.dumps({"info": lock["info"], "packages": {}}))
    return {"worker": worker.encode(), "wasm": (PYODIDE / "pyodide.asm.wasm").read_bytes(), "python": _python()}


def _python() -> bytes:
    with tempfile.TemporaryDirectory() as stage:
        python = Path(stage, "python")
        unwanted = shutil.ignore_patterns("__pycache__", "*.so", "*.pyd", "*.c", "*.pyi", "py.typed")
        for folder in map(_folder, LIBRARIES.keys() - {"networkx"}):
            shutil.copytree(folder, python / folder.name, ignore=unwanted)
        _copy_matching(python / "networkx")
        shutil.copytree(ROOT / "gboh", python / "gboh", ignore=shutil.ignore_patterns("__pycache__", *NOT_IN_A_BROWSER))
        shutil.copytree(ROOT / "lists", python / "gboh" / "lists")
        environment().compile_templates(
            python / "gboh" / "compiled", filter_func=_is_template, zip=None, ignore_errors=False
        )
        shutil.copy(ROOT / "packing" / "unpack_gboh.py", python)
        _node("compile.js", stage)
        return Path(stage, "python.zip").read_bytes()


def _folder(library: str) -> Path:
    if (installed := metadata.version(library)) != LIBRARIES[library]:
        raise SystemExit(
            f"The app needs {library} {LIBRARIES[library]}, and {installed} is installed. "
            "Delete the folder .venv, and run `make site` again."
        )
    spec = importlib.util.find_spec(library.replace("-", "_"))
    assert spec and spec.origin
    return Path(spec.origin).parent


def _copy_matching(target: Path) -> None:
    """Its own graph and its own algorithm, so that the app pairs exactly as the command line does."""
    for module in (
        "exception",
        "convert",
        "classes/graph",
        "classes/coreviews",
        "classes/reportviews",
        "algorithms/matching",
    ):
        (target / module).parent.mkdir(parents=True, exist_ok=True)
        (target / module).with_name("__init__.py").touch()
        shutil.copy(_folder("networkx") / f"{module}.py", target / f"{module}.py")
    names = {"exception": "*", "classes.graph": "Graph", "algorithms.matching": "min_weight_matching"}
    imports = "".join(f"from networkx.{module} import {name}\n" for module, name in names.items())
    (target / "__init__.py").write_text(
        (ROOT / "packing" / "networkx_in_part.py").read_text("utf-8") + imports, "utf-8"
    )
    (target / "utils.py").write_text("from networkx import not_implemented_for\n")


def _is_template(name: str) -> bool:
    return not name.startswith("scripts/") or name in ("scripts/tracker.js", "scripts/table.js")


def _node(script: str, *arguments: object) -> str:
    command = ["node", ROOT / "packing" / script, *arguments]
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout
