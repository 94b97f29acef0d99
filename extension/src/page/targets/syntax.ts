// How a target is written, and how its words are compared with a page's. It touches no DOM.

/** One way to read a target. With neither a name nor a role it is a selector. */
export interface Wanted {
  name?: string;
  role?: string;
  css?: string;
  /** The phrases after `in`, the outermost place first. */
  places: string[];
}

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const PLACE = new RegExp(String.raw`^(.*\S)\s+in\s+(${QUOTED})$`, "s");
const NAMED = new RegExp(String.raw`^(?:([a-z]+)\s+)?(${QUOTED})$`, "is");
/** In these scripts no space marks where a word ends. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

function unquote(quoted: string) {
  return quoted.slice(1, -1).replace(/\\(["\\])/g, "$1");
}

/** The ways to read a target, to be tried in order: a name may itself hold quotes, or be the word for a role. */
export function readingsOf(written: string): Wanted[] {
  const whole = written.trim();
  if (whole.startsWith("css=")) return [{ css: whole.slice("css=".length), places: [] }];
  const places: string[] = [];
  let head = whole;
  for (let found; (found = PLACE.exec(head)); head = found[1] ?? "") places.push(unquote(found[2] ?? ""));
  const [, role, quoted] = NAMED.exec(head) ?? [];
  const readings: Wanted[] = places.length ? [{ name: whole, places: [] }] : [];
  if (quoted) readings.push({ role: role?.toLowerCase(), name: unquote(quoted), places });
  readings.push({ name: head, places });
  if (/^[a-z]+$/i.test(head)) readings.push({ role: head.toLowerCase(), places });
  return readings;
}

/** The reverse of `readingsOf`. */
export function writeTarget(role: string, name: string, place: string) {
  const quote = (words: string) => `"${words.replace(/["\\]/g, "\\$&")}"`;
  return [role, name && quote(name), place && `in ${quote(place)}`].filter(Boolean).join(" ");
}

/** Text without what never counts: letter case, the kind of quote or space, and three dots as one character or three. */
export function plain(written: string) {
  return written
    .normalize("NFC")
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replaceAll("…", "...")
    .replace(/[\u00ad\u200b-\u200f\ufeff]/g, "")
    .replace(/\s+/g, " ")
    .trim();
}

/** A name as it is compared. A space counts only between digits, and a label's closing `:` or `*` not at all. */
export function comparable(name: string) {
  return plain(name)
    .replace(/(?<=[^\s:*：])[\s:*：]+$/, "")
    .replace(/(?<!\d) | (?!\d)/g, "");
}

/** Whether a word goes on across the place between two texts, as "1" does into "12" and "1.5". */
function runsOn(before: string, after: string) {
  const [left, right] = [before.at(-1) ?? "", after[0] ?? ""];
  if (/^[\p{L}\p{N}\p{M}_]{2}$/u.test(left + right)) return !UNSPACED.test(left + right);
  return /\d[.,:/-]\d/.test(before.slice(-2) + right) || /\d[.,:/-]\d/.test(left + after.slice(0, 2));
}

/**
 * Whether a phrase is a part of a longer name there, as "main" is of "main-old", and "a@b.com" of "a@b.com.au". A number
 * may go without its prefix, as in "ORD-12", and a word without its ending, as in "report.pdf".
 */
function isPartOfName(before: string, phrase: string, after: string) {
  const joint = /[\p{L}\p{N}][.@]\p{L}/u.test(phrase) ? "[-.@+]" : "-";
  const hasHead = new RegExp(`[\\p{L}\\p{N}]${joint}$`, "u").test(before) && !/^\d+( |$)/.test(phrase);
  return hasHead || new RegExp(`^${joint}[\\p{L}\\p{N}]`, "u").test(after);
}

/** Where a phrase stands in a text as whole words. Both are `plain`. */
export function placesOfPhrase(text: string, phrase: string) {
  const found: number[] = [];
  for (let at = phrase ? text.indexOf(phrase) : -1; at >= 0; at = text.indexOf(phrase, at + 1)) {
    const end = at + phrase.length;
    const [before, after] = [text.slice(Math.max(0, at - 2), at), text.slice(end, end + 2)];
    const isCut = runsOn(before, text.slice(at, at + 2)) || runsOn(text.slice(Math.max(0, end - 2), end), after);
    if (!isCut && !isPartOfName(before, phrase, after)) found.push(at);
  }
  return found;
}

/** How near a name is to the one that was asked for, from 0 to 1, by the pairs of letters that they share. */
export function likeness(name: string, wanted: string) {
  const pairsOf = (written: string) => {
    const padded = ` ${plain(written).slice(0, 100)} `;
    return new Set(Array.from({ length: padded.length - 1 }, (_, at) => padded.slice(at, at + 2)));
  };
  const [a, b] = [pairsOf(name), pairsOf(wanted)];
  return (2 * [...a].filter((pair) => b.has(pair)).length) / (a.size + b.size);
}
