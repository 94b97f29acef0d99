// Whether a list has all of its rows on the page. A long one often draws only those that are in view.

import { type Item, descend } from "./shaping.ts";

const FEWEST_ROWS = 3;
/** A list with more items than this is not one that draws few. */
const MOST_MEASURED = 1500;

/** What the page says of the rows that it leaves out, as a detail. */
export function declaredPart(element: Element, role: string, children: Item[]) {
  let total = 0;
  let shown = 0;
  if (element.hasAttribute("aria-rowcount")) {
    total = Number(element.getAttribute("aria-rowcount"));
    for (const item of descend(children)) if (item.role === "row") shown += 1;
  } else if (/^(list|listbox|feed|tree|menu)$/.test(role)) {
    const rows = element.querySelectorAll("[aria-setsize]");
    total = Number(rows[0]?.getAttribute("aria-setsize") ?? 0);
    shown = rows.length;
  }
  if (total === -1) return `(shows only ${shown} of its rows)`;
  return total > shown && shown > 0 ? `(shows only ${shown} of ${total} rows)` : "";
}

/**
 * A detail for an element that is far taller than what is in it, and so keeps room for rows that it has
 * not drawn.
 */
export function measuredPart(element: Element, children: Item[]) {
  const nodes = [];
  for (const { node } of descend(children)) if (nodes.push(node) > MOST_MEASURED) return "";
  if (nodes.length < FEWEST_ROWS) return "";
  const range = document.createRange();
  let [top, bottom] = [Infinity, -Infinity];
  for (const node of nodes) {
    range.selectNode(node);
    const box = range.getBoundingClientRect();
    // The list's own frame is as tall as all of its rows would be.
    if (!box.height || (node instanceof Element && node.firstElementChild && box.height > element.scrollHeight / 2))
      continue;
    [top, bottom] = [Math.min(top, box.top), Math.max(bottom, box.bottom)];
  }
  const empty = element.scrollHeight - (bottom - top);
  const isSparse =
    bottom > top && empty > Math.max(300, Math.min(element.clientHeight, innerHeight), (bottom - top) / 2);
  return isSparse ? "(shows only part of its rows)" : "";
}

/** Whether a script has sized the element, as it does the holder of a list that scrolls with the window. */
export function keepsRoom(element: Element) {
  if (!element.hasAttribute("style") || !(element instanceof HTMLElement)) return false;
  const { height, paddingTop, paddingBottom } = element.style;
  return [height, paddingTop, paddingBottom].some((length) => parseFloat(length) > 2 * innerHeight);
}
