// The worker's side of `page/own-world/windows.ts`.

import { ignore } from "../failure.ts";
import type { Load } from "../page/own-world/follow.ts";
import { ACTION_OVER_EVENT } from "../page/own-world/windows.ts";
import type { Debuggee } from "./debuggee.ts";
import type { Frame } from "./frames.ts";
import { callOf } from "./sources.ts";

/** With no screen there is no keyboard to take. */
export const HAS_SCREEN = !globalThis.navigator?.userAgent.includes("Headless");

/** Gives the first load that the frame holds back. The page's scripts can change it, so only its shape is to be trusted. */
export async function awaitHeldLoad(tab: Debuggee, frame: Frame): Promise<Load | undefined> {
  let answer = await run(tab, frame, callOf("own-world/windows", false));
  if (answer === "runs no scripts")
    answer = await run(tab, frame, callOf("own-world/windows", true), {
      contextId: await tab.worldOf(frame).catch(ignore),
    });
  const { url, from, referrerPolicy, form } = Object(answer);
  if (typeof url !== "string" || !/^https?:/.test(url) || !URL.canParse(url)) return undefined;
  const { method, enctype, acceptCharset, fields } = Object(form);
  return {
    url,
    from: String(from),
    referrerPolicy: /^[a-z-]+$/.test(referrerPolicy) ? String(referrerPolicy) : "",
    form: Array.isArray(fields) ? { method, enctype, acceptCharset, fields } : undefined,
  };
}

export function tellActionIsOver(tab: Debuggee, frame: Frame) {
  void run(tab, frame, `dispatchEvent(new Event("${ACTION_OVER_EVENT}"))`);
}

/** Has the frame make a load itself after all, so that the browser decides whether it may. */
export function openAsPopUp(tab: Debuggee, frame: Frame, load: Load) {
  // Holding the load back has used up the press that allows it.
  return run(tab, frame, callOf("own-world/follow", load, "pop-up"), { userGesture: true });
}

async function run(
  tab: Debuggee,
  frame: Frame,
  expression: string,
  { contextId = tab.frames.mainContext(frame.id)?.id, userGesture = false } = {},
) {
  if (contextId === undefined) return undefined;
  const request = { expression, contextId, userGesture, awaitPromise: true, returnByValue: true, silent: true };
  return (await tab.send("Runtime.evaluate", request, frame.target).catch(ignore))?.result.value as unknown;
}
