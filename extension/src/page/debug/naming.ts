// An element as a developer knows it.

import { refFor } from "../refs/keys.ts";
import { label } from "../view/outline.ts";

const MOST_CLASSES = 4;

/** Such as `button#save.primary`. */
export function selectorOf(element: Element) {
  const id = element.getAttribute("id");
  const classes = [...element.classList].slice(0, MOST_CLASSES).map((name) => `.${CSS.escape(name)}`);
  return `${element.localName}${id ? `#${CSS.escape(id)}` : ""}${classes.join("")}`.slice(0, 50);
}

/** Its selector, the start of its name or text, and its ref. */
export function identify(element: Element) {
  const [words] = / ".*"$/.exec(label(element).replace(/^<.*?>/, "")) ?? [""];
  return `${selectorOf(element)}${words.length > 34 ? `${words.slice(0, 32).toWellFormed()}…"` : words} [${refFor(element)}]`;
}
