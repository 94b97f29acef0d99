// Why a reading may not be all that there is, in words for the agent.

import { awakeNow } from "../clock.ts";
import type { Frame } from "../driver/frames.ts";
import type { Gaps, ShownFrame } from "../page/view/gaps.ts";
import { nameOf } from "../sites/permission.ts";
import type { Page } from "../tabs/page.ts";

/** A document is read as far as this many elements, so that the time and memory of a reading have a bound. */
export const MOST_ELEMENTS = 100_000;

export const FRAME_CHANGED = "not read: it has just come or gone, or it belongs to the browser";

/** The frame that a document shows, or else why it cannot be read. */
export function frameToRead(page: Page, { id, isUnloaded }: ShownFrame): Frame | string {
  if (isUnloaded) return "not loaded yet: scroll to it, or wait";
  const frame = page.frames.find((one) => one.id === id);
  if (!frame) return FRAME_CHANGED;
  return page.mayRead(frame) ? frame : `from ${nameOf(frame.unreachableUrl ?? frame.url)}: refused or not loaded`;
}

export class Caveats {
  #loading = false;
  #tooLarge = false;
  #partLists: Gaps["partLists"] = [];
  #unseenChars = 0;
  #unreadFrames = 0;

  add({ loading, tooLarge, partLists, unseenChars }: Gaps) {
    this.#loading ||= loading;
    this.#tooLarge ||= tooLarge;
    this.#partLists.push(...partLists);
    this.#unseenChars += unseenChars;
  }

  /** For a reading that has no line on which to say so. */
  addUnreadFrame() {
    this.#unreadFrames += 1;
  }

  notes({ tab }: Page) {
    const isLoading = this.#loading || tab.main.loading || tab.traffic.isStarting(tab.logs.load, awakeNow());
    const lists = this.#partLists.slice(0, 3).map(({ ref, part }) => (/^\d/.test(part) ? `${ref} (${part})` : ref));
    return [
      isLoading && "[The page is still loading, so there may be more. Use wait_for, or read it again.]",
      lists.length > 0 &&
        `[Only part of the rows of ${lists.join(", ")} is on the page. Scroll there and read again, or use read_table.]`,
      this.#tooLarge &&
        `[This is partial: the page is too large, and only ${MOST_ELEMENTS} of its elements were read in full. Narrow it with ref_id, or use find with a rare word.]`,
      this.#unreadFrames > 0 && `[Frames that could not be read: ${this.#unreadFrames}. read_page says why.]`,
      this.#unseenChars > 0 && `[Left out: ${this.#unseenChars} characters of text that a person cannot see.]`,
    ].flatMap((note) => note || []);
  }
}
