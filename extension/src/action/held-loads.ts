// Decides what becomes of a load that a tab's page has started, by a link, a form, a redirect or a script. One of an
// allowed site goes on, one of a refused site is dropped, and any other waits while the person is asked.

import type { Debuggee } from "../driver/debuggee.ts";
import { allDebuggees, knownDebuggee } from "../driver/debuggees.ts";
import { isLookedAt } from "../driver/dialogs.ts";
import { type StoppedLoad, judgeLoadsBy } from "../driver/fence.ts";
import { ignore } from "../failure.ts";
import { originOf } from "../places.ts";
import { BLOCKED, applyBlocking } from "../sites/blocker.ts";
import { nameOf, verdict } from "../sites/permission.ts";
import { askAboutSite, isOpen } from "../sites/questions.ts";
import type { Session } from "../state/sessions.ts";
import { changed } from "../state/store.ts";
import { loadAgain } from "./gate.ts";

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
  changed.listen(() => {
    for (const tab of allDebuggees()) if (tab.isHeld) void updateFence(tab);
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
  const waiting: NonNullable<typeof fence.waiting> = (fence.waiting = load);
  fence.isPagesLoad = true;
  const origin = originOf(load.url) ?? "";
  const question = askAboutSite(session.id, origin);
  tab.note(
    `The tab is waiting to go to ${origin}, which the person has been asked about. It goes there on their yes, so do not repeat the step. Your next call on this tab waits for the answer.`,
    [],
    { subject: waiting },
  );
  await new Promise<void>((resolve) => {
    const look = () => {
      if (fence.waiting === waiting && verdict(session, load.url) === "undecided" && isOpen(question)) return;
      for (const forget of listeners) forget();
      resolve();
    };
    const listeners = [changed.listen(look), tab.changed.listen(look)];
  });
  if (fence.waiting !== waiting) return;
  const standing = verdict(session, load.url);
  if (standing === "allowed") {
    waiting.isGoing = true;
    tab.notes = tab.notes.filter(({ subject }) => subject !== waiting);
    return resume(tab, load).catch(() => fence.endWait());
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
  tab.note(`The page did not get to load ${nameOf(load.url)}, ${why}.`, [], { subject: tab.fence });
  return load.cancel?.();
}

async function resume(tab: Debuggee, load: StoppedLoad, { isPersons = false } = {}) {
  if (isPersons) tab.isWithPerson = true;
  await applyBlocking({ tabId: tab.tabId, url: load.url });
  if (load.proceed) return load.proceed();
  // Otherwise the page would call the load off once more.
  if (tab.isHeld) await updateFence(tab);
  return loadAgain(tab, load.calledOff);
}
