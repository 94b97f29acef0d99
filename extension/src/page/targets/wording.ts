// An element as a target, for a script that is to find it again on a later visit.

import { keyedNode, mismatch } from "../refs/keys.ts";
import { DIALOG, isDeclaredRow, keyTextOf, rowsAround } from "../refs/rows.ts";
import { textOf } from "../view/document-text.ts";
import { nameOf } from "../view/names.ts";
import { describe } from "../view/outline.ts";
import { roleOf } from "../view/roles.ts";
import { parentOf, pass } from "../view/tree.ts";
import { SECTION } from "./places.ts";
import { comparable, writeTarget } from "./syntax.ts";

/** The phrase that names the row, or else the section, around a node. Empty if there is none. */
export function placeOf(node: Node, name: string) {
  const parent = parentOf(node);
  if (!parent) return "";
  const rows = rowsAround(parent).flatMap((around) => {
    const [element, key] = [around.element.deref(), keyTextOf(around)];
    if (!element || element.matches(DIALOG) || !key) return [];
    // A long text is kept only in part, and its last word may be cut.
    return { isDeclared: isDeclaredRow(element), phrase: key.replace(/(?<=.{100})\s\S*…$/, ""), ...around };
  });
  const telling = rows.filter(({ phrase }) => !` ${phrase} `.includes(` ${name} `) || !name);
  const isOwn = ({ row, list }: (typeof rows)[number]) =>
    !list.some((other) => other !== row && other.texts.join() === row.texts.join());
  const others = telling.filter(({ phrase }) => comparable(phrase) !== comparable(name));
  // The box around an entry of a list or a menu says only what the other entries are.
  const isEntry = node instanceof Element && (isDeclaredRow(node) || /^(menuitem|tab$)/.test(roleOf(node)));
  const row = others.find(({ isDeclared }) => isDeclared) ?? others.find((one) => !isEntry && isOwn(one));
  if (row) return row.phrase;
  const section = parent.closest(SECTION);
  if (!section) return "";
  const heading = section.querySelector(":scope > :is(h1, h2, h3, h4, h5, h6)");
  return nameOf(section, roleOf(section)).name || (heading ? textOf(heading, 200) : "");
}

export const isPicker = (role: string, node: Node) =>
  role === "combobox" || (role === "button" && node instanceof Element && node.ariaHasPopup === "listbox");

/** A picker is often named by its label and by what it holds, as in "Size Small" or "Small Size". */
export function nameWithoutValue({ role, name, node }: { role: string; name: string; node: Node }) {
  const value = isPicker(role, node) && !(node instanceof HTMLInputElement) ? textOf(node, 500) : "";
  if (value && name.startsWith(`${value} `)) return name.slice(value.length + 1);
  return value && name.endsWith(` ${value}`) ? name.slice(0, -value.length - 1) : name;
}

function targetFor(node: Node) {
  const { role, name: whole } = describe(node);
  const name = nameWithoutValue({ role, name: whole, node });
  const said = name || (role ? "" : textOf(node, 200));
  if (!said && node instanceof Element && node.id) return `css=#${CSS.escape(node.id)}`;
  return writeTarget(role || "text", said, placeOf(node, said));
}

/** Why a key must be refused, or else its node as a target. Nothing for another document's key. */
export function checkRef(ofToken: string, key: number) {
  const node = keyedNode(ofToken, key);
  if (!node) return undefined;
  return pass(() => {
    const refusal = mismatch(key);
    return { refusal, target: refusal ? "" : targetFor(node) };
  });
}
