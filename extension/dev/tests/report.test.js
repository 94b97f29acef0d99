import assert from "node:assert/strict";
import { test } from "node:test";
import { wordReport } from "../../src/action/report.ts";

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
