// The part of `order.ts` for what a page arranges within a line: floats, text that is forced to run backwards, and
// figures in boxes of their own.

import { type Box, type Run, boxesIn, isBox, runsIn } from "./boxes.ts";
import { placeOfText } from "./portholes.ts";
import { memo } from "./tree.ts";

type Child = Box | Run;

/** A higher float is a picture or a side bar, and belongs to no one line. */
const HIGHEST_FLOAT_EMS = 3;
const RUNS_LEFTWARDS = /[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;
const FIGURE = /^\s*[\p{N}\p{Sc}.,:%+−-]\s*$/u;
const MIRRORED = new Map(["()", ")(", "[]", "][", "{}", "}{", "<>", "><"].map(([one, other]) => [one, other]));

/**
 * Puts a small float on the side of its line at which it is drawn. A price that floats to the right comes first in the
 * markup, and would read as that of the line above.
 */
export function placeFloats(box: Box) {
  const floats = /flex|grid|table-row/.test(box.sight.display) ? [] : box.children.filter(isSmallFloat);
  if (!floats.length || floats.length === box.children.length) return;
  const end = box.sight.style.getPropertyValue("direction") === "rtl" ? "left" : "right";
  const isFloat = new Set<Child>(floats);
  const lines = linesOf(box.children, isFloat);
  const [before, after] = [new Map<Child, Box[]>(), new Map<Child, Box[]>()];
  const moved = new Set<Child>();
  for (const float of floats) {
    const line = lines.get(float)?.find((one) => isLevelWith(float, one));
    const isAtEnd = [end, "inline-end"].includes(float.sight.style.computed.float);
    const [beside, edge] = isAtEnd ? [after, line?.at(-1)] : [before, line?.[0]];
    if (!edge) continue;
    // The first to float lies outermost.
    beside.set(edge, isAtEnd ? [float, ...(beside.get(edge) ?? [])] : [...(beside.get(edge) ?? []), float]);
    moved.add(float);
  }
  box.children = box.children.flatMap((child) =>
    moved.has(child) ? [] : [...(before.get(child) ?? []), child, ...(after.get(child) ?? [])],
  );
}

function isSmallFloat(child: Child): child is Box {
  if (!isBox(child) || child.flow !== "block" || !child.sight.style.floats) return false;
  const { style, rect } = child.sight;
  return rect.height <= HIGHEST_FLOAT_EMS * parseFloat(style.getPropertyValue("font-size"));
}

/** For each float, the lines that it may belong to. A line is a block, or what flows between blocks and breaks. */
function linesOf(children: Child[], floats: Set<Child>) {
  const lines: Child[][] = [[]];
  const starts = new Map<Child, number>();
  for (const child of children) {
    if (floats.has(child)) starts.set(child, lines.length - 1);
    else if (isBox(child) && child.tag === "br") lines.push([]);
    else if (isBox(child) && child.flow === "block") lines.push([child], []);
    else lines.at(-1)?.push(child);
  }
  return new Map([...starts].map(([float, at]) => [float, lines.slice(at, at + 2)]));
}

/** Whether the float lies beside the line's text. A block with more lines may hold other records, and does not count. */
function isLevelWith({ sight: { rect } }: Box, line: Child[]) {
  const { first, last, isBlock } = memo(line, () => endsOf(line));
  if (!first || !last || first.top >= rect.bottom || last.bottom <= rect.top) return false;
  return !isBlock || last.top < rect.bottom;
}

function endsOf(line: Child[]) {
  const runs = line.flatMap((child) => (isBox(child) ? runsIn(child) : child));
  const texts = runs.filter(({ seen, source, words }) => seen && source === "text" && words.trim());
  const [first, last] = [texts[0], texts.at(-1)].map((run) => run && placeOfText(run.node));
  return { first, last, isBlock: line.some((child) => isBox(child) && child.flow === "block") };
}

/** Pages write an address backwards to hide it from programs, and have the browser turn it round. */
export function turnOverridden(box: Box) {
  const { style } = box.sight;
  if (style.getPropertyValue("direction") !== "rtl" || !style.computed.unicodeBidi.endsWith("override")) return;
  if (!runsIn(box).some(({ words }) => RUNS_LEFTWARDS.test(words))) turn(box);
}

function turn(box: Box) {
  const isInLine = (child: Child) => !isBox(child) || (child.flow !== "block" && child.tag !== "br");
  if (box.children.every(isInLine)) box.children.reverse();
  for (const child of box.children) {
    if (!isBox(child)) Object.assign(child, { words: backwards(child.words), lead: "" });
    else if (child.flow === "inline" && child.sight.style.computed.unicodeBidi === "normal") turn(child);
  }
}

function backwards(words: string) {
  const letters = [...new Intl.Segmenter().segment(words)].map(({ segment }) => MIRRORED.get(segment) ?? segment);
  return letters.reverse().join("");
}

/** A counter gives each figure a box of its own, so that it can roll. Those that touch are one number. */
export function joinFigures(box: Box) {
  if (!box.children.some((child) => isBox(child) && child.seenChars === 1 && !child.role)) return;
  const shown = box.children.filter((child) => (isBox(child) ? child.seenChars : child.seen && child.words.trim()));
  const figures = shown.map(figureIn);
  const touchesNext = figures.map((figure, at) => {
    const next = figures[at + 1];
    return figure !== undefined && next !== undefined && areTouching(figure, next);
  });
  shown.forEach((child, at) => {
    const [figure, follows, goesOn] = [figures[at], touchesNext[at - 1], touchesNext[at]];
    if (!figure || (!follows && !goesOn)) return;
    if (isBox(child)) {
      const parts = [child, ...boxesIn(child)];
      if (parts.every(({ flow }) => flow !== "block")) return;
      for (const part of parts) Object.assign(part, { flow: "inline", children: part.children.filter(holdsText) });
    }
    const words = figure.words.trim() + (goesOn ? "" : " ");
    Object.assign(figure, { words, lead: follows ? "" : " " });
  });
}

const holdsText = (child: Child) => (isBox(child) ? child.seenChars > 0 : child.words.trim() !== "");

/** The one character that a child shows, if that is part of a number and nothing in it has a role. */
function figureIn(child: Child) {
  if (isBox(child) && (child.seenChars !== 1 || child.role || boxesIn(child).some(({ role }) => role))) return;
  const run = (isBox(child) ? runsIn(child) : [child]).find(({ seen, words }) => seen && words.trim());
  return run?.source === "text" && FIGURE.test(run.words) ? run : undefined;
}

function areTouching(one: Run, next: Run) {
  const [a, b] = [placeOfText(one.node), placeOfText(next.node)];
  return Math.abs(a.bottom - b.bottom) < a.height / 8 && Math.abs(b.left - a.right) < a.height / 6;
}
