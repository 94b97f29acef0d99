// Which table is meant.

import { isShown } from "../view/sight.ts";
import { type Table, tablesIn } from "../view/tables.ts";
import { holds, parentOf } from "../view/tree.ts";

export const TABLE = "table, [role=table], [role=grid], [role=treegrid]";

/** A long table in the main content or in a dialog is likelier to be meant than a calendar beside it. */
function weightOf({ node, rows, columns, declaredRows = 0 }: Table, modal: Element | undefined) {
  const cells = Math.max(rows.length, declaredRows, 0.5) * columns.length;
  if (modal && holds(modal, node)) return cells * 1e6;
  return node.closest("nav, aside, footer, [role=navigation], [role=complementary]") ? cells / 100 : cells;
}

/** Many grids keep their headers still by drawing them as a table of their own, just before the rows. */
function withHeaders(table: Table, all: Table[]): Table {
  const before = all[all.indexOf(table) - 1];
  const isItsHead = before && !before.rows.length && !table.columns.some(({ header }) => header);
  // The headers may have one more cell, above the scroll bar.
  if (!isItsHead || ![0, 1].includes(before.columns.length - table.columns.length)) return table;
  return { ...table, columns: table.columns.map((one, at) => ({ ...one, header: before.columns[at]?.header ?? "" })) };
}

/**
 * The table that a node is, lies in or holds. For the document, that is its main one.
 * @param headers Of the table on the page before, which makes one with the same headers the likeliest.
 */
export function tableAt(node: Node, headers?: string[]) {
  const element = node instanceof Element ? node : parentOf(node);
  let all = tablesIn(element ?? document);
  const own = all.find((table) => table.node === element);
  const around = all.length ? undefined : element?.closest(TABLE);
  if (around) all = tablesIn(around);
  const modal = [...document.querySelectorAll(":modal, [aria-modal=true]")].findLast((one) => isShown(one));
  const isLike = ({ columns }: Table) => !headers || columns.every(({ header }) => headers.includes(header));
  const weighed = (own ? [own] : all)
    .map((table) => withHeaders(table, all))
    .filter(isLike)
    .map((table) => ({ table, weight: weightOf(table, modal) }));
  const [best] = weighed.sort((a, b) => b.weight - a.weight);
  return best && { ...best, others: weighed.filter(({ table }) => table.rows.length && table !== best.table) };
}
