import assert from "node:assert/strict";
import { test } from "node:test";
import { Sheet } from "../../src/page/tables/sheet.ts";

const COLUMNS = [
  { header: "Name", index: 0 },
  { header: "Price", index: 1 },
];

/** Adds runs of rows that are 20 high. Each run is its depth and its rows, such as "a1 b2". */
function read(...runs) {
  const sheet = new Sheet();
  const sure = runs.map(([depth, rows]) => {
    const drawn = rows.split(" ").map((row, at) => ({ depth: depth + 20 * at, cells: [...row] }));
    return sheet.addRun(COLUMNS, drawn, 10);
  });
  const rows = sheet.contents().rows.map((cells) => cells.join(""));
  return [rows.join(" "), sure.every(Boolean), sheet.hasChanged];
}

test("equal rows are told apart by their depths", () => {
  assert.deepEqual(read([0, "a1 a1 a1"], [23, "a1 a1 a1"]), ["a1 a1 a1 a1", true, false]);
});

test("rows that the grid has moved are known by their texts", () => {
  for (const depth of [0, 60, 500])
    assert.deepEqual(read([0, "a1 b2 c3"], [depth, "b2 c3 d4"]), ["a1 b2 c3 d4", true, false]);
});

test("a cell that has changed in its place is no other row", () => {
  assert.deepEqual(read([0, "a1 b2 c3"], [20, "b2 c9 d4"]), ["a1 b2 c9 d4", true, true]);
});

test("a run that overlaps in no way, or in several, is kept and doubted", () => {
  assert.deepEqual(read([0, "a1 b2 c3"], [40, "e5 f6"]), ["a1 b2 c3 e5 f6", false, false]);
  assert.equal(read([0, "a1 b2 b2"], [500, "b2 b2 c3"])[1], false);
});
