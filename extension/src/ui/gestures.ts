// What the person can do from any page, by its context menu, a shortcut or the popup: show it to an agent, point at
// something in it, and pause all agents.

import { ignore } from "../failure.ts";
import { record } from "../state/history.ts";
import { ownerOf } from "../state/sessions.ts";
import { changeSettings, settings } from "../state/settings.ts";
import { letPersonPoint } from "../tabs/pointing.ts";
import { showToAgents, shownTab } from "../tabs/showing.ts";

const POINTING_MS = 60_000;
const MENU = { show: "Show this page to an agent", point: "Point at something for an agent" };

export function pauseAll(paused: boolean) {
  record(undefined, { action: paused ? "pause all" : "resume", outcome: "by the person" });
  return changeSettings({ paused });
}

export async function point(tab: chrome.tabs.Tab) {
  const { id: tabId = -1 } = tab;
  await showToAgents(tab);
  const isWanted = () => shownTab()?.tabId === tabId || ownerOf(tabId) !== undefined;
  const pointed = await letPersonPoint(tabId, isWanted, AbortSignal.timeout(POINTING_MS));
  if (!pointed && shownTab()?.tabId === tabId) await showToAgents();
}

export function followGestures(ready: Promise<unknown>) {
  function carryOut(gesture: unknown, tab?: chrome.tabs.Tab) {
    const work = () => {
      // It never resumes, as someone who is in a hurry presses it twice.
      if (gesture === "pause") return settings.paused ? undefined : pauseAll(true);
      return tab && (gesture === "point" ? point(tab) : showToAgents(tab));
    };
    void ready.then(work).catch(ignore);
  }
  chrome.commands.onCommand.addListener(carryOut);
  chrome.contextMenus.onClicked.addListener(({ menuItemId }, tab) => carryOut(menuItemId, tab));
  chrome.contextMenus.removeAll(() => {
    const contexts = ["page", "frame", "selection", "link", "image", "editable"] as const;
    for (const [id, title] of Object.entries(MENU))
      chrome.contextMenus.create({ id, title, contexts: [...contexts], documentUrlPatterns: ["*://*/*"] });
  });
}
