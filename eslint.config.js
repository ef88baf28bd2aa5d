import js from "@eslint/js";
import globals from "globals";

const MARKUP = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  { ignores: ["target/", "results/", "test-results/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "max-len": ["error", { code: 120 }],
      "prefer-const": "error",
    },
  },
  {
    files: ["crates/ui/src/**"],
    languageOptions: { globals: globals.browser },
    // Whatever users wrote must stay text.
    rules: {
      "no-restricted-properties": ["error", ...MARKUP.map(property => ({ property, message: "Use parts/dom.js." }))],
    },
  },
  { files: ["editors/**"], languageOptions: { globals: globals.node, sourceType: "commonjs" } },
  {
    files: ["*.js", "tests/**", "benches/**", "examples/**"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
