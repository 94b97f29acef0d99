// Looks for the cause when a call takes long, where that is something other than a slow page.

import { afterAwake } from "../clock.ts";
import { isAtBreakpoint } from "../driver/breakpoints.ts";
import { allDebuggees } from "../driver/debuggees.ts";
import { awaitsAgent, dismissDialog } from "../driver/dialogs.ts";
import { AT_BREAKPOINT } from "../driver/trouble.ts";
import { ignore } from "../failure.ts";
import { hostnameOf, placeOf } from "../places.ts";
import { within } from "../waiting.ts";
import type { Page } from "./page.ts";

const LOOK_MS = 1000;
/** How long a page has to show that it is running. */
const ANSWER_MS = 500;

/** Gives a function that ends the watch. */
export function watchForStalls(page: Page, needsPage: boolean) {
  let isOver = false;
  const look = async () => {
    await freeFromOtherDialogs(page).catch(ignore);
    if (needsPage && (await isAtBreakpoint(page.tab).catch(ignore)) && !isOver) page.call.stop(AT_BREAKPOINT);
    if (!isOver) cancel = afterAwake(LOOK_MS, look);
  };
  let cancel = afterAwake(LOOK_MS, look);
  return () => {
    isOver = true;
    cancel();
  };
}

/** Tabs of one site may share a process, which a dialog in any of them stops. */
async function freeFromOtherDialogs({ tab, call }: Page) {
  const others = allDebuggees().filter((other) => other !== tab && awaitsAgent(other));
  if (!others.length) return;
  const { url = "", pendingUrl = url } = await chrome.tabs.get(tab.tabId);
  const own = new Set([url, pendingUrl, ...tab.frames.all().map((frame) => frame.url)].map(domainOf));
  const suspects = others.filter(({ dialog }) =>
    dialog?.sources.some((source) => domainOf(source) && own.has(domainOf(source))),
  );
  if (!suspects.length || (await call.race(within(ANSWER_MS, tab.ping())))) return;
  for (const other of suspects) void dismissDialog(other, "as it held up another tab of its site");
  tab.note("A dialog in another tab of this site held this one up, and was dismissed.");
}

/** The last two parts of a host name. Pages that share a process have at least those in common. */
function domainOf(url: string) {
  const place = placeOf(url);
  return place.kind === "site" ? hostnameOf(place.site).split(".").slice(-2).join(".") : "";
}
