// Whether a field holds what it was given, and the words for it. A page may write a value in its own way, as a mask
// does, but one that drops or changes a part of it does not hold it. Plain functions of their arguments.

import { dayIn } from "../../page/fields/dates.ts";
import type { Field } from "../../page/fields/field.ts";
import { clip } from "../../result.ts";

export interface Verdict {
  /** `cut`: the field took as much as its stated length allows. */
  outcome: "held" | "cut" | "lost";
  /** A sentence, or nothing where the field holds just what was typed. */
  remark: string;
}

const MOST_SHOWN = 200;

const lettersAndDigits = (text: string) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]/gu, "");

const withoutSpace = (text: string) => text.replace(/[\s\u200b]/g, "");

/** A hidden number, such as a card's, may have a mask. Any other secret counts only exactly. */
const isPassword = ({ secret, text }: Field) => secret && /\p{L}/u.test(text);

const withoutIdleZeros = (number: string) =>
  number.replace(/^(-?)0+(?=\d)/, "$1").replace(/(\.\d*[1-9])0+$|\.0+$/, "$1");

/** The numbers that an amount such as `$1,250.00` or `1.250,00 €` may mean. */
function amountsIn(text: string) {
  const [, sign = "", digits = ""] = /^\p{Sc}?(-?)\p{Sc}?(\d[\d.,]*)[\p{Sc}%]?$/u.exec(withoutSpace(text)) ?? [];
  return [
    /^(\d+|\d{1,3}(,\d{2,3})*,\d{3})(\.\d+)?$/.test(digits) && digits.replaceAll(",", ""),
    /^(\d+|\d{1,3}(\.\d{3})+)(,\d+)?$/.test(digits) && digits.replaceAll(".", "").replace(",", "."),
  ].flatMap((reading) => (reading ? [withoutIdleZeros(sign + reading)] : []));
}

/** Whether the digits of two texts mean other numbers, whatever stands around them. */
function changesNumber(wanted: string, held: string) {
  // A code's first zeros are part of it.
  if (/^0\d{2,}$/.test(wanted.trim())) return !lettersAndDigits(held).includes(wanted.trim());
  const numbersIn = (text: string) => text.match(/((?<![\p{L}\d])-)?\d([\d.,]*\d)?/gu) ?? [];
  const [asked, shown] = [numbersIn(wanted), numbersIn(held)];
  if (asked.length !== 1 || shown.length !== 1) return false;
  const [meant, read] = [amountsIn(asked[0]), amountsIn(shown[0])];
  if (meant.length && read.length) return !read.includes(meant[0] ?? "");
  // Such as a version, or a machine's address.
  return asked[0].includes(".") && shown[0].includes(".") && asked[0] !== shown[0];
}

/** Whether `held` is `wanted`, perhaps with a mask's punctuation, in another case, or written as an amount. */
export function sameValue(wanted: string, held: string) {
  if (wanted.trim() === held.trim()) return true;
  if (changesNumber(wanted, held)) return false;
  const [asked, shown] = [amountsIn(wanted), amountsIn(held)];
  if (asked.length && shown.length) return shown.includes(asked[0] ?? "");
  // A mask adds and drops punctuation among digits. In words, a full stop or a hyphen is part of the value.
  const idle = /\p{L}{3}|@/u.test(wanted) && !/\d{3}/.test(wanted) ? /[\s\p{Cf}]/gu : /[\s\p{Cf}()/.,:_+-]/gu;
  const core = (text: string) => text.toLowerCase().replace(idle, "");
  return core(wanted) === core(held) && (core(wanted) !== "" || wanted === "");
}

/** Whether `held` is the phone number `wanted`, after a country's code that is part of the mask. */
function hasCountryCode(wanted: string, held: string) {
  const digits = lettersAndDigits(wanted);
  return /^\d{7,}$/.test(digits) && new RegExp(`^\\+\\d{1,3}${digits}$`).test(held.replace(/[\s().-]/g, ""));
}

/** Whether `held` is the bare date `wanted`, written in another way. */
function isSameDay(wanted: string, held: string) {
  return /^\d{4}-\d\d-\d\d$/.test(wanted) && dayIn(held) === wanted;
}

/**
 * Whether an editor shows the text with its line breaks and indents. Empty lines are not counted, as editors draw them
 * in too many ways.
 */
export function keepsLayout(text: string, editor: Field) {
  const lines = (any: string) => any.replaceAll("\u00a0", " ").replace(/\s*\n/g, "\n").trimEnd();
  return editor.code || lines(editor.text).includes(lines(text).replace(/^\n/, ""));
}

/** Whether a mask or a completion has put something around the text, or into it, without changing it. */
function surrounds(typed: string, held: string) {
  if (amountsIn(typed).length && amountsIn(held).length) return false;
  const digits = !/\p{L}/u.test(typed) && lettersAndDigits(typed);
  return digits ? lettersAndDigits(held).includes(digits) : keepsLastWord(typed, held);
}

/** Whether `held` has the text somewhere with no letters added to its last word, as "Pineapple" has not "Pine". */
function keepsLastWord(typed: string, held: string) {
  const after = held.toLowerCase().split(typed.toLowerCase()).slice(1);
  return after.some((rest) => !/^\p{L}\p{L}/u.test(typed.slice(-1) + rest));
}

/** `The field holds "…"`, without a full stop. */
export function holds({ text, secret }: Pick<Field, "text" | "secret">) {
  if (!text) return "The field is empty";
  if (secret) return `The field holds ${[...text].length} hidden characters`;
  return `The field holds ${JSON.stringify(clip(text, MOST_SHOWN))}`;
}

export function judgeTyping(typed: string, before: Field, after: Field): Verdict {
  if (after.kind === "editor") return judgeEditor(typed, before, after);
  const [head, tail] = [before.text.slice(0, before.start), before.text.slice(before.end)];
  const held = after.text;
  if (held === head + typed + tail) return { outcome: "held", remark: "" };
  const shown = holds(after);
  const room = after.maxLength - head.length - tail.length;
  if (room > 0 && room < typed.length && held.toLowerCase() === (head + typed.slice(0, room) + tail).toLowerCase())
    return { outcome: "cut", remark: `${shown}, as it takes at most ${after.maxLength} characters.` };

  const rewritten = held !== before.text || before.start !== before.end;
  const reworded = sameValue(head + typed + tail, held) || sameValue(typed, held) || surrounds(typed, held);
  // A field of tags takes each finished tag out of its text.
  const madeTags =
    after.around !== before.around && /[,;]/.test(typed) && held.trim() === typed.split(/[,;]/).at(-1)?.trim();
  if (!isPassword(after) && ((rewritten && reworded) || madeTags)) return { outcome: "held", remark: `${shown}.` };
  return { outcome: "lost", remark: `${shown}, so the page refused, changed or took away what was typed.` };
}

function judgeEditor(typed: string, before: Field, after: Field): Verdict {
  const changed = after.text !== before.text || after.around !== before.around || before.start !== before.end;
  const grown = withoutSpace(after.text).length - withoutSpace(before.text).length > withoutSpace(typed).length;
  if (grown && !after.code && after.text.includes(typed) && !keepsLastWord(typed, after.text))
    return { outcome: "lost", remark: `${holds(after)}, so the editor completed what was typed.` };
  if (!typed.trim() || (changed && editorShows(typed, after) && keepsLayout(typed, after)))
    return { outcome: "held", remark: "" };
  if (after.indirect)
    return { outcome: "held", remark: "This editor does not show whether it took them, so take a screenshot to see." };
  const words = lettersAndDigits(typed);
  if (changed && lettersAndDigits(after.text).includes(words))
    return { outcome: "held", remark: `The editor laid the text out in its own way. ${holds(after)}.` };
  return { outcome: "lost", remark: `${holds(after)}, so the editor refused, changed or took away what was typed.` };
}

/** A code editor draws only the lines in view, so there the last line stands for all. */
function editorShows(text: string, editor: Field) {
  const sought = editor.code ? (text.trimEnd().split("\n").at(-1) ?? "").slice(-60) : text;
  return [editor.text, editor.indirect ? editor.around : ""].some((shown) =>
    withoutSpace(shown).includes(withoutSpace(sought)),
  );
}

/** Whether `wanted` is all that the field holds. */
export function holdsOnly(wanted: string, field: Field) {
  if (isPassword(field)) return wanted === field.text;
  if (field.kind !== "editor") return [sameValue, hasCountryCode, isSameDay].some((test) => test(wanted, field.text));
  const whole = withoutSpace(wanted);
  if (!field.code) return whole === withoutSpace(field.text);
  return editorShows(wanted, field) && field.text.split("\n").every((line) => whole.includes(withoutSpace(line)));
}

/** Whether `label` stands in `text` as whole words, so that "Niger" is not found in "Nigeria". */
export function mentions(text: string, label: string) {
  const words = (any: string) =>
    ` ${any
      .toLowerCase()
      .replace(/[^\p{L}\p{M}\p{N}]+/gu, " ")
      .trim()} `;
  return words(label).trim() ? words(text).includes(words(label)) : text.includes(label);
}
