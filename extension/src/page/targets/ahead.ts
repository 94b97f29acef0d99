// Looks up all the fields of a form in one walk, and tells when that answer has become too old to use.

import { fieldIfReady } from "../fields/reach.ts";
import { nodeOf } from "../refs/keys.ts";
import { isShown } from "../view/sight.ts";
import { pass, shadowOf } from "../view/tree.ts";
import { type Lookup, lookUpTarget } from "./lookup.ts";

const FIELD = "input, select, textarea, iframe, [contenteditable], [role=combobox], [role=listbox], [aria-checked]";

let roots: (Document | ShadowRoot)[] = [];
/** The fields that were shown then, each with what the browser's own quick test said of it. */
let shownThen = new Map<Element, boolean>();

const allFields = () => roots.flatMap((root) => [...root.querySelectorAll(FIELD)]);
const isDrawn = (field: Element) => field.checkVisibility({ visibilityProperty: true, opacityProperty: true });

export function lookUpTargets(lookups: Lookup[]) {
  return pass(() => {
    if (lookups.length > 1) {
      roots = [document];
      for (const root of roots) roots.push(...[...root.querySelectorAll("*")].flatMap((one) => shadowOf(one) ?? []));
      shownThen = new Map(allFields().flatMap((field) => (isShown(field) ? [[field, isDrawn(field)]] : [])));
    }
    return lookups.map(lookUpTarget);
  });
}

/**
 * Whether fields have come or gone since several targets were last looked up, which may give a name a second match.
 * It is asked before each field, so the quick test has to do for those that were shown already.
 * @param key Of the field that is next, if that is in this document.
 */
export function haveFieldsChanged(key?: number) {
  const next = nodeOf(key);
  return pass(
    () =>
      (next instanceof Element && shownThen.has(next) && !isShown(next)) ||
      [...shownThen].some(([field, wasDrawn]) => !field.isConnected || isDrawn(field) !== wasDrawn) ||
      allFields().some((field) => !shownThen.has(field) && isShown(field)),
  );
}

/** All that setting a field needs to know, if its lookup still stands and nothing is in the way. */
export function matchIfReady(element: Node, key: number) {
  return pass(() => (haveFieldsChanged(key) ? undefined : fieldIfReady(element, key)));
}
