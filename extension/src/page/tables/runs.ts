// The rows of a drawing that follow each other, and where they lie in their scroller.

import type { Row } from "../view/tables.ts";
import { boxOfRow, depthIn, isPinned } from "./scrollers.ts";

export interface Run {
  rows: Row[];
  /** Whether its places are the rows' numbers, and not their depths. */
  isNumbered: boolean;
  /** Its rows are those whose places lie between these. */
  from: number;
  to: number;
  /** How far a row may move between two drawings, and still be told from its neighbours by its depth. */
  slack: number;
  /** The depth of its last row, and that row's height. */
  reached: number;
  height: number;
  /** How far above the view it begins. */
  lead: number;
}

export const depthOf = ({ node }: Row, down: Element) => depthIn(down, boxOfRow(node).top);

const placeOf = (row: Row, down: Element) => row.index ?? depthOf(row, down);

export function liesIn({ from, to }: Run, row: Row, down: Element) {
  const place = placeOf(row, down);
  return from <= place && place <= to;
}

/** A grid also keeps the row that has the focus, however far away that is, so this is the longest run. */
export function runOf(drawn: Row[], down: Element): Run | undefined {
  const isNumbered = drawn.every(({ index }) => index);
  const moving = isNumbered
    ? drawn.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0))
    : drawn.filter(({ node }) => !isPinned(node, down));
  const follows = (row: Row, before: Row) =>
    isNumbered
      ? row.index === (before.index ?? 0) + 1
      : boxOfRow(row.node).top - boxOfRow(before.node).bottom < down.clientHeight;
  const runs: Row[][] = [];
  for (const [at, row] of moving.entries()) {
    const before = moving[at - 1];
    if (before && follows(row, before)) runs.at(-1)?.push(row);
    else runs.push([row]);
  }
  const rows = runs.reduce((a, b) => (b.length > a.length ? b : a), []);
  const [first, last] = [rows[0], rows.at(-1)];
  if (!first || !last) return undefined;
  const lowest = () => rows.reduce((least, { node }) => Math.min(least, boxOfRow(node).height || least), Infinity);
  const slack = isNumbered ? 0 : lowest() / 2;
  return {
    rows,
    isNumbered,
    from: placeOf(first, down) - slack,
    to: placeOf(last, down) + slack,
    slack,
    reached: depthOf(last, down),
    height: boxOfRow(last.node).height,
    lead: down.scrollTop - depthOf(first, down),
  };
}
