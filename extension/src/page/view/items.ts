// Makes the item for one element, once a walk has found its role and its children.

import { textOf } from "./document-text.ts";
import { guessName } from "./icons.ts";
import { nameOf } from "./names.ts";
import { isCell, isField, isInteractive, roleOf } from "./roles.ts";
import { type Item, type Part, dropEchoes, textItems, wordsIn } from "./shaping.ts";
import { VALUE_CHARS, detailsOf, heldBy } from "./states.ts";
import { isShown } from "./sight.ts";
import { looseLabelOf } from "./stand-ins.ts";
import { clip, tidy } from "./text.ts";

const BRIEF_CHARS = 100;
const UNREAD_NAMED = 5;

/** @param subject The element whose name and states it shows, which is nearly always itself. */
export function makeItem(element: Element, subject: Element, role: string, children: Item[], clickable: boolean) {
  const { name, from, struck } = nameOf(subject, role);
  const value = heldBy(subject, role);
  const details = detailsOf(subject, role, name, value);
  const item: Item = { role, name, details, interactive: clickable || isInteractive(role), node: element, children };
  if (struck) details.push("struck");
  const useGuess = ({ name: guess, guessed }: { name: string; guessed: boolean }) => {
    if (guessed && guess) Object.assign(item, { guessed }).details.push("guessed");
    return guess;
  };
  let fromContent = from === "content";
  item.inline = role === "link" && fromContent;

  if (isField(role) || role === "combobox") {
    item.name ||= useGuess({ name: looseLabelOf(element), guessed: true });
    // The text inside a field is its value. What the line has no room for follows it.
    const rest = textItems(value.slice(clip(value, VALUE_CHARS).length - 1), element);
    const controls = controlsIn(children);
    item.children = value.length > VALUE_CHARS ? [...rest, ...controls] : controls;
    return item;
  }
  if (clickable && role !== "clickable") details.push("clickable");
  if (clickable ? from !== "label" : !name && /^(button|link|menuitem|tab|disclosure)$/.test(role)) {
    const words = clip(
      wordsIn(children, BRIEF_CHARS, (child) => !child.interactive || child.role === "link"),
      BRIEF_CHARS,
    );
    const isPlain = children.every((child) => child.role === "text");
    // A cell with nothing in it is empty, and one that cannot be seen still has words.
    const otherwise = () =>
      isCell(role) ? "" : (!children.length && nameOf(element, "button").name) || useGuess(guessName(element));
    if (role === "clickable" || !clickable || isPlain) {
      item.name = (fromContent && name) || tidy(words) || name || otherwise();
      fromContent = true;
    } else item.brief = words || otherwise();
  }
  dropEchoes(item, fromContent);
  return item;
}

function controlsIn(items: Item[]): Item[] {
  return items.flatMap((item) => (item.interactive || item.role === "iframe" ? item : controlsIn(item.children)));
}

/** Whether the element is a label, all of whose text is in the name of a control that has a line. */
export function namesControl(element: Element) {
  const control = element instanceof HTMLLabelElement && element.control;
  if (!control || !isShown(control) || control.ariaHidden) return false;
  const isNamedOtherwise = control.hasAttribute("aria-label") || control.hasAttribute("aria-labelledby");
  return !isNamedOtherwise && isInteractive(roleOf(control)) && nameOf(control, "").name.length <= 200;
}

export function hiddenFileInput(input: Element) {
  const item = makeItem(input, input, "button", [], false);
  if (/^Choose Files?$/.test(item.name)) item.name = input.getAttribute("name") || input.id || item.name;
  item.details.push("hidden");
  return item;
}

export function addAreas(image: HTMLImageElement, parts: Part[]) {
  const root = image.getRootNode() as Document | ShadowRoot;
  for (const area of root.querySelectorAll(`map[name="${CSS.escape(image.useMap.slice(1))}"] area[href]`)) {
    parts.push(makeItem(area, area, "link", [], false));
  }
}

/** Names the first and last few of the parts that a walk has no room for, so that each can be read by its ref. */
export function addUnread(nodes: Node[], parts: Part[]) {
  const elements = nodes.filter((node) => node instanceof Element).filter((one) => one.localName !== "script");
  if (elements.length > 2 * UNREAD_NAMED) elements.splice(UNREAD_NAMED, elements.length - 2 * UNREAD_NAMED);
  for (const node of elements.filter(isShown)) {
    const name = textOf(node, 40);
    parts.push({
      role: roleOf(node) || "group",
      name,
      details: ["(not read)"],
      interactive: false,
      node,
      children: [],
    });
  }
}
