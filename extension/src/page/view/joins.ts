// Whether two pieces of text that have no space between them in the markup are drawn as one word.

import type { Run } from "./boxes.ts";

const ENDS_WORD = /[\p{L}\p{N}%]$/u;
const BEGINS_WORD = /^[\p{L}\p{N}+−$€£¥-]/u;
const FIGURE = /^[+−-]?\p{N}/u;

/**
 * What goes between the two: nothing, a space, or `^` before a raised figure.
 * @param isBoxed Whether the edge of a box that sits in the line lies between them.
 */
export function leadBetween(before: Run, run: Run, isBoxed: boolean) {
  if (/\s$/.test(before.words) || /^\s/.test(run.words)) return "";
  if (!isBoxed && !(ENDS_WORD.test(before.words) && BEGINS_WORD.test(run.words))) return "";
  if (before.struck !== run.struck) return " ";
  const areFigures = /\p{N}$/u.test(before.words) && FIGURE.test(run.words);
  if (!(before.node instanceof Text && run.node instanceof Text)) return isBoxed || areFigures ? " " : "";
  if (before.node.nextSibling === run.node) return "";

  const [a, b] = [characterRect(before.node, before.node.length - 1), characterRect(run.node, 0)];
  if (!a.height || !b.height) return "";
  const height = Math.max(a.height, b.height);
  const gap = Math.max(b.left - a.right, a.left - b.right);
  const isSameLine = b.top < a.bottom && a.top < b.bottom;
  if (!isSameLine) return isBoxed || areFigures ? " " : "";
  if (gap > height / 6) return " ";
  if (a.bottom - b.bottom > height / 4 && b.height <= a.height && FIGURE.test(run.words)) return "^";
  const differs = Math.abs(a.bottom - b.bottom) > height / 8 || Math.abs(a.height - b.height) > height / 8;
  return areFigures && differs ? " " : "";
}

let range: Range | undefined;

function characterRect(node: Text, at: number) {
  range ??= new Range();
  range.setStart(node, at);
  range.setEnd(node, at + 1);
  return range.getBoundingClientRect();
}
