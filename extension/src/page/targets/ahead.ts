// Looks up all the fields of a form in one walk, and tells when that answer has become too old to use.

import { fieldFor, inspectField } from "../fields/field.ts";
import { faultOfReach } from "../fields/reach.ts";
import { isShown } from "../view/sight.ts";
import { pass, shadowOf } from "../view/tree.ts";
import { type Lookup, lookUpTarget } from "./lookup.ts";

const FIELD = "input, select, textarea, iframe, [contenteditable], [role=combobox], [role=listbox], [aria-checked]";

let roots: (Document | ShadowRoot)[] = [];
let fieldsThen: Element[] = [];

const shownFields = () => roots.flatMap((root) => [...root.querySelectorAll(FIELD)]).filter(isShown);

export function lookUpTargets(lookups: Lookup[]) {
  return pass(() => {
    if (lookups.length > 1) {
      roots = [document];
      for (const root of roots) roots.push(...[...root.querySelectorAll("*")].flatMap((one) => shadowOf(one) ?? []));
      fieldsThen = shownFields();
    }
    return lookups.map(lookUpTarget);
  });
}

/** Whether fields have come or gone since several targets were last looked up, which may give a name a second match. */
export function haveFieldsChanged() {
  const now = pass(shownFields);
  return now.length !== fieldsThen.length || now.some((field, at) => field !== fieldsThen[at]);
}

/** All that setting a field needs to know, if its lookup still stands and nothing is in the way. */
export function fieldIfReady(element: HTMLElement, key: number) {
  const isReady = () => fieldFor(key) === element && !haveFieldsChanged() && !faultOfReach(element, key);
  return pass(() => (isReady() ? inspectField(element) : undefined));
}
