// Reads a day out of the ways in which calendars and people write one. It touches no DOM.

const two = (number: number) => String(number).padStart(2, "0");

/** @param month From 0. */
export const isoOf = (year: number, month: number, day: number) => `${year}-${two(month + 1)}-${two(day)}`;

const names = new Map<string, string[][]>();

/** For each month, its long and its short name as they stand in a date. */
function monthsIn(language: string) {
  const nameOf = (month: number, length: "long" | "short") => {
    const parts = new Intl.DateTimeFormat(language, { month: length, day: "numeric" }).formatToParts(
      new Date(2001, month, 9),
    );
    return (
      parts
        .find(({ type }) => type === "month")
        ?.value.toLowerCase()
        .replace(".", "") ?? ""
    );
  };
  const months =
    names.get(language) ?? Array.from({ length: 12 }, (_, at) => [nameOf(at, "long"), nameOf(at, "short")]);
  names.set(language, months);
  return months;
}

/**
 * The day that a text names, like 2031-03-09, if the year comes first or the month is a word.
 * @param language The page's. Its names for the months count besides the English ones.
 */
export function dayIn(text: string, language = "") {
  const [, year, month, day] = /\b(\d{4})[-/年] ?(\d\d?)[-/月] ?(\d\d?)(?!\d)/.exec(text) ?? [];
  if (day) return isoOf(Number(year), Number(month) - 1, Number(day));
  const numbers = text.match(/\d+/g) ?? [];
  const [longer, shorter] = [numbers.find(({ length }) => length === 4), numbers.find(({ length }) => length <= 2)];
  if (numbers.length !== 2 || !longer || !shorter) return undefined;
  const words: string[] = text.toLowerCase().match(/\p{L}+/gu) ?? [];
  const lists = [/^[a-z]{2,3}(?=-|$)/i.exec(language)?.[0] ?? "en", "en"].map(monthsIn);
  // The long names first, as a weekday may look like a short one.
  for (const length of [0, 1]) {
    for (const months of lists) {
      const named = months.findIndex((forms) => words.includes(forms[length] ?? ""));
      if (named >= 0) return isoOf(Number(longer), named, Number(shorter));
    }
  }
  return undefined;
}
