import assert from "node:assert/strict";
import { test } from "node:test";
import { readPastFields } from "../past-fields.ts";

test("each reading of a property that a form has goes past its fields", () => {
  for (const [code, wanted] of [
    ["a.parentNode.matches(b.id)", "pastFields(pastFields(a).parentNode).matches(pastFields(b).id)"],
    ["a?.b.localName.trim()", "pastFields(a?.b)?.localName.trim()"],
    ["(a ?? b)?.style", "pastFields((a ?? b))?.style"],
    ["const { scrollTop } = a", "const { scrollTop } = pastFields(a)"],
    ["a.scrollTop = b.length + c.other", "a.scrollTop = b.length + c.other"],
  ]) {
    assert.equal(readPastFields(code), wanted);
  }
});
