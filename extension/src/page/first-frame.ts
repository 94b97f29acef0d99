// The first frame that a document draws once it has loaded. By the time that the worker hears of the load, that frame
// is often under way, and asking for one then would mean waiting for the next.

import { nextFrame } from "./drawing.ts";

const FRAME_MS = 1000;

/**
 * To be called as the document loads. Gives a function that waits for that frame, and says whether it is still up to
 * date: nothing has changed or arrived since the load. It says so only once.
 */
export function followFirstFrame(left: AbortSignal) {
  let isStale = false;
  const end = () => {
    isStale = true;
    for (const observer of [mutations, answers]) observer.disconnect();
  };
  const [mutations, answers] = [new MutationObserver(end), new PerformanceObserver(end)];
  mutations.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  answers.observe({ type: "resource" });
  left.addEventListener("abort", end);
  const drawing = nextFrame(FRAME_MS);
  return async () => {
    const isUpToDate = !isStale && (await drawing) && !isStale && !answers.takeRecords().length;
    end();
    return isUpToDate;
  };
}
