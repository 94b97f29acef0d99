// Keeps the listing of a new page from walking the rows of its long lists and tables, which are most of many pages.
// A listing has room only for the first few, and leaves out those that the last page had too.

import type { Narrowing } from "../view/drawn.ts";
import type { Box } from "../view/boxes.ts";

const FEWEST_ROWS = 30;
/** A row with more markup than this is a section of the page, and is walked as one. */
const LONGEST_ROW = 5000;
/** The markup of these does not say what they show. */
const UNTOLD = /<(\w+-|select|textarea|i?frame|input(?![^>]* type="(checkbox|hidden)"))/;

/** FNV-1a. */
export function hash(text: string) {
  let sum = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193);
  return sum;
}

/**
 * @param known The `keys` of the last page.
 * @param mostRows How many new rows of each list are walked.
 * @returns `keys` gets one for the markup of each row, and `omitted` counts those that were not walked.
 */
export function thinningLongLists(known: Set<number>, mostRows: number) {
  const lists = new Map<Box, { room: number; hasTicks: boolean } | undefined>();
  const keys: number[] = [];
  const omitted = { repeated: 0, unwanted: 0 };
  const omits: Narrowing["omits"] = (row, holder) => {
    if (holder.tag !== "tbody" && holder.tag !== "ul") return false;
    if (!lists.has(holder)) {
      const hasTicks = holder.element.querySelector(":checked") !== null;
      lists.set(holder, isLongAndPlain(holder) ? { room: mostRows, hasTicks } : undefined);
    }
    const list = lists.get(holder);
    const markup = list && `${row.getAttribute("class")} ${row.getHTML()}`;
    if (!markup || markup.length > LONGEST_ROW) return false;
    const key = hash(markup);
    const isTold = !UNTOLD.test(markup) && !(list.hasTicks && row.querySelector(":checked"));
    // A hidden row is no repeat of one that is shown, and takes no room.
    if (!row.checkVisibility()) return false;
    if (isTold) keys.push(key);
    const reason = isTold && known.has(key) ? "repeated" : list.room-- <= 0 ? "unwanted" : undefined;
    if (reason) omitted[reason] += 1;
    return reason !== undefined;
  };
  return { omits, keys, omitted };
}

/** Whether its rows are drawn in the order of the markup, and none depends on another for its columns. */
function isLongAndPlain({ element, sight: { display } }: Box) {
  if (element.childElementCount < FEWEST_ROWS || (display !== "block" && display !== "table-row-group")) return false;
  return !element.querySelector(":scope > [style], :scope > tr > [rowspan]");
}
