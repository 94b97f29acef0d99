// Lets a walk end once it has all that the first lines of a reading need. Most of a large page lies beyond those.

import { type Box, isBox } from "./boxes.ts";
import type { Narrowing } from "./drawn.ts";
import { SLACK } from "./order.ts";
import { mayHoldDialog } from "./survey.ts";

/** Only in these do the rows that come later change nothing about those before. A grid's may, as it pins columns. */
const PLAIN = /^(|main|region|article|form|feed|list|table)$/;

/** Omits whatever is drawn below the first `chars` characters of text. A dialog would come first, wherever it is. */
export function omittingAfter(chars: number): Narrowing["omits"] {
  const floors = new Map<Box, number>();
  let mayOmit: boolean | undefined;
  return (element, holder, { seenChars }) => {
    if (seenChars <= chars || !(mayOmit ??= !mayHoldDialog())) return false;
    let floor = floors.get(holder);
    if (floor === undefined) floors.set(holder, (floor = floorOf(holder)));
    return floor < Infinity && element.getBoundingClientRect().top >= floor - SLACK;
  };
}

/** The lower edge of the children that have been walked, or infinity if none of the rest may be omitted. */
function floorOf({ children, role, flow }: Box) {
  const boxes = children.filter(isBox);
  if (!PLAIN.test(role) || flow !== "block" || !boxes.length) return Infinity;
  return boxes.reduce((lowest, { sight }) => Math.max(lowest, sight.rect.bottom), -Infinity);
}
