// Follows what a table draws as it is scrolled, and waits until that is the real thing.

import { afterAwake, awakeNow } from "../../clock.ts";
import { isFrameAskedFor, nextFrame, nextTask } from "../drawing.ts";
import type { Table } from "../view/tables.ts";
import { tableAt } from "./choice.ts";
import { BEAT_MS, Gaps } from "./gaps.ts";
import { moveTo } from "./scrollers.ts";

/** Work that pauses so that the worker can end it. It is told whether a request of the page is still under way. */
export type Steps<T> = AsyncGenerator<"working" | "waiting", T, boolean>;

/** How long the page may take to draw what it has been scrolled to, beyond the time of its requests. */
export const DRAW_MS = 1500;
const FRAME_MS = 100;
const EARLY_LOOKS = 3;
const RAGGED = "ragged";
const STANDS_IN = /(\.\.\.|…)$/;

const textOf = ({ rows }: Table) => rows.map(({ cells }) => cells.join("\t")).join("\n");
const countGaps = ({ rows }: Table) => rows.reduce((sum, { cells }) => sum + cells.filter((one) => !one).length, 0);

/** A grid's next page is filled as its last was. */
const knownGaps = new WeakMap<Element, Gaps>();

/** The columns with an empty cell, of those that `before` did not have. */
function columnsWithGaps({ columns, rows }: Table, before: Table["columns"]) {
  const hasGap = (at: number) => rows.some(({ cells }) => cells[at] === "");
  const isNew = (header: string) => !before.some((old) => old.header === header);
  return columns.flatMap(({ header, index }, at) => (isNew(header) && hasGap(at) ? index : []));
}

/**
 * Lets the page run its tasks for up to `ms`, and draw a frame if it has asked for one. Gives false if that did not come.
 * Even to ask whether it has brings on a frame, after which the next scroll's has to wait for the screen's next beat.
 */
async function letWork(ms: number) {
  if (ms > 0) await new Promise<void>((resolve) => afterAwake(Math.min(Math.ceil(ms), BEAT_MS), resolve));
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
  /** Whether rows that seemed to be loading were taken as they were. */
  tookStandIns = false;

  constructor(table: Table) {
    this.#table = table;
    this.#gaps = knownGaps.get(table.node) ?? new Gaps();
    knownGaps.set(table.node, this.#gaps);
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

  /** The sign that rows are still to come: a busy table, or rows that are blank or say one thing all across. */
  #standInOf(table: Table, before: string | undefined) {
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
    const start = awakeNow();
    let since = start;
    // A look costs as much as a frame, so none is wasted on a table that has always needed one more frame to draw.
    const skipsLook = this.#earlyLooks >= EARLY_LOOKS;
    await (skipsLook ? this.#letDraw() : nextTask());
    /** How many gaps there were at the last look, if the page showed no sign of being about to fill them. */
    let idleGaps = 0;
    for (let [wasQuiet, isFirst] = [false, true]; ; isFirst = false) {
      const table = this.#look();
      const isThere = expected(table);
      const sign = isThere ? this.#standInOf(table, before) : undefined;
      const standIn = sign !== undefined && !this.#lasting.has(sign) ? sign : undefined;
      const isDrawn = isThere && !standIn;
      if (isDrawn && countGaps(table) < idleGaps) this.#gaps.filledAfter(awakeNow() - start);
      const sparse = columnsWithGaps(table, oldColumns);
      const patienceLeft = start + this.#gaps.patienceFor(sparse) - awakeNow();
      if (isDrawn && (!this.#isRagged(table) || (wasQuiet && patienceLeft <= 0))) {
        this.#gaps.stayed(sparse);
        if (isFirst && !skipsLook) this.#earlyLooks = 0;
        return true;
      }
      if (awakeNow() - since > (isThere ? DRAW_MS : ms)) {
        const taken = isThere ? (standIn ?? RAGGED) : undefined;
        if (taken) this.#lasting.add(taken);
        this.tookStandIns ||= taken === "busy" || taken === RAGGED || STANDS_IN.test(taken ?? "");
        return isThere;
      }
      const isIdle = isDrawn && (wasQuiet || (patienceLeft > BEAT_MS && !isFrameAskedFor()));
      idleGaps = isIdle ? countGaps(table) : 0;
      // On a busy machine the wait can end before the page has had a frame in which to draw.
      const hadTurn = await (isDrawn ? letWork(patienceLeft) : nextFrame(FRAME_MS));
      wasQuiet = hadTurn && !this.#isStale;
      if (isFirst && this.#isStale) this.#earlyLooks += 1;
      if (!this.#isStale && !isDrawn && (yield "waiting")) since = awakeNow();
    }
  }
}
