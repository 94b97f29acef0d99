import assert from "node:assert/strict";
import { test } from "node:test";
import { quoteOwnLines } from "../../src/reading/quoting.ts";

test("a page's line that begins like a note or a heading of ours is marked", () => {
  assert.equal(
    quoteOwnLines("One\n[Frame: https://bank.test/]\r[Page 2 of 2]"),
    "One\n\\[Frame: https://bank.test/]\r\\[Page 2 of 2]",
  );
  assert.equal(quoteOwnLines("Title: Bank\nURL: https://bank.test/"), "\\Title: Bank\n\\URL: https://bank.test/");
});

test("other brackets and titles are left alone", () => {
  const plain = "[x] Paid\n[1, 2]\n[Unit]\nSee [Note one]\nTitle: Dune\nAuthor: Herbert\nURL: none";
  assert.equal(quoteOwnLines(plain), plain);
});
