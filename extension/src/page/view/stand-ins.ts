// Native controls that a page hides behind a widget of its own, as Select2 does, and labels that are tied to no control.

import { textOf } from "./document-text.ts";
import { roleOf } from "./roles.ts";
import { isSeen, isShown } from "./sight.ts";
import { parentOf } from "./tree.ts";

const NATIVE = "select, textarea, input:not([type=hidden], [type=checkbox], [type=radio], [type=file])";
/** The link that opens a picker, and not the cross on one of its tags. */
export const PICKER_LINK = "a:not([class*=close], [class*=remove])";
const WIDGET = `[role=combobox], [role=listbox], [role=textbox], [aria-haspopup], [contenteditable], input, textarea, ${PICKER_LINK}`;
const PICKER_CLASS = /select|chosen|choices|dropdown|combo/i;
const MOST_LEVELS = 5;

/** Pages hide a checkbox and draw their own in its label, which then stands for it. */
export function hiddenChoiceOf(element: Element) {
  const control = element instanceof HTMLLabelElement && element.control;
  const isChoice = control instanceof HTMLInputElement && /^(checkbox|radio)$/.test(control.type);
  return isChoice && !isShown(control) ? control : undefined;
}

/** The widget that a person uses in place of a native control that cannot be seen: around it, or just after it. */
export function standInFor(control: Element) {
  if (!control.matches(NATIVE) || isSeen(control)) return undefined;
  const around = control.closest("[role=combobox]:not(select, input), [role=listbox]:not(select)");
  if (around) return around;
  const holder = control.nextElementSibling;
  // Another field that merely follows it is no stand-in.
  if (
    !holder ||
    holder.matches(`${NATIVE}, label`) ||
    [...holder.querySelectorAll("label")].some((label) => isShown(label))
  ) {
    return undefined;
  }
  const widgets = [holder, ...holder.querySelectorAll(WIDGET)].filter((one) => one.matches(WIDGET));
  // An editor's toolbar comes before its text.
  if (control instanceof HTMLTextAreaElement)
    return widgets.find((one) => !(one instanceof HTMLInputElement) && isShown(one) && roleOf(one) === "textbox");
  const widget = widgets.find((one) => isShown(one));
  if (!widget) return undefined;
  const role = roleOf(widget);
  return role === "combobox" || role === "listbox" || PICKER_CLASS.test(holder.getAttribute("class") ?? "")
    ? widget
    : undefined;
}

/** The hidden native control that a widget stands in for. */
export function controlBehind(widget: Element) {
  // The outermost comes first, as an editor may keep a hidden text area of its own for its source.
  const before: (Element | null)[] = [];
  for (let at: Element | undefined = widget, level = 0; at && level < MOST_LEVELS; at = parentOf(at), level++) {
    before.unshift(at.previousElementSibling);
  }
  const candidates = [widget.querySelector("select"), ...before];
  return (
    candidates.find((one) => one && /^(select|textarea|input)$/.test(one.localName) && standInFor(one) === widget) ??
    undefined
  );
}

/** The box around a part of a widget that stands in for a hidden select, if that has no roles, as Chosen's has none. */
export function unmarkedPickerOf(part: Element) {
  for (let box: Element | undefined = part, level = 0; box && level < MOST_LEVELS; box = parentOf(box), level++) {
    const control = box.previousElementSibling;
    if (!(control instanceof HTMLSelectElement)) continue;
    const isMarked = [box, ...box.querySelectorAll("[role]")].some(({ role }) =>
      /^(listbox|combobox)$/.test(role ?? ""),
    );
    return !isMarked && box.contains(standInFor(control) ?? null) ? box : undefined;
  }
  return undefined;
}

/** The text of a label that is tied to nothing, and stands just before this field and no other. */
export function looseLabelOf(field: Element) {
  for (let at: Element | undefined = field, level = 0; at && level < MOST_LEVELS; at = parentOf(at), level++) {
    const label = at.previousElementSibling;
    if (!(label instanceof HTMLLabelElement)) continue;
    if ([...at.querySelectorAll(NATIVE)].some((other) => other !== field && isSeen(other))) break;
    return label.control && isShown(label.control) ? "" : textOf(label, 100);
  }
  return "";
}
