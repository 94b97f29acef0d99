// `form_input` on text fields, editors and checkboxes.

import { eventsHeardBy } from "../../driver/listeners.ts";
import { Failure, ignore } from "../../failure.ts";
import type { Field } from "../../page/fields/field.ts";
import { clip } from "../../result.ts";
import { SELECT_ALL, press } from "../keyboard.ts";
import { parseChord } from "../keys.ts";
import type { Action } from "../perform.ts";
import { change } from "./change.ts";
import { enterText } from "./entry.ts";
import { KeyGuard, type Seen, giveFocus, inspect } from "./focus.ts";
import { holdsOnly, keepsLayout } from "./held.ts";
import { dateAsShown, storedValue } from "./text.ts";

export interface Request {
  seen: Seen;
  /** The call's ref. */
  name: string;
  /** That ref, as the page knows it. */
  key: number | undefined;
  value: string | number | boolean | string[];
  /** What a name means that is one option's value and another's label. */
  prefers: "value" | "label";
  action: Action;
}

export interface Filling {
  done: string;
  /** A sentence to add, with a space before it. */
  remark?: string;
  /** The element to read back, if it is not the one that was named. */
  seen?: Seen;
  /** Asked once the page has settled. */
  isHeld: (field: Field) => boolean;
  /** `done` again, for a value that the page has written in its own way. */
  restate?: (field: Field) => string;
}

const MOST_SHOWN = 200;
const YES = /^(true|1|on|yes|checked)$/i;
const NO = /^(false|0|off|no|unchecked)$/i;
/** A mask's empty places, or digits that it has put into groups. */
const MASKED = /^\P{L}*(__|\d[ ()/-]+\d)\P{L}*$/u;
const NUMBER = /^(?=.*\d)\P{L}{1,40}$/u;

export async function fillField(request: Request): Promise<Filling> {
  const { element, field } = request.seen;
  const given = single(request);
  if (field.secret) element.page.call.passwords.add(given);
  if (field.kind === "line" && /[\r\n]/.test(given.trim()))
    throw new Failure("The field takes one line, and would run these together. Pass the text without line breaks.");
  const date = field.kind === "line" ? dateAsShown(field.placeholder, given) : undefined;
  const stored = field.kind === "stored" ? storedValue(field.type, given) : undefined;
  const text = date ?? stored ?? given;
  if (!(await takesOnlyKeys(request.seen, text))) return finishField(request, await change(element, "setValue", text));
  await retype(request, text);
  return valued(field, text);
}

/** A mask for numbers may build its value from the keys, show any text meanwhile, and put its own back once it is left. */
export async function takesOnlyKeys({ element, field }: Seen, text: string) {
  const fits = field.maxLength < 0 || text.length <= field.maxLength;
  if (field.kind !== "line" || field.type === "number" || !NUMBER.test(text) || !fits) return false;
  const heard = await eventsHeardBy(element).catch(ignore);
  return heard !== undefined && heard.has("keypress") && (heard.has("blur") || heard.has("focusout"));
}

/** @param shown What the field shows once it has been given its value. */
export function hasMask({ kind, placeholder, text }: Field, given: string, shown: string) {
  const isDate = kind === "line" && dateAsShown(placeholder, given) !== undefined;
  return isDate || [placeholder, text, shown].some((one) => MASKED.test(one));
}

/** Sees to it that a text field which has just been given its value keeps that. */
export async function finishField(
  request: Request,
  { done: wanted, shown }: { done: string; shown: string },
): Promise<Filling> {
  const { element, field } = request.seen;
  // Some masks believe only keys.
  if (hasMask(field, single(request), shown)) {
    await request.action.settle();
    if (!holdsOnly(wanted, (await inspect(element)).field)) await retype(request, wanted);
  }
  return valued(field, wanted);
}

function valued(field: Field, wanted: string): Filling {
  const say = (text: string) =>
    field.secret ? "Set the password." : `The value is now ${JSON.stringify(clip(text, MOST_SHOWN, ""))}.`;
  return { done: say(wanted), isHeld: (now) => holdsOnly(wanted, now), restate: ({ text }) => say(text) };
}

export async function fillEditor(request: Request): Promise<Filling> {
  const wanted = single(request).replace(/\r\n?/g, "\n");
  await retype(request, wanted);
  const say = (text: string) => `The text is now ${JSON.stringify(clip(text, MOST_SHOWN, ""))}.`;
  return {
    done: say(wanted),
    isHeld: (now) => holdsOnly(wanted, now),
    restate: (now) => (keepsLayout(wanted, now) ? say(wanted) : `${say(now.text)} The editor changed its spacing.`),
  };
}

export const isYes = (value: Request["value"]) => YES.test(String(value));
export const isYesOrNo = (value: Request["value"]) => isYes(value) || NO.test(String(value));

export async function fillToggle(request: Request): Promise<Filling> {
  const { element, field } = request.seen;
  const wanted = single(request);
  const on = isYes(wanted);
  if (!isYesOrNo(wanted)) throw new Failure("This control takes true or false.");
  if (field.checked === on) return toggled(on, `It was ${on ? "checked" : "unchecked"} already.`);
  const { done } = await change(element, "toggle", on);
  // A box that is partly checked may go to either side first.
  if (field.checked === "mixed") {
    await request.action.settle();
    if ((await inspect(element)).field.checked === !on) await change(element, "toggle", on);
  }
  return toggled(on, done);
}

export function toggled(on: boolean, done: string): Filling {
  return { done, isHeld: ({ checked }) => checked === on };
}

/**
 * Replaces a field's text as a person would. An editor's own "select all" also reaches the lines that it has not drawn.
 */
export async function retype({ seen: field, name }: Request, text: string) {
  const seen = await giveFocus(field, name);
  const { page } = seen.element;
  const { kind, text: old, indirect } = seen.field;
  const saw = await KeyGuard.around(seen, async (guard) => {
    // In an empty field, these keys would reach past it: to the whole document, or to the tag before it.
    if (old || indirect) {
      await press(page, SELECT_ALL);
      await page.painted(seen.element.frame);
      if (kind === "editor" || !text) await press(page, parseChord("Backspace"));
    }
    // As before Enter, so that a code editor is left with no list of suggestions open.
    if (text) await enterText(await inspect(seen.element), guard, text, "Enter");
  });
  if (saw?.stopped) throw new Failure(`${name} lost the focus before it was set. Look at what took it.`);
}

function single({ value }: Request) {
  if (Array.isArray(value)) throw new Failure("Only a list of options takes an array. Pass one value.");
  return String(value);
}
