// Why a reading may not be all that there is, in words for the agent.

import type { Gaps } from "../page/view/outline.ts";

/** A document is read as far as this many elements, so that the time and memory of a reading have a bound. */
export const MOST_ELEMENTS = 100_000;

export class Caveats {
  #loading = false;
  #tooLarge = false;
  #partLists: string[] = [];

  add({ loading, tooLarge, partLists }: Gaps) {
    this.#loading ||= loading;
    this.#tooLarge ||= tooLarge;
    this.#partLists.push(...partLists);
  }

  notes() {
    const lists = this.#partLists.slice(0, 3).join(", ");
    return [
      this.#loading && "[The page is still loading, so there may be more. Use wait_for, or read it again.]",
      lists && `[Only part of the rows of ${lists} is on the page. Scroll there, and read again, for the others.]`,
      this.#tooLarge &&
        `[This is partial: the page is too large, and only ${MOST_ELEMENTS} of its elements were read in full. Narrow it with ref_id, or use find with a rare word.]`,
    ].flatMap((note) => note || []);
  }
}
