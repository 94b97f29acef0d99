(function () {
// Generated from extension/src by `npm run build`. Do not edit.
"use strict";
let tabrelayEntry;

// src/page/own-world/events.ts
var PROMPT_EVENT = "tabrelay-prompt";
var LET_GO_EVENT = "tabrelay-let-go";
var LEAVE_EVENT = "tabrelay-leave";

// src/page/early.ts
var PRESS_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu"
];
var REGAIN_MS = 3e3;
function listenFirst() {
  const { listeners, left } = globalThis.tabrelayEarly ??= begin();
  for (const [type, listener] of listeners) addEventListener(type, listener, { capture: true, signal: left.signal });
  return globalThis.tabrelayEarly;
}
function begin() {
  const isLate = document.documentElement !== null;
  const early = { isLate, listeners: [], left: new AbortController(), isHeld: true };
  const on = (types, listener) => types.forEach((type) => early.listeners.push([type, listener]));
  on(PRESS_EVENTS, (event) => event.isTrusted && event instanceof MouseEvent && early.onPress?.(event));
  on(["keydown"], (event) => event.isTrusted && (early.lastPressed = void 0));
  on(["blur", "focusout", "focus", "focusin"], hidingLostHolds(early));
  on([PROMPT_EVENT], (event) => event instanceof CustomEvent && globalThis.tabrelayTell?.(`prompt ${event.detail}`));
  on([LET_GO_EVENT], () => early.isHeld = false);
  on([LEAVE_EVENT], () => {
    early.left.abort();
    globalThis.tabrelayEarly = void 0;
  });
  const tellOfDownload = (event) => typeof event.downloadRequest === "string" && globalThis.tabrelayTell?.("download");
  globalThis.navigation?.addEventListener("navigate", tellOfDownload, { signal: early.left.signal });
  return early;
}
function hidingLostHolds(early) {
  let lostAt;
  return (event) => {
    if (!event.isTrusted || !early.isHeld) return;
    const isActive = event.target === document.activeElement;
    if (event.type === "blur" && isActive && !document.hasFocus()) lostAt = performance.now();
    if (lostAt === void 0) return;
    if (performance.now() - lostAt > REGAIN_MS) return void (lostAt = void 0);
    if (isActive || event.target === window) event.stopImmediatePropagation();
    if (event.type === "focusin") lostAt = void 0;
  };
}
function start() {
  listenFirst();
  if (globalThis.tabrelayEarly) globalThis.tabrelayEarly.isHeld = true;
}

// <stdin>
tabrelayEntry = start;
return tabrelayEntry.apply(undefined, arguments);
})
