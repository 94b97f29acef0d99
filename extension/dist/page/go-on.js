(function () {
// Generated from extension/src by `npm run build`. Do not edit.
"use strict";
let tabrelayEntry;

// src/page/go-on.ts
function goOn(id, isAllowed) {
  const waiting = globalThis.tabrelaySafeguards?.waiting;
  const load = waiting?.get(id);
  waiting?.delete(id);
  if (isAllowed) load?.goOn();
  else load?.giveUp?.();
  return load !== void 0;
}

// <stdin>
tabrelayEntry = goOn;
return tabrelayEntry.apply(undefined, arguments);
})
