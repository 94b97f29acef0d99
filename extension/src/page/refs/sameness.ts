// Whether a node is still the thing that it was when it was read. Lists reuse their nodes for other records,
// so a changed name, or changed leading text in its row, makes it another thing. A counter, a clock and a
// toggle's label do not. Where that is in doubt it is another thing: a refusal costs one more reading, and a
// wrong click may cost a record. This touches no DOM, so it is tested without a browser.

/** What a row, a card or a small dialog says. */
export interface Row {
  /** Its first pieces of text. */
  texts: string[];
  /** What else tells it apart: the values of its fields, and where its links go. */
  rest: string;
  /** The id that the page gave its record, if any. */
  key: string;
}

const NUMBER = /\d+(?:[.,:]\d+)*/g;
const AGO = /\b(just now|(a few|an?|\d+) ?(s|m|h|d|sec|second|min|minute|hr|hour|day|week|month|year|moment)s? ago)\b/g;
/** The ways in which numbers that count or measure are written, unlike those that name a record. */
const COUNTING = [
  /\d+:\d\d(:\d\d)?(\.\d+)?( ?[ap]m\b)?/gi,
  /\d[\d.,]*( ?[-–] ?\d[\d.,]*)? ?(of|\/) ?\d[\d.,]*(?![\d/])/g,
  /[([]\d[\d.,]*\+?[)\]]/g,
  /[$€£¥] ?\d[\d.,]*|\d[\d.,]* ?[$€£¥%]/g,
  /(?<![#\w-])(?<!\b(?:order|invoice|ticket|issue|item|row|record|user|task|job|room|no\.?) )\d{1,3}([.,]\d+)* ?(?=\p{L})/giu,
  /(?<=\b(count|counter|total|score|qty|quantity|cart|basket|inbox|unread|clicked|like|in|\p{L}+s):? )\d[\d.,]*/giu,
];
const TOGGLES = [
  "play pause resume stop start paused playing running stopped",
  "show hide more less fewer expand collapse open close view see read all",
  "on off enable disable enabled disabled",
  "add added remove removed in",
  "yes no",
  "light dark",
  "enter exit",
  "join joined leave",
  "edit done save",
  "ascending descending sorted",
  "active inactive activate deactivate",
  "connect disconnect connected",
].map((words) => new Set(`${words} to from turn`.split(" ")));

/** Text with a mark for each number that `patterns` find. */
function without(written: string, patterns: RegExp[]) {
  const marked = patterns.reduce(
    (rest, pattern) => rest.replace(pattern, "\0"),
    written.toLowerCase().replace(AGO, "\0"),
  );
  return marked.replace(/\0\s*(\p{L}+?)s?(?!\p{L})/gu, "\0$1").replace(/\s*\0\s*/g, "\0");
}

/** Text without its numbers. */
export function shapeOf(written: string) {
  return without(written, [NUMBER]);
}

function onlyCounts(before: string, now: string) {
  // A count often shows only once it is above zero.
  const [a, b] = [before, now].map((written) => without(written, COUNTING).replace(/\0/g, " ").trim());
  return a === b;
}

/** Whether two labels are the two sides of one toggle: "Follow Ann" and "Unfollow Ann", "Play" and "Pause". */
function toggles(before: string, now: string) {
  const [a = [], b = []] = [before, now].map((written) => [
    ...(without(written, COUNTING).match(/[\p{L}\p{N}]+/gu) ?? []),
  ]);
  const [gone, come] = [a.filter((word) => !b.includes(word)), b.filter((word) => !a.includes(word))];
  if (!gone.length && !come.length) return a.join() === b.join();
  if (gone.length && come.length && TOGGLES.some((words) => [...gone, ...come].every((word) => words.has(word))))
    return true;
  const stem = (word: string) =>
    word
      .replace(/^(un|de(?=sel))/, "")
      .replace(/(ing|ed|e)$/, "")
      .replace(/(.)\1$/, "$1");
  const [from, to] = [gone[0], come[0]];
  if (!from || !to || /\d/.test(from) || stem(from) !== stem(to)) return false;
  return gone.length === 1 || come.length === 1;
}

/**
 * @param kind `numbersTell`: a neighbour's name differed from this one only in its numbers, as the days of a calendar
 * do.
 */
export function isSameName(
  before: string,
  now: string,
  { isToggle, numbersTell }: { isToggle: boolean; numbersTell: boolean },
) {
  if (before === now) return true;
  const numbersOf = (written: string) => written.match(NUMBER)?.join();
  if (numbersTell && numbersOf(before) !== numbersOf(now)) return false;
  const isBare = (written: string) => !/\p{L}/u.test(written);
  if (isBare(before) && isBare(now) && shapeOf(before) === shapeOf(now)) return true;
  return onlyCounts(before, now) || (isToggle && toggles(before, now));
}

/** How many of a row's texts name it: up to the first with a letter, and on until no neighbour begins so. */
function leadOf({ texts }: Row, neighbours: Row[]) {
  let length = texts.findIndex((written) => /\p{L}/u.test(written.toLowerCase().replace(AGO, ""))) + 1 || texts.length;
  // Rows often begin with their place in the list, which stays when the record goes.
  const start = /^\d+\.?$/.test(texts[0] ?? "") && Number.parseInt(texts[0] ?? "") < 1000 ? 1 : 0;
  const begins = (other: Row) => texts.slice(start, length).every((written, at) => other.texts[start + at] === written);
  while (length < texts.length && neighbours.some(begins)) length += 1;
  return length;
}

/** @param whole Whether all of its text names it, as with a question in a dialog. */
export function isSameRow(before: Row, neighboursBefore: Row[], now: Row, neighboursNow: () => Row[], whole: boolean) {
  const allOf = ({ texts, rest }: Row) => `${texts.join("\n")}\n${rest}`;
  if (before.key && now.key && before.key !== now.key) return false;
  const [said, says] = [allOf(before), allOf(now)];
  if (said === says) return true;

  // A record that has gone to another row, or come from one, shows that the rows are reused.
  const [were, are] = [neighboursBefore.map(allOf), neighboursNow().map(allOf)];
  if ((are.includes(said) && !were.includes(said)) || (were.includes(says) && !are.includes(says))) return false;

  const lead = before.texts.slice(0, whole ? Infinity : leadOf(before, neighboursBefore));
  const shapeAt = ({ texts }: Row) => shapeOf(texts.slice(0, lead.length).join("\n"));
  const numbersTell = neighboursBefore.some((other) => shapeAt(other) === shapeAt(before));
  const othersStayed = were.length > 0 && were.join() === are.join();
  const matches = (old: string, present: string | undefined): boolean => {
    if (present === undefined) return false;
    // A number on its own may be the record's, unless nothing else in the list has changed.
    if (old !== present && /^#?\d+$/.test(old) && !othersStayed) return false;
    return isSameName(old, present, { isToggle: !whole && lead.length > 1 && old !== lead.at(-1), numbersTell });
  };
  // The pointer's arrival can add a piece of text, such as a handle or a hint.
  let spare = Math.max(0, now.texts.length - before.texts.length);
  let at = 0;
  return lead.every((old) => {
    while (!matches(old, now.texts[at++])) if (spare-- <= 0) return false;
    return true;
  });
}
