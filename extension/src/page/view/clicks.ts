// Which elements take a click though they have no control's role: those that listen for one, show a hand or
// take the focus, and the rows of a list that does so on their behalf.

import { isInteractive, roleOf } from "./roles.ts";
import { type Item, descend, wordsIn } from "./shaping.ts";
import { isShown } from "./sight.ts";
import { childrenOf, listens, memo, parentOf } from "./tree.ts";

/** Why an element seems to take a click. */
export type Sign = "listens" | "hand" | "focus" | "row" | "";

/** With more text than this and no hand, an element is a region that listens for what is in it. */
const REGION_CHARS = 300;
const MOST_SELECTORS = 100;
const hoverRules: WeakMap<StyleSheet, { length: number; selectors: string[] }> = new WeakMap();

/** @param handBegins Whether the pointer is a hand here, and not on the parent. */
export function signOf(element: Element, handBegins: boolean): Sign {
  const tag = element.localName;
  if (tag === "body" || tag === "html") return "";
  if (tag === "label" && element instanceof HTMLLabelElement) {
    // A label passes its click on, so it is a target only in place of a control that is hidden.
    if (element.control) return element.control instanceof HTMLInputElement && !isShown(element.control) ? "hand" : "";
    if (element.htmlFor) return "";
  }
  // A button that is given a role such as a grid's cell is still pressed.
  if (handBegins || tag === "button" || element.getAttribute("draggable") === "true") return "hand";
  if (listens(element)) return "listens";
  const hovered = memo(handsOnHover, handsOnHover);
  if (hovered && element.matches(hovered)) return "hand";
  const takesFocus = /^\d/.test(element.getAttribute("tabindex") ?? "");
  return takesFocus && element.childElementCount <= 1 && !/^(pre|code)$/.test(tag) && !roleOf(element) ? "focus" : "";
}

/** A selector for the elements that show a hand only under the pointer, by the style sheets that can be read. */
function handsOnHover() {
  const selectors = [...document.styleSheets].flatMap((sheet) => {
    try {
      const { cssRules } = sheet;
      const known = hoverRules.get(sheet);
      if (known?.length === cssRules.length) return known.selectors;
      const selectors = [...cssRules].flatMap(hoverSelectors);
      hoverRules.set(sheet, { length: cssRules.length, selectors });
      return selectors;
    } catch {
      return [];
    }
  });
  return selectors.length ? `:is(${selectors.slice(0, MOST_SELECTORS).join()})` : "";
}

function hoverSelectors(rule: CSSRule) {
  if (!(rule instanceof CSSStyleRule) || !rule.selectorText.includes(":hover") || rule.style.cursor !== "pointer")
    return [];
  const selectors = rule.selectorText.split(/,(?![^(]*\))/);
  return selectors.filter((one) => /^[^("]*\S:hover$/.test(one)).map((one) => one.replaceAll(":hover", ""));
}

/**
 * The rows that an element takes clicks for, if it is a list: children of one kind, each with text, perhaps
 * inside a wrapper. A click on the middle of the list itself would land on any one of them.
 */
export function rowsOf(element: Element): Element[] {
  if (element instanceof HTMLTableElement) return [...element.tBodies].flatMap((body) => [...body.rows]);
  if (/^(tr|label|svg|p|h\d)$/.test(element.localName) || element.getAttribute("role") === "row") return [];
  const children = childrenOf(element);
  if (children.some((child) => child instanceof Text && child.data.trim())) return [];
  const rows = children.filter((child) => child instanceof Element);
  const [first, second] = rows;
  if (!first || isInteractive(roleOf(first))) return [];
  if (!second) return /^(li|tr)$/.test(first.localName) ? rows : rowsOf(first);
  const kind = first.classList[0];
  const alike = (row: Element) =>
    row.localName === first.localName &&
    (/^(li|tr)$/.test(row.localName) || !kind || !row.classList.length || row.classList.contains(kind)) &&
    (kind !== undefined || row.firstChild !== null);
  const isSentence = !kind && !first.hasAttributes() && getComputedStyle(first).display === "inline";
  return !isSentence && rows.every(alike) ? rows : [];
}

/** Whether an element with a sign is itself the thing to click, and not a wrapper of things that are. */
export function takesClick(element: Element, sign: Sign, hand: boolean, children: Item[]) {
  if (!children.length) {
    const { width, height } = element.getBoundingClientRect();
    return width > 1 && height > 1;
  }
  const isSure = hand || sign === "hand";
  if (!isSure && wordsIn(children, REGION_CHARS).length > REGION_CHARS) return false;
  let holdsControl = false;
  for (const { role, interactive, details } of descend(children)) {
    const isTarget = role === "clickable" || role === "iframe" || details.includes("clickable");
    if (!isSure && isTarget && sign !== "row" && !element.hasAttribute("onclick")) return false;
    holdsControl ||= interactive;
  }
  if (!holdsControl) return true;
  const isRow = /^(row|listitem|article)$/.test(roleOf(element));
  const saysMore = wordsIn(children, 10, ({ interactive }) => !interactive) !== "";
  return saysMore && (isSure || (sign === "listens" && (isRow || element.hasAttribute("onclick"))));
}

/** Whether a click on the button around an element lands on it anyway, and on nothing else that listens. */
export function isFaceOfButton(element: Element) {
  const button = parentOf(element);
  if (!button || roleOf(button) !== "button") return false;
  if ([...button.children].some((child) => child !== element && listens(child))) return false;
  const [inner, outer] = [element.getBoundingClientRect(), button.getBoundingClientRect()];
  const [x, y] = [outer.left + outer.width / 2, outer.top + outer.height / 2];
  return inner.left < x && x < inner.right && inner.top < y && y < inner.bottom;
}

/** Whether a list just above the element takes clicks for it. */
export function isRow(element: Element) {
  for (let list = parentOf(element), level = 0; list && level < 3; list = parentOf(list), level++) {
    const holder = list;
    if (!signOf(holder, handBeginsAt(holder))) continue;
    const known = memo(isRow, () => new Map() as Map<Element, Set<Element>>);
    if (!known.has(holder)) known.set(holder, new Set(rowsOf(holder)));
    return known.get(holder)?.has(element) ?? false;
  }
  return false;
}

function handBeginsAt(element: Element) {
  const parent = parentOf(element);
  return getComputedStyle(element).cursor === "pointer" && (!parent || getComputedStyle(parent).cursor !== "pointer");
}

/** Whether an element shows any sign of taking a click, judged on its own and not as part of a walk. */
export function seemsClickable(element: Element) {
  return signOf(element, handBeginsAt(element)) !== "" || isRow(element);
}
