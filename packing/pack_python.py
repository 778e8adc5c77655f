"""Runs inside Pyodide. It packs the standard library and all in /stage/python as bytecode, which starts far sooner."""

import contextlib
import importlib
import importlib.util
import marshal
import sys
import zipfile
from pathlib import Path
from types import ModuleType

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
# Pyodide loads asyncio as it starts, but gboh never awaits. These have all that a start and a snapshot ask for.
STAND_INS = {
    "asyncio.py": b"get_event_loop = None",
    "pyodide/webloop.py": b"from pyodide_js._api import scheduleCallback\ndef _initialize_event_loop(): pass",
    # segno loads this by way of xml.sax and never calls it. It would bring along the modules for HTTP and mail.
    "urllib/request.py": b"",
}
UNCHECKED = (1).to_bytes(4, "little") + bytes(8)  # There is no source to compare it with.


def loaded_files(python: Path) -> set[str]:
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(python))
    sys.modules["urllib.request"] = ModuleType("urllib.request")  # as in STAND_INS
    own = (path.relative_to(python).with_suffix("") for path in python.glob("gboh/**/[a-z]*.py"))
    for module in (*ON_DEMAND, *LATE, *(".".join(path.parts) for path in own if "compiled" not in path.parts)):
        with contextlib.suppress(ModuleNotFoundError):  # A module that needs a library which the app does not bring.
            importlib.import_module(module)
    return {name.replace(".", "/") + ending for name in sys.modules for ending in (".py", "/__init__.py")}


def compiled(name: str, data: bytes) -> tuple[str, bytes]:
    if not name.endswith(".py"):
        return name, data
    # Pyodide's own modules read their docstrings.
    code = compile(data, name, "exec", dont_inherit=True, optimize=0 if "pyodide" in name else 2)
    return f"{name}c", importlib.util.MAGIC_NUMBER + UNCHECKED + marshal.dumps(code)


loaded = {name for name in loaded_files(STAGE / "python") if not name.startswith("asyncio")}
with zipfile.ZipFile(next(path for path in sys.path if path.endswith(".zip"))) as library:
    sources = {
        name: library.read(name) for name in sorted(library.namelist()) if name in loaded or name.startswith(ALWAYS)
    }
sources |= STAND_INS
for path in filter(Path.is_file, sorted((STAGE / "python").rglob("*"))):
    sources[path.relative_to(STAGE / "python").as_posix()] = path.read_bytes()
# gboh's own files go into one module, which loads far sooner than they can be read one by one.
own = dict(compiled(name, sources.pop(name)) for name in list(sources) if name.startswith("gboh/"))
sources["gboh_files.py"] = f"FILES = {own!r}".encode()
with zipfile.ZipFile(STAGE / "python.zip", "w") as packed:
    for name, data in map(compiled, sources, sources.values()):
        packed.writestr(zipfile.ZipInfo(name), data)
