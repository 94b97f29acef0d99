// Whether a list or a table has all of its rows and columns on the page. A long one often draws only those in view.

import { type Box, boxesIn } from "./boxes.ts";
import { isSpacer } from "./grid.ts";
import { isCell, isField } from "./roles.ts";

const FEWEST_ROWS = 3;
/** A list with more elements than this is not one that draws few. */
const MOST_MEASURED = 5000;

/** How many rows or columns a table says that it has. It is -1 if the table does not know. */
export function declaredCount({ element }: Box, of: "row" | "col") {
  return parseInt(element.getAttribute(`aria-${of}count`) ?? "") || undefined;
}

/** What the page says of the rows and columns that it leaves out, such as "20 of 500 rows". */
export function declaredPart(box: Box) {
  const shareOf = (shown: number, total: number | undefined, what: string) =>
    total === -1
      ? `${shown} of its ${what}`
      : total && total > shown && shown > 0
        ? `${shown} of ${total} ${what}`
        : "";
  if (box.grid) {
    const rows = shareOf(box.grid.rows.length, declaredCount(box, "row"), "rows");
    const spanned = box.grid.rows[0]?.slots?.some((slot) => slot && isCell(slot.cell.role) && slot.from === "before");
    const columns = spanned ? "" : shareOf(box.grid.places.length, declaredCount(box, "col"), "columns");
    return [rows, columns].filter(Boolean).join(" and ");
  }
  if (!/^(list|listbox|feed|tree|menu)$/.test(box.role)) return "";
  const rows = box.element.querySelectorAll("[aria-setsize]");
  return rows[0] ? shareOf(rows.length, Number(rows[0].getAttribute("aria-setsize")), "rows") : "";
}

/** The same for an element that is far taller than what is in it, and so keeps room for rows that it has not drawn. */
export function measuredPart(box: Box) {
  if (isField(box.role) || !(keepsRoom(box) || scrollsDown(box))) return "";
  const inner = boxesIn(box);
  if (inner.length > MOST_MEASURED) return "";
  const { scrollHeight, clientHeight } = box.element;
  // The list's own frame is as tall as all of its rows would be.
  const spacers = new Set(inner.filter(isSpacer).flatMap((row) => [row, ...boxesIn(row)]));
  const rows = inner.filter((one) => {
    const { height } = one.sight.rect;
    const isFrame = height > scrollHeight / 2 && one.children.some((child) => "sight" in child);
    return height && !isFrame && (one.seenChars || one.role) && !spacers.has(one);
  });
  if (rows.length < FEWEST_ROWS) return "";
  const top = Math.min(...rows.map(({ sight }) => sight.rect.top));
  const filled = Math.max(...rows.map(({ sight }) => sight.rect.bottom)) - top;
  return scrollHeight - filled > Math.max(300, Math.min(clientHeight, innerHeight), filled / 2)
    ? "part of its rows"
    : "";
}

/** Whether a script has sized the element, as it does the holder of a list that scrolls with the window. */
function keepsRoom({ element, sight }: Box) {
  if (!sight.style.attributes.includes("style") || !(element instanceof HTMLElement)) return false;
  const { height, paddingTop, paddingBottom } = element.style;
  return [height, paddingTop, paddingBottom].some((length) => parseFloat(length) > 2 * innerHeight);
}

function scrollsDown({ element, sight, tag }: Box) {
  if (tag === "html" || !/auto|scroll/.test(sight.style.getPropertyValue("overflow-y"))) return false;
  return element.scrollHeight > element.clientHeight + 1;
}
