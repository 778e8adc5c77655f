// A page that is opened from disk cannot start a module worker, and Pyodide refuses a classic one, which it knows by
// this function. Bundled, it imports nothing, so either kind will do.
Object.assign(globalThis, { importScripts: undefined });
