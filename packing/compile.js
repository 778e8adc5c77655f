// Runs pack_python.py under Pyodide itself, since bytecode belongs to one version of Python.

import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const pyodide = await loadPyodide({ env: { PYTHONNODEBUGRANGES: "1" } }); // Bytecode without columns is far smaller.
pyodide.FS.mkdir("/stage");
pyodide.mountNodeFS("/stage", process.argv[2]);
pyodide.runPython(readFileSync(new URL("pack_python.py", import.meta.url), "utf-8"));
