"""Runs inside Pyodide. It packs the standard library and all in /stage/python as bytecode, which starts far sooner."""

import contextlib
import importlib
import importlib.util
import marshal
import sys
import zipfile
from pathlib import Path

STAGE = Path("/stage")
# Of the standard library, the app gets what its modules load, and these, which are loaded only when they are used.
ON_DEMAND = ("difflib", "_pylong", "_strptime", "_ast_unparse", "encodings.unicode_escape")
LATE = ("charset_normalizer", "segno", "xlsxwriter")  # libraries that gboh loads only within a function
ENCODINGS = (
    "utf_",
    "ascii",
    "latin_1",
    "mac_roman",
    "cp1250",
    "cp1251",
    "cp1252",
    "cp1253",
    "cp1254",
    "cp437",
    "cp850",
)
ALWAYS = ("pyodide/", "_pyodide/", *(f"encodings/{name}" for name in ENCODINGS))
UNCHECKED = (1).to_bytes(4, "little") + bytes(8)  # There is no source to compare it with.


def loaded_files(python: Path) -> set[str]:
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(python))
    own = (path.relative_to(python).with_suffix("") for path in python.glob("gboh/**/[a-z]*.py"))
    for module in (*ON_DEMAND, *LATE, *(".".join(path.parts) for path in own if "compiled" not in path.parts)):
        with contextlib.suppress(ModuleNotFoundError):  # A module that needs a library which the app does not bring.
            importlib.import_module(module)
    return {name.replace(".", "/") + ending for name in sys.modules for ending in (".py", "/__init__.py")}


def add(archive: zipfile.ZipFile, name: str, data: bytes) -> None:
    if name.endswith(".py"):
        # Pyodide's own modules read their docstrings.
        code = compile(data, name, "exec", dont_inherit=True, optimize=0 if "pyodide" in name else 2)
        name, data = f"{name}c", importlib.util.MAGIC_NUMBER + UNCHECKED + marshal.dumps(code)
    archive.writestr(zipfile.ZipInfo(name), data)


loaded = loaded_files(STAGE / "python")
with zipfile.ZipFile(STAGE / "python.zip", "w") as packed:
    with zipfile.ZipFile(next(path for path in sys.path if path.endswith(".zip"))) as library:
        for name in sorted(library.namelist()):
            if name in loaded or name.startswith(ALWAYS):
                add(packed, name, library.read(name))
    for path in sorted((STAGE / "python").rglob("*")):
        if path.is_file():
            add(packed, path.relative_to(STAGE / "python").as_posix(), path.read_bytes())
