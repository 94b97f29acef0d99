// Opening a tab for a session.

import { HAS_SCREEN } from "../driver/windows.ts";
import { Failure, ignore } from "../failure.ts";
import type { Call } from "../state/call.ts";
import type { Session } from "../state/sessions.ts";
import { groupOf, join, membershipTurns } from "../tabs/membership.ts";
import { commitToBrowser } from "./gate.ts";

const MOST_TABS = 50;

/** Opens a blank tab behind whatever the person is looking at, and gives its id. */
export function openTab(call: Call, { onlyIfEmpty = false } = {}) {
  const { session } = call;
  const opening = membershipTurns.take(async () => {
    call.check();
    if (onlyIfEmpty && session.tabs[0]) return session.tabs[0].tabId;
    if (session.tabs.length >= MOST_TABS)
      throw new Failure(`A session can open ${MOST_TABS} tabs. Close one with tabs_close_mcp.`);
    const windowId =
      (await groupOf(session))?.windowId ??
      (await chrome.windows.getLastFocused({ windowTypes: ["normal"] }).catch(ignore))?.id;
    // The tab joins its session even if the call ends meanwhile.
    let joining: Promise<number> | undefined;
    await commitToBrowser(call, "tab", () => (joining = createIn(session, windowId))).finally(() => joining);
    return joining as Promise<number>;
  });
  return call.race(opening);
}

async function createIn(session: Session, windowId: number | undefined) {
  const tab =
    windowId === undefined
      ? (await chrome.windows.create({ url: "about:blank", focused: false }))?.tabs?.[0]
      : await chrome.tabs.create({ url: "about:blank", active: false, windowId });
  if (tab?.id === undefined) throw new Failure("The browser did not open a tab. Try again.");
  await join(session, tab.id, { disposable: true });
  // Drawing a window's tabs and toolbar takes a fifteenth of each load, and with no screen nobody sees them.
  if (!HAS_SCREEN) await chrome.windows.update(tab.windowId, { state: "minimized" }).catch(ignore);
  return tab.id;
}
