import js from "@eslint/js";
import globals from "globals";

const PAGES = ["extension/**", "fixtures/pages/**"];

export default [
  { ignores: ["target/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { ignores: PAGES, languageOptions: { globals: globals.node } },
  { files: PAGES, languageOptions: { globals: globals.browser } },
  {
    files: ["extension/**"],
    languageOptions: { globals: { chrome: "readonly" } },
    rules: {
      "no-eval": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Titles and names come from pages and agents: render them as text.",
        })),
      ],
    },
  },
];
