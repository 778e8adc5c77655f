// A page that is opened from disk cannot start a module worker, and Pyodide refuses a classic one, which it knows by
// this function. Bundled, it imports nothing, so either kind will do.
Object.assign(globalThis, { importScripts: undefined });

// Two small modules of Pyodide's use WebAssembly's garbage collection, which crashes Safari 18 on iOS (WebKit bug
// 293113). Where they do not compile, it does their work in JavaScript. In a worker an iPad looks like a Mac, so they
// are refused in all of WebKit. Each is known by a function that it exports.
const NEEDS_COLLECTION = /trampoline_call|JsvError_Check/;

/** @param {BufferSource} bytes */
function allowed(bytes) {
  if (NEEDS_COLLECTION.test(new TextDecoder().decode(bytes))) throw new WebAssembly.CompileError("Unsafe in WebKit.");
  return bytes;
}

if (/AppleWebKit/.test(navigator.userAgent) && !/Chrome\//.test(navigator.userAgent)) {
  const { compile, Module } = WebAssembly;
  WebAssembly.compile = async (bytes) => compile(allowed(bytes));
  WebAssembly.Module = new Proxy(Module, { construct: (_, [bytes]) => new Module(allowed(bytes)) });
}
