// Hearing events that matter only for the length of one call.

import type { Target } from "./commands.ts";
import type { Driver } from "./driver.ts";
import type { Events } from "./events.ts";

/** Runs `work`, and gives it the events of one kind that the tab has sent since it began. */
export async function hearing<E extends keyof Events, T>(
  { tab }: Pick<Driver, "tab">,
  where: { target: Target } | "everywhere",
  event: E,
  work: (heard: Events[E][0][]) => Promise<T>,
) {
  const heard: Events[E][0][] = [];
  const listener = ({ tabId, sessionId }: chrome.debugger.DebuggerSession, method: string, params?: object) => {
    const isThere = tabId === tab.tabId && (where === "everywhere" || where.target === sessionId);
    if (isThere && method === event) heard.push(params as Events[E][0]);
  };
  chrome.debugger.onEvent.addListener(listener);
  try {
    return await work(heard);
  } finally {
    chrome.debugger.onEvent.removeListener(listener);
  }
}
