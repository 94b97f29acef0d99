// Reads every row and column of one table. A grid that draws only what is in view is scrolled from its top to its end,
// each time as far as the rows that it has drawn reach, and from side to side at each stop. A plain table is scrolled
// to its end once, in case that loads more.
//
// Grids draw some rows and columns beyond those in view, and using those saves most of the stops. But some grids draw
// others each time, or move their rows after a long step. At the first sign of that, the sweep begins again, and trusts
// only what is in view.

import { type Row, type Table, cellTextsOf } from "../view/tables.ts";
import { pass } from "../view/tree.ts";
import { DRAW_MS, Drawings, type Steps, holding } from "./drawings.ts";
import { type Run, depthOf, liesIn, runOf } from "./runs.ts";
import { boxOfRow, depthIn, isInView, isPinned, moveTo, scrollerOf } from "./scrollers.ts";
import { Sheet } from "./sheet.ts";
import { type Stop, findStops, lacksColumns, marksOf } from "./stops.ts";

/** Why a reading may not be the whole table. */
export type Doubt = "rows" | "columns" | "changed" | "loading" | "size";

export interface Limits {
  rows: number;
  chars: number;
  /** Whether to wait at the end for rows that the scrolling may load. */
  lingers: boolean;
}

const LINGER_MS = 300;
const MOST_STEPS_BACK = 6;
const MOST_IDLE_STEPS = 6;
const ROWS_AT_ONCE = 500;
/** Pinned rows go before or after all others. */
const FAR = 1e12;

/** The grids of which only what is in view can be trusted. That holds for their next pages too. */
const unsteady = new WeakSet<Element>();

export class Sweep {
  sheet = new Sheet();
  readonly doubts = new Set<Doubt>();
  readonly drawings;
  readonly steps;
  readonly #down;
  readonly #across;
  readonly #start;
  #stops: Stop[] = [];
  /** How many drawings have been taken. */
  taken = 0;

  constructor(
    table: Table,
    readonly limits: Limits,
  ) {
    const row = table.rows[table.rows.length >> 1]?.node;
    this.drawings = new Drawings(table);
    this.#down = row && scrollerOf(table.node, row, "y");
    this.#across = row && scrollerOf(table.node, row, "x");
    this.#start = { top: this.#down?.scrollTop ?? 0, left: this.#across?.scrollLeft ?? 0 };
    this.steps = this.#all();
  }

  get #table() {
    return this.drawings.table;
  }

  get #onlyInView() {
    return unsteady.has(this.#table.node);
  }

  get #isFull() {
    return this.sheet.size > this.limits.rows || this.sheet.chars > this.limits.chars;
  }

  /** How many rows the table says that it has below its headers, if it says. */
  get declared() {
    const { declaredRows = 0, headerRows } = this.#table;
    return declaredRows > 0 ? declaredRows - headerRows : undefined;
  }

  /** How far the table is scrolled, as text. */
  get place() {
    return `${this.#down?.scrollTop} ${this.#across?.scrollLeft}`;
  }

  /** Leaves the table as it was found. */
  stop() {
    this.drawings.stop();
    if (this.#down) moveTo(this.#down, { top: this.#start.top });
    if (this.#across) moveTo(this.#across, { left: this.#start.left });
  }

  async *#all(): Steps<void> {
    yield* this.drawings.until(() => true);
    const down = this.#down;
    if (this.#table.isCut) return yield* this.#huge();
    if (!down) return this.#takeWhole();
    if (!this.#table.isPartial && !lacksColumns(this.#table, this.#across) && (yield* this.#plain(down))) return;
    if ((yield* this.#virtual(down)) === "unsteady") {
      unsteady.add(this.#table.node);
      yield* this.#virtual(down);
    }
    const { declaredColumns = 0 } = this.#table;
    if (declaredColumns > this.sheet.width) this.doubts.add("columns");
    if (this.sheet.hasChanged) this.doubts.add("changed");
  }

  #takeWhole(rows = this.#table.rows) {
    const { columns } = this.#table;
    this.sheet = new Sheet();
    this.taken += 1;
    this.sheet.add(
      columns,
      rows.map(({ cells }, place) => ({ place, cells })),
    );
  }

  /** A table that is too large for one walk is read on in parts, from the row in which that walk ended. */
  async *#huge(): Steps<void> {
    const { node, columns, rows } = this.#table;
    const whole = rows.slice(0, -1);
    this.#takeWhole(whole);
    const all = node instanceof HTMLTableElement ? [...node.rows] : [];
    const start = all.findIndex((row) => row === rows.at(-1)?.node);
    if (start < 0 || node.querySelector("td[rowspan]")) return void this.doubts.add("size");
    for (let at = start; at < all.length && !this.#isFull; at += ROWS_AT_ONCE) {
      const part = pass(() =>
        all.slice(at, at + ROWS_AT_ONCE).flatMap((row) => [cellTextsOf(row)].filter((cells) => cells !== undefined)),
      );
      if (part.some(({ length }) => length !== columns.length)) this.doubts.add("size");
      const { size } = this.sheet;
      const fitting = part.filter(({ length }) => length === columns.length);
      this.sheet.add(
        columns,
        fitting.map((cells, nth) => ({ place: size + nth, cells })),
      );
      this.taken += 1;
      yield "working";
    }
  }

  /** Gives false if the table turns out to drop the rows that are out of view. */
  async *#plain(down: Element): Steps<boolean> {
    for (;;) {
      this.#takeWhole();
      const { rows } = this.#table;
      const [first, last] = [rows[0], rows.at(-1)];
      if (!first || !last || this.#isFull) return true;
      const [top, bottom] = [boxOfRow(first.node).top, boxOfRow(last.node).bottom].map((y) => depthIn(down, y));
      const end = down === document.scrollingElement ? (bottom ?? 0) - down.clientHeight / 2 : down.scrollHeight;
      if (end <= down.scrollTop || !moveTo(down, { top: end })) return true;
      yield "working";
      const startsAlike = ({ rows: [now] }: Table) =>
        now && Math.abs(depthIn(down, boxOfRow(now.node).top) - (top ?? 0)) < 5 && now.node === first.node;
      const isOther = (table: Table) => table.rows.length !== rows.length || !startsAlike(table);
      if (!(yield* this.drawings.until(isOther, this.limits.lingers ? LINGER_MS : 0))) return true;
      if (this.#table.isCut) return (yield* this.#huge(), true);
      if (this.#table.isPartial || this.#table.rows[0]?.cells.join() !== first.cells.join()) return false;
    }
  }

  async *#virtual(down: Element): Steps<"unsteady" | void> {
    this.sheet = new Sheet();
    this.doubts.clear();
    yield* this.#toTop(down);
    this.#stops = this.#across ? yield* findStops(this.drawings, this.#across, this.#onlyInView) : [];
    for (let [isFirst, idleSteps] = [true, 0]; ; isFirst = false) {
      const { size } = this.sheet;
      const run = yield* this.#takeAcross(down);
      idleSteps = this.sheet.size > size ? 0 : idleSteps + 1;
      if (run === "unsteady") return run;
      if (!run) return void this.doubts.add("rows");
      if (this.#isFull || this.sheet.size >= (this.declared ?? Infinity)) return;
      const step = idleSteps < MOST_IDLE_STEPS ? yield* this.#stepDown(down, run, 1 / (idleSteps + 1)) : "stuck";
      if (step === "unsteady") return step;
      if (step === "moved") continue;
      const isShort = down === document.scrollingElement ? isFirst && this.#table.isPartial : step === "stuck";
      return void (isShort && this.declared === undefined && this.doubts.add("rows"));
    }
  }

  async *#toTop(down: Element): Steps<void> {
    const { node, headerRows } = this.#table;
    if (this.#runOf(this.#table, down)?.rows[0]?.index === headerRows + 1) return;
    // A table far down a page begins there, or where the box begins that keeps room for it.
    const topOf = (element: Element) => depthIn(down, element.getBoundingClientRect().top);
    const start = node.contains(down) ? 0 : topOf(node) - down.clientHeight / 2;
    const top = down === document.scrollingElement ? Math.min(start, topOf(node.parentElement ?? node)) : 0;
    const isAtTop = (table: Table) => (this.#runOf(table, down)?.lead ?? NaN) >= -down.clientHeight * 0.75;
    if (moveTo(down, { top })) yield* this.drawings.until(holding(down, isAtTop), DRAW_MS);
  }

  /**
   * Scrolls until the rows that follow a run are drawn.
   * @param share Of a whole step.
   */
  async *#stepDown(down: Element, run: Run, share: number): Steps<"moved" | "at its end" | "stuck" | "unsteady"> {
    const { reached, height, lead } = run;
    const goesOn = (table: Table) => /onward|apart/.test(this.#bearingOf(table, down, run));
    const joins = (table: Table) => /onward|behind/.test(this.#bearingOf(table, down, run));

    // A grid draws some rows above those in view. The next drawing is to begin with the last rows of this one.
    const from = down.scrollTop;
    const to = from + share * Math.max(reached + lead - height - from, height);
    const isAtEnd = reached + 3 * height >= down.scrollHeight;
    moveTo(down, { top: to });
    const hasGoneOn = holding(down, goesOn);
    // Not between a look at the table and its measuring, as the page may draw again in a pause.
    yield "working";
    // The count of a table that has pages may be that of all of them.
    const mayBeAll = isAtEnd && (this.declared === undefined || !this.limits.lingers);
    const patience = mayBeAll ? (this.limits.lingers ? LINGER_MS : 0) : DRAW_MS;
    if (!(yield* this.drawings.until(hasGoneOn, patience, true))) {
      const hasMoved = moveTo(down, { top: Math.max(to, reached) + height });
      if (!hasMoved || !(yield* this.drawings.until(goesOn, LINGER_MS, true))) return isAtEnd ? "at its end" : "stuck";
    }
    if (!joins(this.#table) && !run.isNumbered && !this.#onlyInView) return "unsteady";
    for (let tries = 0; tries < MOST_STEPS_BACK && !joins(this.#table); tries++) {
      const back = Math.max((down.scrollTop - from) / 2, down.clientHeight / 3);
      if (moveTo(down, { top: down.scrollTop - back })) yield* this.drawings.until(joins, LINGER_MS);
    }
    if (!joins(this.#table)) {
      this.doubts.add("rows");
      if (moveTo(down, { top: to })) yield* this.drawings.until(goesOn, LINGER_MS);
    }
    return "moved";
  }

  /** How a drawing lies to the run that was taken last: it has no later row, or goes on from it, or leaves a gap. */
  #bearingOf(table: Table, down: Element, last: Run) {
    const next = this.#runOf(table, down);
    if (!next) return "blank";
    if (next.isNumbered) return next.to <= last.to ? "behind" : next.from <= last.to + 1 ? "onward" : "apart";
    const found = this.sheet.placeOfRun(this.#columnsOf(table), unnumbered(next.rows, down), next.slack);
    return !found ? "apart" : found.isOnward ? "onward" : "behind";
  }

  #runOf({ rows }: Table, down: Element) {
    return runOf(this.#onlyInView ? rows.filter(({ node }) => isInView(node, down)) : rows, down);
  }

  /**
   * Takes the drawn rows in all their width, starting from the side at which the table is. Gives where they lie, or
   * nothing if there are none.
   */
  async *#takeAcross(down: Element): Steps<Run | "unsteady" | undefined> {
    const across = this.#across;
    if (!across || !this.#stops.length) return this.#take(down, this.#runOf(this.#table, down));
    const isBack = this.sheet.size > 0 && across.scrollLeft !== this.#stops[0]?.left;
    let run: Run | undefined;
    for (const stop of isBack ? this.#stops.toReversed() : this.#stops) {
      const isDrawn = (table: Table) => this.#hasCells(table, stop, run, down, across);
      const hasMoved = moveTo(across, { left: stop.left });
      const patience = this.#onlyInView ? DRAW_MS : 2 * LINGER_MS;
      if ((hasMoved || !isDrawn(this.#table)) && !(yield* this.drawings.until(holding(across, isDrawn), patience))) {
        if (!this.#onlyInView) return "unsteady";
        this.doubts.add("columns");
      }
      run = this.#take(down, run ?? this.#runOf(this.#table, down));
    }
    return run;
  }

  /** Whether the cells of a stop are drawn, in all of the rows that were there at the stops before it. */
  #hasCells(table: Table, { marks }: Stop, wanted: Run | undefined, down: Element, across: Element) {
    const rows = this.#runOf(table, down)?.rows.filter((row) => !wanted || liesIn(wanted, row, down)) ?? [];
    if (rows.length < (wanted?.rows.length ?? 1)) return false;
    const drawn = rows.map((row) => marksOf(row, table, across));
    // In view, a row that lacks a cell for good has none in that column.
    return (this.#onlyInView ? [drawn.flat()] : drawn).every((some) => marks.every((mark) => some.includes(mark)));
  }

  /** The columns as the sheet numbers them. A grid that does not number them has them told apart by their headers. */
  #columnsOf({ columns }: Table) {
    if (this.#stops.length < 2 || !this.#stops[0]?.marks[0]?.startsWith("at ")) return columns;
    if (columns.some(({ header }) => !header)) this.doubts.add("columns");
    return columns.map(({ header }, at) => {
      const nth = columns.slice(0, at).filter((other) => other.header === header).length;
      return { header, index: this.sheet.columnNamed(header, nth) };
    });
  }

  /** Takes the rows that lie in a run, and the pinned ones. Gives the run. */
  #take(down: Element, run: Run | undefined) {
    const [columns, { rows }] = [this.#columnsOf(this.#table), this.#table];
    const isMoving = (row: Row) => run && liesIn(run, row, down) && (run.isNumbered || !isPinned(row.node, down));
    const moving = new Set(rows.filter(isMoving));
    const firstMoving = rows.findIndex(isMoving);
    const placed = rows.flatMap((row, at) => {
      if (moving.has(row) ? !run?.isNumbered : !isPinned(row.node, down)) return [];
      return { place: row.index ?? (at < firstMoving ? at - FAR : at - rows.length + FAR), cells: row.cells };
    });
    this.sheet.add(columns, placed);
    if (run && !run.isNumbered && !this.sheet.addRun(columns, unnumbered([...moving], down), run.slack))
      this.doubts.add("rows");
    this.taken += 1;
    return run;
  }
}

const unnumbered = (rows: Row[], down: Element) => rows.map((row) => ({ depth: depthOf(row, down), cells: row.cells }));
