// The rows, cards and small dialogs around a node, and what each of them says.

import { isInteractive, roleOf } from "../view/roles.ts";
import { type Sight, knownSightOf } from "../view/sight.ts";
import { asDrawn, clip, tidy } from "../view/text.ts";
import { childrenOf, memo, parentOf, shadowOf } from "../view/tree.ts";
import { valueOf } from "../view/values.ts";
import { type Row, keyOf } from "./sameness.ts";

export interface RowAround {
  element: WeakRef<Element>;
  row: Row;
  /** The rows near it, itself among them. */
  list: Row[];
}

const MOST_ROWS = 3;
const MOST_TEXTS = 8;
const MOST_VISITED = 150;
const MOST_NEIGHBOURS = 50;
const PANEL_ELEMENTS = 12;
const IDS = ["data-id", "data-key", "data-row-id", "data-row-key", "data-item-id"];
export const ROW = "li, tr, article, [role=row], [role=listitem], [role=article], [role=option], [role=treeitem]";
export const DIALOG = "dialog, [role=dialog], [role=alertdialog]";
const NEVER_ROW = new Set(["html", "body", "main", "td", "th", "tbody", "thead", "slot", "label"]);
const PARTS = new Set([...NEVER_ROW, "input", "button"]);
const WORDLESS = new Set(["script", "style", "svg", "template"]);
const FIELDS = new Set(["input", "textarea", "select"]);

/** What `make` gives for an element, worked out once in a pass. */
function once<T>(make: (element: Element) => T, element: Element): T {
  const known = memo(make, newMap<T>);
  let value = known.get(element);
  if (value === undefined) known.set(element, (value = make(element)));
  return value;
}

const newMap = <T>() => new Map<Element, T>();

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

/** Whether the markup itself says that an element shows one record. */
export function isDeclaredRow(element: Element) {
  return element.matches(ROW) || (!isCell(element) && IDS.some((name) => element.hasAttribute(name)));
}

function isCell(element: Element) {
  return NEVER_ROW.has(element.localName) || element.getAttribute("role")?.includes("cell");
}

export function isRecord(element: Element) {
  if (isCell(element) || element.parentElement?.localName === "thead") return false;
  if (isDeclaredRow(element)) return true;
  if (element.matches(DIALOG)) {
    return !element.querySelector("input, select, textarea, [role=grid]") && rowOf(element).texts.length <= 4;
  }
  if (!element.firstElementChild && !shadowOf(element)) return false;
  const [previous, next] = [element.previousElementSibling, element.nextElementSibling];
  if (previous || next) return isAlike(element, previous) || isAlike(element, next);
  // The only row of a list has no neighbour to be compared with.
  return /(row|item|card)(\s|$)/i.test(element.getAttribute("class") ?? "") && rowOf(element).texts.length < MOST_TEXTS;
}

export const rowOf = (element: Element) => once(readRow, element);

/**
 * Hidden text counts too, so that what appears under the pointer changes nothing. The labels of buttons
 * count only where there is nothing else, as they toggle.
 */
function readRow(element: Element): Row {
  type Piece = { text: string; kind: string };
  const texts: Piece[] = [];
  const labels: Piece[] = [];
  let [rest, visits] = ["", 0];
  /** @param cell Which cell of a table's row it is in. */
  const add = (holder: Element, into: Piece[], cell: string) => {
    const sight = knownSightOf(holder);
    const tag = sight?.style.tag ?? holder.localName;
    if (WORDLESS.has(tag)) return;
    if (FIELDS.has(tag)) {
      const showsNoValue = /^(checkbox|radio|hidden)$/i.test(holder.getAttribute("type") ?? "");
      return void (rest += showsNoValue ? "" : `\n${valueOf(holder).slice(0, 80)}`);
    }
    if (holder !== element && !sight && isHiddenPanel(holder)) return;
    const attributes = sight?.style.attributes ?? holder.getAttributeNames();
    if (attributes.includes("contenteditable") && roleOf(holder) === "textbox") return;
    if (tag === "a" || tag === "img")
      rest += `\n${(holder.getAttribute("href") ?? holder.getAttribute("src"))?.slice(0, 200)}`;
    if (tag === "button" || (attributes.includes("role") && holder.getAttribute("role") === "button"))
      into = holder === element ? into : labels;
    if (!cell && holder instanceof HTMLTableCellElement) cell = String(holder.cellIndex);
    if (attributes.includes("aria-colindex")) cell ||= holder.getAttribute("aria-colindex") ?? "";
    const kind = cell || (holder === element ? "" : `${tag}.${holder.classList[0]}`);
    let written = tag === "img" ? (holder.getAttribute("alt") ?? "") : "";
    const end = () => {
      if (written.trim())
        into.push({ text: clip(tidy(asDrawn(written, sight?.style ?? getComputedStyle(holder))), 120), kind });
      written = "";
    };
    for (const child of sight?.children ?? childrenOf(holder)) {
      if (texts.length >= MOST_TEXTS || ++visits > MOST_VISITED) break;
      if (child instanceof Text) written += child.data;
      else if (child instanceof Element && child.localName === "mark") written += child.textContent;
      else if (child instanceof Element) {
        end();
        add(child, into, cell);
      }
    }
    end();
  };
  add(element, texts, "");
  if (texts.length) rest += `\n${labels.map(({ text }) => text).join("\n")}`;
  // With one button, the label is that button's own name.
  const said = texts.length || labels.length < 2 || !element.matches(ROW) ? texts : labels.slice(0, MOST_TEXTS);
  return {
    texts: said.map(({ text }) => text),
    columns: said.map(
      ({ kind }, at) => `${kind} ${said.filter((other, nth) => nth < at && other.kind === kind).length}`,
    ),
    rest,
    id: (element.hasAttributes() && IDS.map((name) => element.getAttribute(name)).find(Boolean)) || "",
  };
}

/** A closed tab or menu says nothing of the record, and its text would crowd out what does. */
function isHiddenPanel(element: Element) {
  if (!element.childElementCount || element.checkVisibility()) return false;
  return getComputedStyle(element).display === "none" && element.getElementsByTagName("*").length >= PANEL_ELEMENTS;
}

/** The rows near an element, itself among them. Neighbours share one list. */
export function listAround(element: Element): Row[] {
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
  const list = members.map(rowOf);
  const place = members.indexOf(element);
  for (const member of members.slice(place, place + MOST_NEIGHBOURS / 2)) known.set(member, list);
  return list;
}

/** The rows at and around an element, the nearest first. */
export const rowsAround = (element: Element) => once(findRows, element);

/** Whether it is plainly neither a record nor a dialog, as most elements are. */
function isPlainPart({ style: { tag, attributes } }: Sight) {
  return (
    (PARTS.has(tag) || (tag === "a" && attributes.includes("href"))) &&
    !attributes.some((name) => name === "role" || IDS.includes(name))
  );
}

function findRows(element: Element): RowAround[] {
  const sight = knownSightOf(element);
  const parent = sight?.outer?.element ?? parentOf(element);
  if (parent && sight && isPlainPart(sight)) return rowsAround(parent);
  const outer = parent && !element.matches(DIALOG) ? rowsAround(parent) : [];
  // A button among buttons is no record: what it says is its name.
  const isControl = () => !isDeclaredRow(element) && isInteractive(roleOf(element));
  const row = isRecord(element) && !isControl() ? rowOf(element) : undefined;
  if (!row || !(row.texts.length || row.id || row.rest)) return outer;
  return [{ element: new WeakRef(element), row, list: listAround(element) }, ...outer].slice(0, MOST_ROWS);
}

/** The text that names a row's record, or nothing if it has no text. */
export function keyTextOf({ row, list }: Pick<RowAround, "row" | "list">) {
  const key = keyOf(row, list);
  const isOwn = (at: number) => !list.some((other) => other !== row && other.texts.includes(row.texts[at] ?? ""));
  const at = key.findLast(isOwn);
  return at === undefined ? row.texts.join(" ") : (row.texts[at] ?? "");
}
