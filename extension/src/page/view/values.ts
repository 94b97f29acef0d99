// What fields hold. Whatever is masked becomes dots here.

import { type Box, isBox } from "./boxes.ts";
import { boxFor } from "./drawn.ts";
import { isCardNumber, isMasked } from "./secret-fields.ts";
import { dots } from "./text.ts";
import { pass } from "./tree.ts";

/** What a field, a list of choices or an editor holds. */
export function valueOf(element: Element) {
  let value;
  if (element instanceof HTMLSelectElement) value = [...element.selectedOptions].map(({ label }) => label).join(", ");
  else if (element instanceof HTMLInputElement && element.files) {
    value = [...element.files].map(({ name }) => name).join(", ");
  } else if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) value = element.value;
  else {
    value = linesOf(pass(() => boxFor(element, Infinity))).join("\n");
    if (!(element instanceof HTMLElement && element.isContentEditable)) value = value.trim();
  }
  if (!isMasked(element)) return value;
  const digits = isCardNumber(element) ? value.replace(/\D/g, "") : "";
  return digits.length >= 13 ? `•••• ${digits.slice(-4)}` : dots(value);
}

/** What was written in an editor, a line for each block. */
function linesOf(editor: Box | undefined) {
  const lines = [""];
  const endLine = () => void (lines.at(-1)?.trim() ? lines.push("") : (lines[lines.length - 1] = ""));
  const add = (box: Box) => {
    if (box.tag === "br") return void lines.push("");
    // A picker may hold the list that it opens, which is no part of its value.
    if (box !== editor && (/^(listbox|menu|dialog)$/.test(box.role) || box.tag === "select" || isPlaceholder(box)))
      return;
    if (box.flow === "block") endLine();
    for (const child of box.children) {
      if (isBox(child)) add(child);
      else if (child.source === "text" && (child.seen || editor?.sight.veil)) lines[lines.length - 1] += child.words;
    }
    if (box.flow === "block") endLine();
  };
  if (editor) add(editor);
  while (lines.length && !lines.at(-1)?.trim()) lines.pop();
  return lines;
}

function isPlaceholder({ element, sight }: Box) {
  if (!sight.style.attributes.includes("contenteditable")) return false;
  return element.getAttribute("contenteditable") === "false" && sight.style.computed.pointerEvents === "none";
}
