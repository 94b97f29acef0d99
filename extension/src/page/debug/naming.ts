// An element as a developer knows it.

import { refFor } from "../refs/keys.ts";
import { label } from "../view/outline.ts";

const MOST_PARTS = 4;
const LONGEST_SELECTOR = 50;

/** Such as `button#save.primary`. */
function selectorOf(element: Element) {
  const id = element.getAttribute("id");
  const parts = [
    ...(id ? [`#${CSS.escape(id)}`] : []),
    ...[...element.classList].map((name) => `.${CSS.escape(name)}`),
  ];
  // A part that was cut would name something else, so one that does not fit is left out.
  const add = (selector: string, part: string) =>
    selector.length + part.length > LONGEST_SELECTOR ? selector : selector + part;
  return parts.slice(0, MOST_PARTS).reduce(add, element.localName.slice(0, LONGEST_SELECTOR));
}

/** Its selector, the start of its name or text, and its ref. */
export function identify(element: Element) {
  const [words] = / ".*"$/.exec(label(element).replace(/^<.*?>/, "")) ?? [""];
  return `${selectorOf(element)}${words.length > 34 ? `${words.slice(0, 32).toWellFormed()}…"` : words} [${refFor(element)}]`;
}
