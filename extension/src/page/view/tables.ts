// The tables and grids that are drawn, as headers and rows of text.

import { type Box, boxesIn, isBox } from "./boxes.ts";
import { slotText } from "./document-text.ts";
import { walk } from "./drawn.ts";
import { declaredCount } from "./lists.ts";
import { nameOf } from "./names.ts";
import { isClear } from "./sight.ts";
import { pass } from "./tree.ts";

export interface Table {
  node: Element;
  name: string;
  /** `index` is the column's place in the whole table, from 0. Several rows of headers are joined by a slash. */
  columns: { header: string; index: number }[];
  /** Those below the headers. `index` is the row's `aria-rowindex`. */
  rows: { node: Element; index: number | undefined; cells: string[] }[];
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
    return (box ? [box, ...boxesIn(box)] : []).filter(({ grid }) => grid?.rows.length).map(tableOf);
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
  const headerAt = (at: number) => {
    const cells = new Set(head.flatMap(({ slots }) => slots?.[at]?.cell ?? []));
    return [...cells].map((cell) => slotText({ cell, from: "here" })).filter(Boolean);
  };
  return {
    node: box.element,
    name: nameOf(box.element, box.role).name,
    columns: places.map((index, at) => ({ header: headerAt(at).join(" / "), index })),
    rows: rows.slice(head.length).map(({ element, slots }) => ({
      node: element,
      index: parseInt(element.getAttribute("aria-rowindex") ?? "") || undefined,
      cells: places.map((_, at) => slotText(slots?.[at])),
    })),
    headerRows: head.length,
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
