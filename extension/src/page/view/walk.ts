// Goes through what is drawn (`drawn.ts`), and gives an item for each thing that a person can see or reach.

import { type Box, type Run, type Slot, boxesIn, isBox, runsIn, spelled } from "./boxes.ts";
import { type Sign, isFaceOfButton, isRow, rowsOf, seemsClickable, signOf, takesClick } from "./clicks.ts";
import { slotText, textOf } from "./document-text.ts";
import { type Narrowing, type Walked, boxFor, walk } from "./drawn.ts";
import { addAreas, addUnread, hiddenFileInput, makeItem, namesControl } from "./items.ts";
import { isSlidAway } from "./portholes.ts";
import { isCell, isField, isInteractive, roleOf } from "./roles.ts";
import { type Item, type Part, descend, joinText, simplify, textItems } from "./shaping.ts";
import { isClear, isShown, isWithinReach, sightOf } from "./sight.ts";
import { hiddenChoiceOf } from "./stand-ins.ts";
import { scrollingOf } from "./states.ts";
import { holds, memo, parentOf, pass, shadowOf } from "./tree.ts";

/** What an element takes from those around it. */
interface Around {
  /** The pointer is a hand. */
  hand: boolean;
  inControl: boolean;
  /** The text is printed as the name of the control that it labels. */
  inName: boolean;
  ariaHidden: boolean;
  inert: boolean;
  /** No line around it depends on how much is in it, so the rest of it can be left out. */
  mayStop: boolean;
}

/** What is noted while the items are made. */
interface Listing {
  root: Box | undefined;
  /** Those whose list takes clicks for them. */
  rows: Set<Element>;
  /** Those that are shown. */
  fileInputs: Set<Node>;
  modals: Item[];
  /** How many more characters of lines are wanted. Below zero, the items stop short. */
  room: number;
  /** Whether a part that the walk omitted would have been among those lines. */
  lacksOmitted: boolean;
}

export type Findings = Walked & Listing;

const DECORATIVE = /^(group|separator|canvas|figure)$/;
/** Pages make these transparent and draw their own in the same place, so they are as good as seen. */
const DRAWN_OVER = /^(checkbox|radio|switch|slider|combobox|option)$/;
const CONTAINER = /^(|main|region|article|form|feed|list|table|grid|treegrid)$/;
/** The least that a line takes besides its name. */
const LINE_CHARS = 12;
const BRIEF_CHARS = 100;

/** `room`: only the lines that fill this many characters are needed, and making all of a large page's is slow. */
type Wishes = Narrowing & { room?: number };

/** The items at and below a node. */
export function itemsOf(root: Node, mostElements: number, { room = Infinity, ...narrowing }: Wishes = {}) {
  return pass(() => {
    const element = root instanceof Element ? root : (parentOf(root) ?? null);
    const { box, found } = walk(element, mostElements, narrowing);
    // A dialog at the end may have to come first.
    const listing: Listing = {
      root: box,
      rows: new Set(),
      fileInputs: new Set(),
      modals: [],
      room: found.hasDialog ? Infinity : room,
      lacksOmitted: false,
    };
    const parts: Part[] = [];
    if (box && element === root) {
      if (isRow(box.element)) listing.rows.add(box.element);
      visit(box, aroundOf(box.element), parts, listing);
    } else if (box) for (const run of runsIn(box)) if (run.node === root) addWords(run, parts);
    return { items: joinText(parts), found: { ...found, ...listing } };
  });
}

function addWords(run: Run, parts: Part[]) {
  if (!run.seen) return;
  // The spaces of code and verse mean something. They travel as NUL, which joining leaves alone.
  const words = run.keepsSpaces ? run.words.replace(/ /g, "\0") : run.words.replace(/\s{2,}|[^\S ]/g, " ");
  parts.push({ words: spelled(run, words), node: run.node });
}

function aroundOf(element: Element): Around {
  const parent = parentOf(element);
  const modal = memo(aroundOf, () => [...document.querySelectorAll("dialog:modal")].at(-1));
  const around = {
    hand: parent !== undefined && getComputedStyle(parent).cursor === "pointer",
    inControl: false,
    inName: false,
    mayStop: true,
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

/** What the children of an element take from it. */
function passedDown({ element, sight: { style }, children, tag }: Box, role: string, outer: Around): Around {
  const hides = style.attributes.includes("aria-hidden") && element.getAttribute("aria-hidden") === "true";
  const isControl = isInteractive(role) && role !== "listbox" && role !== "combobox";
  return {
    hand: !(isControl && !children.some(isBox)) && style.getPropertyValue("cursor") === "pointer",
    inControl: outer.inControl || isControl,
    inName: role || (hides && !outer.ariaHidden) ? false : outer.inName || (tag === "label" && namesControl(element)),
    ariaHidden: outer.ariaHidden || hides,
    mayStop: outer.mayStop && CONTAINER.test(role),
    inert: style.attributes.includes("inert") || (outer.inert && !element.matches(":modal")),
  };
}

/** The sign that an element takes a click. A list that takes them for its rows hands it on to those. */
function signAt(element: Element, around: Around, outer: Around, listing: Listing): Sign {
  const own = signOf(element, around.hand && !outer.hand && !outer.inControl);
  if (outer.inControl && (own !== "listens" || isFaceOfButton(element))) return "";
  if (listing.rows.has(element)) return own || "row";
  const rows = own && own !== "focus" ? rowsOf(element) : [];
  for (const row of rows) listing.rows.add(row);
  return rows.length ? "" : own;
}

/** Adds what a box shows to `parts`. */
function visit(box: Box, outer: Around, parts: Part[], listing: Listing) {
  const { element, tag, sight } = box;
  if (tag === "br") return void parts.push({ words: " ", node: element });
  const seen = isClear(sight) && (box.seenChars > 0 || !box.children.length || !isSlidAway(sight, () => sight.rect));
  const isReached = isWithinReach(sight);
  const subject = (tag === "label" && hiddenChoiceOf(element)) || element;
  let role = subject === element ? box.role : roleOf(subject);
  if (!seen && !(isReached && isInteractive(role))) role = "";
  const around = passedDown(box, role, outer);
  if (around.ariaHidden && DECORATIVE.test(role)) role = "";

  const isInline = box.flow === "inline" && tag !== "label";
  const sign = isReached && !isInteractive(role) ? signAt(element, around, outer, listing) : "";
  if (sign) around.mayStop = false;
  const scrolling = seen && mayScroll(box) ? scrollingOf(sight) : "";
  const isLabelled = seen && !outer.inControl && sight.style.attributes.includes("aria-label");
  const breaksText = !sight.veil && (box.flow === "block" || tag === "label");
  if (!role && !sign && !scrolling && !isLabelled && !box.part) {
    if (breaksText) parts.push(null);
    visitChildren(box, around, parts, listing);
    if (breaksText) parts.push(null);
    return;
  }

  const inner: Part[] = [];
  visitChildren(box, around, inner, listing);
  const children = joinText(inner);
  const mayTakeClick = seen ? sign !== "" : (sign === "hand" || sign === "listens") && !children.length;
  const clickable = mayTakeClick && takesClick(element, sign, around.hand, children);
  if (!role && !clickable && !scrolling && !isLabelled && !box.part) {
    for (const piece of breaksText ? [null, ...inner, null] : inner) parts.push(piece);
    return;
  }

  const item = makeItem(element, subject, role || (clickable ? "clickable" : "group"), children, clickable);
  if (box.ticked && !item.details.includes("selected")) item.details.push("ticked");
  if (scrolling) item.details.push(scrolling);
  if (box.part) item.details.push(`(shows only ${box.part})`);
  if (!seen) item.faint = true;
  if (!seen && !DRAWN_OVER.test(role) && !item.details.includes("type=file")) item.details.push("unseen");
  item.inline &&= isInline;
  const first = item.inline ? runsIn(box)[0] : undefined;
  if (first?.lead) parts.push({ words: spelled(first, ""), node: first.node });
  addItem(item, box, around, parts, listing);
}

/** Reading a style is slow enough to be worth skipping where its answer is known. */
function mayScroll({ element, flow, sight, role, children }: Box) {
  if (flow === "inline" || sight.display === "table-row") return false;
  return role !== "button" && (children.length > 0 || role === "textbox" || !!shadowOf(element));
}

function visitChildren(box: Box, around: Around, parts: Part[], listing: Listing) {
  if (box.tag === "option") return;
  if (box.marker && isClear(box.sight)) parts.push({ words: `${box.marker} `, node: box.element });
  if (box.slots) visitRow(box, box.slots, around, parts, listing);
  else {
    for (const child of box.children) {
      if (listing.room < 0 && around.mayStop && isBox(child) && child.flow === "block") return;
      if (isBox(child)) visit(child, around, parts, listing);
      else if (!around.inName && !(child.source === "icon" && around.inControl)) {
        addWords(child, parts);
        if (child.seen && !around.inControl) listing.room -= child.words.length;
      }
    }
  }
  if (box.hasOmitted && !(listing.room < 0 && around.mayStop)) listing.lacksOmitted = true;
  if (box.unread) addUnread(box.unread, parts);
}

/** Gives one item for each column, so that every cell stands under its header. */
function visitRow(row: Box, slots: Slot[], around: Around, parts: Part[], listing: Listing) {
  const end = slots.findLastIndex((slot) => slot && slot.from !== "before") + 1;
  let own = 0;
  for (let at = 0; at < end; at++) {
    const slot = slots[at];
    const isHere = slot?.from === "here";
    own += Number(isHere);
    if (isHere && slot.cell.role && isClear(slot.cell.sight)) {
      visit(slot.cell, around, parts, listing);
      continue;
    }
    const inner: Part[] = [];
    if (isHere) visit(slot.cell, around, inner, listing);
    const [name, node] = [isHere ? "" : slotText(slot), slot?.cell.element ?? row.element];
    parts.push(
      simplify({ role: "cell", name, details: [], interactive: false, node, children: joinText(inner) }) ?? null,
    );
  }
  if (own === row.children.length) return;
  const cells = new Set(slots.map((slot) => slot?.cell));
  const visitRest = (holder: Box) => {
    for (const child of holder.children) {
      if (!isBox(child)) addWords(child, parts);
      else if (cells.has(child)) continue;
      else if (boxesIn(child).some((inner) => cells.has(inner))) visitRest(child);
      else visit(child, around, parts, listing);
    }
  };
  visitRest(row);
}

function addItem(item: Item, box: Box, around: Around, parts: Part[], listing: Listing) {
  const { element } = box;
  if (item.role === "image" && !item.name && !item.interactive) {
    if (item.children.length) return void parts.push(...item.children);
    if (around.ariaHidden || around.inControl) return;
  }
  if (around.inert && item.interactive) item.details.push("inert");
  if (around.inert || around.ariaHidden) item.behind = true;
  if (box !== listing.root && item.details.includes("modal")) listing.modals.push(item);
  if (item.details.includes("type=file")) listing.fileInputs.add(element);
  if (!isCell(item.role)) listing.room -= LINE_CHARS + item.name.length;
  parts.push(simplify(item) ?? null);
  if (element instanceof HTMLImageElement && element.useMap) addAreas(element, parts);
}

/**
 * The whole document. A modal dialog comes first, as it is all that the person can use, and pages put
 * theirs last. Hidden file inputs come last: pages hide them behind buttons, and `file_upload` needs one.
 */
export function documentItems(mostElements: number, wishes: Wishes = {}) {
  return pass(() => {
    const { items, found } = itemsOf(document.documentElement ?? document, mostElements, wishes);
    for (const modal of found.modals) {
      const holder = items.includes(modal)
        ? items
        : [...descend(items)].find(({ children }) => children.includes(modal))?.children;
      if (holder) items.unshift(...holder.splice(holder.indexOf(modal), 1));
    }
    if (found.room < 0) return { items, found };
    for (const input of found.roots.flatMap((root) => [...root.querySelectorAll("input[type=file]")])) {
      if (!found.fileInputs.has(input) && (found.left >= 0 || !isShown(input))) items.push(hiddenFileInput(input));
    }
    return { items, found };
  });
}

/** One node as an item, whether or not it is shown. Its role is empty if it only groups others. */
export function itemOf(node: Node): Item {
  const bare = { role: "", name: "", details: [], interactive: false, node, children: [] };
  if (!(node instanceof Element)) return { ...bare, role: "text", name: textOf(node, 2000) };
  const subject = hiddenChoiceOf(node) ?? node;
  const role = roleOf(subject);
  if (isInteractive(role)) {
    const words = isField(role) ? "" : textOf(node, BRIEF_CHARS);
    const item = makeItem(node, subject, role, textItems(words, node), false);
    if (words && boxFor(node, BRIEF_CHARS)?.ticked && !item.details.includes("selected")) item.details.push("ticked");
    return item;
  }
  const isSpecial = seemsClickable(node) || /cell|header/.test(role);
  const own = isSpecial ? itemsOf(node, BRIEF_CHARS).items.find((item) => item.node === node) : undefined;
  if (own) return own;
  const sight = sightOf(node);
  const scrolling = sight ? scrollingOf(sight) : "";
  if (!role && !scrolling && !node.hasAttribute("aria-label")) return bare;
  const item = makeItem(node, node, role || "group", [], false);
  if (scrolling) item.details.push(scrolling);
  return item;
}
