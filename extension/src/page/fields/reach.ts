// Whether a person could get at a field. A value can be set from inside the page where no click would arrive.

import { type Fault, targetOf } from "../action/target.ts";
import { label } from "../view/outline.ts";
import { isShown } from "../view/sight.ts";
import { holds, parentOf, pass } from "../view/tree.ts";
import { fieldFor, inspectField } from "./field.ts";

/** A layer that is fixed over this share of the window is a dialog's backdrop, or a veil while the page is busy. */
const VEIL_SHARE = 0.9;

function isVeil(element: Element) {
  if (element.ariaModal === "true") return true;
  const { width, height } = element.getBoundingClientRect();
  return width * height >= VEIL_SHARE * innerWidth * innerHeight && getComputedStyle(element).position === "fixed";
}

/** What keeps all input from an element. A label or a banner that merely lies over it does not. */
function barrierOf(element: Element) {
  const modals = [...document.querySelectorAll(":modal")];
  if (modals.length && !modals.some((modal) => holds(modal, element))) return label(modals.at(-1) ?? element);
  for (let at: Element | undefined = element; at; at = parentOf(at)) {
    if (at.matches(":modal")) break;
    if (at.hasAttribute("inert")) return "whatever has switched that part of the page off";
  }
  if (!element.getClientRects().length) return undefined;
  element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const { x, y, width, height } = element.getBoundingClientRect();
  const hit = targetOf(element, undefined).hitAt(x + width / 2, y + height / 2);
  for (let at = hit; at && !holds(at, element); at = parentOf(at)) {
    if (isVeil(at)) return label([...document.querySelectorAll("[aria-modal=true]")].findLast(isShown) ?? at);
  }
  return undefined;
}

/** All that setting a field needs to know, if the node is itself one and nothing is in the way. */
export function fieldIfReady(node: Node, key: number) {
  const isField = node instanceof HTMLElement && fieldFor(key) === node;
  return pass(() => (isField && !faultOfReach(node, key) ? inspectField(node) : undefined));
}

/** @param key Of its ref, if it has one. */
export function faultOfReach(node: Node, key: number | undefined): Fault | undefined {
  return pass(() => {
    const target = targetOf(node, key);
    const stale = target.fault({});
    const barrier = stale ? undefined : barrierOf(target.element);
    return barrier === undefined ? stale : { state: "covered", detail: barrier };
  });
}
