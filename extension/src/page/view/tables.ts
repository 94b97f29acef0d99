// The tables and grids that are drawn, as headers and rows of text.

import { type Box, type Slot, boxesIn, isBox } from "./boxes.ts";
import { slotText } from "./document-text.ts";
import { walk } from "./drawn.ts";
import { declaredCount } from "./lists.ts";
import { nameOf } from "./names.ts";
import { withPlainRows } from "./plain-rows.ts";
import { isField } from "./roles.ts";
import { isClear } from "./sight.ts";
import { pass } from "./tree.ts";

export interface Row {
  node: Element;
  /** Its `aria-rowindex`. */
  index: number | undefined;
  cells: string[];
  /** The element in each column. Nothing where the page has drawn none, or has moved it or its header out of sight. */
  cellNodes: (Element | undefined)[];
}

export interface Table {
  node: Element;
  name: string;
  /** `index` is the column's place in the whole table, from 0. Several rows of headers are joined by a slash. */
  columns: { header: string; index: number }[];
  /** Those below the headers. */
  rows: Row[];
  headerRows: number;
  /** By `aria-rowcount`, which counts the headers too, and is -1 if the page does not know. */
  declaredRows: number | undefined;
  declaredColumns: number | undefined;
  /** Whether it has rows or columns that are not here. */
  isPartial: boolean;
  /** It has more elements than are read at once. */
  isCut: boolean;
}

const MOST_ELEMENTS = 500_000;

/** The tables at and below a node that have a row that can be seen, in the order in which they are drawn. */
export function tablesIn(root: Node = document): Table[] {
  return pass(() => {
    const { box } = walk(root instanceof Element ? root : document.documentElement, MOST_ELEMENTS);
    const tables = (box ? [box, ...boxesIn(box)] : []).filter(({ grid }) => grid?.rows.length);
    return tables.map((one) => withPlainRows(tableOf(one), one));
  });
}

/** The texts of the cells of one row of a `<table>`, or nothing if it cannot be seen. It knows nothing of spans. */
export function cellTextsOf(row: HTMLTableRowElement) {
  const { box } = walk(row, MOST_ELEMENTS);
  if (!box || !isClear(box.sight)) return undefined;
  return box.children.filter(isBox).map((cell) => slotText({ cell, from: "here" }));
}

function tableOf(box: Box): Table {
  const { rows = [], places = [] } = box.grid ?? {};
  const firstOfBody = rows.findIndex((row, at) => !isHeader(row, at));
  const head = firstOfBody < 0 ? rows : rows.slice(0, firstOfBody);
  const headerRows = head.length + Number(isFilters(head.length, rows));
  const headerAt = (at: number) => {
    const cells = new Set(head.flatMap(({ slots }) => slots?.[at]?.cell ?? []));
    return [...cells].map((cell) => slotText({ cell, from: "here" })).filter(Boolean);
  };
  const isAway = (slot: Slot) => slot?.cell.sight.veil?.how === "away";
  const lacksHeader = places.map((_, at) => head.some(({ slots }) => isAway(slots?.[at])));
  const nodeOf = (slot: Slot, at: number) => (isAway(slot) || lacksHeader[at] ? undefined : slot?.cell.element);
  return {
    node: box.element,
    name: nameOf(box.element, box.role).name,
    columns: places.map((index, at) => ({ header: headerAt(at).join(" / "), index })),
    rows: rows.slice(headerRows).map(({ element, slots }) => ({
      node: element,
      index: parseInt(element.getAttribute("aria-rowindex") ?? "") || undefined,
      cells: places.map((_, at) => slotText(slots?.[at])),
      cellNodes: places.map((_, at) => nodeOf(slots?.[at], at)),
    })),
    headerRows,
    declaredRows: declaredCount(box, "row"),
    declaredColumns: declaredCount(box, "col"),
    isCut: box.isCut,
    isPartial: box.part !== "" || box.isCut || boxesIn(box, ({ role }) => role === "row").some(({ part }) => part),
  };
}

function isHeader({ slots = [], sight }: Box, at: number) {
  if (sight.outer?.style.tag === "thead") return true;
  const cells = [...new Set(slots.flatMap((slot) => slot?.cell ?? []))];
  // One heading across all columns, below the headers, opens a group of rows.
  if (at > 0 && cells.length === 1 && slots.length > 1) return false;
  return (
    cells.some(({ role }) => role === "columnheader") &&
    cells.every(({ role, seenChars }) => role === "columnheader" || !seenChars)
  );
}

/** Whether a row is one of fields that ends a grid's group of headers. Those narrow the grid, and are no record. */
function isFilters(at: number, rows: Box[]) {
  const [row, group] = [rows[at], rows[0]?.sight.outer];
  if (!row || !at || row.sight.outer !== group || group?.style.tag === "tbody") return false;
  if (!rows[at + 1] || rows[at + 1]?.sight.outer === group) return false;
  const hasField = (cell: Box) => boxesIn(cell).some(({ role }) => isField(role) || role === "combobox");
  const cells = row.slots?.flatMap((slot) => slot?.cell ?? []) ?? [];
  return cells.some(hasField) && cells.every((cell) => hasField(cell) || !cell.seenChars);
}
