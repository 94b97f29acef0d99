// What tells a node apart from the others that it may be reused for: its role, its name, and what the rows or
// cards around it say. `sameness.ts` judges a change in them.

import { nameOf } from "../view/names.ts";
import { isField, isInteractive, roleOf } from "../view/roles.ts";
import { asDrawn, clip, tidy, valueOf } from "../view/text.ts";
import { childrenOf, holds, memo, parentOf, shadowOf } from "../view/tree.ts";
import { type Row, isSameName, isSameRow, shapeOf } from "./sameness.ts";

export interface Identity {
  role: string;
  name: string;
  /** The text inside a control, shown or not. */
  content: string;
  /** Of a toggle. */
  state: string;
  /** A neighbour's name differs from its own only in the numbers. */
  numbersTell: boolean;
  /** Those around it, the nearest first. */
  rows: { element: WeakRef<Element>; row: Row; list: Row[] }[];
}

const MOST_ROWS = 3;
const MOST_TEXTS = 8;
const MOST_VISITED = 150;
const MOST_NEIGHBOURS = 50;
const KEYS = ["data-id", "data-key", "data-row-id", "data-row-key", "data-item-id"];
const ROW = "li, tr, article, [role=row], [role=listitem], [role=article], [role=option], [role=treeitem]";
const DIALOG = "dialog, [role=dialog], [role=alertdialog]";
const NEVER_ROW = /^(html|body|main|td|th|tbody|thead|slot|label)$/;
/** These move through records, so the record beside them changes by design. */
const PAGING = /^\W*(next|previous|prev|back|forward|older|newer)\b|^[<>‹›«»←→]$/i;

/** What `make` gives for an element, worked out once in a pass. */
function once<T>(make: (element: Element) => T, element: Element): T {
  const known = memo(make, () => new Map());
  if (!known.has(element)) known.set(element, make(element));
  return known.get(element);
}

/** Rows of one list are built alike, though a class may mark one as chosen or odd. */
function isAlike(a: Element, b: Element | null) {
  const sameKind = (x: Element | null, y: Element | null): boolean => {
    if (!x || !y || x.localName !== y.localName) return x === y;
    const [first, second] = [x.classList[0], y.classList[0]];
    return first === second || y.classList.contains(first ?? "") || x.classList.contains(second ?? "");
  };
  if (!b || a.localName !== b.localName) return false;
  const [x, y] = [a.firstElementChild, b.firstElementChild];
  if (!sameKind(x, y) || !sameKind(x?.nextElementSibling ?? null, y?.nextElementSibling ?? null)) return false;
  return sameKind(a, b) || a.childElementCount > 1 || !a.classList.length || !b.classList.length;
}

function isRecord(element: Element) {
  if (NEVER_ROW.test(element.localName) || /cell/.test(element.getAttribute("role") ?? "")) return false;
  if (element.matches(ROW) || KEYS.some((name) => element.hasAttribute(name))) return true;
  if (element.matches(DIALOG)) {
    return !element.querySelector("input, select, textarea, [role=grid]") && once(rowOf, element).texts.length <= 4;
  }
  if (!element.firstElementChild && !shadowOf(element)) return false;
  const [previous, next] = [element.previousElementSibling, element.nextElementSibling];
  if (previous || next) return isAlike(element, previous) || isAlike(element, next);
  // The only row of a list has no neighbour to be compared with.
  return (
    /(row|item|card)(\s|$)/i.test(element.getAttribute("class") ?? "") && once(rowOf, element).texts.length < MOST_TEXTS
  );
}

/**
 * Hidden text counts too, so that what appears under the pointer changes nothing. The labels of buttons
 * count only where there is nothing else, as they toggle.
 */
function rowOf(element: Element): Row {
  const texts: string[] = [];
  const labels: string[] = [];
  let [rest, visits] = ["", 0];
  const add = (holder: Element, into: string[]) => {
    const tag = holder.localName;
    if (/^(script|style|svg|template)$/.test(tag)) return;
    if (/^(input|textarea|select)$/.test(tag)) {
      const showsNoValue = /^(checkbox|radio|hidden)$/i.test(holder.getAttribute("type") ?? "");
      return void (rest += showsNoValue ? "" : `\n${valueOf(holder).slice(0, 80)}`);
    }
    if (holder.hasAttribute("contenteditable") && roleOf(holder) === "textbox") return;
    if (tag === "a" || tag === "img")
      rest += `\n${(holder.getAttribute("href") ?? holder.getAttribute("src"))?.slice(0, 200)}`;
    if (tag === "button" || holder.getAttribute("role") === "button") into = holder === element ? into : labels;
    let written = tag === "img" ? (holder.getAttribute("alt") ?? "") : "";
    const end = () => {
      if (written.trim()) into.push(clip(tidy(asDrawn(written, getComputedStyle(holder))), 120));
      written = "";
    };
    for (const child of childrenOf(holder)) {
      if (texts.length >= MOST_TEXTS || ++visits > MOST_VISITED) break;
      if (child instanceof Text) written += child.data;
      else if (child instanceof Element) {
        end();
        add(child, into);
      }
    }
    end();
  };
  add(element, texts);
  const key = KEYS.map((name) => element.getAttribute(name)).find(Boolean) ?? "";
  if (texts.length) return { texts, rest: `${rest}\n${labels.join("\n")}`, key };
  // With one button, the label is that button's own name.
  return { texts: labels.length > 1 && element.matches(ROW) ? labels.slice(0, MOST_TEXTS) : [], rest, key };
}

/** The rows near an element, itself among them. Neighbours share one list. */
function listAround(element: Element): Row[] {
  const known = memo(listAround, () => new Map() as Map<Element, Row[]>);
  const shared = known.get(element);
  if (shared) return shared;
  const members = [element];
  for (const way of ["previousElementSibling", "nextElementSibling"] as const) {
    let other = element[way];
    for (let count = 0; other && count < MOST_NEIGHBOURS; other = other[way], count++) {
      if (other.localName === element.localName) members.push(other);
    }
    if (way === "previousElementSibling") members.reverse();
  }
  const list = members.map((member) => once(rowOf, member));
  const place = members.indexOf(element);
  for (const member of members.slice(place, place + MOST_NEIGHBOURS / 2)) known.set(member, list);
  return list;
}

function rowsAround(element: Element): Identity["rows"] {
  const parent = parentOf(element);
  const outer = parent && !element.matches(DIALOG) ? once(rowsAround, parent) : [];
  const row = isRecord(element) ? once(rowOf, element) : undefined;
  if (!row || !(row.texts.length || row.key || row.rest)) return outer;
  return [{ element: new WeakRef(element), row, list: listAround(element) }, ...outer].slice(0, MOST_ROWS);
}

/** The part of a node's name that is its own, and not what it holds for now. */
function ownName(node: Node, role: string) {
  if (!(node instanceof Element)) {
    const holder = parentOf(node);
    return holder ? clip(tidy(asDrawn(node.textContent ?? "", getComputedStyle(holder))), 200) : "";
  }
  // A row may show its buttons only under the pointer, and a label may hold a field.
  const { name, from } = nameOf(node, role, { withoutControls: true });
  if (isField(role) || role === "combobox") {
    if (from !== "label") return "";
    // A picker is often labelled by its label and then by its own text, which is its value.
    const labels = node.hasAttribute("aria-labelledby") ? (node.ariaLabelledByElements ?? []) : [];
    const own = labels.some((label) => node.contains(label)) ? tidy(node.textContent) : "";
    return clip(name.endsWith(own) ? name.slice(0, name.length - own.length).trim() : name, 200);
  }
  if (name && (from !== "hint" || role)) return clip(name, 200);
  const isLeaf = /^(|cell|gridcell|rowheader)$/.test(role) && node.childElementCount <= 3 && node !== document.body;
  const texts = isLeaf ? once(rowOf, node).texts : [];
  return texts.length <= 3 ? (texts[0] ?? "") : "";
}

function hasNumberedPeer(node: Node, name: string) {
  if (!/\d/.test(name)) return false;
  const own = tidy(node.textContent ?? "");
  let at: Node | undefined = node;
  for (let level = 0; at && level < 3; at = parentOf(at), level++) {
    if (!(at instanceof Element)) continue;
    if (level && at.textContent.length > own.length + 40) break;
    const here = at;
    const peers = [at.previousElementSibling, at.nextElementSibling];
    if (peers.some((peer) => peer?.localName === here.localName && once(shapeSaid, peer) === once(shapeSaid, here)))
      return true;
  }
  return false;
}

function shapeSaid(element: Element) {
  return shapeOf(tidy(element.getAttribute("aria-label") ?? element.textContent.slice(0, 300)));
}

export function identityOf(node: Node): Identity {
  const element = node instanceof Element ? node : parentOf(node);
  const role = node instanceof Element ? roleOf(node) : "text";
  const name = ownName(node, role);
  const state = ["aria-pressed", "aria-expanded", "aria-checked"].map((key) => element?.getAttribute(key)).join("");
  const pages = /^(button|link|)$/.test(role) && PAGING.test(name);
  const rows = element ? once(rowsAround, element) : [];
  const content = isInteractive(role) && !isField(role) ? (node.textContent ?? "").slice(0, 500) : "";
  return {
    role,
    name,
    content,
    state,
    numbersTell: hasNumberedPeer(node, name),
    rows: pages ? rows.filter(({ list }) => list.length > 2) : rows,
  };
}

/** Whether the node is still what it was. If not, says what it was and is. */
export function difference(node: Node, before: Identity, now: Identity): { was: string; is: string } | undefined {
  const describe = ({ role, name }: Identity, row: Row | undefined): string => {
    const said = row ? clip(row.texts.join(" "), 80) || clip(tidy(row.rest), 80) : "";
    const key = row?.key ? ` (id ${JSON.stringify(clip(row.key, 40))})` : "";
    const place = said && said !== name ? ` in the row ${JSON.stringify(said)}` : "";
    return `${role || "element"}${name && ` ${JSON.stringify(clip(name, 80))}`}${place}${key}`;
  };
  for (const [level, { element, row, list }] of before.rows.entries()) {
    const kept = element.deref();
    const holder = kept && holds(kept, node) ? kept : now.rows[level]?.element.deref();
    const present = holder ? once(rowOf, holder) : { texts: [], rest: "", key: "" };
    const others = () => (holder ? listAround(holder).filter((other) => other !== present) : []);
    const whole = holder?.matches(DIALOG) ?? false;
    // A row that only wraps the node has no more to say than its name does.
    const wraps = row.texts.length === 1 && row.texts[0] === before.name && present.texts[0] === now.name;
    const compared = wraps ? { ...present, texts: row.texts } : present;
    if (
      !isSameRow(
        row,
        list.filter((other) => other !== row),
        compared,
        others,
        whole,
      )
    ) {
      return { was: describe(before, row), is: describe(now, present) };
    }
  }
  if (hasSameName(node, before, now)) return undefined;
  return { was: describe(before, before.rows[0]?.row), is: describe(now, now.rows[0]?.row) };
}

function hasSameName(node: Node, before: Identity, now: Identity) {
  const holdsValue = (role: string) => isField(role) || role === "combobox";
  if (holdsValue(before.role) && holdsValue(now.role)) {
    // A label may gain a hint or an error.
    const [short = "", long = ""] = [before.name, now.name].sort((a, b) => a.length - b.length);
    if (!short || (long.startsWith(short) && /^(\W{2}| \p{Ll}|\W?$)/u.test(long.slice(short.length)))) return true;
  } else if (before.role !== now.role) return false;
  if (before.name === now.name || (!before.name && !isInteractive(before.role))) return true;

  // The pointer's arrival or departure shows more or less of the same content.
  const overlaps = before.name.includes(now.name) || now.name.includes(before.name);
  const isNamedByContent =
    node instanceof Element && !node.hasAttribute("aria-label") && !node.hasAttribute("aria-labelledby");
  if (overlaps && isNamedByContent && before.content.trim() && before.content === now.content) return true;

  const nearest = before.rows[0];
  const wasAnothers = nearest?.list.some((other) => other !== nearest.row && other.texts[0] === now.name);
  const isOwnRow = nearest?.row.texts[0] === before.name;
  if (wasAnothers && isOwnRow) return false;
  if (node instanceof Element && /^(button|switch)$/.test(now.role) && !isOwnRow) {
    // The label of a toggle follows its state, and that of a menu's button follows the choice.
    const showsChoice = /^(true|menu|listbox)$/.test(node.ariaHasPopup ?? "") && !node.hasAttribute("aria-label");
    if (showsChoice || (before.state && now.state && before.state !== now.state)) return true;
  }
  const isToggle = /^(button|switch|checkbox|link|menuitem\w*|disclosure|text|columnheader|)$/.test(now.role);
  const inRow = nearest !== undefined && !isOwnRow && nearest.row.texts.length > 0;
  const numbersTell =
    !inRow &&
    (before.numbersTell ||
      (isOwnRow &&
        nearest.list.some((other) => other !== nearest.row && shapeOf(other.texts[0] ?? "") === shapeOf(before.name))));
  return isSameName(before.name, now.name, { isToggle, numbersTell });
}

/** What the nearest row or card around a node says, even if it is made of plain boxes. */
export function rowTextOf(node: Node) {
  const parent = parentOf(node);
  const nearest = parent && once(rowsAround, parent)[0];
  return nearest && nearest.list.length > 1 ? nearest.row.texts.join(" ") : "";
}
