// Puts text into one field, in the way that gets it there unchanged.
//
//   A field of one line     Key by key, so that masks, boxes and suggestions work.
//   A text area             Key by key, but line breaks and tabs are inserted. What the page adds is taken out again.
//   An editor               Plain words key by key. Anything else as a paste, which editors do not indent or complete.
//   A date or a time        Stored whole, as the order of its parts on screen depends on the person's language.

import { awakeNow } from "../../clock.ts";
import { Failure } from "../../failure.ts";
import { commitAct } from "../gate.ts";
import { SELECT_ALL, insert, press, pressKey } from "../keyboard.ts";
import { UNIDENTIFIED, parseChord, strokesFor } from "../keys.ts";
import { change } from "./change.ts";
import { type KeyGuard, type Seen, inspect } from "./focus.ts";
import { asParagraphs, dateAsShown, isCompleted, paddedRange, safeAsKeys, storedValue } from "./text.ts";

export interface Entry {
  /** As it was entered, which for a date may not be as it was given. */
  text: string;
  before: Seen;
  /** Those that took it: more than one where the page moved on from box to box. */
  fields: Seen[];
  keptFocus: boolean;
}

/** Longer text is inserted whole, as keys cost milliseconds each. */
const MOST_KEYSTROKES = 500;
const MOST_TYPED_LINES = 10;
/** More lines than this take the browser too long to insert. */
const MOST_INSERTED_LINES = 100;
/** On a page that is slow to handle keys, what is left after this long is inserted whole. */
const MOST_TYPING_MS = 20_000;
/** How long an editor may take to show what was pasted. */
const PASTE_MS = 2000;
const TAKES_TEXT = /^(line|lines|editor)$/;
const PAIRED = /[([{<"'`]/;

/**
 * @param seen The field, which has the focus.
 * @param then The key that is to follow.
 */
export async function enterText(seen: Seen, guard: KeyGuard, given: string, then?: "Enter" | "Tab"): Promise<Entry> {
  const { element, field } = seen;
  const { page } = element;
  const entry = { text: given, before: seen, fields: [seen], keptFocus: true };
  const replacing = { element, field: { ...field, start: 0, end: field.text.length } };

  if (field.kind === "stored") {
    const stored = storedValue(field.type, given);
    if (stored !== undefined) {
      await change(element, "setValue", stored);
      return { ...entry, text: stored, before: replacing };
    }
    if (!/^[\d\s/.:,-]*([ap]m?)?$/i.test(given))
      throw new Failure(`${field.label} takes a date or a time. Write it like 2030-12-31 or 23:59.`);
    // A space would open the browser's calendar.
    return { ...entry, ...(await typeKeys(seen, guard, given.replace(/\s/g, ""), then)) };
  }

  const date = field.kind === "line" ? dateAsShown(field.placeholder, given) : undefined;
  if (date) {
    await press(page, SELECT_ALL);
    return { text: date, before: replacing, ...(await typeKeys(seen, guard, date, then)) };
  }

  if (field.kind === "editor") {
    const asKeys = given.length <= MOST_KEYSTROKES && safeAsKeys(given, { ...field, beforeEnter: then === "Enter" });
    if (!asKeys && (await paste(seen, given))) {
      // Monaco applies a paste some time later, and a key that is pressed meanwhile overtakes it.
      const isApplied = ({ field: now }: Seen) => now.text !== field.text || now.around !== field.around;
      if (then && field.indirect) await page.call.poll(PASTE_MS, () => inspect(element), isApplied);
      return entry;
    }
  }
  const lineCount = given.split("\n").length;
  if ((given.length > MOST_KEYSTROKES || lineCount > MOST_TYPED_LINES) && TAKES_TEXT.test(field.kind)) {
    if (lineCount > MOST_INSERTED_LINES && !field.indirect) await replace(seen, given, field);
    else await insert(page, given);
    const state = await guard.afterKey(given, false);
    if (state?.stopped) throw lostFocus(0, given);
    return { ...entry, keptFocus: state?.held ?? false };
  }

  const typed = await typeKeys(seen, guard, given, then);
  if (typed.keptFocus && typed.fields.length === 1 && TAKES_TEXT.test(field.kind) && !field.secret) {
    // What a page adds to complete a word is selected, so a person who does not want it presses Delete.
    if (isCompleted(given, field, (await inspect(element)).field)) await press(page, parseChord("Delete"));
  }
  if (field.kind === "lines" && typed.keptFocus && PAIRED.test(given)) {
    const padded = paddedRange(given, field, (await inspect(element)).field.text);
    if (padded) await replace(seen, given, padded);
  }
  return { ...entry, ...typed };
}

async function typeKeys(seen: Seen, guard: KeyGuard, text: string, then?: string) {
  const { page } = seen.element;
  const strokes = strokesFor(text);
  let [sent, fieldCount, keptFocus, answered] = ["", 1, true, true];
  const hurryAt = awakeNow() + page.call.atMost(MOST_TYPING_MS);
  for (const stroke of strokes) {
    if (sent === text) break;
    if (!keptFocus) throw lostFocus([...sent].length, text);
    const hurries = awakeNow() > hurryAt && fieldCount === 1 && TAKES_TEXT.test(seen.field.kind);
    const { text: piece, key } = hurries ? { text: text.slice(sent.length), key: undefined } : stroke;
    // What an editor adds to a bracket could not be taken out again, so it is not shown that key.
    if (key && !(seen.field.kind === "editor" && PAIRED.test(piece))) await pressKey(page, key);
    else await insert(page, piece);
    const state = await guard.afterKey(piece, sent + piece !== text || then === "Tab");
    if (state?.stopped) throw lostFocus([...sent].length, text);
    sent += piece;
    answered = state !== undefined;
    keptFocus = state?.held ?? false;
    fieldCount = state?.fields ?? fieldCount;
  }
  const fields = [];
  for (let index = 0; answered && index < fieldCount; index++) {
    const element = await guard.field(index).catch(() => undefined);
    if (element) fields.push({ element, field: seen.field });
  }
  return { fields: fields.length ? fields : [seen], keptFocus };
}

/** Gives whether the editor took the text. */
async function paste({ element, field }: Seen, text: string) {
  const plain = { "text/plain": text };
  const losesLines = field.dropsEmptyLines && /^\n|\n\n/.test(text);
  const taken =
    (losesLines && (await commitAct(element, "value", "offerPaste", { ...plain, "text/html": asParagraphs(text) }))) ||
    (await commitAct(element, "value", "offerPaste", plain));
  // For a page that learns of changes from keys.
  if (taken) await pressKey(element.page, UNIDENTIFIED);
  return taken;
}

function replace({ element }: Seen, text: string, { start, end }: { start: number; end: number }) {
  return pressKey(element.page, UNIDENTIFIED, () => commitAct(element, "value", "insertAtOnce", text, { start, end }));
}

function lostFocus(count: number, text: string) {
  return new Failure(
    `The field lost the focus after ${count} of its ${[...text].length} characters, and the rest was typed nowhere. Look at what took the focus, then type into the field by its ref.`,
  );
}
