// Puts the children of a box in the order in which they are drawn. Pages move them with `order`, a reversed direction,
// grid areas and transforms, and data grids sort their rows without touching the markup.

import { type Box, type Run, isBox, makeRun } from "./boxes.ts";
import { joinFigures, placeFloats } from "./within-lines.ts";

type Edges = Pick<DOMRect, "left" | "right" | "top" | "bottom">;

/** Borders overlap, and layout rounds. */
export const SLACK = 2;
const PARTS = new Map([
  ["table-row-group", "table-row"],
  ["table-row", "table-cell"],
]);

export function putInDrawnOrder(box: Box) {
  if (isPlainTablePart(box)) return;
  sortBoxes(box);
  placeFloats(box);
  joinFigures(box);
}

/** Sorts the children by their places, unless text flows among them. */
function sortBoxes({ children, sight }: Box) {
  const places: number[] = [];
  const placed: { child: Box; edges: Edges }[] = [];
  for (let at = 0; at < children.length; at++) {
    const child = children[at] as Box | Run;
    if (!isBox(child)) {
      if (child.seen && child.source === "text" && child.words.trim()) return;
      continue;
    }
    const { display, veil } = child.sight;
    if (child.flow === "inline" && display !== "contents") {
      if (child.seenChars) return;
      continue;
    }
    // Where these are drawn depends on how far the page is scrolled, so they keep their turn.
    const keepsTurn = staysInView(child) || (veil && veil.how !== "transparent");
    const edges = keepsTurn ? undefined : edgesOf(child);
    if (!edges) continue;
    places.push(at);
    placed.push({ child, edges });
  }
  if (placed.length < 2) return;

  if (sight.style.getPropertyValue("direction") === "rtl") for (const one of placed) one.edges = mirrored(one.edges);
  if (!placed.some(({ edges }, at) => at > 0 && comesBefore(edges, placed[at - 1]?.edges ?? edges))) return;
  const { columnCount, columnWidth, writingMode } = sight.style.computed;
  if (columnCount !== "auto" || columnWidth !== "auto" || writingMode !== "horizontal-tb") return;
  inReadingOrder(placed).forEach(({ child }, at) => {
    children[places[at] ?? 0] = child;
    if (child.flow === "piece") child.children.unshift(makeRun(" ", child.element, "style"));
  });
}

/** A row of a CSS grid has no box of its own, so there it is the cells that stick. */
function staysInView({ sight: { display, position }, children }: Box): boolean {
  if (display !== "contents") return position === "fixed" || position === "sticky";
  return children.some(isBox) && children.filter(isBox).every(staysInView);
}

/** A table draws its rows and cells in the order of the markup, unless they are moved. */
function isPlainTablePart({ children, sight }: Box) {
  const part = PARTS.get(sight.display);
  const keepsTurn = (child: Box | Run) =>
    !isBox(child) || (child.sight.display === part && child.sight.style.isInPlace);
  return part !== undefined && children.every(keepsTurn);
}

/** A box with no area of its own is where its children are. */
export function edgesOf(box: Box): Edges | undefined {
  const { rect } = box.sight;
  if (rect.width > 0 && rect.height > 0) return rect;
  let all: Edges | undefined;
  for (const child of box.children) {
    const edges = isBox(child) && !child.sight.veil && child.sight.position !== "fixed" && edgesOf(child);
    if (!edges) continue;
    const { left, right, top, bottom } = all ?? edges;
    all = {
      left: Math.min(left, edges.left),
      right: Math.max(right, edges.right),
      top: Math.min(top, edges.top),
      bottom: Math.max(bottom, edges.bottom),
    };
  }
  return all;
}

function mirrored({ left, right, top, bottom }: Edges): Edges {
  return { left: -right, right: -left, top, bottom };
}

/** What lies higher up but further along begins the next column, and so does not come before. */
function comesBefore(one: Edges, other: Edges) {
  if (one.left >= other.right - SLACK) return false;
  if (one.top < other.top && one.bottom <= other.top + SLACK) return true;
  return one.left < other.left && one.right <= other.left + SLACK && one.top < other.bottom - SLACK;
}

/** Line by line, where a line is as high as the shortest thing in it. */
function inReadingOrder<T extends { edges: Edges }>(placed: T[]) {
  const lines: T[][] = [];
  let bottom = -Infinity;
  for (const one of placed.toSorted((a, b) => a.edges.top - b.edges.top)) {
    const isBelow = one.edges.top >= bottom - SLACK;
    if (isBelow) lines.push([]);
    lines.at(-1)?.push(one);
    bottom = isBelow ? one.edges.bottom : Math.min(bottom, one.edges.bottom);
  }
  return lines.flatMap((line) => line.sort((a, b) => a.edges.left - b.edges.left));
}
