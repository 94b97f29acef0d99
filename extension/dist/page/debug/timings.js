(function () {
// Generated from extension/src by `npm run build`. Do not edit.
"use strict";
let tabrelayEntry;

// src/page/debug/timings.ts
var TYPES = ["largest-contentful-paint", "layout-shift", "longtask", "long-animation-frame"];
var MOST_ENTRIES = 2e4;
var LEAST_SHIFT = 5e-3;
var MOST_ADDED = 20;
var RECENT_MS = 300;
function record() {
  if (window !== top) return;
  const entries = [];
  const pushers = /* @__PURE__ */ new WeakMap();
  let added = [];
  const additions = new MutationObserver((records) => {
    const at = performance.now();
    const nodes = records.slice(-MOST_ADDED).flatMap(({ addedNodes }) => addedNodes[0] ?? []);
    added = [...added, ...nodes.map((node) => ({ node, at }))].slice(-MOST_ADDED);
  });
  addEventListener("DOMContentLoaded", () => additions.observe(document, { childList: true, subtree: true }));
  const observer = new PerformanceObserver((list) => {
    for (const entry of list.getEntries()) {
      if (entries.length < MOST_ENTRIES) entries.push(entry);
      const shift = entry;
      if (entry.entryType !== "layout-shift" || shift.value < LEAST_SHIFT) continue;
      const recent = added.filter(({ at }) => at <= shift.startTime && at > shift.startTime - RECENT_MS);
      const pusher = neighbourOf(shift) ?? newcomerOf(shift, recent);
      if (pusher) pushers.set(entry, pusher);
    }
  });
  for (const type of TYPES) observer.observe({ type, buffered: true });
  globalThis.tabrelayTimings = { entries, pushers, observer, additions };
}
function neighbourOf({ sources }) {
  const lowered = sources.filter(({ previousRect, currentRect }) => currentRect.top > previousRect.top);
  const [first] = lowered.sort((a, b) => a.previousRect.top - b.previousRect.top);
  if (!first) return void 0;
  for (let at = first.node instanceof Element ? first.node : first.node?.parentElement; at; at = at.parentElement) {
    for (let before = at.previousElementSibling; before; before = before.previousElementSibling) {
      const { top: top2, bottom, height } = before.getBoundingClientRect();
      const isTallEnough = height >= (first.currentRect.top - first.previousRect.top) / 2;
      if (isTallEnough && top2 < first.currentRect.top && bottom > first.previousRect.top) return before;
    }
  }
  return void 0;
}
function newcomerOf({ sources }, recent) {
  const inside = recent.map(({ node }) => node).filter((node) => node instanceof HTMLElement).filter((element) => sources.some(({ node }) => node?.contains(element))).filter((element) => element.offsetHeight && !/absolute|fixed/.test(getComputedStyle(element).position));
  return inside.at(-1);
}

// <stdin>
tabrelayEntry = record;
return tabrelayEntry.apply(undefined, arguments);
})
