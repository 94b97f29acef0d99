// What tells a node apart from the others that it may be reused for: its role, its name, and the keys of the rows or
// cards around it. A ref is good while all three are what the agent read. The one exception is the control that the
// session itself has just pressed or edited, whose name may change in answer. No word of any language decides this.

import { nameOf } from "../view/names.ts";
import { isField, isInteractive, roleOf } from "../view/roles.ts";
import { styleOf } from "../view/sight.ts";
import { asDrawn, clip, tidy } from "../view/text.ts";
import { holds, parentOf } from "../view/tree.ts";
import { DIALOG, type RowAround, isDeclaredRow, listAround, rowOf, rowsAround } from "./rows.ts";
import { type Row, allOf, isSameRow, isUnchanged, withoutSpacing } from "./sameness.ts";

export interface Identity {
  role: string;
  name: string;
  /** The text inside a control, shown or not. */
  content: string;
  hovered: boolean;
  /** Those around it, the nearest first. */
  rows: RowAround[];
}

const NO_ROW: Row = { texts: [], columns: [], rest: "", id: "" };

export const holdsValue = (role: string) => isField(role) || role === "combobox";

/** The part of a node's name that is its own, and not what it holds for now. */
function ownName(node: Node, role: string) {
  if (!(node instanceof Element)) {
    const holder = parentOf(node);
    return holder ? clip(tidy(asDrawn(node.textContent ?? "", styleOf(holder))), 200) : "";
  }
  // A row may show its buttons only under the pointer, and a label may hold a field.
  const { name, from } = nameOf(node, role, { withoutControls: true });
  if (holdsValue(role)) {
    if (from !== "label") return "";
    // A picker is often labelled by its label and then by its own text, which is its value.
    const labels = node.hasAttribute("aria-labelledby") ? (node.ariaLabelledByElements ?? []) : [];
    const own = labels.some((label) => node.contains(label)) ? tidy(node.textContent) : "";
    return clip(name.endsWith(own) ? name.slice(0, name.length - own.length).trim() : name, 200);
  }
  if (name && (from !== "hint" || role)) return clip(name, 200);
  const isLeaf = /^(|cell|gridcell|rowheader)$/.test(role) && node.childElementCount <= 3 && node !== document.body;
  const texts = isLeaf ? rowOf(node).texts : [];
  return texts.length <= 3 ? (texts[0] ?? "") : "";
}

export function identityOf(node: Node): Identity {
  const element = node instanceof Element ? node : parentOf(node);
  const role = node instanceof Element ? roleOf(node) : "text";
  const content = isInteractive(role) && !isField(role) ? (node.textContent ?? "").slice(0, 500) : "";
  return {
    role,
    name: ownName(node, role),
    content,
    hovered: content !== "" && element?.matches(":hover") === true,
    rows: element ? rowsAround(element) : [],
  };
}

function describe({ role, name }: Identity, row: Row | undefined) {
  const said = row ? clip(row.texts.join(" "), 80) || clip(tidy(row.rest), 80) : "";
  const id = row?.id ? ` (id ${JSON.stringify(clip(row.id, 40))})` : "";
  const place = said && said !== name ? ` in the row ${JSON.stringify(said)}` : "";
  return `${role || "element"}${name && ` ${JSON.stringify(clip(name, 80))}`}${place}${id}`;
}

/**
 * Whether the node is still what it was. If not, says what it was and is.
 * @param wasUsed Whether the action that is under way has pressed or edited it.
 */
export function difference(node: Node, before: Identity, now: Identity, wasUsed: boolean) {
  for (const [level, was] of before.rows.entries()) {
    const is = now.rows[level];
    if (is && was.element.deref() === is.element.deref() && isUnchanged(was.row, is.row)) continue;
    const kept = was.element.deref();
    const holder = kept && holds(kept, node) ? kept : is?.element.deref();
    const row = holder ? rowOf(holder) : NO_ROW;
    const list = () => (holder ? listAround(holder) : []);
    if (isSameRow(was, row, list, holder?.matches(DIALOG) ?? false)) continue;
    // All that a picker itself says is its value.
    if (wasUsed && holder === node && holdsValue(before.role) && row.id === was.row.id) continue;
    if (wasUsed && holder && isOnlyWrapper(holder, was, before.name)) continue;
    return { was: describe(before, was.row), is: describe(now, row) };
  }
  const isSameRole = before.role === now.role || (holdsValue(before.role) && holdsValue(now.role));
  if (isSameRole && (wasUsed || hasSameName(node, before, now))) return undefined;
  return { was: describe(before, before.rows[0]?.row), is: describe(now, now.rows[0]?.row) };
}

/** Whether what looked like a row is only the box around a control, such as a toolbar's item or a pager. */
function isOnlyWrapper(holder: Element, { row, list }: RowAround, name: string) {
  if (row.id) return false;
  if (list.length === 1) return !isDeclaredRow(holder) && !holder.matches(DIALOG);
  const others = (all: Row[], own: Row) => all.flatMap((other) => (other === own ? [] : allOf(other))).join();
  const othersStayed = others(list, row) === others(listAround(holder), rowOf(holder));
  return othersStayed && withoutSpacing(row.texts.join("")) === withoutSpacing(name);
}

function hasSameName(node: Node, before: Identity, now: Identity) {
  if (before.name === now.name || withoutSpacing(before.name) === withoutSpacing(now.name)) return true;
  if (!before.name && !isInteractive(before.role)) return true;
  // The pointer's arrival or departure shows more or less of the same content, such as a tab's cross.
  const overlaps = ` ${before.name} `.includes(` ${now.name} `) || ` ${now.name} `.includes(` ${before.name} `);
  const isNamedByContent =
    node instanceof Element && !node.hasAttribute("aria-label") && !node.hasAttribute("aria-labelledby");
  return overlaps && isNamedByContent && before.hovered !== now.hovered && before.content === now.content;
}

/** What the nearest row or card around a node says, even if it is made of plain boxes. */
export function rowTextOf(node: Node) {
  const parent = parentOf(node);
  const nearest = parent && rowsAround(parent)[0];
  return nearest && nearest.list.length > 1 ? nearest.row.texts.join(" ") : "";
}
