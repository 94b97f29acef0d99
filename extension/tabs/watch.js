// Follows what the person and the pages do to the sessions' tabs.

import { ignore } from "../failure.js";
import { windowClosed } from "../sites/questions.js";
import { ownerOf, saveSessions } from "../state/sessions.js";
import { debuggeeFor } from "./debuggee.js";
import { adoptTab, releaseIfUngrouped, releaseTab } from "./membership.js";

/**
 * For each window, its active tab and the one that was active before.
 * @type {Map<number, {now?: number, before?: number}>}
 */
const fronts = new Map();

/** @param {Promise<unknown>} restored */
export function watchTabs(restored) {
  const ready = Promise.all([restored, findFronts()]);
  /**
   * @template {unknown[]} A
   * @param {(...args: A) => unknown} handler
   * @returns {(...args: A) => void}
   */
  function whenReady(handler) {
    return (...args) => void ready.then(() => handler(...args));
  }

  chrome.tabs.onRemoved.addListener(whenReady((tabId) => releaseTab(tabId)));
  chrome.tabs.onUpdated.addListener(whenReady((tabId, change) => "groupId" in change && releaseIfUngrouped(tabId)));
  chrome.tabs.onActivated.addListener(whenReady(activated));
  chrome.webNavigation.onCreatedNavigationTarget.addListener(whenReady(pageOpenedTab));
  chrome.webNavigation.onCommitted.addListener(
    whenReady(({ tabId, url }) => ownerOf(tabId) && debuggeeFor(tabId).visits?.push(url)),
  );
  chrome.windows.onRemoved.addListener(
    whenReady((windowId) => {
      fronts.delete(windowId);
      windowClosed(windowId);
    }),
  );
}

async function findFronts() {
  for (const { windowId, id } of await chrome.tabs.query({ active: true })) fronts.set(windowId, { now: id });
}

/** @param {{tabId: number, windowId: number}} info */
function activated({ tabId, windowId }) {
  const front = fronts.get(windowId);
  if (front?.now !== tabId) fronts.set(windowId, { now: tabId, before: front?.now });
  const member = ownerOf(tabId)?.member;
  if (!member?.disposable) return;
  member.disposable = false;
  void saveSessions();
}

/**
 * A tab that a session's page opens joins the session. Chrome brings it to the front, so unless the person
 * was looking at that page, what they were looking at is put back.
 * @param {{sourceTabId: number, tabId: number}} details
 */
async function pageOpenedTab({ sourceTabId, tabId }) {
  const session = ownerOf(sourceTabId)?.session;
  if (!session) return;
  const source = debuggeeFor(sourceTabId);
  const joining = (async () => {
    const tab = await chrome.tabs.get(tabId);
    const front = fronts.get(tab.windowId);
    const before = front?.now === tabId ? front.before : front?.now;
    const opener = await chrome.tabs.get(sourceTabId);
    const ownWindow = tab.windowId !== opener.windowId;
    const watched = ownWindow ? opener.active : tab.active && before === sourceTabId;
    if (!watched && ownWindow) await chrome.windows.update(tab.windowId, { focused: false }).catch(ignore);
    if (!watched && tab.active && before !== undefined)
      await chrome.tabs.update(before, { active: true }).catch(ignore);
    await adoptTab(session, tabId, !watched);
    source.note(`The page opened tab ${tabId}, which has joined this session.`);
  })();
  source.joining = joining.catch(ignore);
}
