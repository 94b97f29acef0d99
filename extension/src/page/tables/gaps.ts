// Tells a grid's empty cells from those that it has yet to fill. It touches no DOM and no clock.
//
// Many grids draw a row at once, and fill some of its cells a moment later. Waiting for that at each drawing would make
// every sparse grid slow. So a column is watched the first time that it is drawn with a gap, and for longer when it goes
// blank as it never has before. The grid is then given half as long again as its slowest cell has needed.

export const BEAT_MS = 20;
const WATCH_MS = 300;
const LONG_WATCH_MS = 1500;
const MOST_MS = 2500;
/** Fewer empty cells in a row than this do not make a column blank. */
const BLANK_CELLS = 5;
/** A grid of several kinds of record has columns that go blank for good. */
const MOST_LONG_WATCHES = 3;

/** For each column of a drawing, how many of its cells in a row are empty at most. */
export type GapLengths = Map<number, number>;

export function gapLengthsOf(columns: { index: number }[], rows: { cells: string[] }[]): GapLengths {
  const longestAt = (at: number) => {
    let [length, longest] = [0, 0];
    for (const { cells } of rows) longest = Math.max(longest, (length = cells[at] === "" ? length + 1 : 0));
    return longest;
  };
  return new Map(columns.map(({ index }, at) => [index, longestAt(at)]));
}

export class Gaps {
  readonly #watched = new Set<number>();
  readonly #longest: GapLengths = new Map();
  #longWatches = 0;
  #patience = BEAT_MS;

  /**
   * How long after a scroll its gaps are to be waited for.
   * @param drawn The columns that the scroll has drawn.
   */
  patienceFor(drawn: GapLengths) {
    const isNew = [...drawn].some(([column, length]) => length && !this.#watched.has(column));
    return Math.max(this.#patience, this.#goesBlank(drawn) ? LONG_WATCH_MS : isNew ? WATCH_MS : 0);
  }

  #goesBlank(drawn: GapLengths) {
    const isUnheardOf = ([column, length]: [number, number]) =>
      length >= BLANK_CELLS && length > 2 * (this.#longest.get(column) ?? Infinity);
    return this.#longWatches < MOST_LONG_WATCHES && [...drawn].some(isUnheardOf);
  }

  /** The gaps in these columns have outlasted the wait. */
  stayed(drawn: GapLengths) {
    if (this.#goesBlank(drawn)) this.#longWatches += 1;
    for (const [column, length] of drawn) if (length) this.#watched.add(column);
    this.saw(drawn);
  }

  /** These columns were drawn before any scroll, so their gaps show what is usual. */
  saw(shown: GapLengths) {
    for (const [column, length] of shown) this.#longest.set(column, Math.max(length, this.#longest.get(column) ?? 0));
  }

  /** A gap was filled this long after a scroll, with nothing drawn meanwhile. */
  filledAfter(ms: number) {
    this.#patience = Math.max(this.#patience, Math.min(1.5 * ms, MOST_MS));
  }
}
