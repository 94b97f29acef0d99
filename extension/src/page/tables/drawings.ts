// Follows what a table draws as it is scrolled, and waits until that is the real thing.

import { awakeNow, rest } from "../../clock.ts";
import { isFrameAskedFor, nextFrame, nextTask } from "../drawing.ts";
import type { Table } from "../view/tables.ts";
import { tableAt } from "./choice.ts";
import { BEAT_MS, Gaps, gapLengthsOf } from "./gaps.ts";
import { moveTo } from "./scrollers.ts";

/** Work that pauses so that the worker can end it. It is told whether a request of the page is still under way. */
export type Steps<T> = AsyncGenerator<"working" | "waiting", T, boolean>;

/** How long the page may take to draw what it has been scrolled to, beyond the time of its requests. */
export const DRAW_MS = 1500;
/** How long empty cells wait for the page's requests, which may have nothing to do with them. */
const REQUEST_MS = 5000;
const FRAME_MS = 100;
const EARLY_LOOKS = 3;
const RAGGED = "ragged";
const STANDS_IN = /(\.\.\.|…)$/;

const textOf = ({ rows }: Table) => rows.map(({ cells }) => cells.join("\t")).join("\n");
const countGaps = ({ rows }: Table) => rows.reduce((sum, { cells }) => sum + cells.filter((one) => !one).length, 0);

/** A grid's next page is filled as its last was. */
const knownGaps = new WeakMap<Element, Gaps>();

/** The gaps of the columns that `before` did not have. */
function newGapsOf({ columns, rows }: Table, before: Table["columns"]) {
  const lengths = gapLengthsOf(columns, rows);
  for (const { header, index } of columns) if (before.some((old) => old.header === header)) lengths.delete(index);
  return lengths;
}

/**
 * Lets the page run its tasks for up to `ms`, and draw a frame if it has asked for one. Gives false if that did not come.
 * Even to ask whether it has brings on a frame, after which the next scroll's has to wait for the screen's next beat.
 */
async function letWork(ms: number) {
  if (ms > 0) await rest(Math.min(Math.ceil(ms), BEAT_MS));
  await nextTask();
  return !isFrameAskedFor() || nextFrame(FRAME_MS);
}

/**
 * The same test, which first scrolls back to where a scroller is now if the page has moved it. A grid that draws its own
 * scroll bar may put it back to where that was a frame ago.
 */
export function holding(scroller: Element, expected: (table: Table) => boolean) {
  const place = { top: scroller.scrollTop, left: scroller.scrollLeft };
  return (table: Table) => expected(table) || (moveTo(scroller, place), false);
}

export class Drawings {
  #table;
  readonly #gaps;
  #isStale = false;
  readonly #observer = new MutationObserver(() => (this.#isStale = true));
  /** What looked like a stand-in for rows to come, but stayed. It is not waited for again. */
  readonly #lasting = new Set<string>();
  /** How many first looks in a row came before the table had been drawn. */
  #earlyLooks = 0;
  #restedMs = 0;
  /** Whether rows that seemed to be loading were taken as they were. */
  tookStandIns = false;

  constructor(table: Table) {
    this.#table = table;
    this.#gaps = knownGaps.get(table.node) ?? new Gaps();
    knownGaps.set(table.node, this.#gaps);
    this.#gaps.saw(gapLengthsOf(table.columns, table.rows));
    this.#observe();
  }

  #observe() {
    this.#observer.observe(this.#table.node, { subtree: true, childList: true, characterData: true, attributes: true });
  }

  /** Lets the table draw for a frame, with no record kept of each of its thousands of changes. */
  async #letDraw() {
    this.#observer.disconnect();
    this.#isStale = true;
    await nextFrame(FRAME_MS);
    this.#observe();
  }

  /** As it was last looked at. */
  get table() {
    return this.#table;
  }

  /** The time between two calls does not count as waiting for the page. */
  get #now() {
    return awakeNow() - this.#restedMs;
  }

  rested(ms: number) {
    this.#restedMs += ms;
  }

  stop() {
    this.#observer.disconnect();
  }

  #look() {
    if (!this.#isStale && !this.#observer.takeRecords().length) return this.#table;
    this.#isStale = false;
    const { node, columns } = this.#table;
    const now = tableAt(node)?.table;
    const hasHeaders = now?.columns.some(({ header }) => header) || now?.columns.length !== columns.length;
    // Headers that are a table of their own are not seen from here.
    this.#table =
      now?.node === node ? { ...now, columns: hasHeaders ? now.columns : columns } : { ...this.#table, rows: [] };
    return this.#table;
  }

  /** The sign that rows are still to come, unless it has been waited for in vain. */
  #standInOf(table: Table, before: string | undefined) {
    const sign = this.#signOf(table, before);
    return sign !== undefined && !this.#lasting.has(sign) ? sign : undefined;
  }

  /** A busy table, or rows that are blank or say one thing all across. */
  #signOf(table: Table, before: string | undefined) {
    if (table.node.matches("[aria-busy=true], :has([aria-busy=true])")) return "busy";
    // A grid may number its rows anew before it gives them their new text.
    if (before === textOf(table) && table.rows.length) return "as before";
    const said = table.rows.map(({ cells }) => [...new Set(cells.filter(Boolean))]);
    const isBare = (words: string[], at: number) => {
      const [only = ""] = words;
      if (words.length > 1) return false;
      const isRepeated = said[at + 1]?.length === words.length && (said[at + 1]?.[0] ?? "") === only;
      return (
        STANDS_IN.test(only) || (table.columns.length > 1 && (said.length === 1 || (table.isPartial && isRepeated)))
      );
    };
    const bare = said.filter((words, at) => isBare(words, at) && !this.#lasting.has(`row ${words}`));
    return bare.length && (table.isPartial || bare.length === said.length) ? `row ${bare[0]}` : undefined;
  }

  /** Whether some cells may be a frame behind the others. A busy grid fills its rows in any order, a few each frame. */
  #isRagged({ rows, isPartial }: Table) {
    if (!isPartial || this.#lasting.has(RAGGED)) return false;
    return rows.some(({ cells }) => cells.includes(""));
  }

  /**
   * Waits until the table is `expected` and has no stand-ins, or for `ms` with no request under way. Gives whether it is.
   * @param isNew Whether it has been scrolled to other rows.
   */
  async *until(expected: (table: Table) => boolean, ms = DRAW_MS, isNew = false): Steps<boolean> {
    const before = isNew ? textOf(this.#table) : undefined;
    const oldColumns = isNew ? [] : this.#table.columns;
    const isDrawn = (table: Table) => expected(table) && !this.#standInOf(table, before);
    let since = this.#now;
    // A look costs as much as a frame, so none is wasted on a table that has always needed one more frame to draw.
    const skipsLook = this.#earlyLooks >= EARLY_LOOKS;
    await (skipsLook ? this.#letDraw() : nextTask());
    for (const first = this.#look(); ; this.#look()) {
      const isThere = expected(this.#table);
      const standIn = isThere && this.#standInOf(this.#table, before);
      if (isThere && !standIn) {
        const drawnAt = this.#now;
        if (yield* this.#untilFilled(isDrawn, since, oldColumns)) {
          if (!skipsLook) this.#earlyLooks = this.#table === first ? 0 : this.#earlyLooks + 1;
          return true;
        }
        since += this.#now - drawnAt;
      } else if (this.#now - since > (isThere ? DRAW_MS : ms)) {
        if (standIn) this.#takeAsItIs(standIn);
        return isThere;
      }
      await nextFrame(FRAME_MS);
      if (!this.#isStale && (yield "waiting")) since = this.#now;
    }
  }

  /**
   * Waits for the empty cells of a drawing. Gives false if the table is no longer drawn.
   * @param since When the page was scrolled, or last waited for a request.
   * @param oldColumns Those that were not drawn anew.
   */
  async *#untilFilled(isDrawn: (table: Table) => boolean, since: number, oldColumns: Table["columns"]): Steps<boolean> {
    let loadingAt = -Infinity;
    for (let wasQuiet = false; ;) {
      const table = this.#table;
      const gaps = newGapsOf(table, oldColumns);
      const left = Math.max(since + this.#gaps.patienceFor(gaps), loadingAt + 2 * BEAT_MS) - this.#now;
      if (!this.#isRagged(table) || (wasQuiet && left <= 0)) return (this.#gaps.stayed(gaps), true);
      if (left < -2 * DRAW_MS || loadingAt > since + REQUEST_MS) return (this.#takeAsItIs(RAGGED), true);
      const isIdle = wasQuiet || (left > BEAT_MS && !isFrameAskedFor());
      // On a busy machine the wait can end before the page has had a frame in which to draw.
      const hadTurn = await letWork(left);
      if (!this.#isStale && (yield "waiting")) loadingAt = this.#now;
      wasQuiet = hadTurn && !this.#isStale;
      if (!isDrawn(this.#look())) return false;
      if (isIdle && countGaps(this.#table) < countGaps(table)) this.#gaps.filledAfter(this.#now - since);
    }
  }

  #takeAsItIs(sign: string) {
    this.#lasting.add(sign);
    this.tookStandIns ||= sign === "busy" || sign === RAGGED || STANDS_IN.test(sign);
  }
}
