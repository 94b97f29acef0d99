// What the person has selected or pointed at, and a control as the person is asked about it.

import { placeOf } from "./targets/wording.ts";
import { controlAround, describe, label, line } from "./view/outline.ts";
import { pass } from "./view/tree.ts";

/** What is selected in a field is left out, since it may be a secret. */
export function selectedText() {
  return document.activeElement instanceof HTMLInputElement ? "" : (getSelection()?.toString().trim() ?? "");
}

/** Nothing for a node of another document, or of none. */
export function lineOfPointed(node: Node) {
  return node.ownerDocument === document && node.isConnected
    ? pass(() => line(controlAround(node) ?? node))
    : undefined;
}

export function controlAndRow(node: Node) {
  return pass(() => {
    const control = controlAround(node) ?? node;
    const row = placeOf(control, describe(control).name);
    return row ? `${label(control)} in ${JSON.stringify(row)}` : label(control);
  });
}
