// Tells a grid's empty cells from those that it has yet to fill. It touches no DOM and no clock.
//
// Many grids draw a row at once, and fill some of its cells a moment later. Waiting for that at each drawing would make
// every sparse grid slow. So a column is watched once, the first time that it is drawn with a gap, and the grid is then
// given half as long again as its slowest cell has needed.

export const BEAT_MS = 20;
const WATCH_MS = 300;
const MOST_MS = 1000;

export class Gaps {
  readonly #watched = new Set<number>();
  #patience = BEAT_MS;

  /**
   * How long after a scroll its gaps are to be waited for.
   * @param columns Those that the scroll has drawn with gaps.
   */
  patienceFor(columns: number[]) {
    return Math.max(this.#patience, columns.every((column) => this.#watched.has(column)) ? 0 : WATCH_MS);
  }

  /** The gaps in these columns have outlasted the wait. */
  stayed(columns: number[]) {
    for (const column of columns) this.#watched.add(column);
  }

  /** A gap was filled this long after a scroll, with no sign beforehand that it would be. */
  filledAfter(ms: number) {
    this.#patience = Math.max(this.#patience, Math.min(1.5 * ms, MOST_MS));
  }
}
