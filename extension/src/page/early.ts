// Runs in each document's isolated world before any script of the page. Listeners run in the order in which they were
// added, so only listeners that are added here are sure to hear an event before the page does.

const PRESS_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];

/** How the library, which is installed later, takes part in that listening. */
export interface EarlyListener {
  /** The debugger came after the page's scripts, whose listeners may then hear a press first. */
  isLate: boolean;
  onPress?: (event: MouseEvent) => void;
  /** What the pointer pressed last, unless a key has been pressed or a field has been given the focus since. */
  lastPressed?: Element;
}

declare global {
  var tabrelayEarly: EarlyListener | undefined;
  /** The debugger's binding, by which a document tells the worker what no event of the debugger does. */
  var tabrelayTell: ((news: string) => void) | undefined;
}

/** Adding the same listener again does nothing, so this also serves a document that `document.open` has emptied. */
export function listenFirst() {
  const early = (globalThis.tabrelayEarly ??= { isLate: document.documentElement !== null });
  const listener = (globalThis.tabrelayListener ??= (event) => {
    if (!event.isTrusted) return;
    if (event instanceof MouseEvent) early.onPress?.(event);
    else early.lastPressed = undefined;
  });
  for (const type of [...PRESS_EVENTS, "keydown"]) addEventListener(type, listener, true);
  return early;
}

declare global {
  var tabrelayListener: ((event: Event) => void) | undefined;
}

export default function start() {
  listenFirst();
  // A link with `download` tells the debugger nothing until the file begins to arrive.
  globalThis.navigation?.addEventListener("navigate", (event) => {
    if (typeof event.downloadRequest === "string") globalThis.tabrelayTell?.("download");
  });
}
