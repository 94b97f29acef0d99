// The places to which a grid is scrolled sideways, so that each of its columns is drawn at one of them.

import type { Row, Table } from "../view/tables.ts";
import { type Drawings, type Steps, holding } from "./drawings.ts";
import { moveTo, windowOf } from "./scrollers.ts";

/** `marks`: those of the cells that are drawn there. */
export type Stop = { left: number; marks: string[] };

const REDRAW_MS = 150;

/** What tells the drawn cells of a row apart: their numbers, or else their places in it. */
export function marksOf({ cellNodes }: Row, { columns }: Table, across: Element, counts = (_cell: Element) => true) {
  return cellNodes.flatMap((cell, at) => {
    if (!cell || !counts(cell)) return [];
    if (cell.ariaColIndex) return `${columns[at]?.index}`;
    return `at ${Math.round(cell.getBoundingClientRect().left + across.scrollLeft)}`;
  });
}

function marksOfFullest(table: Table, across: Element, counts?: (cell: Element) => boolean) {
  return table.rows
    .map((row) => marksOf(row, table, across, counts))
    .reduce((a, b) => (b.length > a.length ? b : a), []);
}

export function lacksColumns(table: Table, across: Element | undefined) {
  const { rows, node, isPartial, declaredColumns = 0 } = table;
  if (!across || !rows[0] || (node instanceof HTMLTableElement && !isPartial)) return false;
  if (declaredColumns > 0) return marksOfFullest(table, across).length < declaredColumns;
  const width = [...new Set(rows[0].cellNodes)].reduce(
    (sum, cell) => sum + (cell?.getBoundingClientRect().width ?? 0),
    0,
  );
  return width < across.scrollWidth * 0.9;
}

/**
 * Finds the fewest stops. A table that is known to draw all of its columns needs none.
 * @param onlyInView Whether the cells that are drawn beyond the scroller's edges are to be done without.
 */
export async function* findStops(drawings: Drawings, across: Element, onlyInView: boolean): Steps<Stop[]> {
  const isInView = (cell: Element) => {
    const [{ left, right }, frame] = [cell.getBoundingClientRect(), windowOf(across)];
    return right > frame.left + across.clientLeft + 1 && left < frame.left + across.clientWidth - 1;
  };
  const drawn = (table: Table) => marksOfFullest(table, across).join();
  const here = () => ({
    left: across.scrollLeft,
    marks: marksOfFullest(drawings.table, across, onlyInView ? isInView : undefined),
  });
  const isNumbered = (drawings.table.declaredColumns ?? 0) > 0;
  if (!lacksColumns(drawings.table, across) && !(onlyInView && isNumbered)) return isNumbered ? [here()] : [];

  const way = getComputedStyle(across).direction === "rtl" ? -1 : 1;
  const stops: Stop[] = [];
  for (let left = 0; ; left += (way * across.clientWidth) / 2) {
    const before = drawn(drawings.table);
    const hasMoved = moveTo(across, { left });
    if (!hasMoved && left) break;
    if (hasMoved)
      yield* drawings.until(
        holding(across, (table) => drawn(table) !== before),
        REDRAW_MS,
      );
    stops.push(here());
  }
  for (const stop of [...stops]) {
    const others = stops.filter((other) => other !== stop).flatMap(({ marks }) => marks);
    if (stops.length > 1 && stop.marks.every((mark) => others.includes(mark))) stops.splice(stops.indexOf(stop), 1);
  }
  return stops;
}
