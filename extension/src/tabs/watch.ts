// Follows what the person and the pages do to the sessions' tabs.

import { rest } from "../clock.ts";
import {
  cancelledByPerson,
  debuggeeFor,
  dropDebuggee,
  knownDebuggee,
  releaseIfStillHeld,
} from "../driver/debuggees.ts";
import { downloadCreated, navigationAborted, restoreDownloads } from "../driver/downloads.ts";
import { STAND_IN_PATH } from "../driver/stand-in.ts";
import { ignore } from "../failure.ts";
import { isPdfViewer } from "../places.ts";
import { debuggingCancelled, windowClosed } from "../sites/questions.ts";
import { ownerOf, saveSessions } from "../state/sessions.ts";
import { within } from "../waiting.ts";
import { findActiveTabs, forgetWindow, keepInBackground, tabActivated, windowFocused } from "./front.ts";
import { adoptTab, releaseIfUngrouped, releaseTab, replaceTab } from "./membership.ts";

const VIEWER_REST_MS = 50;
const MOST_VIEWER_LOOKS = 200;

/** The tabs that pages have just opened. Each is told whether its first address gave a page. */
const opening: Map<number, (showsPage: boolean) => void> = new Map();
/** How long an action's result waits to say whether a new tab shows a page or was only for a download. */
export const FIRST_ANSWER_MS = 3000;

export function watchTabs(restored: Promise<unknown>) {
  const ready = Promise.all([restored, findActiveTabs(), restoreDownloads()]);
  function whenReady<A extends unknown[]>(handler: (...args: A) => unknown): (...args: A) => void {
    return (...args) => void ready.then(() => handler(...args));
  }

  cancelledByPerson.listen(whenReady(debuggingCancelled));
  chrome.tabs.onRemoved.addListener(whenReady((tabId) => releaseTab(tabId)));
  chrome.tabs.onUpdated.addListener(whenReady((tabId, change) => "groupId" in change && releaseIfUngrouped(tabId)));
  chrome.tabs.onUpdated.addListener(whenReady((tabId, change) => change.status === "complete" && loaded(tabId)));
  chrome.tabs.onActivated.addListener(whenReady(activated));
  chrome.webNavigation.onCreatedNavigationTarget.addListener(whenReady(pageOpenedTab));
  chrome.tabs.onReplaced.addListener(whenReady(replaceTab));
  chrome.tabs.onZoomChange.addListener(whenReady(zoomed));
  chrome.webNavigation.onCommitted.addListener(whenReady(committed));
  chrome.webNavigation.onErrorOccurred.addListener(whenReady(navigationFailed));
  chrome.downloads.onCreated.addListener(whenReady(downloadCreated));
  chrome.windows.onFocusChanged.addListener(whenReady(windowFocused));
  chrome.windows.onRemoved.addListener(
    whenReady((windowId) => {
      forgetWindow(windowId);
      windowClosed(windowId);
    }),
  );
}

/** Has `hear` told whether a new tab's first address gives a page. Gives the function that ends this. */
export function firstAnswerOf(tabId: number, hear: (showsPage: boolean) => void) {
  opening.set(tabId, hear);
  return () => void opening.delete(tabId);
}

function activated({ tabId, windowId }: { tabId: number; windowId: number }) {
  if (!tabActivated(tabId, windowId)) return;
  const member = ownerOf(tabId)?.member;
  if (!member?.disposable) return;
  member.disposable = false;
  void saveSessions();
}

/** A PDF's viewer ends the debugger's hold in the middle of a load, and the next hold never hears of that load's end. */
async function loaded(tabId: number) {
  const tab = knownDebuggee(tabId);
  await tab?.regaining;
  const isLoadingPdf = () =>
    tab?.main.loading && tab.frames.all().some(({ mimeType }) => mimeType === "application/pdf");
  // Another load may have begun since. If that is the viewer's own, the browser does not say when it ends.
  for (let looks = 0; tab && isLoadingPdf() && looks < MOST_VIEWER_LOOKS; looks++) {
    if ((await chrome.tabs.get(tabId).catch(ignore))?.status === "complete") {
      tab.main.loading = false;
      return tab.changed.raise();
    }
    await rest(VIEWER_REST_MS);
  }
}

function zoomed({ tabId }: { tabId: number }) {
  const tab = knownDebuggee(tabId);
  if (tab?.isHeld) void tab.emulator.apply().catch(ignore);
}

/** The tab, if it is a session's or is joining one. */
function sessionsTab(tabId: number) {
  return ownerOf(tabId) || opening.has(tabId) ? debuggeeFor(tabId) : undefined;
}

function committed({ tabId, frameId, url }: { tabId: number; frameId: number; url: string }) {
  if (frameId === 0) releaseIfStillHeld(tabId);
  const tab = sessionsTab(tabId);
  if (!tab || isPdfViewer(url)) return;
  tab.visits?.push(url);
  tab.passwords.learn(url);
  if (frameId !== 0) return;
  tab.loadError = undefined;
  if (tab.emulator.standIn && (url.endsWith(STAND_IN_PATH) || url === "about:blank")) return;
  tab.hasShownPage ||= url !== "about:blank";
  opening.get(tabId)?.(true);
}

function navigationFailed({
  tabId,
  frameId,
  url,
  error,
}: {
  tabId: number;
  frameId: number;
  url: string;
  error: string;
}) {
  const tab = sessionsTab(tabId);
  const aborted = error === "net::ERR_ABORTED";
  if (aborted) navigationAborted({ tabId, url }, tab);
  if (!tab || frameId !== 0) return;
  if (!aborted) tab.loadError = error;
  else if (tab.opener && opening.has(tabId)) tab.opener.expectedDownload = "response";
  opening.get(tabId)?.(!aborted);
}

/** A tab that a session's page opens joins the session. */
function pageOpenedTab({ sourceTabId, tabId, url }: { sourceTabId: number; tabId: number; url: string }) {
  const session = ownerOf(sourceTabId)?.session;
  if (!session) return;
  const [source, tab] = [debuggeeFor(sourceTabId), debuggeeFor(tabId)];
  tab.opener = source;
  tab.isWithPerson = source.isWithPerson;
  const showsPage: Promise<boolean> = new Promise((resolve) => opening.set(tabId, resolve));
  // The two may share a process, which a dialog in the new tab would stop.
  if (source.interrupt) {
    void tab.attach().catch(ignore);
    tab.detachWhenIdle();
  }
  const join = async () => {
    await adoptTab(session, tabId, { disposable: !(await keepInBackground(tabId, sourceTabId)) && !tab.isWithPerson });
    const answered = url.startsWith("http") && (await within(FIRST_ANSWER_MS, showsPage));
    if (!answered || (await showsPage)) source.note(`The page opened tab ${tabId}, which has joined this session.`);
  };
  source.joining = join()
    .catch(ignore)
    .then(() => {
      opening.delete(tabId);
      if (!ownerOf(tabId)) void dropDebuggee(tabId);
    });
}
