// Trusted key events.

import type { Input } from "../driver/input.ts";
import { ignore } from "../failure.ts";
import type { Page } from "../tabs/page.ts";
import { answered, commit, release } from "./gate.ts";
import { BITS, type Chord, type Key, UNIDENTIFIED, bitOf, parseChord } from "./keys.ts";
import { editFor } from "./shortcuts.ts";

export const ON_MAC = globalThis.navigator?.platform.startsWith("Mac") ?? false;
export const SELECT_ALL = parseChord(ON_MAC ? "cmd+a" : "ctrl+a");

/** Presses a chord and lets go of it. The keys come up even if the call ends meanwhile. */
export async function press(page: Page, chord: Chord, whileDown?: () => Promise<unknown>) {
  const edit = editFor(chord, ON_MAC);
  let modifiers = chord.key.shifted ? BITS.Shift : 0;
  const down: Key[] = [];
  const letUp = (key: Key) => {
    modifiers &= ~bitOf(key);
    const event = { type: "keyUp", ...fields(key), modifiers } as const;
    return release(page, (input) => input.key(event));
  };
  try {
    for (const key of [...chord.held, chord.key]) {
      modifiers |= bitOf(key);
      const text = modifiers & ~BITS.Shift ? undefined : key.text;
      const commands = edit && key === chord.key ? [edit] : [];
      const event = { type: text ? "keyDown" : "rawKeyDown", ...fields(key), modifiers, text, commands } as const;
      const send = (input: Input) => {
        if (!down.includes(key)) down.push(key);
        return input.key(event);
      };
      await answered(commit(page, "key", send));
    }
    await whileDown?.();
    for (let key; (key = down.pop());) await answered(page.call.race(letUp(key)));
  } finally {
    for (const key of down.toReversed()) letUp(key).catch(ignore);
  }
}

export function pressKey(page: Page, key: Key, whileDown?: () => Promise<unknown>) {
  return press(page, { held: [], modifiers: 0, key }, whileDown);
}

/** Inserts text as a keyboard on a screen does: the page hears a key, but not one that it could act on. */
export function insert(page: Page, text: string) {
  return pressKey(page, UNIDENTIFIED, () => answered(commit(page, "value", (input) => input.text(text))));
}

/** With no native key code, a key that the page leaves unhandled never reaches the browser's own shortcuts. */
function fields({ key, code, keyCode }: Key) {
  return { key, code, windowsVirtualKeyCode: keyCode };
}
