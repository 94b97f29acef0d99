import assert from "node:assert/strict";
import { test } from "node:test";

import { piece } from "../../src/result.ts";

test("the pieces of a long text join up to the whole of it", () => {
  const body = "one line\n".repeat(30) + "😀".repeat(100);
  let [joined, offset] = ["", 0];
  for (;;) {
    const [, shown, next] = /^(.*?)(?:\n?\[Cut at .* offset: (\d+)\.\])?$/s.exec(piece(body, 41, offset));
    assert.ok(shown.isWellFormed());
    joined += next && shown.length < next - offset ? `${shown}\n` : shown;
    if (!next) break;
    offset = Number(next);
  }
  assert.equal(joined, body);
});

test("an offset past the end says so", () => {
  assert.match(piece("short", 10, 99), /Nothing is at offset 99/);
});
