import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  // An embedded script is put on one line, which only these rules make safe.
  { rules: { semi: "error", "line-comment-position": "error", eqeqeq: "error", "prefer-const": "error" } },
  { files: ["**/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["**/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
