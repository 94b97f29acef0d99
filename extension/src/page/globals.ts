// The build gives the library these in place of the globals of the same name. Looking a name up on a window is slow, as
// the window may have an element of that name, and a walk of a large page does it millions of times.

export const { Element, HTMLElement, HTMLFormElement, HTMLInputElement, HTMLSelectElement, HTMLSlotElement } =
  globalThis;
export const { HTMLImageElement, HTMLLabelElement, HTMLOptionElement, HTMLOptGroupElement, HTMLBodyElement } =
  globalThis;
export const { HTMLDialogElement, HTMLMeterElement, HTMLProgressElement, HTMLTableCellElement, SVGElement } =
  globalThis;
export const { ShadowRoot, Text, getComputedStyle, Map, Set, Math, Number, Object, parseFloat, parseInt } = globalThis;
