// Walks the page as it is drawn, and gives an item for each thing that a person can see or reach.

import { type Sign, isFaceOfButton, isRow, rowsOf, seemsClickable, signOf, takesClick } from "./clicks.ts";
import { addAreas, addUnread, hiddenChoiceOf, hiddenFileInput, makeItem, namesControl } from "./items.ts";
import { declaredPart, keepsRoom, measuredPart } from "./lists.ts";
import { isField, isInteractive, roleOf } from "./roles.ts";
import { type Item, type Part, descend, joinText, simplify, textItems } from "./shaping.ts";
import { scrollingOf } from "./states.ts";
import { asDrawn, generatedText, textOf } from "./text.ts";
import { frameIds, holds, isShown, memo, parentOf, shadowOf, shownChildrenOf } from "./tree.ts";

/** What an element takes from those around it. */
export interface Around {
  /** The pointer is a hand. */
  hand: boolean;
  inControl: boolean;
  /** The text is printed as the name of the control that it labels. */
  inName: boolean;
  ariaHidden: boolean;
  inert: boolean;
}

/** An element, with what has been asked of it so far. */
export interface Seen {
  element: Element;
  /** The element whose role, name and states it shows, which is nearly always itself. */
  subject: Element;
  style: CSSStyleDeclaration;
  display: string;
  visible: boolean;
  role: string;
  /** It has attributes. */
  marked: boolean;
  level: number;
}

/** What one walk has learnt besides its items. */
export interface Findings {
  /** How many more elements it may visit. Below zero, it has stopped short. */
  left: number;
  /** How many it may visit after that, among those that `wanted` picks. */
  spare: number;
  /** Without it, what is left is only named. */
  wanted: ((element: Element) => boolean) | undefined;
  busy: boolean;
  partLists: Item[];
  /** Those whose list takes clicks for them. */
  rows: Set<Element>;
  /** Those that are shown. */
  fileInputs: Set<Node>;
  roots: (Document | ShadowRoot)[];
  modals: Item[];
}

const SKIPPED = new Set("head script style template noscript title desc defs symbol metadata datalist".split(" "));
const INLINE = new Set(["inline", "contents", "ruby", "ruby-text"]);
const DECORATIVE = /^(group|separator|canvas|figure)$/;
const MOST_LEVELS = 800;
const BRIEF_CHARS = 100;

/** The items at and below a node. */
export function itemsOf(root: Node, mostElements: number, wanted?: Findings["wanted"]) {
  const found: Findings = {
    left: mostElements,
    spare: wanted ? mostElements / 5 : 0,
    wanted,
    busy: false,
    partLists: [],
    rows: new Set(),
    fileInputs: new Set(),
    roots: [document],
    modals: [],
  };
  const parts: Part[] = [];
  const parent = parentOf(root);
  const isDrawn = isShown(root) || (root instanceof Element && root.checkVisibility());
  if (root instanceof Element && (isDrawn || !parent)) {
    if (parent && isRow(root)) found.rows.add(root);
    visit(root, aroundOf(root), parts, found, 0);
  } else if (root instanceof Text && parent && isDrawn) addWords(root.data, root, getComputedStyle(parent), parts);
  return { items: joinText(parts), found };
}

/** @param style Of the element that holds it. */
function addWords(written: string, node: Node, style: CSSStyleDeclaration, parts: Part[]) {
  if (!written.trim() && !written.includes("\n")) return void parts.push({ words: " ", node });
  const words = asDrawn(/[^ -~]/.test(written) ? written.replace(/[\u200b\ufeff\p{Co}]/gu, "") : written, style);
  // The spaces of code and verse mean something. They travel as NUL, which joining leaves alone.
  const keepsSpaces = /\n| {2}/.test(words) && style.whiteSpaceCollapse !== "collapse";
  parts.push({ words: keepsSpaces ? words.replace(/ /g, "\0") : words.replace(/\s+/g, " "), node });
}

function aroundOf(element: Element): Around {
  const parent = parentOf(element);
  const modal = memo(aroundOf, () => [...document.querySelectorAll("dialog:modal")].at(-1));
  const around = {
    hand: parent !== undefined && getComputedStyle(parent).cursor === "pointer",
    inControl: false,
    inName: false,
    ariaHidden: false,
    inert: modal !== undefined && !holds(modal, element),
  };
  for (let above = parent; above; above = parentOf(above)) {
    around.inControl ||= /^(a|button|summary)$/.test(above.localName) && isInteractive(roleOf(above));
    around.ariaHidden ||= above.getAttribute("aria-hidden") === "true";
    around.inert ||= above.hasAttribute("inert");
  }
  return around;
}

/** What the children of an element take from it, or nothing if it is set aside and out of sight. */
function passedDown({ element, style, role, marked }: Seen, outer: Around): Around | undefined {
  const isInert = marked && element.hasAttribute("inert");
  const ariaHidden = outer.ariaHidden || (marked && element.getAttribute("aria-hidden") === "true");
  if ((ariaHidden || isInert) && isOutOfSight(element, style)) return undefined;
  const isControl = isInteractive(role) && role !== "listbox" && role !== "combobox";
  return {
    hand: !(isControl && !element.firstElementChild) && style.cursor === "pointer",
    inControl: outer.inControl || isControl,
    inName: role || ariaHidden !== outer.ariaHidden ? false : outer.inName || namesControl(element),
    ariaHidden,
    inert: isInert || (outer.inert && !element.matches(":modal")),
  };
}

/** What is hidden from screen readers is read only if the eye can see it. */
function isOutOfSight(element: Element, style: CSSStyleDeclaration) {
  if (style.opacity === "0") return true;
  if (style.display === "contents" || (style.position === "static" && style.overflow === "visible")) return false;
  const { width, height, right, bottom } = element.getBoundingClientRect();
  const isClipped = style.overflow !== "visible" && (width <= 1 || height <= 1);
  return isClipped || (style.position !== "relative" && (right + scrollX < 0 || bottom + scrollY < -5000));
}

/** The sign that an element takes a click. A list that takes them for its rows hands it on to those. */
function signAt(element: Element, around: Around, outer: Around, found: Findings): Sign {
  const own = signOf(element, around.hand && !outer.hand && !outer.inControl);
  if (outer.inControl && (own !== "listens" || isFaceOfButton(element))) return "";
  if (found.rows.has(element)) return own || "row";
  const rows = own && own !== "focus" ? rowsOf(element) : [];
  for (const row of rows) found.rows.add(row);
  return rows.length ? "" : own;
}

/** Adds what an element shows to `parts`. */
function visit(element: Element, outer: Around, parts: Part[], found: Findings, level: number) {
  const tag = element.localName;
  if (SKIPPED.has(tag)) return;
  found.left -= 1;
  const style = getComputedStyle(element);
  const { display } = style;
  if (display === "none") return;
  if (tag === "br") return void parts.push({ words: " ", node: element });

  const visible = style.visibility === "visible";
  const subject = (tag === "label" && hiddenChoiceOf(element)) || element;
  let role = visible ? roleOf(subject) : "";
  if (visible && tag !== "embed" && frameIds.has(element)) role = "iframe";
  const seen: Seen = { element, subject, style, display, visible, role, marked: element.hasAttributes(), level };
  const around = passedDown(seen, outer);
  if (!around) return;
  if (around.ariaHidden && DECORATIVE.test(role)) seen.role = role = "";
  if (visible && seen.marked && element.getAttribute("aria-busy") === "true") found.busy = true;

  const isInline = INLINE.has(display) && tag !== "label";
  const sign = visible && !isInteractive(role) ? signAt(element, around, outer, found) : "";
  const scrolling = visible && mayScroll(seen) ? scrollingOf(element, style) : "";
  const isLabelled = visible && seen.marked && !outer.inControl && element.hasAttribute("aria-label");
  const hasRoom = seen.marked && keepsRoom(element);
  /** What parts it from the text around it. */
  const edge: Part[] = isInline
    ? []
    : [display.startsWith("inline-") && tag !== "label" ? { words: " ", node: element } : null];
  if (!role && !sign && !scrolling && !isLabelled && !hasRoom) {
    parts.push(...edge);
    visitChildren(seen, around, parts, found);
    return void parts.push(...edge);
  }

  const inner: Part[] = [];
  const partListsBefore = found.partLists.length;
  visitChildren(seen, around, inner, found);
  const children = joinText(inner);
  const clickable = sign !== "" && takesClick(element, sign, around.hand, children);
  const mayBePart = found.partLists.length === partListsBefore && !isField(role);
  const part =
    declaredPart(element, role, children) ||
    (mayBePart && (hasRoom || /up|down/.test(scrolling)) ? measuredPart(element, children) : "");
  if (!role && !clickable && !scrolling && !isLabelled && !part) {
    for (const piece of [edge, inner, edge].flat()) parts.push(piece);
    return;
  }

  const item = makeItem(element, subject, role || (clickable ? "clickable" : "group"), children, clickable);
  if (scrolling) item.details.push(scrolling);
  if (part) item.details.push(part);
  if (part) found.partLists.push(item);
  item.inline &&= isInline;
  addItem(item, seen, around, parts, found);
}

/** Reading a style is slow enough to be worth skipping where its answer is known. */
function mayScroll({ element, display, role }: Seen) {
  if (INLINE.has(display) || display === "table-row") return false;
  return role !== "button" && (element.firstChild !== null || role === "textbox" || !!shadowOf(element));
}

function visitChildren(
  { element, style, display, visible, level }: Seen,
  around: Around,
  parts: Part[],
  found: Findings,
) {
  if (element.localName === "option" || (element instanceof HTMLInputElement && !element.firstChild)) return;
  const root = shadowOf(element);
  if (root) found.roots.push(root);
  const hasWords = visible && !around.inName;
  const generated = hasWords ? generatedText(element) : undefined;
  if (generated?.[0]) addWords(generated[0], element, style, parts);
  const nodes = shownChildrenOf(element, style, display);
  for (let at = 0; at < nodes.length; at++) {
    const child = nodes[at];
    if (child instanceof Text && hasWords) addWords(child.data, child, style, parts);
    if (!(child instanceof Element)) continue;
    if (level >= MOST_LEVELS) addUnread([child], parts);
    else if (found.left >= 0 || (found.spare > 0 && found.wanted?.(child) && found.spare--)) {
      visit(child, around, parts, found, level + 1);
    } else if (!found.wanted) return addUnread(nodes.slice(at), parts);
  }
  if (generated?.[1]) addWords(generated[1], element, style, parts);
}

function addItem(item: Item, { element, role, level }: Seen, around: Around, parts: Part[], found: Findings) {
  if (role === "image" && !item.name && !item.interactive && (around.ariaHidden || around.inControl)) return;
  if (around.inert && item.interactive) item.details.push("inert");
  if (around.inert || around.ariaHidden) item.behind = true;
  if (level > 0 && item.details.includes("modal")) found.modals.push(item);
  if (item.details.includes("type=file")) found.fileInputs.add(element);
  parts.push(simplify(item) ?? null);
  if (element instanceof HTMLImageElement && element.useMap) addAreas(element, parts);
}

/**
 * The whole document. A modal dialog comes first, as it is all that the person can use, and pages put
 * theirs last. Hidden file inputs come last: pages hide them behind buttons, and `file_upload` needs one.
 */
export function documentItems(mostElements: number, wanted?: Findings["wanted"]) {
  if (!document.documentElement) return itemsOf(document, mostElements);
  const { items, found } = itemsOf(document.documentElement, mostElements, wanted);
  for (const modal of found.modals) {
    const holder = items.includes(modal)
      ? items
      : [...descend(items)].find(({ children }) => children.includes(modal))?.children;
    if (holder) items.unshift(...holder.splice(holder.indexOf(modal), 1));
  }
  for (const input of found.roots.flatMap((root) => [...root.querySelectorAll("input[type=file]")])) {
    if (!found.fileInputs.has(input) && (found.left >= 0 || !isShown(input))) items.push(hiddenFileInput(input));
  }
  return { items, found };
}

/** One node as an item, whether or not it is shown. Its role is empty if it only groups others. */
export function itemOf(node: Node): Item {
  const bare = { role: "", name: "", details: [], interactive: false, node, children: [] };
  if (!(node instanceof Element)) return { ...bare, role: "text", name: textOf(node, 2000) };
  const subject = hiddenChoiceOf(node) ?? node;
  const role = roleOf(subject);
  if (isInteractive(role)) {
    const words = isField(role) ? "" : textOf(node, BRIEF_CHARS);
    return makeItem(node, subject, role, textItems(words, node), false);
  }
  const isSpecial = seemsClickable(node) || /cell|header/.test(role);
  const own = isSpecial ? itemsOf(node, BRIEF_CHARS).items.find((item) => item.node === node) : undefined;
  if (own) return own;
  const scrolling = scrollingOf(node, getComputedStyle(node));
  if (!role && !scrolling && !node.hasAttribute("aria-label")) return bare;
  const item = makeItem(node, node, role || "group", [], false);
  if (scrolling) item.details.push(scrolling);
  return item;
}
