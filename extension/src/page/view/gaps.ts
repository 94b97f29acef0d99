// What a walk of a document has to say besides its content.

import { refFor } from "../refs/keys.ts";
import type { Walked } from "./drawn.ts";
import { frameIds } from "./tree.ts";

/** Why a reading may not be all that there is. */
export interface Gaps {
  loading: boolean;
  tooLarge: boolean;
  /** The lists that show only some of their rows or columns. */
  partLists: { ref: string; part: string }[];
  unseenChars: number;
}

export function gapsOf({ left, busy, partLists, unseenChars }: Walked): Gaps {
  return {
    loading: busy || document.readyState !== "complete",
    tooLarge: left < 0,
    partLists: partLists.slice(0, 3).map(({ element, part }) => ({ ref: refFor(element), part })),
    unseenChars,
  };
}

/** A frame that can be seen. It has no id if it came after the debugger was asked. */
export type ShownFrame = { id: string | undefined; isUnloaded: boolean };

export function framesOf({ frames }: Walked): ShownFrame[] {
  return frames.map(({ element }) => ({ id: frameIds.get(element), isUnloaded: isUnloaded(element) }));
}

/** A frame shows a blank page until its own begins to arrive, and a lazy one does not ask for that until it is near. */
export function isUnloaded(frame: Node) {
  if (!(frame instanceof HTMLIFrameElement) || !/^https?:/.test(frame.src)) return false;
  return frame.contentDocument?.URL === "about:blank" && !frame.contentDocument.body?.hasChildNodes();
}
