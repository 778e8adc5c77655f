// Prints a script with all that it imports. It calls esbuild as a library, since its command differs between systems.

import { buildSync } from "esbuild";

const [script, given] = process.argv.slice(2);
const constants = { "import.meta.url": "gboh://engine/", ...JSON.parse(given) };
const { outputFiles } = buildSync({
  entryPoints: [script],
  define: Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)])),
  bundle: true,
  minify: true,
  format: "iife",
  target: "es2022",
  external: ["node:*", "ws"],
  logLevel: "error",
  write: false,
});
process.stdout.write(outputFiles[0].contents);
