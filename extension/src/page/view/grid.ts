// Finds the rows of a table or grid, and the column in which each cell stands.

import { type Box, type Slot, boxesIn, isBox } from "./boxes.ts";
import { SLACK, edgesOf } from "./order.ts";
import { isCell, isTable } from "./roles.ts";

const WIDEST_SPAN = 1000;

type Line = { row: Box; cells: Box[]; strays: Box[] };

/** Gives a table its `grid`, and each of its rows its `slots`. */
export function layOutGrid(table: Box) {
  const lines = linesOf(table);
  const isIndexed = lines.every(({ cells }) => cells.every((cell) => numberOf(cell, "aria-colindex") > 0));
  const slots = isIndexed ? slotsByIndex(lines) : slotsBySpan(lines);
  if (!isIndexed && lines.some(({ row }) => row.sight.display !== "table-row")) alignShortRows(slots);

  const taken = new Set<number>();
  for (const row of slots) row.forEach((slot, place) => slot?.from === "here" && taken.add(place));
  if (isIndexed && numberOf(table, "aria-colcount") > taken.size) dropLeftOverColumns(lines, slots, taken);
  const places = [...taken].sort((a, b) => a - b);
  const hasStrays = lines.some(({ strays }) => strays.length);
  for (const [at, { row, strays }] of lines.entries()) {
    row.slots = places.map((place) => slots[at]?.[place]);
    // What a row holds outside its cells has no column, and must not be lost.
    for (const cell of strays) row.slots.push({ cell, from: "here" });
  }
  const width = hasStrays ? lines.reduce((most, { row }) => Math.max(most, row.slots?.length ?? 0), 0) : 0;
  while (places.length < width) places.push((places.at(-1) ?? -1) + 1);
  table.grid = { rows: lines.map(({ row }) => row), places };
}

/**
 * A grid that draws only the columns in view keeps the cell that has the focus. Its column would read as empty, or as
 * having no header, so it counts as not drawn.
 */
function dropLeftOverColumns(lines: Line[], slots: Slot[][], taken: Set<number>) {
  const [headed, filled] = [new Set<number>(), new Set<number>()];
  for (const row of slots)
    row.forEach((slot, place) => (slot?.cell.role === "columnheader" ? headed : filled).add(place));
  if (!headed.size || !filled.size) return;
  for (const place of taken) if (!headed.has(place) || !filled.has(place)) taken.delete(place);
  for (const [at, { row }] of lines.entries()) {
    const left =
      slots[at]?.flatMap((slot, place) => (slot?.from === "here" && !taken.has(place) ? slot.cell : [])) ?? [];
    for (const holder of left.length ? [row, ...boxesIn(row)] : []) {
      holder.children = holder.children.filter((child) => !isBox(child) || !left.includes(child));
    }
  }
}

function numberOf({ element, sight }: Box, attribute: string) {
  return sight.style.attributes.includes(attribute) ? parseInt(element.getAttribute(attribute) ?? "") : NaN;
}

/**
 * A grid with pinned columns draws each row in several parts, which have the same `aria-rowindex`. They lie side by side,
 * or else the pinned cells are drawn a second time, over the others.
 */
function linesOf(table: Box) {
  const lines: Line[] = [];
  const byIndex = new Map<number, Line>();
  const visit = (holder: Box) => {
    const merged = new Set<Box>();
    for (const child of holder.children) {
      if (!isBox(child) || isTable(child.role)) continue;
      if (child.role !== "row") {
        visit(child);
        continue;
      }
      const line: Line = { row: child, cells: [], strays: [] };
      addCells(child, line);
      // A row that cannot be seen is none, but a cell that cannot be seen keeps its column.
      if (!line.cells.some(isSeen) || isSpacer(child)) continue;
      const index = numberOf(child, "aria-rowindex");
      const first = byIndex.get(index);
      const covered = first ? sharedCells(first, line) : [];
      if (first && (!covered.length || Math.abs(first.row.sight.rect.top - child.sight.rect.top) <= SLACK)) {
        first.cells = [...first.cells.filter((cell) => !covered.includes(cell)), ...line.cells];
        first.row.children = first.row.children.filter((cell) => !isBox(cell) || !covered.includes(cell));
        first.strays.push(...line.strays);
        first.row.children.push(...child.children);
        merged.add(child);
      } else {
        lines.push(line);
        if (index > 0) byIndex.set(index, line);
      }
    }
    if (merged.size) holder.children = holder.children.filter((child) => !isBox(child) || !merged.has(child));
  };
  visit(table);
  return lines;
}

const isSeen = ({ sight, seenChars }: Box) => seenChars > 0 || (sight.visible && !sight.veil);

/** Whether a row only keeps room for those that are not drawn: a script has sized it, and it has one empty cell. */
export function isSpacer(row: Box) {
  if (row.seenChars || row.role !== "row") return false;
  const inner = boxesIn(row);
  const isSized = ({ element }: Box) => element instanceof HTMLElement && element.style.height !== "";
  return inner.length <= 1 && [row, ...inner].some(isSized);
}

/** The cells of one line that stand in a column in which the other has one too. */
function sharedCells(one: Line, other: Line) {
  const columns = new Set(other.cells.map((cell) => numberOf(cell, "aria-colindex")).filter(Boolean));
  return one.cells.filter((cell) => columns.has(numberOf(cell, "aria-colindex")));
}

function addCells(holder: Box, line: Line) {
  for (const child of holder.children) {
    if (!isBox(child)) continue;
    if (isCell(child.role) || child.sight.display === "table-cell") {
      // A cell that was taken out of the row to hide it leaves no gap.
      if (
        !child.sight.veil ||
        child.sight.veil.how === "transparent" ||
        child.sight.position === "static" ||
        numberOf(child, "aria-colindex")
      ) {
        line.cells.push(child);
      }
    } else if (boxesIn(child, ({ role }) => role !== "").some(({ role }) => isCell(role))) addCells(child, line);
    else if (child.seenChars) line.strays.push(child);
  }
}

function spanOf(cell: Box, way: "col" | "row") {
  if (!cell.sight.style.attributes.length) return 1;
  const native = numberOf(cell, `${way}span`);
  if (native === 0 && way === "row") return Infinity;
  return Math.max(
    1,
    Math.min(native || numberOf(cell, `aria-${way}span`) || 1, way === "col" ? WIDEST_SPAN : Infinity),
  );
}

function fill(slots: Slot[][], lines: Line[], at: number, place: number, cell: Box) {
  const [across, down] = [spanOf(cell, "col"), spanOf(cell, "row")];
  const group = lines[at]?.row.sight.outer;
  for (let below = 0; below < down && at + below < lines.length; below++) {
    if (lines[at + below]?.row.sight.outer !== group) break;
    const row = (slots[at + below] ??= []);
    for (let on = 0; on < across; on++) row[place + on] = { cell, from: on ? "before" : below ? "above" : "here" };
  }
  return across;
}

function slotsByIndex(lines: Line[]) {
  const slots: Slot[][] = [];
  const placeOf = (cell: Box) => numberOf(cell, "aria-colindex") - 1;
  const body = lines.find(({ cells }) => !cells.every(isHeading))?.cells ?? [];
  const cellBelow = (header: Box) => {
    // A column may be scrolled to just under a pinned one.
    const lined = body.filter((cell) => linesUp(header, cell));
    return lined.find((cell) => placeOf(cell) === placeOf(header)) ?? lined.at(-1);
  };
  for (const [at, { cells }] of lines.entries()) {
    // Some grids number their headers from the first that is drawn.
    const below = cells.every(isHeading) ? cells.map(cellBelow) : [];
    const numbered = below.includes(undefined) ? [] : below;
    for (const [nth, cell] of cells.entries()) fill(slots, lines, at, placeOf(numbered[nth] ?? cell), cell);
  }
  return slots;
}

const isHeading = ({ role }: Box) => role === "columnheader";

/** Whether two boxes begin and end at the same places from left to right. */
export function linesUp({ sight: { rect: one } }: Box, { sight: { rect: other } }: Box) {
  return Math.abs(one.left - other.left) <= SLACK && Math.abs(one.right - other.right) <= SLACK;
}

function slotsBySpan(lines: Line[]) {
  const slots: Slot[][] = [];
  for (const [at, { cells, row }] of lines.entries()) {
    // A span counts the rows of the markup, some of which may be hidden, so it ends where its cell ends.
    const own = (slots[at] ??= []);
    own.forEach((slot, place) => {
      if (slot && slot.cell.tag.startsWith("t") && slot.cell.sight.rect.bottom <= row.sight.rect.top + 1)
        own[place] = undefined;
    });
    let place = 0;
    for (const cell of cells) {
      while (own[place]) place++;
      place += fill(slots, lines, at, place, cell);
    }
  }
  return slots;
}

/** A grid that is made of plain boxes may leave out its empty cells. The others then stand under those of a full row. */
function alignShortRows(slots: Slot[][]) {
  const full = slots.reduce((a, b) => (b.length > a.length ? b : a), []);
  const starts = full.map((slot) => (slot?.from === "here" ? edgesOf(slot.cell) : undefined));
  for (const [at, row] of slots.entries()) {
    if (row.length === full.length || row.some((slot) => slot?.from !== "here")) continue;
    const aligned: Slot[] = [];
    for (const slot of row) {
      const edges = slot && edgesOf(slot.cell);
      const middle = edges ? edges.left + Math.min(10, (edges.right - edges.left) / 2) : NaN;
      const place = starts.findIndex((column) => column && column.left <= middle && middle < column.right);
      aligned[Math.max(place, aligned.length)] = slot;
    }
    slots[at] = aligned;
  }
}
