// Runs in each document's isolated world before any script of the page. Listeners run in the order in which they were
// added, so only listeners that are added here are sure to hear an event before the page does.

import { followNextFrame } from "./first-frame.ts";
import { LEAVE_EVENT, LET_GO_EVENT, PROMPT_EVENT } from "./own-world/events.ts";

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

/** `pointercancel` says that an HTML drag has begun. */
const COUNTED_EVENTS = ["pointerdown", "pointerup", "pointercancel", "wheel"] as const;

export type InputCounts = Partial<Record<(typeof COUNTED_EVENTS)[number], number>>;

/** How the library, which is installed later, takes part in that listening. */
export interface EarlyListener {
  /** The debugger came after the page's scripts, whose listeners may then hear a press first. */
  isLate: boolean;
  onPress?: (event: MouseEvent) => void;
  /** What the pointer pressed last, unless a key has been pressed or a field has been given the focus since. */
  lastPressed?: Element;
  /** What has arrived since `countInput`. */
  counts?: InputCounts;
  /** From `followNextFrame`, in a top document that has loaded. */
  awaitFirstFrame?: ReturnType<typeof followNextFrame>;
}

interface Listening extends EarlyListener {
  listeners: [type: string, listener: (event: Event) => void][];
  /** Takes the listeners off. */
  left: AbortController;
  /** Whether the debugger holds the tab, or is about to hold it again. */
  isHeld: boolean;
}

declare global {
  var tabrelayEarly: Listening | undefined;
  /** The debugger's binding, by which a document tells the worker what no event of the debugger does. */
  var tabrelayTell: ((news: string) => void) | undefined;
}

/** A hold that has not been taken again in this time has ended for good. */
const REGAIN_MS = 3000;

/** Adding the same listener again does nothing, so this also serves a document that `document.open` has emptied. */
export function listenFirst(): EarlyListener {
  const { listeners, left } = (globalThis.tabrelayEarly ??= begin());
  for (const [type, listener] of listeners) addEventListener(type, listener, { capture: true, signal: left.signal });
  return globalThis.tabrelayEarly;
}

/** The browser drops the input that it has not passed on when a hold ends, and only the page knows which that was. */
export function countInput() {
  listenFirst().counts = {};
}

/** Gives nothing in a document that has come since `countInput`. */
export function countedInput() {
  return listenFirst().counts;
}

function begin() {
  const isLate = document.documentElement !== null;
  const early: Listening = { isLate, listeners: [], left: new AbortController(), isHeld: true };
  const on = (types: string[], listener: (event: Event) => unknown) =>
    types.forEach((type) => early.listeners.push([type, listener]));
  for (const type of COUNTED_EVENTS)
    on([type], ({ isTrusted }) => isTrusted && early.counts && (early.counts[type] = (early.counts[type] ?? 0) + 1));
  on(PRESS_EVENTS, (event) => event.isTrusted && event instanceof MouseEvent && early.onPress?.(event));
  on(["keydown"], (event) => event.isTrusted && (early.lastPressed = undefined));
  on(["blur", "focusout", "focus", "focusin"], hidingLostHolds(early));
  on([PROMPT_EVENT], (event) => event instanceof CustomEvent && globalThis.tabrelayTell?.(`prompt ${event.detail}`));
  on(["load"], ({ isTrusted }) => {
    if (isTrusted && window === top) early.awaitFirstFrame = followNextFrame(early.left.signal);
  });
  on([LET_GO_EVENT], () => (early.isHeld = false));
  on([LEAVE_EVENT], () => {
    early.left.abort();
    globalThis.tabrelayEarly = undefined;
  });
  // A link with `download` tells the debugger nothing until the file begins to arrive.
  const tellOfDownload = (event: NavigateEvent) =>
    typeof event.downloadRequest === "string" && globalThis.tabrelayTell?.("download");
  globalThis.navigation?.addEventListener("navigate", tellOfDownload, { signal: early.left.signal });
  return early;
}

/**
 * A background tab has the focus only by the debugger's emulation, so it loses and regains the focus with each lost
 * hold. The page must not hear that. It would close its lists and check its half-filled fields, and a password manager
 * would open its menu again, which ends the hold again.
 */
function hidingLostHolds(early: Listening) {
  let lostAt: number | undefined;
  return (event: Event) => {
    if (!event.isTrusted || !early.isHeld) return;
    // An element stays the active one as it is blurred only when the whole page loses the focus.
    const isActive = event.target === document.activeElement;
    if (event.type === "blur" && isActive && !document.hasFocus()) lostAt = performance.now();
    if (lostAt === undefined) return;
    if (performance.now() - lostAt > REGAIN_MS) return void (lostAt = undefined);
    if (isActive || event.target === window) event.stopImmediatePropagation();
    if (event.type === "focusin") lostAt = undefined;
  };
}

export default function start() {
  listenFirst();
  if (globalThis.tabrelayEarly) globalThis.tabrelayEarly.isHeld = true;
}
