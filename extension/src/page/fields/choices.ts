// Radio buttons and checkboxes that together answer one question.

import { describe } from "../view/outline.ts";
import { isDisabled } from "../view/roles.ts";
import { isShown } from "../view/sight.ts";
import { checkedOf } from "../view/states.ts";
import { allIn } from "../view/tree.ts";
import { textOf } from "../view/document-text.ts";

const RADIO = "input[type=radio], [role=radio]";
const CHECKBOX = "input[type=checkbox], [role=checkbox]";
const OTHER_FIELD = "input:not([type=radio], [type=checkbox], [type=hidden]), select, textarea";

const labelOf = (choice: Element) => (choice instanceof HTMLInputElement ? choice.labels?.[0] : undefined);
const isOffered = (choice: Element) => [choice, labelOf(choice)].some((one) => one && isShown(one));

/** The choices of the group that an element is, or that a radio button belongs to. None if they answer several questions. */
export function choicesOf(element: Element) {
  if (element.matches(RADIO)) {
    if (!(element instanceof HTMLInputElement && element.name))
      return [...((element.closest("[role=radiogroup]") ?? element.parentElement)?.querySelectorAll(RADIO) ?? [])];
    const named = (element.getRootNode() as Document).querySelectorAll<HTMLInputElement>("input[type=radio]");
    return [...named].filter((other) => other.name === element.name && other.form === element.form && isOffered(other));
  }
  if (element.matches("body, input")) return [];
  const radios = allIn(element, RADIO).filter(isOffered);
  if (radios.length) return new Set(radios.map((radio) => radio.getAttribute("name"))).size === 1 ? radios : [];
  const boxes = allIn(element, CHECKBOX).filter(isOffered);
  return boxes.length > 1 && !element.querySelector(OTHER_FIELD) ? boxes : [];
}

/** A group's choices as options. A value that several have, as checkboxes have "1", names none of them. */
export function optionsOf(choices: Element[]) {
  const byValue = Map.groupBy(choices, (choice) => choice.getAttribute("value"));
  return choices.map((choice) => {
    const [label, value] = [labelOf(choice), choice.getAttribute("value")];
    return {
      label: describe(choice).name || (label ? textOf(label, 200) : choice.nextSibling?.textContent?.trim()) || "",
      value: value !== null && byValue.get(value)?.length === 1 ? value : undefined,
      selected: checkedOf(choice) === true,
      active: false,
      named: false,
      disabled: isDisabled(choice),
    };
  });
}

export const allowsSeveral = (choices: Element[]) => choices.some((choice) => choice.matches(CHECKBOX));
