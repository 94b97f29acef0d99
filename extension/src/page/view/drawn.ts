// The one walk of a page. It gives a tree of what is laid out, in the order in which it is drawn, and says of each piece
// of text whether it can be seen. The outline, the text, Markdown, tables and names are all made from that tree.

import { type Box, type Run, makeBox, makeRun } from "./boxes.ts";
import { generatedWords, numberItems } from "./generated.ts";
import { layOutGrid } from "./grid.ts";
import { keepNameForScreenReaders, mayBeIcon, spellIcons } from "./icons.ts";
import { leadBetween } from "./joins.ts";
import { declaredPart, measuredPart } from "./lists.ts";
import { addSigns } from "./notation.ts";
import { putInDrawnOrder } from "./order.ts";
import { isInteractive, isTable, roleOf } from "./roles.ts";
import { type Sight, isClear, isGeneratedLegible, isLegible, laidOutIn, sightInside, sightOf } from "./sight.ts";
import { asDrawn, withoutBlanks } from "./text.ts";
import { frameIds, memo, shadowOf } from "./tree.ts";
import { turnOverridden } from "./within-lines.ts";

/** How a caller narrows a walk. */
export interface Narrowing {
  /** Picks the parts that are worth visiting once the walk has had its number of elements. */
  wanted?: (element: Element) => boolean;
  /** Picks the parts that the caller has no use for. `holder` has the children that were walked before it. */
  omits?: (element: Element, holder: Box, found: Walked) => boolean;
}

/** What one walk has learnt besides its tree. */
export interface Walked extends Narrowing {
  /** How many more elements it may visit. Below zero, it has stopped short. */
  left: number;
  /** How many it may visit after that, among those that `wanted` picks. */
  spare: number;
  busy: boolean;
  hasDialog: boolean;
  /** The lists and tables that draw only some of their rows or columns. */
  partLists: Box[];
  /** The elements that hold a frame and can be seen, in the order of the markup. */
  frames: Box[];
  roots: (Document | ShadowRoot)[];
  seenChars: number;
  unseenChars: number;
}

/** The text that the next run would touch, if the markup has no space between the two. */
type Line = { last: Run | undefined; isBoxed: boolean };

const SKIPPED = new Set("head script style template noscript title desc defs symbol metadata datalist".split(" "));
const MOST_LEVELS = 800;

const knownBoxes = () => new Map<Element, Box>();

/** Walks an element. Its box is missing if it is not laid out. */
export function walk(root: Element | null, mostElements: number, { wanted, omits }: Narrowing = {}) {
  const found: Walked = {
    left: mostElements,
    spare: wanted ? mostElements / 5 : 0,
    wanted,
    omits,
    busy: false,
    hasDialog: false,
    partLists: [],
    frames: [],
    roots: [document],
    seenChars: 0,
    unseenChars: 0,
  };
  const sight = root && sightOf(root);
  const box = sight ? visit(sight, { last: undefined, isBoxed: false }, found, 0) : undefined;
  found.unseenChars = box?.unseenChars ?? 0;
  return { box, found };
}

/** An element's box, from the latest walk of this pass if that has all of it. */
export function boxFor(element: Element, mostElements: number) {
  const known = memo(knownBoxes, knownBoxes).get(element);
  return known && !known.isCut ? known : walk(element, mostElements).box;
}

function visit(sight: Sight, line: Line, found: Walked, level: number) {
  const { element, style } = sight;
  const holdsFrame = frameIds.has(element) || style.tag === "iframe" || style.tag === "frame";
  const box = makeBox(sight, holdsFrame && style.tag !== "embed" ? "iframe" : roleOf(element));
  const partListsBefore = found.partLists.length;
  found.left -= 1;

  passEdge(box, line);
  addChildren(box, line, found, level);
  passEdge(box, line);

  if (box.tag === "ol" || box.tag === "ul") numberItems(box);
  if (box.tag === "rt" || sight.display.endsWith("math")) addSigns(box);
  else if (box.children.length > 1) putInDrawnOrder(box);
  if (box.seenChars) turnOverridden(box);
  if (box.unseenChars) keepNameForScreenReaders(box);
  // What a control holds for screen readers is in its name, and so is not left out.
  if (isInteractive(box.role) && !sight.veil) box.unseenChars = 0;
  if (box.mayHoldIcon && box.role) spellIcons(box);
  box.mayHoldIcon ||= mayBeIcon(box);
  if (isTable(box.role)) layOutGrid(box);

  if (isClear(sight)) {
    found.hasDialog ||= box.role.endsWith("dialog");
    if (holdsFrame) found.frames.push(box);
    if (style.attributes.includes("aria-busy")) found.busy ||= element.getAttribute("aria-busy") === "true";
    // The rows that a walk has left out would pass for rows that the page has not drawn.
    if (box.role && !box.isCut) box.part = declaredPart(box);
    const mayBePart =
      box.seenChars > 0 && !box.isCut && box.flow !== "inline" && found.partLists.length === partListsBefore;
    if (!box.part && mayBePart) box.part = measuredPart(box);
    // A grid's own count says more than what was measured of the panel inside it.
    else if (box.part && box.grid) for (const inner of found.partLists.splice(partListsBefore)) inner.part = "";
    if (box.part) found.partLists.push(box);
  }
  memo(knownBoxes, knownBoxes).set(element, box);
  return box;
}

function passEdge({ flow, sight, tag }: Box, line: Line) {
  if (sight.veil) return;
  if (flow === "block" || tag === "br") line.last = undefined;
  else if (flow === "piece" || tag === "img" || tag === "svg") line.isBoxed = true;
}

function addChildren(box: Box, line: Line, found: Walked, level: number) {
  const { element, sight, tag } = box;
  if (tag === "input" || tag === "br" || tag === "img") return;
  const root = shadowOf(element);
  if (root) found.roots.push(root);
  addGenerated(box, "::before", line);
  const nodes = laidOutIn(sight);
  for (let at = 0; at < nodes.length; at++) {
    const node = nodes[at];
    if (node instanceof Text) found.seenChars += addText(box, node, line);
    if (!(node instanceof Element)) continue;
    if (found.omits?.(node, box, found)) {
      box.isCut = box.hasOmitted = true;
      continue;
    }
    if (level >= MOST_LEVELS || !(found.left >= 0 || (found.spare > 0 && found.wanted?.(node) && found.spare--))) {
      box.isCut = true;
      if (found.wanted) continue;
      box.unread = nodes.slice(at);
      return;
    }
    const inner = sightInside(sight, node);
    if (!inner || SKIPPED.has(inner.style.tag)) continue;
    const child = visit(inner, line, found, level + 1);
    box.children.push(child);
    box.seenChars += child.seenChars;
    box.unseenChars += child.unseenChars;
    box.mayHoldIcon ||= child.mayHoldIcon;
    box.isCut ||= child.isCut;
  }
  addGenerated(box, "::after", line);
}

/** Gives how many of its characters can be seen. */
function addText(box: Box, node: Text, line: Line) {
  const { sight, seenChars } = box;
  if (!sight.visible) return 0;
  const { style } = sight;
  let written = withoutBlanks(node.data);
  if (!written) return 0;
  const spacing = /[\t\n\r]| {2}/.test(written) ? style.getPropertyValue("white-space-collapse") : "";
  if (spacing === "collapse") written = written.replace(/[ \t\r\n]+/g, " ");
  else if (spacing === "preserve-breaks") written = written.replace(/[ \t]+/g, " ");
  const run = makeRun(asDrawn(written, style), node, "text");
  run.keepsSpaces = spacing !== "" && spacing !== "collapse";
  addRun(box, run, line);
  return box.seenChars - seenChars;
}

function addGenerated(box: Box, side: "::before" | "::after", line: Line) {
  const style = box.sight.style.generated(side);
  if (!style || style.visibility !== "visible") return;
  const words = asDrawn(withoutBlanks(generatedWords(box.element, side, style.content)), style).replace(/\s+/g, " ");
  if (!words.trim() || style.opacity === "0") return;
  const run = makeRun(style.display === "inline" ? words : ` ${words} `, box.element, "style");
  addRun(box, run, line, isGeneratedLegible(box.sight, side, style));
}

function addRun(box: Box, run: Run, line: Line, isSeen?: boolean) {
  const { sight } = box;
  const length = run.words.trim().length;
  box.children.push(run);
  run.seen = isSeen ?? (length ? isLegible(sight, run.node) : !sight.veil);
  if (!run.seen) return void (box.unseenChars += length);
  box.seenChars += length;
  if (length) {
    run.struck = sight.style.getPropertyValue("-webkit-text-decorations-in-effect").includes("line-through");
    if (line.last) run.lead = leadBetween(line.last, run, line.isBoxed);
  }
  line.last = run;
  line.isBoxed = false;
}
