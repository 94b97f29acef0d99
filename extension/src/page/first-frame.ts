// The first frame that a document draws once it has loaded. By the time that the worker hears of the load, that frame
// is often under way, and asking for one then would mean waiting for the next.

import { nextFrame } from "./drawing.ts";

const FRAME_MS = 1000;

/**
 * Gives a function that waits for the frame that is next now, and says whether it is still up to date: nothing has changed
 * or arrived since this call. If it was `stale` before the wait, there is none.
 */
export function followNextFrame(left?: AbortSignal) {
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
    const isUpToDate = (await drawing) && !isStale && !answers.takeRecords().length;
    end();
    return isUpToDate ? "current" : "overtaken";
  };
}
