import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["templates/scripts/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["packing/*.js"], languageOptions: { globals: globals.node } },
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
];
