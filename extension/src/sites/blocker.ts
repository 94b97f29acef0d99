// Keeps the browser's blocking rules (`blocking-rules.ts`) in step with the tabs and the person's answers. They hold
// whether or not the debugger is attached. The gate covers what had loaded before an answer.

import { debuggeeFor, knownDebuggee } from "../driver/debuggees.ts";
import { ignore } from "../failure.ts";
import { hostnameOf, placeOf } from "../places.ts";
import { standingOf } from "../standings.ts";
import { type Member, ownerOf, sessions } from "../state/sessions.ts";
import { standingsOf } from "../state/standings.ts";
import { changed } from "../state/store.ts";
import { Turns } from "../waiting.ts";
import { type SessionTab, blockingRules } from "./blocking-rules.ts";

export const BLOCKED = "net::ERR_BLOCKED_BY_CLIENT";
/** A page may open a tab for five seconds after a click or a key. */
const ACTIVE_MS = 6000;

const turns = new Turns();
/** The address of every tab that has one. */
const addresses = new Map<number, string>();
/** The host names in each of the sessions' tabs since its page was loaded. */
const hostnames = new WeakMap<Member, Set<string>>();
/** The tabs whose first load has not ended. */
const fresh = new Set<number>();
/** The person's tabs that are loading a refused site, and whether that load has been made a second time. */
const personsLoads = new Map<number, { url: string; isRepeat: boolean }>();
let applied = "";
let lapse = 0;

export function keepBlocking(restored: Promise<unknown>) {
  const listed = chrome.tabs
    .query({})
    .then((tabs) => tabs.forEach(({ id = -1, url }) => url && addresses.set(id, url)));
  const ready = turns.take(() => Promise.all([restored, listed]));
  const { webNavigation, tabs } = chrome;
  const applying =
    <A extends unknown[]>(handler: (...args: A) => unknown) =>
    (...args: A) =>
      void ready.then(() => handler(...args)).then(() => applyBlocking());

  changed.listen(applying(ignore));
  tabs.onCreated.addListener(({ id = -1 }) => fresh.add(id));
  tabs.onRemoved.addListener(
    applying((tabId) => [addresses.delete(tabId), fresh.delete(tabId), personsLoads.delete(tabId)]),
  );
  webNavigation.onCreatedNavigationTarget.addListener(
    applying(({ tabId, sourceTabId }) => ownerOf(sourceTabId) ?? addresses.set(tabId, addresses.get(tabId) ?? "")),
  );
  webNavigation.onBeforeNavigate.addListener(
    applying(({ tabId, frameId, url }) => {
      expect({ tabId, url });
      if (frameId !== 0 || personsLoads.get(tabId)?.url === url) return;
      personsLoads.delete(tabId);
      if (addresses.has(tabId) && isPersons(tabId) && standingOf(standingsOf(undefined), url) === "refused")
        personsLoads.set(tabId, { url, isRepeat: false });
    }),
  );
  webNavigation.onCommitted.addListener(
    applying(({ tabId, frameId, url }) => {
      const member = ownerOf(tabId)?.member;
      if (frameId === 0) addresses.set(tabId, url);
      if (frameId === 0) personsLoads.delete(tabId);
      if (frameId === 0 && placeOf(url).kind !== "blank") {
        fresh.delete(tabId);
        if (member) hostnames.set(member, new Set());
      }
      expect({ tabId, url });
    }),
  );
  webNavigation.onErrorOccurred.addListener(
    applying(async ({ tabId, frameId, url, error }) => {
      if (frameId !== 0) return;
      const load = personsLoads.get(tabId);
      personsLoads.delete(tabId);
      if (error === "net::ERR_ABORTED") return;
      addresses.set(tabId, url);
      // A load of the person's can start before the rules know of it, and is then made again.
      const wasNewTab = fresh.delete(tabId) && error === BLOCKED;
      const wasWorkers = load?.isRepeat === false && error === "net::ERR_FAILED";
      if (!(wasNewTab || wasWorkers) || !isPersons(tabId) || applied === "[]") return;
      if (wasWorkers) personsLoads.set(tabId, { url, isRepeat: true });
      await applyBlocking();
      await tabs.reload(tabId).catch(ignore);
    }),
  );
}

function isPersons(tabId: number) {
  return !ownerOf(tabId) && !knownDebuggee(tabId)?.opener;
}

function hostnamesOf(url: string) {
  const place = placeOf(url);
  return place.kind === "site" ? [hostnameOf(place.site)] : [];
}

function expect({ tabId, url }: { tabId: number; url: string }) {
  const member = ownerOf(tabId)?.member;
  for (const name of hostnamesOf(url)) if (member) hostnames.get(member)?.add(name);
}

/**
 * Resolves once the browser's rules match the present answers and tabs.
 * @param coming A page that a session's tab is about to load.
 */
export function applyBlocking(coming?: { tabId: number; url: string }) {
  return turns.take(async () => {
    const members = [...sessions.values()].flatMap(({ tabs }) => tabs);
    await Promise.all(members.filter((member) => !hostnames.has(member)).map(survey));
    if (coming) expect(coming);
    const standings = standingsOf(undefined);
    standings.allowed.push(...[...sessions.values()].flatMap(({ once }) => once));
    const personsTabs = [...addresses]
      .filter(([tabId]) => isPersons(tabId))
      .map(([tabId, url]) => ({ tabId, hostname: hostnamesOf(url)[0] ?? "" }));
    const tabs = members.map(describe);
    const types = Object.values(chrome.declarativeNetRequest.ResourceType);
    const loads = [...personsLoads.values()].flatMap(({ url }) => hostnamesOf(url));
    const addRules = blockingRules({ standings, tabs, personsTabs, personsLoads: loads }, types);
    clearTimeout(lapse);
    if (addRules.length && tabs.some(({ isActive }) => isActive)) lapse = setTimeout(applyBlocking, ACTIVE_MS);
    const wanted = JSON.stringify(addRules);
    if (wanted === applied) return;
    const removeRuleIds = (await chrome.declarativeNetRequest.getSessionRules()).map(({ id }) => id);
    await chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds, addRules });
    applied = wanted;
  });
}

async function survey(member: Member) {
  const frames = await chrome.webNavigation.getAllFrames({ tabId: member.tabId }).catch(ignore);
  hostnames.set(
    member,
    new Set([...(hostnames.get(member) ?? []), ...(frames ?? []).flatMap(({ url }) => hostnamesOf(url))]),
  );
}

function describe(member: Member): SessionTab {
  const { tabId, disposable } = member;
  const tab = debuggeeFor(tabId);
  const isInCall = tab.interrupt !== undefined;
  const isStarting = tab.opener !== undefined && fresh.has(tabId) && !isInCall;
  // A blank tab that a page has opened belongs to that page's site.
  const isBlank = placeOf(addresses.get(tabId) ?? "").kind === "blank" && !(tab.opener && fresh.has(tabId));
  return {
    tabId,
    hostnames: [...(hostnames.get(member) ?? [])],
    isActive: isInCall || Date.now() - tab.agentsInput.lastedUntil < ACTIVE_MS,
    isWithPerson: tab.isWithPerson,
    isCutOff: tab.scripts.isHoldingOut,
    mayLoad: !isStarting && (isInCall || tab.isHeld || !disposable),
    isBlankAndInUse: isBlank && (isInCall || tab.fence.bypassesWorkers),
    opensUntraced: (isBlank && tab.fence.bypassesWorkers) || tab.frames.hasSandbox,
    awaited: hostnamesOf(tab.fence.waiting?.proceed ? tab.fence.waiting.url : ""),
  };
}
