// The debuggee of each tab, and the browser's events for them.

import { ignore } from "../failure.ts";
import { settings } from "../state/settings.ts";
import { Signal } from "../waiting.ts";
import { Debuggee, stillHeld } from "./debuggee.ts";
import { handleEvent } from "./events.ts";

/** Raised when the person presses "Cancel" on the browser's debugging bar. */
export const cancelledByPerson = new Signal();

const debuggees: Map<number, Debuggee> = new Map();

export function debuggeeFor(tabId: number) {
  const tab = debuggees.get(tabId) ?? new Debuggee(tabId);
  debuggees.set(tabId, tab);
  return tab;
}

export function allDebuggees() {
  return [...debuggees.values()];
}

/** Like `debuggeeFor`, for a tab that may be none of the sessions' business. */
export function knownDebuggee(tabId: number) {
  return debuggees.get(tabId);
}

/** @param why `closed`: the tab is gone. `reason`: what to tell its running call. */
export async function dropDebuggee(
  tabId: number,
  { closed = false, reason }: { closed?: boolean; reason?: string } = {},
) {
  const tab = debuggees.get(tabId);
  debuggees.delete(tabId);
  reason ??= `Tab ${tabId} was closed or taken back by the person. Call tabs_context_mcp for the tabs that are left.`;
  if (closed) tab?.closed(reason);
  else tab?.interrupt?.(reason);
  await tab?.drop();
}

/** Ends a hold that could not be ended while the tab showed a warning. */
export function releaseIfStillHeld(tabId: number) {
  if (stillHeld.delete(tabId) && !debuggees.get(tabId)?.interrupt) void chrome.debugger.detach({ tabId }).catch(ignore);
}

/** Attachments outlive the worker, but what it knew of them does not, so it starts afresh. */
export async function releaseLeftovers() {
  const held = (await chrome.debugger.getTargets()).filter(({ attached, tabId }) => attached && tabId !== undefined);
  await Promise.all(held.map(({ tabId }) => chrome.debugger.detach({ tabId }).catch(ignore)));
}

chrome.debugger.onEvent.addListener(({ tabId, sessionId }, method, params) => {
  const tab = debuggees.get(tabId ?? -1);
  if (!tab) return;
  handleEvent(tab, sessionId, method, params);
  tab.changed.raise();
  tab.flood.count(method, params ?? {}, sessionId);
});

chrome.debugger.onDetach.addListener(({ tabId }, reason) => {
  // "Cancel" on the browser's debugging bar means stop, and attaching again would defy it.
  const byPerson = reason === "canceled_by_user";
  if (byPerson && settings.deviceId) cancelledByPerson.raise();
  debuggees.get(tabId ?? -1)?.lost(byPerson);
});

chrome.webRequest.onAuthRequired.addListener(
  ({ tabId, isProxy }) => {
    const tab = debuggees.get(tabId);
    if (tab) tab.proxyAsked = isProxy;
    return undefined;
  },
  { urls: ["<all_urls>"], types: ["main_frame"] },
);
