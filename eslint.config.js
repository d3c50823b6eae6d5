import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "examples/maze/dist/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", "max-len": ["error", 120] } },
  { languageOptions: { globals: globals.browser } },
  // Tests run in Node, and hand functions to the browser.
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
  { files: ["packaging/**"], languageOptions: { globals: globals.node } },
];
