// The rows of a table that has only its headers as a table, and draws its rows below that as boxes with no roles.

import { type Box, boxesIn, isBox } from "./boxes.ts";
import { slotText } from "./document-text.ts";
import { boxFor } from "./drawn.ts";
import { linesUp } from "./grid.ts";
import type { Table } from "./tables.ts";

const MOST_LEVELS = 3;
const MOST_ELEMENTS = 100_000;

/** The table with such rows if it has any. Its node is then the one that holds both parts. */
export function withPlainRows(table: Table, own: Box): Table {
  const headers = own.grid?.rows.at(-1)?.slots?.flatMap((slot) => slot?.cell ?? []) ?? [];
  if (table.rows.length || headers.length < 2 || headers.length !== table.columns.length) return table;
  const isRow = ({ role, seenChars, children }: Box) => {
    const cells = children.filter(isBox);
    return (
      role !== "row" &&
      seenChars > 0 &&
      cells.length === headers.length &&
      cells.every((cell, at) => linesUp(cell, headers[at] as Box))
    );
  };

  let around = own.sight.outer;
  for (let level = 0; around && level < MOST_LEVELS; level++, around = around.outer) {
    const holder = boxFor(around.element, MOST_ELEMENTS);
    const inner = holder ? boxesIn(holder) : [];
    const after = inner.slice(inner.findIndex(({ element }) => element === own.element) + 1);
    if (after.some(({ grid }) => grid)) break;
    const rows = after.filter(isRow);
    if (!holder || !rows.length) continue;
    return {
      ...table,
      node: holder.element,
      rows: rows.map(({ element, children }) => ({
        node: element,
        index: undefined,
        cells: children.filter(isBox).map((cell) => slotText({ cell, from: "here" })),
        cellNodes: children.filter(isBox).map((cell) => cell.element),
      })),
      isPartial: inner.some(({ part }) => part),
      isCut: holder.isCut,
    };
  }
  return table;
}
