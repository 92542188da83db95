import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist", "target", "fuzz/target", "test-results"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { ignores: ["www/**"], languageOptions: { globals: globals.node } },
  { files: ["www/**"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["www/tools/**"], languageOptions: { sourceType: "module" } },
  {
    // These hold functions that Playwright runs inside the page.
    files: ["tests/browser/**", "tools/**"],
    languageOptions: { globals: { ...globals.browser, playground: "readonly" } },
  },
];
