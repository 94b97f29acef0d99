// Finds what a page says about the outcome of an action: its alerts, its dialogs and its invalid fields. Few
// applications give these a role, so the class names that frameworks use for them count as well. That only decides
// what a report puts first.

import { controlAround } from "../view/outline.ts";
import { isShown } from "../view/sight.ts";
import { holds } from "../view/tree.ts";

const DIALOG = "dialog, [role=dialog], [role=alertdialog]";
export const ALERT = `${DIALOG}, [role=alert], [role=status], [aria-live=assertive], [aria-live=polite]`;
const FIELD = "input:not([type=hidden], [type=submit], [type=button]), select, textarea";
const INVALID = "[aria-invalid=true], :is(input, select, textarea).is-invalid";
const CLASSED = "error success flash alert toast notice messagelist invalid-feedback"
  .split(" ")
  .map((word) => `[class*=${word} i]`)
  .join();
const MESSAGE_CLASS =
  /(^|[-_])(errors?|success|flash|alert|toast|notice)($|[-_])|^(error(note|list)|messagelist|invalid-feedback)$/i;
/** These only give a colour or a picture, or deny what follows. */
const LOOK_CLASS = /^(text|bg|btn|button|border|badge|label|icon|octicon|fa|no)-/i;
const LONGEST_MESSAGE = 600;
const MOST_EXAMINED = 300;
const MOST_FOUND = 12;

/** In the order of the page. None holds another. */
export function findMessages() {
  const found: { element: Element; isField: boolean }[] = [];
  const add = (element: Element, isField: boolean) => {
    if (!found.some((known) => holds(known.element, element))) found.push({ element, isField });
  };
  for (const element of [...document.querySelectorAll(`${ALERT}, ${INVALID}, ${CLASSED}`)].slice(0, MOST_EXAMINED)) {
    if (found.length >= MOST_FOUND || !isShown(element)) continue;
    const classes = [...element.classList].filter((name) => MESSAGE_CLASS.test(name) && !LOOK_CLASS.test(name));
    const fields = element.matches(FIELD) ? [element] : [...element.querySelectorAll(FIELD)].filter(isShown);
    if (element.matches(DIALOG)) add(element, false);
    else if (element.matches(INVALID)) add(element, true);
    else if (fields.length) {
      // Many forms mark the box around a field, and not the field.
      const isWrong = fields.length <= 2 && classes.some((name) => /error/i.test(name));
      if (isWrong) for (const field of fields) add(field, true);
    } else if (isShort(element) && (element.matches(ALERT) || (classes.length && standsAlone(element))))
      add(element, false);
  }
  return found;
}

function isShort(element: Element) {
  const { length } = element.textContent.replace(/\s+/g, " ").trim();
  return length > 0 && length <= LONGEST_MESSAGE;
}

/** In a table, a listing or a control, such a class marks a state or colours a word. */
function standsAlone(element: Element) {
  return !element.closest("table, pre, code, nav") && !controlAround(element);
}
