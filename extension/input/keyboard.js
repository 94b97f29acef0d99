// Trusted key events.

import { BITS, bitOf, keyFor } from "./keys.js";

/** @import {Page} from "../tabs/page.js" */

/** Longer text is inserted whole, as key events cost milliseconds each. */
const MOST_KEYSTROKES = 500;

/** On macOS the menu bar turns these into edits, and the debugger's keys never pass through it. */
const MAC_COMMANDS = new Map([
  ["a", "selectAll"],
  ["c", "copy"],
  ["v", "paste"],
  ["x", "cut"],
  ["z", "undo"],
  ["Z", "redo"],
  ["ArrowLeft", "moveToBeginningOfLine"],
  ["ArrowRight", "moveToEndOfLine"],
  ["ArrowUp", "moveToBeginningOfDocument"],
  ["ArrowDown", "moveToEndOfDocument"],
]);

/**
 * @param {Page} page
 * @param {import("./keys.js").Chord} chord
 */
export async function press(page, { held, key }) {
  let modifiers = key.shifted ? BITS.Shift : 0;
  const keys = [...held, key];
  for (const down of keys) {
    modifiers |= bitOf(down);
    const text = modifiers & ~BITS.Shift ? undefined : down.text;
    const command = modifiers & BITS.Meta ? MAC_COMMANDS.get(down.key) : undefined;
    const commands = command ? [command] : [];
    await page.input("Input.dispatchKeyEvent", {
      type: text ? "keyDown" : "rawKeyDown",
      ...fields(down),
      modifiers,
      text,
      commands,
    });
  }
  for (const up of keys.reverse()) {
    modifiers &= ~bitOf(up);
    await page.input("Input.dispatchKeyEvent", { type: "keyUp", ...fields(up), modifiers });
  }
}

/**
 * Types with keys where the keyboard has them, and inserts the rest as an input method would.
 * @param {Page} page
 * @param {string} text
 */
export async function typeText(page, text) {
  const lines = text.replace(/\r\n?/g, "\n");
  if (lines.length > MOST_KEYSTROKES) return page.input("Input.insertText", { text: lines });
  for (const { segment } of new Intl.Segmenter().segment(lines)) {
    const key = keyFor(segment);
    if (key) await press(page, { held: [], modifiers: 0, key });
    else await page.input("Input.insertText", { text: segment });
  }
}

/**
 * With no native key code, a key that the page leaves unhandled never reaches the browser's own shortcuts.
 * @param {import("./keys.js").Key} key
 */
function fields({ key, code, keyCode }) {
  return { key, code, windowsVirtualKeyCode: keyCode };
}
