// `navigate`. It is also the way out of a crashed, hung or refused page, so it asks nothing of the page
// that it leaves. The destination is checked first, and the place where the tab lands afterwards.

import { Arrival, LOAD_MS } from "../action/arrival.ts";
import { commit, commitToBrowser } from "../action/gate.ts";
import { requireMayDo } from "../action/limits.ts";
import { ALIVE_MS } from "../driver/debuggee.ts";
import { NOT_LEFT } from "../driver/dialogs.ts";
import { type HistoryEntry, historyOf, stopLoading } from "../driver/history.ts";
import { CUT_OFF, REFUSED_REDIRECT, barrierOf, isWarning } from "../driver/trouble.ts";
import { Failure, ignore, messageOf } from "../failure.ts";
import { type Block, clip, text } from "../result.ts";
import { MASK } from "../secrets.ts";
import { applyBlocking } from "../sites/blocker.ts";
import { decide, permit } from "../sites/permission.ts";
import { completeUrl } from "../sites/rules.ts";
import { saveSessions } from "../state/sessions.ts";
import { TOO_BUSY, mayHoldWork } from "../tabs/closing.ts";
import type { Page } from "../tabs/page.ts";
import { within } from "../waiting.ts";

/** How long a server may take to answer. */
const ANSWER_MS = 30_000;
/** How long the event that follows an answer may lag behind it. */
const LAG_MS = 5000;
const ABORT_LAG_MS = 1000;
const REDIRECTED = "The server sent the tab on to that site, and it has not gone there.";
const STEPS = new Map(Object.entries({ back: -1, reload: 0, forward: 1 }));

export async function navigate(page: Page, args: ToolArguments["navigate"]): Promise<Block[]> {
  const { tab } = page;
  const arrival = new Arrival(page, args.changes !== false);
  try {
    if (!(await load(page, args.url.trim(), args.force, arrival)))
      return [text("The address gave no page to show, so the tab stays where it was.")];
    const pending = await arrival.follow();
    // The page may have sent the tab on to one that failed.
    if (tab.loadError && tab.frames.get(tab.frames.mainId)?.unreachableUrl) throw failedToLoad(page, tab.loadError);
    return [text(await arrival.report(pending))];
  } finally {
    arrival.stop();
  }
}

/** Loads the tab's page again, and asks nothing of it. Gives whether a page came. */
export async function reload(page: Page, force: boolean | undefined) {
  const arrival = new Arrival(page, false);
  return load(page, "reload", force, arrival).finally(() => arrival.stop());
}

/** Gives whether a page came. */
async function load(page: Page, wanted: string, force: boolean | undefined, arrival: Arrival) {
  const { call, tab } = page;
  if (force) requireMayDo(call, "force");
  tab.mayLeave = force ?? false;
  page.summary = "The page has begun to load.";
  const step = STEPS.get(wanted.toLowerCase());
  const before = step === undefined ? await open(page, wanted, arrival) : await traverse(page, step, arrival);
  if (tab.main.refusalsToLeave > before.refusalsToLeave) {
    tab.notes.pop();
    throw new Failure(`${NOT_LEFT} Pass force: true to discard them.`, { complete: true });
  }
  const showsWarning = () => isWarning(tab.loadError ?? "") && tab.main.commits > before.commits;
  await call.until(tab.changed, () => (!tab.main.loading && !tab.regaining) || showsWarning(), LOAD_MS);
  if (tab.main.commits === before.commits) await requireNotRefused(page);
  if (tab.main.commits === before.commits) return false;
  await arrival.permit();
  if (step !== undefined && tab.loadError) throw failedToLoad(page, tab.loadError);
  return true;
}

async function open(page: Page, typed: string, arrival: Arrival) {
  const { call, tab } = page;
  const url = completeUrl(typed);
  if (!url)
    throw new Failure(
      `${JSON.stringify(clip(typed.replace(/:[^/].*@/s, `:${MASK}@`), 200))} is not a URL. Pass an address, "back", "forward" or "reload".`,
    );
  if (url.startsWith("data:"))
    throw new Failure("The browser lets no extension open a data: URL. Serve the page over http.");
  if (url.includes(`=${MASK}`))
    throw new Failure(`The address has a masked value (${MASK}). Click its link, or use "reload" or "back".`);
  tab.passwords.learn(url);
  await permit(call, url);
  await call.race(applyBlocking({ tabId: tab.tabId, url }));
  await takeHold(page);
  await arrival.watch(url.includes("#") && url.split("#")[0] === (await page.info()).url?.split("#")[0]);
  const before = { ...tab.main };
  const going = commit(page, "load", (input) => input.navigate(url).catch(cutOff), { destination: url });
  let isAnswered = false;
  void going.catch(ignore).then(() => ((isAnswered = true), tab.changed.raise()));
  await awaitServer(page, () => isAnswered);
  const { errorText } = await going;
  if (!errorText) {
    await call.until(tab.changed, () => tab.main.commits > before.commits);
    arrival.committed();
  } else if (errorText === "net::ERR_ABORTED") {
    // The address may be that of a download, which the tab's own events tell of.
    await call.until(
      tab.changed,
      () => tab.notes.length > 0 || tab.expectsNote || tab.main.refusalsToLeave > before.refusalsToLeave,
      ABORT_LAG_MS,
    );
  } else {
    const shown = () => tab.main.commits > before.commits && (!tab.main.loading || isWarning(errorText));
    await call.until(tab.changed, shown, LAG_MS);
    if (errorText === "net::ERR_BLOCKED_BY_CLIENT") await arrival.permit();
    throw failedToLoad(page, errorText);
  }
  return before;
}

/** The time for which a redirect waits for the person's answer does not count against the server. */
async function awaitServer(page: Page, hasAnswered: () => boolean) {
  const { call, tab } = page;
  const asked = () => (tab.fence.waiting?.isGoing ? undefined : tab.fence.waiting);
  for (;;) {
    if (!(await call.until(tab.changed, () => hasAnswered() || asked() !== undefined, ANSWER_MS)))
      throw await giveUp(page);
    const load = asked();
    if (!load || hasAnswered()) return;
    call.effect = REDIRECTED;
    await decide(call, [load.url]);
    call.effect = undefined;
    await call.until(tab.changed, () => asked() !== load);
  }
}

async function requireNotRefused({ call, tab }: Page) {
  const url = tab.fence.refusedUrl;
  if (url === undefined) return;
  tab.notes = tab.notes.filter(({ subject }) => subject !== tab.fence);
  call.effect = REDIRECTED;
  await permit(call, url);
}

/** A load goes on when the browser ends the debugger's hold under it, and the tab's events tell how it ended. */
function cutOff(error: unknown): Promise<{ errorText?: string }> {
  return CUT_OFF.test(messageOf(error)) ? Promise.resolve({}) : Promise.reject(error);
}

function failedToLoad({ tab }: Page, error: string) {
  const { status } = tab.logs.load;
  if (error === "net::ERR_HTTP_RESPONSE_CODE_FAILURE" && Number(status))
    return new Failure(`The server answered with status ${status}, and sent no page.`, { complete: true });
  if (tab.loadError === REFUSED_REDIRECT) {
    tab.notes = tab.notes.filter(({ subject }) => subject !== tab.fence);
    return new Failure(`${barrierOf(REFUSED_REDIRECT)}`, { complete: true });
  }
  const next = barrierOf(error, tab.proxyAsked) ?? "Check the address, and that the browser's machine can reach it.";
  return new Failure(`The page failed to load: ${error}. ${next}`, { complete: true });
}

async function traverse(page: Page, step: number, arrival: Arrival) {
  const { call, tab } = page;
  const blanked = await takeHold(page);
  const { currentIndex, entries } = await historyOf(page);
  const entry = entries[currentIndex + step - (blanked && step <= 0 ? 1 : 0)];
  if (!entry)
    throw new Failure(`The tab has no page to go ${step > 0 ? "forward" : "back"} to. Navigate to an address.`);
  await permit(call, entry.url);
  const reloads = step === 0 && !blanked;
  if (reloads && !tab.mayLeave && answersForm(page, entry)) {
    throw new Failure(
      "The page is the answer to a form, and reloading would send that form again. Pass force: true to do so, or navigate to an address.",
    );
  }
  const originOf = (url = "") => URL.parse(url)?.origin;
  await arrival.watch(!reloads && originOf(entry.url) === originOf(entries[currentIndex]?.url));
  const before = { ...tab.main };
  await commit(page, "load", (input) => (reloads ? input.reload() : input.traverse(entry.id)), {
    destination: entry.url,
  });
  const ended = () =>
    tab.main.commits > before.commits ||
    tab.main.stops > before.stops ||
    tab.main.refusalsToLeave > before.refusalsToLeave;
  await awaitServer(page, ended);
  // A page that comes back from the cache reports that it has stopped loading before it reports itself.
  if (tab.main.refusalsToLeave === before.refusalsToLeave)
    await call.until(tab.changed, () => tab.main.commits > before.commits, LAG_MS);
  return before;
}

/** Whether a reload would post a form again. The debugger's reload does so without the browser's usual question. */
function answersForm({ tab }: Page, entry: HistoryEntry) {
  const { method, url } = tab.logs.load;
  if (method === undefined) return entry.transitionType === "form_submit";
  return method !== "GET" && entry.url.split("#")[0] === url;
}

/**
 * Gets the debugger a page that answers. One that will not is left for a blank page, which frees the tab
 * from its process. Gives whether that was done.
 */
async function takeHold(page: Page) {
  const { call, tab } = page;
  const pinging = tab.isHeld ? tab.ping() : undefined;
  pinging?.catch(ignore);
  const { pendingUrl, discarded } = await page.info();
  await call.race(tab.fence.startAfresh());
  if (pendingUrl) await stopLoading(page).catch(ignore);
  const ping = () => (!pendingUrl && pinging) || tab.ping();
  const answers = discarded ? undefined : await call.race(within(call.atMost(ALIVE_MS), ping()).catch(ignore));
  if (answers) {
    await page.attach();
    return false;
  }
  if (answers === false && !tab.mayLeave && mayHoldWork(page.member))
    throw new Failure(`${TOO_BUSY} Wait and try again, or pass force: true to discard them.`);
  await tab.detach();
  await commitToBrowser(call, "load", () => chrome.tabs.update(tab.tabId, { url: "about:blank" }));
  await call.poll(
    Infinity,
    () => page.info(),
    ({ pendingUrl }) => !pendingUrl,
  );
  if (discarded) await call.race(showOnce(page));
  await page.attach();
  return true;
}

/**
 * A discarded tab has no size and paints nothing until it has been at the front of its window. It is put there
 * for an instant, while it is blank, so that no key of the person's can land in a page.
 */
async function showOnce({ tab: { tabId }, member }: Page) {
  const { windowId } = await chrome.tabs.get(tabId);
  const [active] = await chrome.tabs.query({ windowId, active: true });
  if (active?.id === undefined || active.id === tabId) return;
  const { disposable } = member;
  await chrome.tabs.update(tabId, { active: true });
  await chrome.tabs.update(active.id, { active: true });
  // That does not count as the person having looked at it.
  member.disposable = disposable;
  await saveSessions();
}

async function giveUp(page: Page) {
  await stopLoading(page);
  return new Failure(
    "The server did not answer in time, so loading was stopped and the tab stays where it was. It may have received the request. Check that it is up.",
    { complete: true },
  );
}
