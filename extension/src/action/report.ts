// Words the report of what an action changed: the most important first, within a budget, and the rest counted.

import { clip } from "../result.ts";

/** `more`: how many lines were left out. `isPartial`: there are others, which were not counted. */
export type Entry = { kind: keyof typeof HEADINGS; lines: string[]; more?: number; isPartial?: boolean };

export const NOTHING = "Nothing changed.";
export const NOTHING_SEEN =
  "No change was seen, but the page is too large to watch its distant parts for changes of style.";
const MOST_CHARS = 1500;
const LONGEST_LINE = 400;
/** Each kind gets this many lines before any gets more, so that a long list cannot crowd out an error. */
const FIRST_LINES = 3;

/** In order of importance. The lines of a kind with no heading are sentences. */
const HEADINGS = {
  failed: "Failed requests:",
  thrown: "Uncaught errors:",
  alert: "Alerts and dialogs:",
  field: "Fields:",
  page: "The page begins:",
  unlike: "Leaving out what the last page had:",
  appeared: "Appeared:",
  framed: "A frame begins:",
  changed: "Changed:",
  gone: "Gone:",
  moved: "Moved:",
  brief: "Shown for a moment:",
  redrawn: "Drawn again, with new refs:",
  restyled: "Changed only in style:",
  note: "",
  /** It has no lines, and says that only part of a large page was watched for changes of style. */
  unwatched: "",
};

/** Empty if there is nothing to tell. */
export function wordReport(entries: Entry[]) {
  const sections = Object.entries(HEADINGS)
    .map(([kind, heading]) => {
      const own = entries.filter((entry) => entry.kind === kind);
      const lines = own.flatMap((entry) => entry.lines).map((line) => (heading ? "  " : "") + shorten(line));
      return { heading, lines, shown: 0 };
    })
    .filter(({ lines }) => lines.length);
  let room = MOST_CHARS;
  for (const most of [1, FIRST_LINES, Infinity]) {
    for (const section of sections) {
      for (const line of section.lines.slice(section.shown, most)) {
        const cost = line.length + 1 + (section.shown ? 0 : section.heading.length + 1);
        if (cost > room) break;
        room -= cost;
        section.shown += 1;
      }
    }
  }
  const unlisted = entries.reduce((sum, { more = 0 }) => sum + more, 0);
  const left = sections.reduce((sum, { lines, shown }) => sum + lines.length - shown, sections.length && unlisted);
  const lines = sections.flatMap(({ heading, lines, shown }) => (shown ? [heading, ...lines.slice(0, shown)] : []));
  const atLeast = entries.some(({ isPartial }) => isPartial) ? ", at least" : "";
  if (left)
    lines.push(
      `[${left} more ${left === 1 ? "line is" : "lines are"} left out${atLeast}. Call read_page for the rest.]`,
    );
  return lines.filter(Boolean).join("\n");
}

/** Leaves out the line of a field, where it would only repeat the value that the action's own sentence gives. */
export function withoutEchoes(entries: Entry[], sentence: string) {
  // A name that stands before a ref is no value.
  const told: string[] =
    sentence
      .replace(/"(?:[^"\\]|\\.)*"( \[ref_)?/g, (quoted, isName) => (isName ? "" : quoted))
      .match(/"(?:[^"\\]|\\.)*"|\b(?:un)?checked\b/g) ?? [];
  if (sentence.includes("Set the password.")) told.push("type=password");
  return entries.filter(({ kind, lines: [line = ""] }) => {
    const details = line.slice(line.search(/\[ref_\d+\]/));
    if (kind !== "field" || /\binvalid\b/.test(details)) return true;
    const at = told.findIndex((value) => details.includes(value.startsWith('"') ? ` value=${value}` : ` ${value}`));
    // Another field that came to hold the same is news.
    if (at >= 0) told.splice(at, 1);
    return at < 0;
  });
}

/** Cuts the text of a long line, and keeps its ref. */
function shorten(line: string) {
  if (line.length <= LONGEST_LINE) return line;
  const at = line.lastIndexOf(" [ref_");
  return at > LONGEST_LINE
    ? `${clip(line, LONGEST_LINE, '…"')}${clip(line.slice(at), 100)}`
    : clip(line, Math.max(LONGEST_LINE, at + 20));
}
