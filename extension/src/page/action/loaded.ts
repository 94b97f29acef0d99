// Waits for a document that an action has loaded to be drawn.

import { followNextFrame } from "../first-frame.ts";

/** Gives whether the document stayed as it was all the while. */
export async function drawnAfterLoad() {
  const awaitFirstFrame = globalThis.tabrelayEarly?.awaitFirstFrame;
  if (globalThis.tabrelayEarly) globalThis.tabrelayEarly.awaitFirstFrame = undefined;
  const first = await awaitFirstFrame?.();
  return first === "current" || ((await followNextFrame()()) === "current" && first !== "overtaken");
}
