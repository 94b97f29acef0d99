// The viewport and its painting.

export function viewport() {
  return { width: innerWidth, height: innerHeight, ratio: devicePixelRatio, left: scrollX, top: scrollY };
}

/** Keeps the browser's own menu, which would take the person's keyboard, from opening at the next right click. */
export function holdBackMenu() {
  addEventListener("contextmenu", (event) => event.preventDefault(), {
    once: true,
    signal: AbortSignal.timeout(10_000),
  });
}
