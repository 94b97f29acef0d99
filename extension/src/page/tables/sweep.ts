// Reads every row and column of one table. A grid that draws only what is in view is scrolled from its top to its end,
// each time as far as the rows that it has drawn reach, and from side to side at each stop. A plain table is scrolled
// to its end once, in case that loads more.

import { type Table, cellTextsOf } from "../view/tables.ts";
import { pass } from "../view/tree.ts";
import { DRAW_MS, Drawings, type Steps } from "./drawings.ts";
import { boxOfRow, cellsOf, depthIn, isPinned, moveTo, scrollerOf } from "./scrollers.ts";
import { Sheet } from "./sheet.ts";

/** Why a reading may not be the whole table. */
export type Doubt = "rows" | "columns" | "changed" | "loading" | "size";

export interface Limits {
  rows: number;
  chars: number;
  /** Whether to wait at the end for rows that the scrolling may load. */
  lingers: boolean;
}

type Row = Table["rows"][number];
/** A place to scroll to sideways, and the cells that are drawn there. */
type Stop = { left: number; marks: string[] };

const LINGER_MS = 300;
const ROWS_AT_ONCE = 500;
/** Pinned rows go before or after all others. */
const FAR = 1e12;

export class Sweep {
  sheet = new Sheet();
  readonly doubts = new Set<Doubt>();
  readonly drawings;
  readonly steps;
  readonly #down;
  readonly #across;
  readonly #start;
  #stops: Stop[] = [];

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
    if (!this.#table.isPartial && !this.#lacksColumns() && (yield* this.#plain(down))) return;
    this.sheet = new Sheet();
    yield* this.#virtual(down);
    const { declaredColumns = 0 } = this.#table;
    if (declaredColumns > this.sheet.width) this.doubts.add("columns");
    if (this.sheet.hasChanged) this.doubts.add("changed");
  }

  #takeWhole(rows = this.#table.rows) {
    const { columns } = this.#table;
    this.sheet = new Sheet();
    this.sheet.add(
      columns,
      rows.map(({ cells }, place) => ({ place, slack: 0, cells })),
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
        fitting.map((cells, nth) => ({ place: size + nth, slack: 0, cells })),
      );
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

  async *#virtual(down: Element): Steps<void> {
    const { node } = this.#table;
    // A table far down a page begins there.
    const top = node.contains(down) ? 0 : depthIn(down, node.getBoundingClientRect().top) - down.clientHeight / 2;
    const isAtTop = (table: Table) => {
      const [first] = this.#runOf(table, down);
      return first !== undefined && this.#depthOf(first, down) <= down.scrollTop + down.clientHeight * 0.75;
    };
    const isAway = this.#runOf(this.#table, down)[0]?.index !== this.#table.headerRows + 1;
    const holder = down === document.scrollingElement ? Math.min(top, this.#topOfRoom(down)) : 0;
    if (isAway && moveTo(down, { top: holder })) yield* this.drawings.until(isAtTop, DRAW_MS);
    yield* this.#findStops();

    for (;;) {
      yield* this.#takeAcross(down);
      const run = this.#runOf(this.#table, down);
      const [first, last] = [run[0], run.at(-1)];
      const { declared } = this;
      if (!first || !last || this.#isFull || this.sheet.size >= (declared ?? Infinity)) return;
      const [from, reached, height] = [down.scrollTop, this.#depthOf(last, down), boxOfRow(last.node).height];
      const frontier = last.index ?? reached + height / 2;
      const placeOf = (row: Row | undefined) => (row ? (row.index ?? this.#depthOf(row, down)) : NaN);
      const goesOn = (table: Table) => placeOf(this.#runOf(table, down).at(-1)) > frontier;
      const joins = (table: Table) => placeOf(this.#runOf(table, down)[0]) <= frontier + (last.index ? 1 : height);

      // A grid draws some rows above those in view. The next drawing is to begin with the last row of this one.
      const lead = from - this.#depthOf(first, down);
      let to = Math.max(reached + lead - height, from + height);
      const isAtEnd = reached + 3 * height >= down.scrollHeight;
      moveTo(down, { top: to });
      // Not between a look at the table and its measuring, as the page may draw again in a pause.
      yield "working";
      const patience = isAtEnd && declared === undefined ? (this.limits.lingers ? LINGER_MS : 0) : DRAW_MS;
      if (!(yield* this.drawings.until(goesOn, patience, true))) {
        const hasMoved = moveTo(down, { top: Math.max(to, reached) + height });
        if (!hasMoved || !(yield* this.drawings.until(goesOn, LINGER_MS, true))) {
          const isShort = declared === undefined && !isAtEnd && down !== document.scrollingElement;
          return void (isShort && this.doubts.add("rows"));
        }
      }
      while (!joins(this.#table) && to - from > height) {
        moveTo(down, { top: (to = (from + Math.min(to, down.scrollTop)) / 2) });
        yield* this.drawings.until(joins, LINGER_MS);
      }
      if (!joins(this.#table) || !goesOn(this.#table)) {
        this.doubts.add("rows");
        if (!goesOn(this.#table)) return;
      }
    }
  }

  /** Where the box begins that keeps room for a table which scrolls with the window. */
  #topOfRoom(down: Element) {
    const { parentElement } = this.#table.node;
    return depthIn(down, (parentElement ?? this.#table.node).getBoundingClientRect().top);
  }

  #depthOf({ node }: Row, down: Element) {
    return depthIn(down, boxOfRow(node).top);
  }

  /** The drawn rows that follow each other. A grid also keeps the row that has the focus, however far away it is. */
  #runOf({ rows }: Table, down: Element) {
    if (rows.some(({ index }) => !index)) return rows.filter(({ node }) => !isPinned(node, down));
    const runs: Row[][] = [];
    for (const row of rows.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0))) {
      if (runs.at(-1)?.at(-1)?.index === (row.index ?? 0) - 1) runs.at(-1)?.push(row);
      else runs.push([row]);
    }
    return runs.reduce((a, b) => (b.length > a.length ? b : a), []);
  }

  /** What tells the drawn cells of a row apart: their numbers, or else their places in it. */
  #marksOf({ rows }: Table) {
    const row = rows.map(({ node }) => cellsOf(node)).reduce((a, b) => (b.length > a.length ? b : a), []);
    const shift = this.#across?.scrollLeft ?? 0;
    return row.map((cell) => cell.ariaColIndex ?? `at ${Math.round(cell.getBoundingClientRect().left + shift)}`);
  }

  #lacksColumns() {
    const [across, row] = [this.#across, this.#table.rows[0]];
    if (!across || !row || (this.#table.node instanceof HTMLTableElement && !this.#table.isPartial)) return false;
    if (
      this.#marksOf(this.#table).length >= (this.#table.declaredColumns ?? 0) &&
      (this.#table.declaredColumns ?? 0) > 0
    )
      return false;
    const width = cellsOf(row.node).reduce((sum, cell) => sum + cell.getBoundingClientRect().width, 0);
    return (this.#table.declaredColumns ?? 0) > 0 || width < across.scrollWidth * 0.9;
  }

  /** Finds the fewest places to scroll to sideways at which every column is drawn. */
  async *#findStops(): Steps<void> {
    const across = this.#across;
    if (!across || !this.#lacksColumns()) return;
    const way = getComputedStyle(across).direction === "rtl" ? -1 : 1;
    const stops: Stop[] = [];
    for (let left = 0; ; left += (way * across.clientWidth) / 2) {
      const before = this.#marksOf(this.#table).join();
      const hasMoved = moveTo(across, { left });
      if (!hasMoved && left) break;
      if (hasMoved) yield* this.drawings.until((table) => this.#marksOf(table).join() !== before, LINGER_MS / 2);
      stops.push({ left: across.scrollLeft, marks: this.#marksOf(this.#table) });
    }
    for (const stop of [...stops]) {
      const others = stops.filter((other) => other !== stop).flatMap(({ marks }) => marks);
      if (stops.length > 1 && stop.marks.every((mark) => others.includes(mark))) stops.splice(stops.indexOf(stop), 1);
    }
    this.#stops = stops;
  }

  /** Takes the drawn rows in all their width, starting from the side at which the table is. */
  async *#takeAcross(down: Element): Steps<void> {
    const across = this.#across;
    if (!across || !this.#stops.length) return this.#take(down);
    const isBack = this.sheet.size > 0 && across.scrollLeft !== this.#stops[0]?.left;
    for (const { left, marks } of isBack ? this.#stops.toReversed() : this.#stops) {
      const isDrawn = (table: Table) => {
        const drawn = this.#marksOf(table);
        return marks.every((mark) => drawn.includes(mark));
      };
      const hasMoved = moveTo(across, { left });
      if ((hasMoved || !isDrawn(this.#table)) && !(yield* this.drawings.until(isDrawn))) this.doubts.add("columns");
      this.#take(down);
    }
  }

  #take(down: Element) {
    const { rows, columns } = this.#table;
    const isNumbered = rows.every(({ index }) => index);
    const byHeader = this.#stops.length > 1 && this.#stops[0]?.marks[0]?.startsWith("at ");
    if (byHeader && columns.some(({ header }) => !header)) this.doubts.add("columns");
    const named = columns.map(({ header, index }, at) => {
      const nth = columns.slice(0, at).filter((other) => other.header === header).length;
      return { header, index: byHeader ? this.sheet.columnNamed(header, nth) : index };
    });
    const moving = new Set(isNumbered ? rows : this.#runOf(this.#table, down));
    const firstMoving = rows.findIndex((row) => moving.has(row));
    const drawn = rows.map((row, at) => {
      const { index, cells, node } = row;
      if (isNumbered) return { place: index ?? 0, slack: 0, cells };
      if (!moving.has(row)) return { place: at < firstMoving ? at - FAR : at - rows.length + FAR, slack: 0, cells };
      return { place: this.#depthOf(row, down), slack: boxOfRow(node).height / 2, cells };
    });
    this.sheet.add(named, drawn);
  }
}
