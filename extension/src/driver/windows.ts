// The worker's side of `page/own-world/windows.ts`.

import { ignore } from "../failure.ts";
import type windows from "../page/own-world/windows.ts";
import type { Link } from "../page/own-world/windows.ts";
import type { Debuggee } from "./debuggee.ts";
import type { Frame } from "./frames.ts";
import { callOf } from "./sources.ts";

/** With no screen there is no keyboard to take. */
export const HAS_SCREEN = !globalThis.navigator?.userAgent.includes("Headless");

/** The page's scripts can change the answer, so only its shape is to be trusted. */
export async function orderWindows(
  tab: Debuggee,
  frame: Frame,
  order: Parameters<typeof windows>[0],
): Promise<Link | undefined> {
  const contextId = tab.frames.mainContext(frame.id)?.id;
  if (contextId === undefined) return undefined;
  const request = {
    expression: callOf("own-world/windows", order),
    contextId,
    awaitPromise: true,
    returnByValue: true,
    silent: true,
  };
  const { url, referrer } = Object(
    (await tab.send("Runtime.evaluate", request, frame.target).catch(ignore))?.result.value,
  );
  if (typeof url !== "string" || !/^https?:/.test(url) || !URL.canParse(url)) return undefined;
  return { url, referrer: URL.parse(String(referrer))?.origin === new URL(frame.url).origin ? referrer : undefined };
}
