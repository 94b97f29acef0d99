// The boxes that scroll a table, and where its rows and cells lie in them.

import { parentOf } from "../view/tree.ts";

const CELL = "td, th, [role=cell], [role=gridcell], [role=rowheader]";

/** A row of a CSS grid has no box of its own. */
export function boxOfRow(row: Element) {
  const box = row.getBoundingClientRect();
  return box.height ? box : (row.querySelector(CELL)?.getBoundingClientRect() ?? box);
}

function scrolls(box: Element, axis: "x" | "y") {
  const { overflowX, overflowY } = getComputedStyle(box);
  const room = axis === "x" ? box.scrollWidth - box.clientWidth : box.scrollHeight - box.clientHeight;
  return room > 1 && box.clientHeight > 0 && /auto|scroll/.test(axis === "x" ? overflowX : overflowY);
}

/** A page that draws its own scroll bar hides the browser's. So does a pane of frozen columns, which only follows. */
function hidesRows(box: Element) {
  return (
    box.clientHeight > 0 && box.scrollHeight > 1.5 * box.clientHeight && getComputedStyle(box).overflowY === "hidden"
  );
}

/** The nearest box that moves a row along an axis. Where frozen columns are drawn apart, it may be beside the row. */
export function scrollerOf(table: Element, row: Element, axis: "x" | "y") {
  const around = [];
  for (let at = parentOf(row); at && at !== document.documentElement; at = parentOf(at)) around.push(at);
  const own = around.find((box) => scrolls(box, axis) && (box !== document.body || box.scrollTop > 0 || isPanel(box)));
  const beside = () =>
    [...table.querySelectorAll(":has(> [role=row], > * > [role=row])")].find(
      (box) => scrolls(box, axis) && box.querySelector(CELL),
    );
  const barless = axis === "y" ? around.slice(0, own && around.indexOf(own)).find(hidesRows) : undefined;
  if (barless) return beside() ?? barless;
  return own ?? beside() ?? (axis === "y" ? (document.scrollingElement ?? undefined) : undefined);
}

/** The body's overflow belongs to the window, unless the root has one of its own. */
function isPanel(body: Element) {
  return getComputedStyle(body.parentElement ?? body).overflow !== "visible";
}

/** How far below the start of the scroller's content a place in the viewport lies. */
export function depthIn(scroller: Element, y: number) {
  return y + scroller.scrollTop - (scroller === document.scrollingElement ? 0 : scroller.getBoundingClientRect().top);
}

/** The part of the viewport in which a scroller shows its content. */
export function windowOf(scroller: Element) {
  return scroller === document.scrollingElement
    ? new DOMRect(0, 0, innerWidth, innerHeight)
    : scroller.getBoundingClientRect();
}

export function isInView(row: Element, scroller: Element) {
  const [{ top, bottom }, frame] = [boxOfRow(row), windowOf(scroller)];
  return bottom > frame.top && top < frame.bottom;
}

/** Whether a row stays in view as the others move, as one of totals does. */
export function isPinned(row: Element, scroller: Element) {
  const sticks = (one: Element | null | undefined) => {
    const style = one && getComputedStyle(one);
    return style?.position === "sticky" && (style.top !== "auto" || style.bottom !== "auto");
  };
  const group = row.parentElement;
  return (
    row.closest("tfoot") !== null ||
    [row, row.firstElementChild, group && group.childElementCount < 4 ? group : null].some(sticks) ||
    !isIn(row, scroller)
  );
}

function isIn(row: Element, scroller: Element) {
  for (let at = parentOf(row); at; at = parentOf(at)) if (at === scroller) return true;
  return false;
}

/** Gives whether it moved. The page hears of it at once, and so need not wait for the next frame to draw. */
export function moveTo(scroller: Element, place: { top?: number; left?: number }) {
  const before = `${scroller.scrollTop} ${scroller.scrollLeft}`;
  scroller.scrollTo({ ...place, behavior: "instant" });
  if (before === `${scroller.scrollTop} ${scroller.scrollLeft}`) return false;
  const isWindow = scroller === document.scrollingElement;
  (isWindow ? document : scroller).dispatchEvent(new Event("scroll", { bubbles: isWindow }));
  return true;
}
