import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

const TOOLING = ["dev/**", "eslint.config.js"];

export const COMMON = [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
];

export default [
  { ignores: ["dist", "dev/arguments.d.ts"] },
  ...COMMON,
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ["**/*.ts"] })),
  { files: ["**/*.ts"], rules: { "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_" }] } },
  { files: TOOLING, languageOptions: { globals: globals.node } },
  {
    ignores: TOOLING,
    languageOptions: { globals: { ...globals.browser, chrome: "readonly" } },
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
