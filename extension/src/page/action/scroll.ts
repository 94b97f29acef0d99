// Which panel a turn of the wheel is meant for, and how far things then moved.

import { countInput } from "../early.ts";
import type { Point } from "../geometry.ts";
import { refFor } from "../refs/keys.ts";
import { describe } from "../view/outline.ts";
import { clip } from "../view/text.ts";
import { holds, parentOf } from "../view/tree.ts";
import { pointsIn } from "./aim.ts";
import { targetOf } from "./target.ts";

export type Axis = "x" | "y";

/** In pixels; `panel` is empty for the document. */
export type Travel = { panel: string; by: number; at: number; most: number };

/** Measures the panels that were marked last. */
let measureMarked: (() => Travel[]) | undefined;

/** What can scroll at and around a node, the innermost first. */
function panelsAround(node: Node | undefined, axis: Axis) {
  const page = document.scrollingElement ?? document.documentElement;
  const overflow = (one: Element) => getComputedStyle(one)[axis === "x" ? "overflowX" : "overflowY"];
  const hasMore = (one: Element) =>
    axis === "x" ? one.scrollWidth > one.clientWidth + 1 : one.scrollHeight > one.clientHeight + 1;
  // The overflow of the root, or else of the body, is the window's.
  const outermost = overflow(document.documentElement) === "visible" ? document.body : document.documentElement;
  const panels = [];
  for (let at = node instanceof Element ? node : node && parentOf(node); at; at = parentOf(at)) {
    if (at !== outermost && at !== document.documentElement && /auto|scroll/.test(overflow(at)) && hasMore(at))
      panels.push(at);
  }
  const isLocked = outermost && /hidden|clip/.test(overflow(outermost));
  return hasMore(page) && !isLocked ? [...panels, page] : panels;
}

/**
 * A point at which the wheel moves the panel that holds this node, and no other panel inside it. The node itself is
 * not brought into view, as that would undo the last turn.
 */
export function wheelPointFor(node: Node, axis: Axis): Point | undefined {
  const target = targetOf(node, undefined);
  const [panel] = panelsAround(node, axis);
  const isPage = !panel || panel === document.scrollingElement;
  const find = () => {
    const area = isPage ? new DOMRect(0, 0, innerWidth, innerHeight) : panel.getBoundingClientRect();
    const fits = ({ x, y }: Point, own: boolean) => {
      const hit = target.hitAt(x, y);
      if (!hit || (own ? !holds(target.element, hit) : hit.localName === "iframe")) return false;
      return panelsAround(hit, axis)[0] === panel;
    };
    const own = pointsIn(target.ownBoxes()).find((point) => fits(point, true));
    return own ?? (panel && pointsIn([area]).find((point) => fits(point, false)));
  };
  const point = find();
  if (point) return point;
  (isPage ? target.element : panel).scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  return find();
}

/** The middle of the window, or if nothing scrolls there, a point in the largest panel that does. */
export function wheelPointForPage(axis: Axis): Point {
  const { hitAt } = targetOf(document.documentElement, undefined);
  const middle = { x: innerWidth / 2, y: innerHeight / 2 };
  const spots = pointsIn([new DOMRect(0, 0, innerWidth, innerHeight)]).map((point) => {
    const hit = hitAt(point.x, point.y);
    const panel = hit?.localName === "iframe" ? hit : panelsAround(hit, axis)[0];
    const isPage = panel === document.scrollingElement;
    const area = isPage ? innerWidth * innerHeight : (panel?.clientWidth ?? 0) * (panel?.clientHeight ?? 0);
    return { point, area };
  });
  // A small box that happens to be in the middle is not what scrolling the page means.
  if ((spots[0]?.area ?? 0) > (innerWidth * innerHeight) / 4) return middle;
  return spots.reduce((best, spot) => (spot.area > best.area ? spot : best), { point: middle, area: 0 }).point;
}

/** Notes where the panels around this node stand. */
export function markPanels(node: Node, axis: Axis) {
  countInput();
  const offset = (panel: Element) => (axis === "x" ? panel.scrollLeft : panel.scrollTop);
  const marks = panelsAround(node, axis).map((panel) => ({ panel, from: offset(panel) }));
  measureMarked = () =>
    marks.map(({ panel, from }) => {
      const { role, name } = describe(panel);
      const named = `${role || "panel"}${name && ` ${JSON.stringify(clip(name, 60))}`}`;
      return {
        panel: panel === document.scrollingElement ? "" : `${named} [${refFor(panel)}]`,
        by: Math.round(offset(panel) - from),
        at: Math.abs(Math.round(offset(panel))),
        most: axis === "x" ? panel.scrollWidth - panel.clientWidth : panel.scrollHeight - panel.clientHeight,
      };
    });
}

/** How far each marked panel has moved. */
export function measurePanels() {
  const travels = measureMarked?.() ?? [];
  measureMarked = undefined;
  return travels;
}
