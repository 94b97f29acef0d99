import assert from "node:assert/strict";
import { test } from "node:test";
import { Gaps, gapLengthsOf } from "../../src/page/tables/gaps.ts";

/** A drawing of one column, in which a dot is an empty cell. */
const drawing = (cells) =>
  gapLengthsOf(
    [{ index: 0 }],
    [...cells].map((cell) => ({ cells: [cell === "." ? "" : cell] })),
  );

/** How long each drawing after the first is waited for, if none of its gaps fills. */
function waitsFor(first, ...others) {
  const gaps = new Gaps();
  gaps.saw(drawing(first));
  return others.map(drawing).map((drawn) => {
    const ms = gaps.patienceFor(drawn);
    gaps.stayed(drawn);
    return ms;
  });
}

test("a sparse or an empty column is watched once", () => {
  assert.deepEqual(waitsFor("a..b.c...d", "ab...c.d.e", "a......b.c", "abcdefghij"), [300, 20, 20]);
  assert.deepEqual(waitsFor("..........", "..........", ".........."), [300, 20]);
});

test("a column that goes blank is watched for longer, also after its usual gaps were", () => {
  assert.deepEqual(waitsFor("ab.cde.fgh", "ab.cde.fgh", "ab........", ".........."), [300, 1500, 20]);
});

test("a grid whose columns keep going blank is not watched for ever", () => {
  const gaps = new Gaps();
  const columns = [0, 1, 2, 3, 4];
  gaps.saw(new Map(columns.map((column) => [column, 0])));
  const waits = columns.map((column) => {
    const drawn = new Map([[column, 10]]);
    const ms = gaps.patienceFor(drawn);
    gaps.stayed(drawn);
    return ms;
  });
  assert.deepEqual(waits, [1500, 1500, 1500, 300, 300]);
});

test("a cell that fills sets the pace", () => {
  const gaps = new Gaps();
  gaps.filledAfter(900);
  assert.equal(gaps.patienceFor(drawing("a.b")), 1350);
});
