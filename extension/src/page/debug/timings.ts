// Records how a document loads. `measure_page` has this run before the page's scripts, since the browser keeps only a
// few entries for an observer that comes late.

export interface Shift extends PerformanceEntry {
  value: number;
  hadRecentInput: boolean;
  sources: { node: Node | null; previousRect: DOMRectReadOnly; currentRect: DOMRectReadOnly }[];
}

export interface Paint extends PerformanceEntry {
  element: Element | null;
  url: string;
}

export interface LongFrame extends PerformanceEntry {
  scripts: { duration: number; sourceURL: string; sourceFunctionName: string }[];
}

export interface Recording {
  entries: PerformanceEntry[];
  /** For a shift, the element that took the place of what moved. */
  pushers: WeakMap<PerformanceEntry, Element>;
  observer: PerformanceObserver;
  additions: MutationObserver;
}

declare global {
  var tabrelayTimings: Recording | undefined;
}

const TYPES = ["largest-contentful-paint", "layout-shift", "longtask", "long-animation-frame"];
const MOST_ENTRIES = 20_000;
/** Looking at the layout takes time from the page that is being measured, so a tiny shift is not looked into. */
const LEAST_SHIFT = 0.005;
const MOST_ADDED = 20;
/** An element that was added longer than this before a shift is not taken for its cause. */
const RECENT_MS = 300;

export default function record() {
  if (window !== top) return;
  const entries: PerformanceEntry[] = [];
  const pushers = new WeakMap<PerformanceEntry, Element>();
  let added: { node: Node; at: number }[] = [];
  const additions = new MutationObserver((records) => {
    const at = performance.now();
    const nodes = records.slice(-MOST_ADDED).flatMap(({ addedNodes }) => addedNodes[0] ?? []);
    added = [...added, ...nodes.map((node) => ({ node, at }))].slice(-MOST_ADDED);
  });
  // The parser's own additions are too many to follow at no cost.
  addEventListener("DOMContentLoaded", () => additions.observe(document, { childList: true, subtree: true }));
  const observer = new PerformanceObserver((list) => {
    for (const entry of list.getEntries()) {
      if (entries.length < MOST_ENTRIES) entries.push(entry);
      const shift = entry as Shift;
      if (entry.entryType !== "layout-shift" || shift.value < LEAST_SHIFT) continue;
      const recent = added.filter(({ at }) => at <= shift.startTime && at > shift.startTime - RECENT_MS);
      const pusher = neighbourOf(shift) ?? newcomerOf(shift, recent);
      if (pusher) pushers.set(entry, pusher);
    }
  });
  for (const type of TYPES) observer.observe({ type, buffered: true });
  globalThis.tabrelayTimings = { entries, pushers, observer, additions };
}

/** The element that lies where the highest thing that moved down used to begin. */
function neighbourOf({ sources }: Shift) {
  const lowered = sources.filter(({ previousRect, currentRect }) => currentRect.top > previousRect.top);
  const [first] = lowered.sort((a, b) => a.previousRect.top - b.previousRect.top);
  if (!first) return undefined;
  for (let at = first.node instanceof Element ? first.node : first.node?.parentElement; at; at = at.parentElement) {
    for (let before = at.previousElementSibling; before; before = before.previousElementSibling) {
      const { top, bottom, height } = before.getBoundingClientRect();
      // One that is lower than the shift is long has been moved itself.
      const isTallEnough = height >= (first.currentRect.top - first.previousRect.top) / 2;
      if (isTallEnough && top < first.currentRect.top && bottom > first.previousRect.top) return before;
    }
  }
  return undefined;
}

/** Where a box moved along with its content, the browser names only the box. The cause is then inside it. */
function newcomerOf({ sources }: Shift, recent: { node: Node }[]) {
  const inside = recent
    .map(({ node }) => node)
    .filter((node) => node instanceof HTMLElement)
    .filter((element) => sources.some(({ node }) => node?.contains(element)))
    .filter((element) => element.offsetHeight && !/absolute|fixed/.test(getComputedStyle(element).position));
  return inside.at(-1);
}
