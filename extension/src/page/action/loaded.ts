// Waits for a document that an action has loaded to be drawn.

import { nextFrame } from "../drawing.ts";

export async function drawnAfterLoad() {
  if (!(await globalThis.tabrelayEarly?.awaitFirstFrame?.())) await nextFrame(1000);
}
