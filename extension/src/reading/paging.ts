// Cutting a reading that is made of lines.

/** Kept free of lines, so that a result of the default size still fits with its notes. */
export const NOTES_CHARS = 500;

export function wholeNumber(offset: number | undefined) {
  return Math.max(0, Math.floor(offset ?? 0));
}

/** The first lines that fit, and always one, so that going on makes progress. */
export function fitting(lines: string[], room: number, sizeOf: (line: string) => number) {
  const overflowing = lines.findIndex((line) => (room -= sizeOf(line) + 1) < -1);
  return overflowing < 0 ? lines : lines.slice(0, Math.max(overflowing, 1));
}
