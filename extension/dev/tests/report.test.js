import assert from "node:assert/strict";
import { test } from "node:test";
import { withoutEchoes, wordReport } from "../../src/action/report.ts";

test("the most important comes first, and nothing gives nothing", () => {
  const entries = [
    { kind: "note", lines: ["The focus is on it"] },
    { kind: "gone", lines: ['text "Old"'] },
    { kind: "alert", lines: ["alert [ref_1]"] },
  ];
  assert.equal(wordReport(entries), 'Alerts and dialogs:\n  alert [ref_1]\nGone:\n  text "Old"\nThe focus is on it');
  assert.equal(wordReport([]), "");
});

test("a long list crowds out no other kind, and every line is shown or counted", () => {
  const rows = Array.from({ length: 200 }, (_, row) => `row "Order ${row}" [ref_${row}]`);
  const report = wordReport([
    { kind: "appeared", lines: rows, more: 50 },
    { kind: "gone", lines: ['dialog "Import"'] },
  ]);
  assert.ok(report.length < 1600 && report.includes('dialog "Import"'));
  assert.equal(report.match(/Order/g).length + Number(/\[(\d+) more lines/.exec(report)[1]), 250);
});

test("a long line keeps its ref", () => {
  const report = wordReport([{ kind: "changed", lines: [`text "${"word ".repeat(400)}" [ref_9]`] }]);
  assert.ok(report.length < 500 && report.endsWith('…" [ref_9]'));
});

test("a field is left out only where the action's sentence gives its value", () => {
  const kept = (sentence, ...lines) =>
    withoutEchoes(
      lines.map((line) => ({ kind: "field", lines: [line] })),
      sentence,
    ).flatMap(({ lines }) => lines);
  const [town, copy] = ['textbox "Town" [ref_1] value="Oslo"', 'textbox "Copy" [ref_2] value="Oslo"'];
  assert.deepEqual(kept('The value is now "Oslo".', town, copy), [copy]);
  assert.deepEqual(kept('The value is now "Os".', town), [town]);
  assert.deepEqual(kept('The value is now "Oslo".', `${town} invalid`), [`${town} invalid`]);
  assert.deepEqual(kept("Typed 4 characters.", town), [town]);
  const box = 'checkbox "Agree" [ref_3] checked';
  assert.deepEqual(kept("It is now checked.", box), []);
  assert.deepEqual(kept('Clicked checkbox "Keep checked" [ref_3].', box), [box]);
  assert.deepEqual(kept('Clicked button "Oslo" [ref_4].', town), [town]);
});
