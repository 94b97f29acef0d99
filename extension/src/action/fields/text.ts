// What a text means for the field that it goes into. Plain functions of their arguments.

import type { Field } from "../../page/fields/field.ts";

const WORD = String.raw`[@#/]?[\p{L}\p{M}\p{N}]+[,.!?]?`;
const PROSE = new RegExp(String.raw`^(?!\d+\. ) ?${WORD}( ${WORD})* ?$`, "u");

/** Takes from the start of `text` what belongs in one field, and the key that follows it. */
export function nextPart(text: string, severalLines: boolean): { part: string; key?: "Enter" | "Tab"; rest: string } {
  const end = text.search(severalLines ? /\n$/ : /[\n\t]/);
  if (end < 0) return { part: text, rest: "" };
  return { part: text.slice(0, end), key: text[end] === "\n" ? "Enter" : "Tab", rest: text.slice(end + 1) };
}

/**
 * Whether an editor can be given `text` key by key. Editors act on brackets, quotes, list marks and line breaks, and
 * in a code editor a typed word opens a list from which Enter would choose.
 */
export function safeAsKeys(text: string, { code, beforeEnter }: { code: boolean; beforeEnter: boolean }) {
  return code ? !beforeEnter && /^[\p{L}\p{M}\p{N}_]+$/u.test(text) : PROSE.test(text);
}

/**
 * The value that a date or time field stores for `text`, if `text` is written in a way that has only one meaning.
 * @param type The field's.
 */
export function storedValue(type: string, text: string): string | undefined {
  const written = text.trim();
  if (type === "range" || type === "color") return written;
  if (type === "datetime-local") {
    const [, date, time = ""] = /^(\d{4}-\d\d-\d\d)[T ](.+)$/.exec(written) ?? [];
    const stored = storedValue("time", time);
    return stored && `${date}T${stored}`;
  }
  if (type !== "time") return /^\d{4}-(W\d\d|\d\d(-\d\d)?)$/.test(written) ? written : undefined;
  const [, hours, rest, half] = /^(\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?)\s*(?:([ap])\.?m\.?)?$/i.exec(written) ?? [];
  if (!hours) return undefined;
  const hour = half && Number(hours) <= 12 ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  return `${String(hour).padStart(2, "0")}${rest}`;
}

/**
 * A whole date in the order that a placeholder such as `MM/DD/YYYY` or `TT.MM.JJJJ` shows, if `text` is a date
 * in that order already or is written like 2030-12-31.
 */
export function dateAsShown(placeholder: string, text: string) {
  const pattern = placeholder.replace(/\p{Cf}/gu, "").trim();
  const parts = /^((\p{L})\2+)[./-]((\p{L})\4+)[./-]((\p{L})\6+)$/u.test(pattern) && pattern.split(/[./-]/);
  if (!parts || !/mm/i.test(pattern) || String(parts.map(({ length }) => length).sort()) !== "2,2,4") return undefined;
  const [, year = "", month = "", day] = /^(\d{4})-(\d\d)-(\d\d)$/.exec(text) ?? [];
  if (day) return pattern.replace(/\p{L}+/gu, (part) => (part.length === 4 ? year : /mm/i.test(part) ? month : day));
  return text.replace(/\d/g, "0") === pattern.replace(/\p{L}/gu, "0") ? text : undefined;
}

/** Each line as a paragraph, for editors that would drop the empty lines of plain text. */
export function asParagraphs(text: string) {
  const escape = (line: string) => line.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return text
    .split("\n")
    .map((line) => `<p style="white-space: pre-wrap">${escape(line) || "<br>"}</p>`)
    .join("");
}

/**
 * Where the page has added to what was typed, as one that closes brackets does: the range that should be just `typed`.
 */
export function paddedRange(typed: string, { text, start, end }: Pick<Field, "text" | "start" | "end">, held: string) {
  const range = { start, end: held.length - (text.length - end) };
  if (range.end - start <= typed.length || !held.startsWith(text.slice(0, start)) || !held.endsWith(text.slice(end)))
    return undefined;
  let found = 0;
  for (let at = start; at < range.end; at++) if (held[at] === typed[found]) found++;
  return found === typed.length ? range : undefined;
}

/** Whether the page has gone on from what was typed with letters of its own, and selected those. */
export function isCompleted(typed: string, before: Field, { kind, text, selected, start, end }: Field) {
  if (!/[\p{L}\p{N}]/u.test(selected)) return false;
  const plain = (any: string) => any.replace(/\s/g, "").toLowerCase();
  if (kind === "editor") return plain(text).includes(plain(typed + selected));
  const isAdded = text.slice(end) === before.text.slice(before.end);
  return isAdded && plain(text.slice(0, start)) === plain(before.text.slice(0, before.start) + typed);
}
