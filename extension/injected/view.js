// The viewport and its painting. Each function is sent to the page as text.

export function viewport() {
  return { width: innerWidth, height: innerHeight, ratio: devicePixelRatio, left: scrollX, top: scrollY };
}

/**
 * Gives true after the next paint. A frame that is off screen never paints, hence the timer.
 * @returns {Promise<boolean>}
 */
export function nextPaint() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => requestAnimationFrame(() => resolve(true)));
    setTimeout(resolve, 3000, false);
  });
}

/** Resolves once nothing has scrolled for a few frames. */
export function scrollingEnded() {
  return new Promise((resolve) => {
    let quiet = 0;
    const done = new AbortController();
    const finish = () => resolve(done.abort());
    const tick = () => (++quiet > 5 || done.signal.aborted ? finish() : requestAnimationFrame(tick));
    addEventListener("scroll", () => (quiet = 0), { capture: true, signal: done.signal });
    setTimeout(finish, 2000);
    tick();
  });
}

/** Keeps the browser's own menu, which would take the person's keyboard, from opening at the next right click. */
export function holdBackMenu() {
  addEventListener("contextmenu", (event) => event.preventDefault(), {
    once: true,
    signal: AbortSignal.timeout(10_000),
  });
}
