(function () {
// Generated from extension/src by `npm run build`. Do not edit.
"use strict";
let tabrelayEntry;

// src/page/timers.ts
var pending = /* @__PURE__ */ new Map();
var lastId = 0;
function cancelAll({ isTrusted, persisted }) {
  if (isTrusted && !persisted) for (const id of pending.keys()) clearTimeout(id);
}
function setTimeout(fire, delay = 0) {
  const [id, cancelled] = [++lastId, new AbortController()];
  pending.set(id, cancelled);
  addEventListener("pagehide", cancelAll, true);
  const run = () => (forget(id), fire());
  scheduler.postTask(run, { delay: Math.max(0, delay), signal: cancelled.signal }).catch(() => void 0);
  return id;
}
function clearTimeout(id) {
  pending.get(id)?.abort();
  forget(id);
}
function forget(id) {
  if (pending.delete(id) && !pending.size) removeEventListener("pagehide", cancelAll, true);
}

// src/clock.ts
var TICK_MS = 250;
var LONGEST_GAP_MS = 2e3;
var lastLook = performance.now();
var awake = 0;
function awakeNow() {
  const now = performance.now();
  if (now - lastLook < LONGEST_GAP_MS) awake += now - lastLook;
  lastLook = now;
  return awake;
}
function afterAwake(ms, fire) {
  const due = awakeNow() + ms;
  const tick = () => {
    const left = due - awakeNow();
    if (left < 1) fire();
    else timer = setTimeout(tick, Math.min(left, TICK_MS));
  };
  let timer = setTimeout(tick, Math.min(ms, TICK_MS));
  return () => clearTimeout(timer);
}

// src/page/drawing.ts
var [ownRequests, pagesRequestsServed] = [0, 0];
function requestFrame(callback) {
  const id = requestAnimationFrame(callback);
  return { id, pagesRequests: id - ++ownRequests };
}
function atNextFrame(callback) {
  const { pagesRequests } = requestFrame(() => {
    pagesRequestsServed = pagesRequests;
    callback();
  });
}
function nextFrame(limitMs) {
  return new Promise((resolve) => {
    const cancel = afterAwake(limitMs, () => resolve(false));
    atNextFrame(() => void nextTask().then(() => resolve((cancel(), true))));
  });
}
function nextTask() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.addEventListener("message", () => resolve(port1.close()), { once: true });
    port1.start();
    port2.postMessage(0);
  });
}

// src/page/first-frame.ts
var FRAME_MS = 1e3;
function followNextFrame(left) {
  let isStale = false;
  const end = () => {
    isStale = true;
    for (const observer of [mutations, answers]) observer.disconnect();
  };
  const [mutations, answers] = [new MutationObserver(end), new PerformanceObserver(end)];
  mutations.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  answers.observe({ type: "resource" });
  left?.addEventListener("abort", end);
  const drawing = nextFrame(FRAME_MS);
  return async () => {
    if (isStale) return "stale";
    const isUpToDate = await drawing && !isStale && !answers.takeRecords().length;
    end();
    return isUpToDate ? "current" : "overtaken";
  };
}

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
var COUNTED_EVENTS = ["pointerdown", "pointerup", "pointercancel", "wheel"];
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
  for (const type of COUNTED_EVENTS)
    on([type], ({ isTrusted }) => isTrusted && early.counts && (early.counts[type] = (early.counts[type] ?? 0) + 1));
  on(PRESS_EVENTS, (event) => event.isTrusted && event instanceof MouseEvent && early.onPress?.(event));
  on(["keydown"], (event) => event.isTrusted && (early.lastPressed = void 0));
  on(["blur", "focusout", "focus", "focusin"], hidingLostHolds(early));
  on([PROMPT_EVENT], (event) => event instanceof CustomEvent && globalThis.tabrelayTell?.(`prompt ${event.detail}`));
  on(["load"], ({ isTrusted }) => {
    if (isTrusted && window === top) early.awaitFirstFrame = followNextFrame(early.left.signal);
  });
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
