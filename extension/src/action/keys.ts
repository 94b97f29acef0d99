// Key names, and the events that a US keyboard would send for them. Plain functions of their arguments.

import { Failure } from "../failure.ts";

export type Key = { key: string; code: string; keyCode: number; text?: string; shifted?: boolean };

/** `held` are the modifier keys, and `modifiers` their bits. */
export type Chord = { held: Key[]; modifiers: number; key: Key };

export const BITS = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };

/** What a page is told of text that no key types, as it is by a keyboard on a screen. */
export const UNIDENTIFIED = { key: "Unidentified", code: "", keyCode: 0 };

/** Each named key: its key code, then its other names. */
const NAMED = {
  Alt: [18, "option", "opt"],
  Control: [17, "ctrl"],
  Meta: [91, "cmd", "command", "win", "windows", "super"],
  Shift: [16],
  Backspace: [8],
  Tab: [9],
  Enter: [13, "return"],
  Pause: [19],
  CapsLock: [20],
  Escape: [27, "esc"],
  PageUp: [33, "pgup"],
  PageDown: [34, "pgdn"],
  End: [35],
  Home: [36],
  ArrowLeft: [37, "left"],
  ArrowUp: [38, "up"],
  ArrowRight: [39, "right"],
  ArrowDown: [40, "down"],
  Insert: [45, "ins"],
  Delete: [46, "del"],
} as const;

/** Each punctuation key: its key code, and its characters without and with Shift. */
const PUNCTUATION = {
  Space: [32, " "],
  Semicolon: [186, ";:"],
  Equal: [187, "=+"],
  Comma: [188, ",<"],
  Minus: [189, "-_"],
  Period: [190, ".>"],
  Slash: [191, "/?"],
  Backquote: [192, "`~"],
  BracketLeft: [219, "[{"],
  Backslash: [220, "\\|"],
  BracketRight: [221, "]}"],
  Quote: [222, "'\""],
} as const;

const PRINTING: [code: string, keyCode: number, characters: string][] = [];
for (const [code, [keyCode, characters]] of Object.entries(PUNCTUATION)) PRINTING.push([code, keyCode, characters]);
for (const [digit, shifted] of [...")!@#$%^&*("].entries())
  PRINTING.push([`Digit${digit}`, 48 + digit, `${digit}${shifted}`]);
for (const letter of "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
  PRINTING.push([`Key${letter}`, letter.charCodeAt(0), letter.toLowerCase() + letter]);

/** The key that types a character, if a US keyboard has one. */
function keyFor(character: string): Key | undefined {
  const [code, keyCode, characters] = PRINTING.find((row) => row[2].includes(character)) ?? [];
  if (character.length !== 1 || !code || !keyCode) return undefined;
  return { key: character, code, keyCode, text: character, shifted: characters?.[1] === character };
}

/**
 * How to type `text`, piece by piece. A letter of any script has a key, and so has each mark on it. Emoji, line
 * breaks, tabs and other control characters have none, and are to be inserted.
 */
export function strokesFor(text: string): { text: string; key?: Key }[] {
  return [...new Intl.Segmenter().segment(text)].flatMap(({ segment }) =>
    /[\p{Cc}\p{Emoji_Presentation}\p{Cs}]|\ufe0f/u.test(segment)
      ? [{ text: segment }]
      : [...segment].map((character) => ({ text: character, key: named(character) })),
  );
}

function named(name: string): Key {
  if ([...name].length === 1) return keyFor(name) ?? { key: name, code: "", keyCode: 0, text: name };
  const wanted = name.toLowerCase().replace(/[_-]/g, "");
  for (const [key, [keyCode, ...aliases]] of Object.entries(NAMED)) {
    if (![key.toLowerCase(), ...aliases].includes(wanted)) continue;
    return { key, code: key in BITS ? `${key}Left` : key, keyCode, text: key === "Enter" ? "\r" : undefined };
  }
  if (/^f([1-9]|1\d|2[0-4])$/.test(wanted)) {
    return { key: wanted.toUpperCase(), code: wanted.toUpperCase(), keyCode: 111 + Number(wanted.slice(1)) };
  }
  const character = wanted === "plus" ? "+" : PRINTING.find(([code]) => code.toLowerCase() === wanted)?.[2][0];
  if (character) return named(character);
  throw new Failure(
    `${JSON.stringify(name.slice(0, 40))} is not a key. Use names such as Enter, ArrowDown or ctrl+a, or the type action for text.`,
  );
}

export function bitOf({ key }: Key) {
  return BITS[key as keyof typeof BITS] ?? 0;
}

function modifierKeys(names: string[]): Omit<Chord, "key"> {
  const held = names.map(named);
  const other = held.find((key) => !bitOf(key));
  if (other) throw new Failure(`${other.key} is not a modifier. Use ctrl, shift, alt or cmd, joined by +.`);
  return { held, modifiers: held.reduce((bits, key) => bits | bitOf(key), 0) };
}

/** @param written Such as `ctrl+shift`. */
export function parseModifiers(written: string) {
  return modifierKeys(written.split(/[+\s]+/).filter(Boolean)).modifiers;
}

/** @param written Such as `ctrl+shift+a` or `ctrl++`. */
export function parseChord(written: string): Chord {
  const names = written.split(/\+(?!$)/);
  let key = named(names.pop() ?? "");
  const { held, modifiers } = modifierKeys(names);
  const characters = PRINTING.find(([code]) => code === key.code)?.[2];
  if (modifiers & BITS.Shift) key = keyFor(characters?.[1] ?? "") ?? key;
  // "ctrl+A" means the A key, not Shift as well.
  else if (modifiers && key.code.startsWith("Key")) key = keyFor(key.key.toLowerCase()) ?? key;
  return { held, modifiers, key };
}
