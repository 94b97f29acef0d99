// Whether a target's one match would stay the only one, whichever elements listen for clicks. Only the debugger can tell
// which do, and in a large application that takes longer than all the rest of an action.

import { isInteractive } from "../view/roles.ts";
import type { Item } from "../view/shaping.ts";
import { holds } from "../view/tree.ts";
import { comparable, plain } from "./syntax.ts";

/** Whether the page itself calls this a control, and a press on its middle can be meant for nothing else in it. */
export function isPlainControl({ role, node }: Item) {
  if (!isInteractive(role) || !(node instanceof Element)) return false;
  const { x, y, width, height } = node.getBoundingClientRect();
  const [across, down] = [x + width / 2, y + height / 2];
  const isInMiddle = (part: Element) => {
    const { left, right, top, bottom } = part.getBoundingClientRect();
    return left <= across && across <= right && top <= down && down <= bottom;
  };
  // A tab or a chip may hold a cross that closes it.
  const isPicture = (part: Element) => !part.textContent.trim();
  return isPicture(node) || ![...node.querySelectorAll("*")].some((part) => isPicture(part) && isInMiddle(part));
}

/** Whether anything apart from the match might go by this name if it listened: a text, or a picture by its markup. */
export function mayHaveRival(match: Item, name: string, all: Item[], roots: ParentNode[]) {
  const isApart = (node: Node) => !holds(match.node, node) && !holds(node, match.node);
  const wanted = comparable(name);
  const isLike = (said: string) => said !== "" && (wanted.startsWith(said) || said.startsWith(wanted));
  if (all.some((item) => !item.interactive && isLike(comparable(item.name)) && isApart(item.node))) return true;

  const [word = ""] = plain(name).split(" ");
  const mentions = (written: string) => written.toLowerCase().includes(word);
  const isRival = (element: Element) =>
    element.localName === "title"
      ? element instanceof SVGElement && mentions(element.textContent)
      : element.getAttributeNames().some((attribute) => mentions(element.getAttribute(attribute) ?? "")) &&
        !element.textContent.trim() &&
        element.checkVisibility();
  return roots.some((root) => [...root.querySelectorAll("*")].some((one) => isRival(one) && isApart(one)));
}
