(function () {
// Generated from extension/src by `npm run build`. Do not edit.
"use strict";
let tabrelayEntry;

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
function listenFirst() {
  const early = globalThis.tabrelayEarly ??= { isLate: document.documentElement !== null };
  const listener = globalThis.tabrelayListener ??= (event) => {
    if (!event.isTrusted) return;
    if (event instanceof MouseEvent) early.onPress?.(event);
    else early.lastPressed = void 0;
  };
  for (const type of [...PRESS_EVENTS, "keydown"]) addEventListener(type, listener, true);
  return early;
}
function start() {
  listenFirst();
  globalThis.navigation?.addEventListener("navigate", (event) => {
    if (typeof event.downloadRequest === "string") globalThis.tabrelayTell?.("download");
  });
}

// <stdin>
tabrelayEntry = start;
return tabrelayEntry.apply(undefined, arguments);
})
