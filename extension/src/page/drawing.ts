// Waiting for the browser to draw.

import { afterAwake, awakeNow } from "../clock.ts";

/** A document numbers the requests for frames of all its worlds in one row. So these tell how many the page has made. */
let [ownRequests, pagesRequestsServed] = [0, 0];

/** Gives the request's id, and how many requests the page had made before it. */
function requestFrame(callback: () => void) {
  const id = requestAnimationFrame(callback);
  return { id, pagesRequests: id - ++ownRequests };
}

export function atNextFrame(callback: () => void) {
  const { pagesRequests } = requestFrame(() => {
    pagesRequestsServed = pagesRequests;
    callback();
  });
}

/** Whether a script of the page may be waiting for a frame, however it came by the function to ask for one. */
export function isFrameAskedFor() {
  const { id, pagesRequests } = requestFrame(() => undefined);
  cancelAnimationFrame(id);
  return pagesRequests !== pagesRequestsServed;
}

/**
 * Gives true once the next frame has been drawn, with all that its callbacks queue. A frame that is off screen draws
 * nothing, so this gives false after `limitMs`.
 */
export function nextFrame(limitMs: number) {
  return new Promise<boolean>((resolve) => {
    const cancel = afterAwake(limitMs, () => resolve(false));
    atNextFrame(() => void nextTask().then(() => resolve((cancel(), true))));
  });
}

/** Resolves after the work that is queued already. Unlike a timer's, its wait is never stretched. */
export function nextTask() {
  const { port1, port2 } = new MessageChannel();
  return new Promise<void>((resolve) => {
    port1.addEventListener("message", () => resolve(port1.close()), { once: true });
    port1.start();
    port2.postMessage(0);
  });
}

/** Gives true once what has changed so far is on screen, which takes a frame more than drawing it. */
export async function nextPaint() {
  return (await nextFrame(3000)) && nextFrame(3000);
}

/** Resolves once nothing has scrolled for a few frames. */
export async function scrollingEnded() {
  const done = new AbortController();
  const end = awakeNow() + 2000;
  let quietFrames = 0;
  addEventListener("scroll", () => (quietFrames = 0), { capture: true, signal: done.signal });
  while (quietFrames++ < 5 && awakeNow() < end) await nextFrame(400);
  done.abort();
}
