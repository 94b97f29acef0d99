import assert from "node:assert/strict";
import { test } from "node:test";

import { holdsOnly, judgeTyping, mentions, sameValue } from "../../src/action/fields/held.ts";
import { optionNamed } from "../../src/action/fields/named.ts";
import {
  asParagraphs,
  dateAsShown,
  nextPart,
  paddedRange,
  safeAsKeys,
  storedValue,
} from "../../src/action/fields/text.ts";

const field = (text, more) => ({
  kind: "line",
  text,
  start: text.length,
  end: text.length,
  around: "",
  maxLength: -1,
  ...more,
});

test("one line ends at Tab or Enter, and several only at a final Enter", () => {
  assert.deepEqual(nextPart("ada\tsecret\n", false), { part: "ada", key: "Tab", rest: "secret\n" });
  assert.deepEqual(nextPart("a\n\tb\n\n", true), { part: "a\n\tb\n", key: "Enter", rest: "" });
  assert.deepEqual(nextPart("a\nb", true), { part: "a\nb", rest: "" });
});

test("an editor gets as keys only what it will not act on", () => {
  const prose = { code: false, beforeEnter: true };
  for (const text of ["Hello, @ada!", "/table", "Жук 世界"]) assert.ok(safeAsKeys(text, prose), text);
  for (const text of ["1. one", "# title", "it's", "a -- b", "wait...", "a\nb"])
    assert.ok(!safeAsKeys(text, prose), text);
  assert.ok(safeAsKeys("pri", { code: true, beforeEnter: false }));
  assert.ok(!safeAsKeys("pri", { code: true, beforeEnter: true }));
  assert.match(asParagraphs("<b>&\n"), /&lt;b>&amp;<\/p><p[^>]*><br>/);
});

test("dates and times with one meaning are stored, and others are not guessed", () => {
  assert.equal(storedValue("time", "12:05 am"), "00:05");
  assert.equal(storedValue("time", "12:05PM"), "12:05");
  assert.equal(storedValue("datetime-local", "2031-03-09 2:30 pm"), "2031-03-09T14:30");
  assert.equal(storedValue("date", "03/09/2031"), undefined);
  assert.equal(dateAsShown("TT.MM.JJJJ", "2031-03-09"), "09.03.2031");
  assert.equal(dateAsShown("MM/DD/YYYY", "03/09/2031"), "03/09/2031");
  assert.equal(dateAsShown("MM/DD/YYYY", "03"), undefined);
  assert.equal(dateAsShown("XX-XX-XXXX", "2031-03-09"), undefined);
});

test("only what a page has added to the text is taken out", () => {
  const before = { text: "<>", start: 1, end: 1 };
  assert.deepEqual(paddedRange("f(1)", before, "<f(1))>"), { start: 1, end: 6 });
  assert.equal(paddedRange("f(1)", before, "<f(1)>"), undefined);
  assert.equal(paddedRange("f(1)", before, "<something else>"), undefined);
});

test("a value may be written in the page's way, but not changed", () => {
  for (const [wanted, held] of [
    ["5551234567", "(555) 123-4567"],
    ["5551234567", "555.123.4567"],
    ["ab12", "AB 12"],
    ["1250", "$1,250.00"],
    ["1250.5", "1.250,50 €"],
    ["1250.5 kg", "1,250.5 kg"],
    ["AB-123", "AB123"],
    ["05", "5"],
    ["0171234567", "017 123 45 67"],
    ["123.456.789-09", "12345678909"],
    ["24.12.2030", "24/12/2030"],
    ["", ""],
  ])
    assert.ok(sameValue(wanted, held), `${wanted} ${held}`);
  for (const [wanted, held] of [
    ["12.5", "125"],
    ["12,5", "125"],
    ["1250", "12.50"],
    ["-5", "5"],
    ["-5 kg", "5 kg"],
    ["1.5 kg", "15 kg"],
    ["1200 USD", "12.00 USD"],
    ["01234", "1234"],
    ["10.1.1.12", "101.1.12"],
    ["1.2.3", "12.3"],
    ["50", "1"],
    ["5", "5 million"],
    ["a@b.c", "ab.c"],
    ["a.b@c.d", "ab@c.d"],
    ["4242424242424242", "4242424242424243"],
    ["...", ""],
  ])
    assert.ok(!sameValue(wanted, held), `${wanted} ${held}`);
});

test("typing is judged by what the field holds", () => {
  const outcome = (typed, before, after) => judgeTyping(typed, before, after).outcome;
  assert.deepEqual(judgeTyping("b", field("ac", { start: 1, end: 1 }), field("abc")), { outcome: "held", remark: "" });
  assert.equal(outcome("ice", field(""), field("Iceland")), "lost");
  assert.equal(outcome("12", field(""), field("12 kg")), "held");
  assert.equal(outcome("a,b", field(""), field("b", { around: "a" })), "held");
  assert.equal(outcome("abcdef", field(""), field("abcd", { maxLength: 4 })), "cut");
  assert.equal(outcome("1", field("1"), field("1")), "lost");
  assert.equal(outcome("12.5", field(""), field("125")), "lost");
  assert.equal(outcome("50", field(""), field("500")), "lost");
  assert.equal(outcome("a@b", field(""), field("ab")), "lost");
  assert.equal(outcome("new", field("new", { kind: "editor" }), field("new", { kind: "editor" })), "lost");
});

test("no verdict shows a password, and a password is held only exactly", () => {
  const [before, after] = [field("", { secret: true }), field("hunter", { secret: true })];
  for (const typed of ["hunter2", "Hunter", "hun-ter"]) {
    const { outcome, remark } = judgeTyping(typed, before, after);
    assert.ok(outcome === "lost" && !/hun/i.test(remark), remark);
    assert.ok(!holdsOnly(typed, after));
  }
});

test("an editor that kept its old text does not hold only the new", () => {
  assert.ok(holdsOnly("a\nb\nc", field("b\nc", { kind: "editor", code: true })));
  assert.ok(!holdsOnly("c", field("old\nc", { kind: "editor", code: true })));
  assert.ok(!holdsOnly("new", field("oldnew", { kind: "editor" })));
});

test("a name that is one option's value and another's label means the preferred one, and has a rival", () => {
  const options = [0, 1, 2].map((value) => ({ value: `${value}`, label: `${value + 1}` }));
  assert.deepEqual(optionNamed(options, "2"), { option: options[2], namesakes: [], rival: options[1] });
  assert.deepEqual(optionNamed(options, "2", "label"), {
    option: options[1],
    namesakes: [options[1]],
    rival: options[2],
  });
  assert.equal(optionNamed(options, "0", "label").option, options[0]);
  assert.equal(optionNamed(options, "3").option, options[2]);
  assert.ok(mentions("Chad, Niger", "niger") && !mentions("Nigeria", "Niger"));
});
