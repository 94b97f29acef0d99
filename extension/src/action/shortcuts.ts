// Chords that a page does not handle by itself: the edits that macOS makes of them, and the shortcuts of the
// browser's own window. Plain functions of their arguments.

import { BITS, type Chord } from "./keys.ts";

/** With Shift, each of these extends the selection instead. */
const MAC_MOVES = new Map([
  ["cmd+ArrowLeft", "moveToBeginningOfLine"],
  ["cmd+ArrowRight", "moveToEndOfLine"],
  ["cmd+ArrowUp", "moveToBeginningOfDocument"],
  ["cmd+ArrowDown", "moveToEndOfDocument"],
  ["alt+ArrowLeft", "moveWordLeft"],
  ["alt+ArrowRight", "moveWordRight"],
  ["alt+ArrowUp", "moveToBeginningOfParagraph"],
  ["alt+ArrowDown", "moveToEndOfParagraph"],
  ["ctrl+a", "moveToBeginningOfParagraph"],
  ["ctrl+e", "moveToEndOfParagraph"],
  ["ctrl+b", "moveBackward"],
  ["ctrl+f", "moveForward"],
  ["ctrl+p", "moveUp"],
  ["ctrl+n", "moveDown"],
]);

const MAC_EDITS = new Map([
  ["cmd+a", "selectAll"],
  ["cmd+c", "copy"],
  ["cmd+x", "cut"],
  ["cmd+v", "paste"],
  ["cmd+shift+v", "pasteAndMatchStyle"],
  ["cmd+z", "undo"],
  ["cmd+shift+z", "redo"],
  ["cmd+Backspace", "deleteToBeginningOfLine"],
  ["cmd+Delete", "deleteToEndOfLine"],
  ["alt+Backspace", "deleteWordBackward"],
  ["alt+Delete", "deleteWordForward"],
  ["ctrl+h", "deleteBackward"],
  ["ctrl+d", "deleteForward"],
  ["ctrl+k", "deleteToEndOfParagraph"],
  ["ctrl+t", "transpose"],
]);

/**
 * The window's shortcuts, by what to do instead. `mod` is cmd, and ctrl too but on macOS. A browser keeps the
 * `reserved` ones from every page; the others are the page's if it takes them.
 */
const WINDOW_SHORTCUTS: { chords: string; instead: string; reserved?: true; notOnMac?: true }[] = [
  { chords: "mod+t mod+n mod+shift+t mod+shift+n", instead: "Use tabs_create_mcp for a new tab.", reserved: true },
  { chords: "mod+w mod+shift+w mod+F4 alt+F4", instead: "Use tabs_close_mcp to close a tab.", reserved: true },
  {
    chords: "ctrl+Tab ctrl+shift+Tab ctrl+PageUp ctrl+PageDown",
    instead: "To work in another tab, pass its tabId from tabs_context_mcp.",
    reserved: true,
  },
  {
    chords: "mod+1 mod+2 mod+3 mod+4 mod+5 mod+6 mod+7 mod+8 mod+9",
    instead: "To work in another tab, pass its tabId from tabs_context_mcp.",
  },
  { chords: "F5 shift+F5 mod+F5 mod+r mod+shift+r", instead: 'Use navigate with the url "reload".' },
  { chords: "alt+ArrowLeft", instead: 'Use navigate with the url "back".', notOnMac: true },
  { chords: "alt+ArrowRight", instead: 'Use navigate with the url "forward".', notOnMac: true },
  { chords: "cmd+[", instead: 'Use navigate with the url "back".' },
  { chords: "cmd+]", instead: 'Use navigate with the url "forward".' },
  { chords: "mod+l F6", instead: "Use navigate to go to an address." },
  { chords: "mod+f mod+g F3", instead: "Use find or get_page_text to search the page." },
  { chords: "mod+p mod+s", instead: "Use the computer action save_pdf to keep the page." },
  { chords: "mod+= mod++ mod+shift++ mod+- mod+0", instead: "Use the computer action zoom, or resize_window." },
  { chords: "F11", instead: "Use resize_window to change the page's size." },
  {
    chords: "F12 ctrl+shift+i ctrl+shift+j alt+cmd+i alt+cmd+j",
    instead: "Use read_console_messages, read_network_requests or javascript_tool.",
  },
];

/** A chord in the one spelling that the tables use. */
function spell({ modifiers, key: { key } }: Chord) {
  const names = Object.entries({ ctrl: BITS.Control, alt: BITS.Alt, cmd: BITS.Meta, shift: BITS.Shift });
  const held = names.filter(([, bit]) => modifiers & bit).map(([name]) => name);
  return [...held, key.length === 1 ? key.toLowerCase() : key].join("+");
}

/**
 * The edit that macOS makes of a chord. There the system does that, and the debugger's keys never pass through it.
 * Chords with cmd mean nothing elsewhere, so they work on every system.
 */
export function editFor(chord: Chord, mac: boolean) {
  if (!mac && !(chord.modifiers & BITS.Meta)) return undefined;
  const spelled = spell(chord);
  const move = MAC_MOVES.get(spelled.replace("shift+", ""));
  return move ? `${move}${chord.modifiers & BITS.Shift ? "AndModifySelection" : ""}` : MAC_EDITS.get(spelled);
}

/** What to do instead, if the chord is a shortcut of the browser's window, which no key from the debugger reaches. */
export function windowShortcut(chord: Chord, mac: boolean) {
  const spelled = spell(chord);
  const spellings = [spelled, spelled.replace(mac ? /^cmd\+/ : /^(cmd|ctrl)\+/, "mod+")];
  const found = WINDOW_SHORTCUTS.find(
    ({ chords, notOnMac }) => !(mac && notOnMac) && chords.split(" ").some((one) => spellings.includes(one)),
  );
  return found && { name: spelled, instead: found.instead, reserved: found.reserved ?? false };
}

/** Whether this is ctrl with a letter, which an agent that does not know the system may mean as cmd. */
export function mayMeanCmd(chord: Chord) {
  return /^ctrl\+(shift\+)?[a-z]$/.test(spell(chord));
}
