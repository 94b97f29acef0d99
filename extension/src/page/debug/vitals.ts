// What `timings.ts` has recorded, as the figures that the Web Vitals define.

import { identify } from "./naming.ts";
import { styledElement } from "./styles.ts";
import type { LongFrame, Paint, Recording, Shift } from "./timings.ts";

export type Vitals = NonNullable<ReturnType<typeof vitals>>;

/** Shifts are one burst while they are less than a second apart, for up to five seconds. */
const [BURST_GAP_MS, LONGEST_BURST_MS] = [1000, 5000];
/** A task blocks input for as long as it runs past this. */
const TASK_MS = 50;

/**
 * Nothing if this document was not recorded.
 * @param until By the wall clock. What came later includes the work of reading the page.
 */
export function vitals(until: number) {
  const recording = globalThis.tabrelayTimings;
  if (!recording) return undefined;
  const entries = [...recording.entries, ...recording.observer.takeRecords()];
  recording.observer.disconnect();
  recording.additions.disconnect();
  globalThis.tabrelayTimings = undefined;
  const watchedMs = until - performance.timeOrigin;
  const ofType = <E extends PerformanceEntry>(type: string) =>
    entries.filter(
      (entry) => entry.entryType === type && (type === "largest-contentful-paint" || entry.startTime < watchedMs),
    ) as E[];
  const paint = ofType<Paint>("largest-contentful-paint").at(-1);
  const shifts = ofType<Shift>("layout-shift");
  const tasks = ofType("longtask").map(({ duration }) => duration);
  const scripts = ofType<LongFrame>("long-animation-frame").flatMap((frame) => frame.scripts);
  const [script] = scripts.sort((a, b) => b.duration - a.duration);
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return {
    watchedMs,
    firstByteMs: navigation?.responseStart ?? 0,
    paint: paint && { ms: paint.startTime, element: nameOf(paint.element), url: paint.url.slice(0, 2000) },
    shift: describeBurst(worstBurst(shifts), recording),
    // The browser takes a change of the window's size for input, as when a phone is emulated, and excuses what follows.
    unexcusedShift: scoreOf(worstBurst(shifts.filter(({ hadRecentInput }) => !hadRecentInput))),
    tasks: {
      count: tasks.length,
      longestMs: Math.max(0, ...tasks),
      blockingMs: tasks.reduce((sum, ms) => sum + ms - TASK_MS, 0),
      script:
        script && script.duration >= TASK_MS
          ? { url: script.sourceURL.slice(0, 2000), name: script.sourceFunctionName.slice(0, 40) }
          : undefined,
    },
  };
}

function nameOf(node: Node | null | undefined) {
  const element = node?.isConnected ? styledElement(node) : undefined;
  return element ? identify(element) : "an element that is gone";
}

function impactOf({ previousRect: from, currentRect: to }: Shift["sources"][number]) {
  return Math.max(from.width * from.height, to.width * to.height) * Math.hypot(to.x - from.x, to.y - from.y);
}

function scoreOf(burst: Shift[]) {
  return burst.reduce((sum, { value }) => sum + value, 0);
}

function worstBurst(shifts: Shift[]) {
  const bursts: Shift[][] = [];
  for (const shift of shifts) {
    const burst = bursts.at(-1) ?? [];
    const since = (earlier: Shift | undefined) => shift.startTime - (earlier?.startTime ?? -Infinity);
    if (since(burst.at(-1)) < BURST_GAP_MS && since(burst[0]) < LONGEST_BURST_MS) burst.push(shift);
    else bursts.push([shift]);
  }
  return bursts.sort((a, b) => scoreOf(b) - scoreOf(a))[0] ?? [];
}

function describeBurst(worst: Shift[], { pushers }: Recording) {
  const [largest] = worst.toSorted((a, b) => b.value - a.value);
  const [moved] = largest?.sources.toSorted((a, b) => impactOf(b) - impactOf(a)) ?? [];
  const pusher = largest && pushers.get(largest);
  return {
    score: scoreOf(worst),
    count: worst.length,
    largest: moved && {
      ms: largest?.startTime ?? 0,
      element: nameOf(moved.node),
      others: (largest?.sources.length ?? 1) - 1,
      right: moved.currentRect.x - moved.previousRect.x,
      down: moved.currentRect.y - moved.previousRect.y,
      pusher: pusher?.isConnected ? nameOf(pusher) : undefined,
    },
  };
}
