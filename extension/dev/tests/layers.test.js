// The rules of the extension's layout, checked on its source. Imports of types alone do not count.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { posix } from "node:path";
import { test } from "node:test";

const LAYERS = ["ui", "host", "tools", "recording", "action", "reading", "tabs", "sites", "driver", "state", "page"];
const SOURCE = new URL("../../src/", import.meta.url);
const files = readdirSync(SOURCE, { recursive: true }).filter((file) => file.endsWith(".ts"));

const codeOf = (file) => readFileSync(new URL(file, SOURCE), "utf8").replace(/\/\*\*[^]*?\*\/|^\s*\/\/.*/gm, "");
const filesWith = (pattern) => files.filter((file) => pattern.test(codeOf(file))).sort();
const layerOf = (file) =>
  file === "worker.ts" ? -1 : file.includes("/") ? LAYERS.indexOf(file.split("/")[0]) : Infinity;

function importsOf(file) {
  const found = codeOf(file).matchAll(/^(?:import|export) (?!type )(?:[^;"]* from )?"(\.[^"]+\.ts)";$/gm);
  return [...found].map(([, path]) => posix.join(posix.dirname(file), path));
}

test("imports point down, and form no circle", () => {
  const checked = new Set();
  const check = (file, chain) => {
    assert.ok(!chain.includes(file), `a circle: ${[...chain, file].join(" → ")}`);
    if (checked.has(file)) return;
    for (const imported of importsOf(file)) {
      assert.ok(layerOf(imported) >= Math.max(0, layerOf(file)), `${file} imports ${imported}`);
      check(imported, [...chain, file]);
    }
    checked.add(file);
  };
  for (const file of files) check(file, []);
  assert.ok(importsOf("worker.ts").length > 0);
});

test("only the driver speaks the DevTools protocol", () => {
  const speakers = filesWith(/devtools-protocol|chrome\.debugger|["`][A-Z][A-Za-z]+\.(?!prototype)[a-z][A-Za-z]+["`]/);
  assert.ok(speakers.includes("driver/debuggee.ts"));
  assert.deepEqual(
    speakers.filter((file) => !file.startsWith("driver/")),
    [],
  );
});

test("only the gate can send input", () => {
  // `Debuggee.send` does not take the commands that act, as the type checker sees to.
  assert.deepEqual(filesWith(/\bsendCommand\b/), ["driver/debuggee.ts", "driver/input.ts"]);
  assert.match(codeOf("driver/debuggee.ts"), /send<M extends AskingCommand>/);
  assert.deepEqual(filesWith(/"(Input\.(dispatch|insert)\w+|Page\.(navigate|reload|navigateToHistoryEntry))"/), [
    "driver/input.ts",
  ]);
  assert.deepEqual(
    files.filter((file) => importsOf(file).includes("driver/input.ts")),
    ["action/gate.ts"],
  );
});

test("no page code is made from a function's source text", () => {
  assert.notDeepEqual(filesWith(/functionDeclaration: /), []);
  assert.deepEqual(filesWith(/functionDeclaration: (?!sourceOf\(|[A-Z_]+\b|")/), []);
});
