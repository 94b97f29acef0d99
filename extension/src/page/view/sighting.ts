// What `wait_for` looks for in a document.

import { isDisabled } from "./roles.ts";
import { textOf } from "./text.ts";
import { isShown } from "./tree.ts";

/** Whether a document shows these words, whatever their case and spacing. */
export function sighting(words: string) {
  const plain = (text: string) => text.normalize().replace(/\s+/g, " ").trim().toLowerCase();
  const root = document.body ?? document.documentElement;
  if (root && plain(textOf(root, Infinity)).includes(plain(words))) return "shown";
  return document.readyState === "loading" ? "unknown" : "absent";
}

export function isUsable(node: Node) {
  return isShown(node) && !(node instanceof Element && isDisabled(node));
}
