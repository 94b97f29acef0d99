import assert from "node:assert/strict";
import { test } from "node:test";

import { BITS, parseChord, parseModifiers, strokesFor } from "../../src/action/keys.ts";
import { editFor, mayMeanCmd, windowShortcut } from "../../src/action/shortcuts.ts";

test("a key is found by any of its names", () => {
  for (const name of ["ArrowLeft", "left", "arrow_left", "Arrow-Left"]) assert.equal(parseChord(name).key.keyCode, 37);
  assert.deepEqual(parseChord("Return").key, { key: "Enter", code: "Enter", keyCode: 13, text: "\r" });
  assert.equal(parseChord("f12").key.keyCode, 123);
  assert.equal(parseChord("Space").key.text, " ");
  assert.equal(parseChord("ctrl++").key.key, "+");
  assert.equal(parseModifiers("cmd+Shift"), BITS.Meta | BITS.Shift);
});

test("Shift changes the character, and a capital in a shortcut does not mean Shift", () => {
  assert.equal(parseChord("shift+1").key.key, "!");
  assert.equal(parseChord("ctrl+A").key.key, "a");
  assert.equal(parseChord("ctrl+shift+a").key.key, "A");
});

test("what is no key or no modifier is refused by name", () => {
  assert.throws(() => parseChord("Nonsense"), /"Nonsense" is not a key/);
  assert.throws(() => parseChord("a+b"), /a is not a modifier/);
});

test("letters of every script have keys, and emoji and line breaks do not", () => {
  const keysOf = (text) => strokesFor(text).map(({ key }) => key?.key);
  assert.deepEqual(keysOf("aЖ世कि#"), ["a", "Ж", "世", "क", "ि", "#"]);
  assert.deepEqual(keysOf("👩‍👩‍👧❤️🇵🇪\n\t"), Array(5).fill(undefined));
  const text = "e\u0301 𠮷 1️⃣";
  assert.equal(
    strokesFor(text).reduce((all, stroke) => all + stroke.text, ""),
    text,
  );
});

test("macOS makes edits of its chords, and Shift extends the selection", () => {
  for (const [chord, edit] of Object.entries({
    "cmd+a": "selectAll",
    "cmd+shift+z": "redo",
    "shift+cmd+Left": "moveToBeginningOfLineAndModifySelection",
    "cmd+shift+Down": "moveToEndOfDocumentAndModifySelection",
    "option+Right": "moveWordRight",
    "cmd+Backspace": "deleteToBeginningOfLine",
    "alt+Backspace": "deleteWordBackward",
    "ctrl+e": "moveToEndOfParagraph",
    "cmd+alt+Left": undefined,
    "cmd+shift+a": undefined,
    Left: undefined,
  }))
    assert.equal(editFor(parseChord(chord), true), edit, chord);
});

test("other systems keep their own meaning of ctrl and alt", () => {
  assert.equal(editFor(parseChord("ctrl+a"), false), undefined);
  assert.equal(editFor(parseChord("alt+Left"), false), undefined);
  assert.equal(editFor(parseChord("cmd+a"), false), "selectAll");
  assert.ok(mayMeanCmd(parseChord("ctrl+a")) && !mayMeanCmd(parseChord("ctrl+Enter")));
});

test("the window's shortcuts differ by system", () => {
  const shortcut = (chord, mac) => windowShortcut(parseChord(chord), mac);
  assert.match(shortcut("F5", false).instead, /reload/);
  assert.match(shortcut("cmd+shift+r", true).instead, /reload/);
  assert.ok(
    shortcut("ctrl+t", false).reserved && shortcut("cmd+w", true).reserved && shortcut("ctrl+Tab", true).reserved,
  );
  assert.ok(!shortcut("ctrl+f", false).reserved);
  for (const chord of ["ctrl+t", "ctrl+f", "alt+Left", "cmd+a", "Enter"])
    assert.equal(shortcut(chord, true), undefined);
});

test("wherever a call ends, each key that went down comes up once", async () => {
  const sent = [];
  const sendCommand = async (_, __, { type, key }) => void sent.push([type === "keyUp" ? "up" : "down", key]);
  globalThis.chrome = { debugger: { sendCommand } };
  const { press } = await import("../../src/action/keyboard.ts");
  for (let last = 0; last <= 2; last++) {
    sent.length = 0;
    const check = () => assert.ok(sent.length < last, "over");
    const call = { session: {}, check, race: (promise) => promise };
    const page = { call, tab: { agentsInput: new Set() }, check, awaitHold() {}, requireAllowed() {} };
    await assert.rejects(press(page, parseChord("ctrl+shift+k")), /over/);
    await new Promise(setImmediate);
    const keys = (way) => sent.filter(([type]) => type === way).map(([, key]) => key);
    assert.deepEqual(keys("up"), keys("down").reverse());
    assert.equal(keys("down").length, last);
  }
});
