import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { semi: "error", eqeqeq: "error", "prefer-const": "error" } },
  // The stepper's files share one scope, so it is the type checker that knows which names exist.
  {
    files: ["**/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
  { files: ["**/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
