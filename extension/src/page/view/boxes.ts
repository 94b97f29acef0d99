// The tree that the walk of a page (`drawn.ts`) gives, and that every view of the page is made from.

import type { Sight } from "./sight.ts";

/** An element that is laid out. */
export interface Box {
  element: Element;
  tag: string;
  sight: Sight;
  role: string;
  /** Whether it flows as text does, sits in a line as one piece, or takes lines of its own. */
  flow: "inline" | "piece" | "block";
  /** In the order in which they are drawn. */
  children: (Box | Run)[];
  /** How many characters in it can be seen, and how many are laid out but cannot. */
  seenChars: number;
  unseenChars: number;
  /** Whether it is or holds an element that is small, has no text and so may be an icon. */
  mayHoldIcon: boolean;
  /** Whether the walk stopped short somewhere in it. */
  isCut: boolean;
  /** Whether the walk was told to pass over some of its children. */
  hasOmitted: boolean;
  /** The children that the walk had no room for. */
  unread: Node[] | undefined;
  /** Of a list's item: its number as it is drawn, such as "3." or "iv.". */
  marker: string;
  /** Of a choice in a list: it shows a tick. */
  ticked: boolean;
  /** Of a list or a table that draws only some of its rows or columns: how many, in words. */
  part: string;
  /** Of a table. */
  grid: Grid | undefined;
  /** Of a table's row: what stands in each column. */
  slots: Slot[] | undefined;
}

/** A piece of text, in the case in which it is drawn. */
export interface Run {
  words: string;
  node: Node;
  seen: boolean;
  /** Its spaces and line breaks are drawn as they are written. */
  keepsSpaces: boolean;
  struck: boolean;
  /** What parts it from the text before it, where the page draws the two apart: a space, or `^` if it is raised. */
  lead: string;
  /** It is a node's own text, or what a style sheet adds, or words that stand for an icon. */
  source: "text" | "style" | "icon";
}

export interface Grid {
  rows: Box[];
  /** Each column's place in the whole table, of which the page may draw only a part. */
  places: number[];
}

/** A cell, which may reach here from the row above or the column before. Or nothing, where the row has no cell. */
export type Slot = { cell: Box; from: "here" | "above" | "before" } | undefined;

export const isBox = (child: Box | Run): child is Box => "sight" in child;

/** Whether it is a part of a formula, or a formula within a line. */
const isInFormula = ({ display, style }: Sight) =>
  display === "math" || (display === "block math" && style.tag !== "math");

export function makeBox(sight: Sight, role: string): Box {
  const { element, display, style } = sight;
  const isInline = display === "inline" || display === "contents" || display.startsWith("ruby") || isInFormula(sight);
  return {
    element,
    tag: style.tag,
    sight,
    role,
    flow: isInline && style.tag !== "text" ? "inline" : display.startsWith("inline-") ? "piece" : "block",
    children: [],
    seenChars: 0,
    unseenChars: 0,
    mayHoldIcon: false,
    isCut: false,
    hasOmitted: false,
    unread: undefined,
    marker: "",
    ticked: false,
    part: "",
    grid: undefined,
    slots: undefined,
  };
}

export function makeRun(words: string, node: Node, source: Run["source"]): Run {
  return { words, node, seen: true, keepsSpaces: false, struck: false, lead: "", source };
}

/** The boxes inside one, in order. It does not look inside those for which `isLeaf` holds. */
export function boxesIn(box: Box, isLeaf: (box: Box) => boolean = () => false, found: Box[] = []) {
  for (const child of box.children) {
    if (!isBox(child)) continue;
    found.push(child);
    if (!isLeaf(child)) boxesIn(child, isLeaf, found);
  }
  return found;
}

export function runsIn(box: Box, found: Run[] = []) {
  for (const child of box.children) {
    if (isBox(child)) runsIn(child, found);
    else found.push(child);
  }
  return found;
}

/** Until `withMarks`, these stand at the ends of what is struck out, so that pieces can be joined, and before what is raised. */
const [STRIKE, STRIKE_END, RAISED] = ["\ufdd5", "\ufdd6", "\ufdd7"];

/** A run's words with its marks. */
export function spelled({ words, lead, struck }: Run, shown = words) {
  return (lead === "^" ? RAISED : lead) + (struck ? shown.replace(/\S([^]*\S)?/, `${STRIKE}$&${STRIKE_END}`) : shown);
}

/** Finishes text that is made of `spelled` runs. */
export function withMarks(written: string) {
  if (!/[\ufdd5\ufdd7]/.test(written)) return written;
  const joined = written.replace(/\ufdd6( *)\ufdd5|^\s*\ufdd7/g, "$1");
  return joined.replace(/[\ufdd5\ufdd6]/g, "~~").replaceAll(RAISED, "^");
}
