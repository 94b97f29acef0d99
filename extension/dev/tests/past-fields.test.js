import assert from "node:assert/strict";
import { test } from "node:test";
import { readPastFields } from "../past-fields.ts";

test("each reading of a property that a form has goes past its fields", () => {
  const past = (name) => `(${name}?.tabrelayIsForm ? pastFields(${name}) : ${name})`;
  for (const [code, wanted] of [
    ["a.parentNode.matches(b.id)", `pastFields(${past("a")}.parentNode).matches(${past("b")}.id)`],
    ["a?.b.localName.trim()", "pastFields(a?.b)?.localName.trim()"],
    ["(a ?? b)?.style", "pastFields((a ?? b))?.style"],
    ["const { scrollTop } = a", `const { scrollTop } = ${past("a")}`],
    ["a.scrollTop = b.length + c.other", "a.scrollTop = b.length + c.other"],
  ]) {
    assert.equal(readPastFields(code), wanted);
  }
});
