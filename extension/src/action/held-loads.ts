// Decides what becomes of a load that a tab's page has started, by a link, a form, a redirect or a script. One of an
// allowed site goes on, one of a refused site is dropped, and any other waits while the person is asked.

import type { Debuggee } from "../driver/debuggee.ts";
import { allDebuggees, knownDebuggee } from "../driver/debuggees.ts";
import { isLookedAt } from "../driver/dialogs.ts";
import { type StoppedLoad, judgeLoadsBy } from "../driver/fence.ts";
import { REFUSED_REDIRECT, barrierOf } from "../driver/trouble.ts";
import { ignore } from "../failure.ts";
import { originOf } from "../places.ts";
import { BLOCKED, applyBlocking } from "../sites/blocker.ts";
import { nameOf, verdict } from "../sites/permission.ts";
import { askAboutSite, isOpen } from "../sites/questions.ts";
import type { Session } from "../state/sessions.ts";
import { standingsOf } from "../state/standings.ts";
import { changed } from "../state/store.ts";
import { within } from "../waiting.ts";
import { loadAgain } from "./gate.ts";

const NEW_TAB_MS = 1000;
const LEFT = "as it had moved on by the time of the person's answer";

export function holdLoads(ready: Promise<unknown>) {
  judgeLoadsBy(judge);
  // The browser's own blocking stops a load where the debugger is not yet, or no longer, attached.
  chrome.webNavigation.onErrorOccurred.addListener(async ({ tabId, frameId, url, error }) => {
    await ready;
    const tab = knownDebuggee(tabId);
    const session = tab?.fence.session;
    if (frameId !== 0 || error !== BLOCKED || !session || verdict(session, url) !== "undecided") return;
    tab.fence.isPagesLoad = true;
    await tab.opener?.joining;
    await judge(tab, { url });
  });
  tellOfRefusedRedirects(ready);
  changed.listen(() => {
    for (const tab of allDebuggees()) if (tab.isHeld) void updateFence(tab);
  });
}

/**
 * The debugger does not see a redirect that passes through a service worker, or that comes before it has reached a new
 * tab. The browser's blocking stops one that leads to a refused site, and the load then fails at an allowed address.
 */
function tellOfRefusedRedirects(ready: Promise<unknown>) {
  const bare = (url: string) => url.split("#")[0];
  let blockedInWorker: string | undefined;
  chrome.webRequest.onErrorOccurred.addListener(
    ({ tabId, url, error }) => void (tabId < 0 && error === BLOCKED && (blockedInWorker = bare(url))),
    { urls: ["<all_urls>"], types: ["xmlhttprequest"] },
  );
  chrome.webNavigation.onErrorOccurred.addListener(async ({ tabId, frameId, url, error }) => {
    await ready;
    const tab = knownDebuggee(tabId);
    const session = tab?.fence.session;
    if (frameId !== 0 || !session || !standingsOf(session).refused.length || verdict(session, url) !== "allowed")
      return;
    if (error === BLOCKED ? !tab.opener : error !== "net::ERR_FAILED" || bare(url) !== blockedInWorker) return;
    tab.loadError = REFUSED_REDIRECT;
    tab.note(`${barrierOf(REFUSED_REDIRECT)}`, [], { subject: tab.fence });
  });
}

function updateFence(tab: Debuggee) {
  return Promise.all([tab.fence.apply(), tab.emulator.apply()]).catch(ignore);
}

async function judge(tab: Debuggee, load: StoppedLoad) {
  const { session } = tab.fence;
  const standing = session ? verdict(session, load.url) : "allowed";
  if (standing === "refused") return drop(tab, load, "which the person has refused to agents");
  if (session && standing === "undecided" && !(await isPersons(tab))) return hold(tab, session, load);
  return resume(tab, load, { isPersons: standing === "undecided" });
}

/** Whether the person is using the tab, or has typed the address. */
async function isPersons(tab: Debuggee) {
  return !tab.interrupt && (tab.isWithPerson || (!tab.fence.isPagesLoad && (await isLookedAt(tab.tabId))));
}

async function hold(tab: Debuggee, session: Session, load: StoppedLoad) {
  const { fence } = tab;
  void fence.cancelWaiting();
  load.park?.();
  const waiting: NonNullable<typeof fence.waiting> = (fence.waiting = load);
  fence.isPagesLoad = true;
  const origin = originOf(load.url) ?? "";
  const question = askAboutSite(session.id, origin);
  void applyBlocking();
  tab.note(
    `${load.opensTab ? "A new tab" : "The tab"} is waiting to go to ${origin}, which the person has been asked about. It goes there on their yes, so do not repeat the step. Your next call on this tab waits for the answer.`,
    [],
    { subject: waiting },
  );
  await until(tab, () => fence.waiting !== waiting || verdict(session, load.url) !== "undecided" || !isOpen(question));
  void applyBlocking();
  if (fence.waiting !== waiting) return load.opensTab && tab.note(notLoaded(load, LEFT));
  const standing = verdict(session, load.url);
  if (standing === "allowed") {
    waiting.isGoing = true;
    tab.notes = tab.notes.filter(({ subject }) => subject !== waiting);
    const isGoing = await resume(tab, load).catch(() => false);
    if (!isGoing) tab.note(notLoaded(load, LEFT));
    // This tab's own events end the wait for any other load.
    if (fence.waiting === waiting && (!isGoing || load.opensTab)) fence.endWait();
    return;
  }
  await drop(
    tab,
    load,
    standing === "refused" ? "which the person has refused to agents" : "as the person gave no answer",
  );
  if (fence.waiting === waiting) fence.endWait();
}

function drop(tab: Debuggee, load: StoppedLoad, why: string) {
  tab.fence.refusedUrl = load.url;
  tab.note(notLoaded(load, why), [], { subject: tab.fence });
  return load.cancel?.();
}

function notLoaded({ url }: StoppedLoad, why: string) {
  return `The page did not get to load ${nameOf(url)}, ${why}.`;
}

/** Gives whether the load goes on. */
async function resume(tab: Debuggee, load: StoppedLoad, { isPersons = false } = {}) {
  if (isPersons) tab.isWithPerson = true;
  await applyBlocking({ tabId: tab.tabId, url: load.url });
  if (load.proceed) return Promise.resolve(load.proceed()).then(() => true);
  // Otherwise the page would call the load off once more.
  if (tab.isHeld) await updateFence(tab);
  const { joining, main } = tab;
  const opened = main.windowsOpened;
  const isGoing = await loadAgain(tab, load);
  if (main.windowsOpened > opened) await until(tab, () => tab.joining !== joining, NEW_TAB_MS);
  await tab.joining;
  return isGoing;
}

/** Waits until `holds`, or for `ms`. No call waits here, so nothing else ends it. */
async function until(tab: Debuggee, holds: () => boolean, ms?: number) {
  const { promise, resolve } = Promise.withResolvers<void>();
  const look = () => holds() && resolve();
  const listeners = [changed.listen(look), tab.changed.listen(look)];
  look();
  await (ms === undefined ? promise : within(ms, promise));
  for (const forget of listeners) forget();
}
