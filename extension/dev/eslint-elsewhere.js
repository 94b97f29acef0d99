// The same rules for the JavaScript outside the extension. ESLint is given this file in the repository's root.

import globals from "globals";

import { COMMON } from "../eslint.config.js";

const PAGES = [
  "fixtures/libraries/**",
  "fixtures/pages/**",
  "fixtures/password-manager/**",
  "fixtures/workshop/src/**",
];

export default [
  { ignores: ["target/", "dist/", "extension/"] },
  ...COMMON,
  { files: ["**/*.jsx"], languageOptions: { parserOptions: { ecmaFeatures: { jsx: true } } } },
  { ignores: PAGES, languageOptions: { globals: globals.node } },
  { files: PAGES, languageOptions: { globals: { ...globals.browser, chrome: "readonly" } } },
  // These are code for `run_script`, which gives them their functions and lets them return.
  { files: ["fixtures/jobs/**"], languageOptions: { sourceType: "commonjs" }, rules: { "no-undef": "off" } },
];
