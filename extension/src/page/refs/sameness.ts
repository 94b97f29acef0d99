// Whether a row still shows the record that it showed when it was read. Lists reuse their nodes for other records,
// so a row is known by its key: the first text that tells it from its neighbours. The rest may change freely.
// Where the key is in doubt it takes in more text: a refusal costs one more step, and a wrong click may cost a record.
// This touches no DOM, so it is tested without a browser.

/** What a row, a card or a small dialog says. */
export interface Row {
  /** Its first pieces of text. */
  texts: string[];
  /** For each text, where in the row it stands. Texts of different rows with the same column are compared. */
  columns: string[];
  /** What else tells it apart: the values of its fields, and where its links go. */
  rest: string;
  /** The id that the page gave its record, if any. */
  id: string;
  /** What `allOf` gives, once it has been asked. */
  all?: string;
}

/** A column names records if at least this share of the rows have a text of their own in it. A status has fewer. */
const NAMING_SHARE = 0.8;

export function withoutSpacing(written: string) {
  return written.replace(/\s+/g, "");
}

/** Whether a column only numbers the places of a list. Such a number stays when the record goes. */
function countsPlaces(column: string[]) {
  const numbers = column.flatMap((written) => (/^\D?\d+\D?$/.test(written) ? Number(written.replace(/\D/g, "")) : []));
  const [first] = numbers;
  // One row may be the list's header.
  if (first === undefined || numbers.length < column.length - 1) return false;
  return numbers.length === 1 ? first <= 1 : numbers.every((number, at) => number === first + at);
}

/**
 * Which of a row's texts make up its key: the first that names it, with any before that which no neighbour shares.
 * If none names it, all do.
 * @param list The rows around it, in order, itself among them.
 * @returns Indices of `texts`.
 */
export function keyOf(row: Row, list: Row[]) {
  const key: number[] = [];
  for (const [at, own] of row.texts.entries()) {
    const column = list.flatMap(({ texts, columns }) => texts[columns.indexOf(row.columns[at] ?? "")] ?? []);
    if (column.indexOf(own) !== column.lastIndexOf(own)) continue;
    key.push(at);
    if (new Set(column).size >= Math.max(NAMING_SHARE * column.length, list.length / 2) && !countsPlaces(column))
      return key;
  }
  return [...row.texts.keys()];
}

/** Whether `now` still has one of the texts of `before`, in its place. */
function keeps(before: string[], at: number, now: string[]) {
  // The pointer's arrival can add a piece of text, such as a handle or a hint, which moves those after it.
  const gained = now.length - before.length;
  if (now.slice(Math.max(0, at + Math.min(0, gained)), at + Math.max(0, gained) + 1).includes(before[at] ?? ""))
    return true;
  // Highlighting cuts the same text into other pieces.
  const start = before.slice(0, at + 1).join("");
  return now.some((_, last) => now.slice(0, last + 1).join("") === start);
}

/** All that a row says, to be compared with another's. */
export function allOf(row: Row) {
  return (row.all ??= `${withoutSpacing(row.texts.join(""))}\n${row.rest}`);
}

export function isUnchanged(before: Row, now: Row) {
  const { texts } = now;
  const hasSameTexts = before.texts.length === texts.length && before.texts.every((one, at) => one === texts[at]);
  return hasSameTexts && before.id === now.id && before.rest === now.rest;
}

/**
 * @param before A row as it was read, and the list that it was in.
 * @param whole Whether all of its text is its key, as with a question in a dialog.
 */
export function isSameRow(before: { row: Row; list: Row[] }, now: Row, listNow: () => Row[], whole: boolean) {
  const { row, list } = before;
  if (row.id && now.id && row.id !== now.id) return false;
  const [said, says] = [allOf(row), allOf(now)];
  if (said === says) return true;

  // A record that has gone to another row, or come from one, shows that the rows are reused.
  const were = list.filter((other) => other !== row).map(allOf);
  const are = listNow()
    .filter((other) => other !== now)
    .map(allOf);
  if ((are.includes(said) && !were.includes(said)) || (were.includes(says) && !are.includes(says))) return false;

  const [old, present] = [row.texts.map(withoutSpacing), now.texts.map(withoutSpacing)];
  if (old.join("") === present.join("")) return true;
  return (whole ? [...old.keys()] : keyOf(row, list)).every((at) => keeps(old, at, present));
}
