// Sets the browser's own form controls.
//
// They run apart from the page's scripts, where the setters that React wraps to spot its own writes do not
// exist. So to a framework, the change looks like the person's.

import { listenFirst } from "../early.ts";
import { focused } from "../view/tree.ts";

/**
 * A value that the field would not take leaves it as it was.
 * @returns `done` is the value as the browser stores it, and `shown` what the page has made of it so far.
 */
export function setValue(
  node: HTMLInputElement | HTMLTextAreaElement,
  wanted: string,
): { done: string; shown: string } | { refused: string } {
  const trial = node.cloneNode() as HTMLInputElement;
  trial.value = wanted;
  const formats = {
    date: "2030-12-31",
    time: "23:59",
    "datetime-local": "2030-12-31T23:59",
    month: "2030-12",
    week: "2030-W52",
    number: "12.5",
  };
  const format = formats[node.type as keyof typeof formats];
  if (format && wanted && !trial.value) return { refused: `The field takes values written like ${format}.` };
  if (node.type === "color" && !CSS.supports("color", wanted))
    return { refused: "The field takes values written like #ff8800." };
  if (node.type === "range" && Number(trial.value) !== Number(wanted || NaN))
    return { refused: `The slider has no such position; the nearest is ${trial.value}.` };
  if (node.maxLength >= 0 && !format && wanted.length > node.maxLength)
    return { refused: `The field takes at most ${node.maxLength} characters. For a row of boxes, use type.` };
  listenFirst().lastPressed = undefined;
  node.focus();
  node.value = wanted;
  node.dispatchEvent(new InputEvent("input", { bubbles: true, composed: true }));
  // As a browser's own autofill does. Some date pickers hear only this, and would put their own date back as they close.
  node.dispatchEvent(new KeyboardEvent("keyup", { key: "Unidentified", bubbles: true, composed: true }));
  node.dispatchEvent(new Event("change", { bubbles: true }));
  return { done: trial.value, shown: node.value };
}

/** Clicks a checkbox, a radio button or a switch, which pages often hide behind a picture of their own. */
export function toggle(element: HTMLElement, on: boolean): { done: string } | { refused: string } {
  if (!on && element.matches("[type=radio], [role=radio]"))
    return { refused: "A radio button is cleared by setting another in its group." };
  element.click();
  return { done: `${on ? "Checked" : "Unchecked"} it.` };
}

/** Takes the focus from whatever has it in this element's document. */
export function leaveFocused(_element: HTMLElement) {
  const holder = focused();
  if (holder instanceof HTMLElement) holder.blur();
}

/** Leaves the field and comes back, at which a combobox drops text that is none of its options. */
export async function leaveAndReturn(element: HTMLElement) {
  element.blur();
  await new Promise((resolve) => setTimeout(resolve, 200));
  element.focus();
}
