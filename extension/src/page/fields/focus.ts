// The keyboard's focus.

import { listenFirst } from "../early.ts";
import { mismatch, nodeOf } from "../refs/keys.ts";
import { label } from "../view/outline.ts";
import { isShown } from "../view/sight.ts";
import { isMasked } from "../view/secret-fields.ts";
import { focused } from "../view/tree.ts";

export function focusedElement() {
  return focused() ?? document.documentElement;
}

/** Gives the element the keyboard, with the caret after its text. */
export function takeFocus(element: HTMLElement) {
  listenFirst().lastPressed = undefined;
  if (element.matches(":focus")) return;
  const value = () => Reflect.get(element, "value");
  const before = value();
  element.focus();
  // A mask puts the caret at its first empty place.
  const masked = value() !== before || /__/.test(element instanceof HTMLInputElement ? element.value : "");
  if (!masked && element.matches(":focus:read-write")) getSelection()?.modify("move", "forward", "documentboundary");
}

/** Whether the focus is on this element, inside it, or on the element that the page has put in its place. */
export function hasFocus(element: HTMLElement) {
  const holder = focused();
  if (element.isConnected) return element.matches(":focus-within") || holder === element;
  return holder?.localName === element.localName && sharesName(element, holder);
}

/** Whether two fields go by one name, as a field does with the one that the page draws in its place. */
export function sharesName(field: Element, other: Element) {
  return ["id", "name", "placeholder", "aria-label"].some(
    (name) => field.getAttribute(name) && field.getAttribute(name) === other.getAttribute(name),
  );
}

/**
 * The password field that was clicked last, if the page has since given the focus to this element, which shows its
 * text.
 */
export function passwordThatLostFocus(element: HTMLElement) {
  const pressed = listenFirst().lastPressed;
  const field = pressed?.closest("label")?.control ?? pressed;
  return field?.matches("[type=password]") && isShown(field) && !isMasked(element) ? label(field) : undefined;
}

/** Why a ref no longer names what was read, if its element now shows another record. */
export function reusedFor(key: number) {
  return nodeOf(key)?.isConnected ? mismatch(key) : undefined;
}
