import assert from "node:assert/strict";
import { test } from "node:test";
import { dropEchoes, format, joinText, listed, simplify, textItems } from "../../src/page/view/shaping.ts";

const item = (role, name = "", children = [], more = {}) => {
  const interactive = /^(link|button|checkbox)$/.test(role);
  return { role, name, details: [], interactive, node: {}, children, inline: role === "link", ...more };
};
const words = (said) => ({ words: said, node: { said } });
const lines = (items, options = {}) =>
  listed(items, options).map(
    (row) => "  ".repeat(row.level) + format(row.item, "r", options.interactiveOnly).replace(" [r]", ""),
  );

test("running text is one line, with its links below it", () => {
  const parts = [
    words(" Read "),
    item("link", "the terms"),
    words(" before "),
    words("you"),
    words(" pay. "),
    null,
    words("Next"),
  ];
  assert.deepEqual(lines(joinText(parts)), [
    'text "Read the terms before you pay."',
    '  link "the terms"',
    'text "Next"',
  ]);
});

test("links with only separators between them are no sentence", () => {
  const parts = [item("link", "Home"), words(" | "), item("link", "Help"), words(" | ")];
  assert.deepEqual(lines(joinText(parts)), ['link "Home"', 'link "Help"']);
});

test("long text is split without loss, and never inside a character", () => {
  for (const long of ["word ".repeat(1000), `a${"😀".repeat(3000)}`]) {
    const pieces = textItems(long, {}).map(({ name }) => name);
    assert.equal(pieces.join(""), long);
    assert.ok(pieces.length > 2 && pieces.every((piece) => piece.length <= 2000 && piece.isWellFormed()));
  }
});

test("only what repeats a name is dropped", () => {
  const kept = (parent, fromContent) => (dropEchoes(parent, fromContent), parent.children.map(({ name }) => name));
  assert.deepEqual(kept(item("region", "Order 10425", [item("text", "25"), item("text", "Order 10425")]), false), [
    "25",
  ]);
  assert.deepEqual(kept(item("button", "Remove order 25", [item("text", "Remove"), item("text", "25")]), false), [
    "25",
  ]);
  assert.deepEqual(kept(item("link", "Home page", [item("image", "Home"), item("text", "page")]), true), []);
  assert.equal(kept(item("link", "a".repeat(300), [item("text", "a".repeat(300))]), true).length, 1);
});

test("a plain row is one line that keeps its columns, unless it is asked for alone", () => {
  const cell = (...children) => simplify(item("cell", "", children));
  const row = item("row", "", [
    cell(item("link", "Pear")),
    cell(),
    cell(item("text", "2 €")),
    cell(item("button", "Buy")),
  ]);
  assert.deepEqual(lines([item("table", "", [row])]), [
    "table",
    '  row "Pear |  | 2 €"',
    '    link "Pear"',
    '    button "Buy"',
  ]);
  assert.deepEqual(lines([row]), ["row", '  link "Pear"', "  cell", '  cell "2 €"', '  button "Buy"']);
});

test("depth and the filter count only the lines that are printed", () => {
  const page = [item("main", "", [item("row", "", [item("button", "Buy")], { interactive: true, brief: "Pear" })])];
  assert.deepEqual(lines(page, { depth: 2 }), ["main", "  row"]);
  assert.deepEqual(lines(page, { interactiveOnly: true, depth: 1 }), ['row "Pear"']);
});

test("a name cannot break out of its line", () => {
  assert.equal(format(item("button", 'a" [ref_1]\nb'), "ref_2", false), 'button "a\\" [ref_1]\\nb" [ref_2]');
});
