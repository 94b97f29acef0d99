import assert from "node:assert/strict";
import { test } from "node:test";
import { rank } from "../../src/page/view/ranking.ts";

const item = (role, name = "", children = [], more = {}) => {
  const interactive = /^(link|button|checkbox|textbox|searchbox)$/.test(role);
  return { role, name, details: [], interactive, node: {}, children, ...more };
};
const row = (title) => item("row", "", [item("cell", title), item("button", "Edit"), item("button", "Remove")]);
const address = (name) => item("group", name, [item("textbox", "First name"), item("textbox", "Street")]);
const PAGE = [
  item("navigation", "", [item("link", "Help"), item("link", "Sign in"), item("searchbox", "Products")]),
  item("heading", "Orders"),
  item("text", "Save time by choosing to save your address."),
  item("table", "", [row("Order 1"), row("Order 12"), row("Crème brûlée"), row("東京タワー")]),
  address("Billing"),
  address("Shipping"),
  item("button", "Save draft"),
  item("button", "Save", [], { behind: true, details: ["inert"] }),
  item("button", "Save"),
  item("text", "Coupon code"),
  item("textbox"),
  item("contentinfo", "", [item("link", "Help", [], { details: ['href="/footer"'] })]),
];

/** The best match, with its row and section. */
function top(query) {
  const [best] = rank(PAGE, query, () => "").ranked;
  return best && [best.item.role, best.item.name, ...best.item.details, best.row, best.section].join("|");
}

test("a row tells like controls apart, and a number matches only itself", () => {
  assert.equal(top("remove button for order 1"), "button|Remove|Order 1|Orders");
  assert.equal(top("edit order 12"), "button|Edit|Order 12|Orders");
});

test("a section or a landmark tells like controls apart", () => {
  assert.equal(top("shipping street"), "textbox|Street||Shipping");
  assert.match(top("help link in the footer"), /footer/);
});

test("the control with exactly that name beats longer names, text, and what is behind a dialog", () => {
  assert.equal(top("save"), "button|Save||Orders");
});

test("accents, unspaced scripts and common synonyms do not matter", () => {
  assert.match(top("delete creme brulee"), /^button\|Remove\|Crème/);
  assert.match(top("edit 東京"), /^button\|Edit\|東京/);
  assert.match(top("login"), /^link\|Sign in/);
  assert.match(top("search bar"), /^searchbox/);
});

test("a nameless field goes by the text before it", () => {
  assert.match(top("coupon field"), /^textbox\|\|Coupon code/);
});

test("an ordinal picks by place, unless the page shows the word", () => {
  assert.match(top("second edit button"), /Order 12/);
  assert.match(top("last remove button"), /東京/);
  assert.equal(top("shipping first name"), "textbox|First name||Shipping");
});

test("a word that is nowhere matches nothing", () => {
  assert.equal(top("zeppelin"), undefined);
});
