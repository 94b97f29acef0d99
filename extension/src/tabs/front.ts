// Puts back what the person was looking at, where the browser has brought an agent's tab or window to the front.

import { awakeNow } from "../clock.ts";
import { knownDebuggee } from "../driver/debuggees.ts";
import { HAS_SCREEN } from "../driver/windows.ts";
import { ignore } from "../failure.ts";

/** For each window, its active tab and the one that was active before. */
const activeTabs: Map<number, { now?: number; before?: number }> = new Map();
/** The tab in each pop-up that has been minimized, by its window. */
const minimized: Map<number, number> = new Map();

/** How long after its cause the browser may bring something to the front. */
const LAG_MS = 1000;
/** A page may open a window for five seconds after a click or a key. */
const ACTIVE_MS = 6000;

export async function findActiveTabs() {
  for (const { windowId, id } of await chrome.tabs.query({ active: true })) activeTabs.set(windowId, { now: id });
}

export function forgetWindow(windowId: number) {
  activeTabs.delete(windowId);
  minimized.delete(windowId);
}

/** Gives whether the tab stays in front. */
export function tabActivated(tabId: number, windowId: number) {
  const active = activeTabs.get(windowId);
  if (active?.now === tabId) return true;
  // The browser brings a tab to the front for its "Leave site?", even though the debugger answers that.
  if (active?.now !== undefined && awakeNow() - (knownDebuggee(tabId)?.askedToLeaveAt ?? -Infinity) < LAG_MS) {
    chrome.tabs.update(active.now, { active: true }).catch(ignore);
    return false;
  }
  activeTabs.set(windowId, { now: tabId, before: active?.now });
  return true;
}

/** A page brings its pop-up back when it focuses it, or loads another page in it by its name. */
export function windowFocused(windowId: number) {
  const tab = knownDebuggee(minimized.get(windowId) ?? -1);
  if (tab && !tab.isWithPerson && hadAgentsInput(tab.opener?.tabId ?? -1, LAG_MS)) void minimize(windowId, tab.tabId);
}

/**
 * Chrome brings a new tab to the front, so unless the person was looking at the page that opened it, what
 * they were looking at is put back. Gives whether they were.
 */
export async function keepInBackground(tabId: number, sourceTabId: number) {
  const isAgents = knownDebuggee(sourceTabId)?.interrupt !== undefined || hadAgentsInput(sourceTabId, ACTIVE_MS);
  const [tab, opener] = await Promise.all([chrome.tabs.get(tabId), chrome.tabs.get(sourceTabId)]);
  const active = activeTabs.get(tab.windowId);
  const before = active?.now === tabId ? active.before : active?.now;
  const ownWindow = tab.windowId !== opener.windowId;
  const isOnScreen = async () => opener.active && (await chrome.windows.get(opener.windowId)).state !== "minimized";
  if (!isAgents && (ownWindow ? await isOnScreen() : tab.active && before === sourceTabId)) return true;
  // A pop-up's own new tabs go to the person's window, which must stay where it is.
  if (ownWindow && before === undefined && HAS_SCREEN) await minimize(tab.windowId, tabId);
  if (tab.active && before !== undefined) await chrome.tabs.update(before, { active: true }).catch(ignore);
  return false;
}

/** Whether a tab's latest input was an agent's, and came within this time. */
function hadAgentsInput(tabId: number, ms: number) {
  const tab = knownDebuggee(tabId);
  return tab !== undefined && !tab.isWithPerson && Date.now() - tab.agentsInput.lastedUntil < ms;
}

/** The system gives the keyboard back only when the window that took it leaves the screen. */
function minimize(windowId: number, tabId: number) {
  minimized.set(windowId, tabId);
  return chrome.windows.update(windowId, { state: "minimized" }).catch(ignore);
}
