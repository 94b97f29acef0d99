// The browser's blocking rules that keep the sessions' tabs to the person's answers. A plain function of its argument.
//
// A request can be traced by its tab's id. But a new tab has sent its first request before its id is known, and a service
// worker or a shared worker has no tab. Those are traced by the site that makes them.

import { hostnameOf, withoutScheme } from "../places.ts";
import { type Standings, isUnder } from "../standings.ts";

export interface SessionTab {
  tabId: number;
  /** Of its frames, and of the page that it is loading. */
  hostnames: string[];
  /** A call is using it, or did so a moment ago. Its page may then open tabs. */
  isActive: boolean;
  /** The person is using it. */
  isWithPerson: boolean;
  /** An agent's script that was to stop is still running in it. */
  isCutOff: boolean;
  /** The debugger holds its loads for an answer, or the person may be browsing in it. */
  mayLoad: boolean;
  /** It has no site, and an agent's code may be running in it. */
  isBlankAndInUse: boolean;
  /** It is blank and has run an agent's code, or it has a sandboxed frame. Those open tabs in no site's name. */
  opensUntraced: boolean;
  /** The host name of the load that the debugger holds for an answer, which would go on if the debugger were lost. */
  awaited: string[];
}

export interface Scene {
  /** With every session's yeses, as a new tab's session is not known. */
  standings: Standings;
  tabs: SessionTab[];
  personsTabs: { tabId: number; hostname: string }[];
  /** The host names of the refused pages that the person is loading in their own tabs. */
  personsLoads: string[];
}

type Condition = chrome.declarativeNetRequest.RuleCondition;
type ResourceType = `${chrome.declarativeNetRequest.ResourceType}`;

const NO_TAB = -1;
const [UNDECIDED, ALLOWED, REFUSED] = [1, 2, 3];

/** The addresses on a host name or its subdomains. */
function globsOf(hostname: string) {
  const starts = ["http://", "https://", "//"].flatMap((scheme) => [scheme, `${scheme}*.`]);
  return starts.flatMap((start) => ["", "/*", ":*"].map((end) => start + hostname + end));
}

export function blockingRules({ standings, tabs, personsTabs, personsLoads }: Scene, resourceTypes: ResourceType[]) {
  const rules: chrome.declarativeNetRequest.Rule[] = [];
  /** A rule with an empty list is left out: it is about nothing. */
  const add = (priority: number, condition: Condition, excluded: Condition = {}) => {
    if (Object.values(condition).some((list) => Array.isArray(list) && !list.length)) return;
    const action = { type: priority === ALLOWED ? "allow" : "block" } as const;
    const exceptions = Object.fromEntries(Object.entries(excluded).filter(([, list]) => Object(list).length));
    rules.push({ id: rules.length + 1, priority, action, condition: { resourceTypes, ...condition, ...exceptions } });
  };
  const partsOfPages = resourceTypes.filter((type) => type !== "main_frame");
  const idsOf = (some: { tabId: number }[]) => some.map(({ tabId }) => tabId);
  const unique = (names: string[]) => [...new Set(names)].sort();
  const namesOf = (some: SessionTab[]) => unique(some.flatMap(({ hostnames }) => hostnames));
  const shown = namesOf(tabs);
  const isPersonOn = (name: string) =>
    [...personsTabs.map(({ hostname }) => hostname), ...personsLoads].some((hostname) => isUnder(hostname, name));
  const onlyPersons = unique(personsTabs.map(({ hostname }) => hostname)).filter(
    (hostname) => hostname && !shown.some((name) => isUnder(name, hostname)),
  );
  const isUntraced = (some: SessionTab[]) => some.some(({ opensUntraced, isActive }) => opensUntraced && isActive);
  /** On a site that the person uses too, a new tab is taken for theirs unless an agent is at work. */
  const newTabsFrom = (some: SessionTab[]): Condition => {
    const names = some.flatMap(({ hostnames, isActive }) => hostnames.filter((name) => isActive || !isPersonOn(name)));
    if (!isUntraced(some)) return { resourceTypes: ["main_frame"], initiatorDomains: unique(names) };
    return { resourceTypes: ["main_frame"], ...(onlyPersons.length > 0 && { excludedInitiatorDomains: onlyPersons }) };
  };
  if (!tabs.length) return rules;

  // The agent's own load, which has no initiator, is the way out of such a page.
  const cutOff = tabs.filter(({ isCutOff }) => isCutOff);
  add(REFUSED, { tabIds: idsOf(cutOff), resourceTypes: partsOfPages });
  add(REFUSED, { tabIds: idsOf(cutOff), initiatorDomains: namesOf(cutOff) });
  add(REFUSED, { tabIds: [NO_TAB], initiatorDomains: namesOf(cutOff).filter((name) => !isPersonOn(name)) });

  const refused = unique(standings.refused.map(hostnameOf));
  add(REFUSED, { requestDomains: refused, tabIds: idsOf(tabs) });
  add(REFUSED, { requestDomains: refused, ...newTabsFrom(tabs) }, { excludedTabIds: [NO_TAB, ...idsOf(personsTabs)] });
  // The refused site's own worker serves the person's use of it, and passes their load on in the name of the link's site.
  const unused = refused.filter((name) => !personsLoads.some((hostname) => isUnder(hostname, name)));
  add(
    REFUSED,
    { requestDomains: unused, tabIds: [NO_TAB], ...(!isUntraced(tabs) && { initiatorDomains: shown }) },
    { excludedInitiatorDomains: [...refused, ...onlyPersons] },
  );
  // A tab that was on a site before that was refused would go on using it through the site's worker.
  const leftOn = refused.filter((name) => !isPersonOn(name) && shown.some((hostname) => isUnder(hostname, name)));
  add(REFUSED, { requestDomains: leftOn, tabIds: [NO_TAB] });
  // The refused site's own worker would get the load that follows a redirect, so that is stopped at the redirect.
  const redirects = {
    responseHeaders: refused.length ? [{ header: "location", values: refused.flatMap(globsOf) }] : [],
  };
  const active = unique(tabs.flatMap(({ hostnames, isActive }) => (isActive ? hostnames : [])));
  const loading = tabs.filter(({ mayLoad }) => mayLoad);
  add(
    REFUSED,
    { ...redirects, ...newTabsFrom(tabs) },
    { excludedTabIds: [NO_TAB, ...idsOf([...personsTabs, ...loading])] },
  );
  add(
    REFUSED,
    { ...redirects, tabIds: [NO_TAB], requestDomains: active },
    { excludedInitiatorDomains: refused, excludedRequestDomains: refused },
  );
  if (standings.allowsUnlisted) return rules;

  const agents = tabs.filter(({ isWithPerson }) => !isWithPerson);
  const free = [...personsTabs, ...tabs.filter(({ mayLoad, isWithPerson }) => mayLoad || isWithPerson)];
  const allowedNames = unique(standings.allowed.map(hostnameOf));
  add(UNDECIDED, newTabsFrom(agents), { excludedTabIds: [NO_TAB, ...idsOf(free)] });
  add(
    UNDECIDED,
    {
      tabIds: idsOf(agents.filter(({ isBlankAndInUse }) => isBlankAndInUse)),
      resourceTypes: partsOfPages,
    },
    // The rule outlasts the blank page by a moment, in which the next page has begun to load.
    { excludedInitiatorDomains: allowedNames },
  );
  for (const { tabId, awaited } of tabs) {
    add(UNDECIDED, { requestDomains: awaited, tabIds: [tabId], resourceTypes: ["main_frame"] });
    // That site's own worker would pass the load on.
    const names = awaited.filter((name) => !isPersonOn(name));
    add(UNDECIDED, { requestDomains: names, tabIds: [NO_TAB] }, { excludedInitiatorDomains: onlyPersons });
  }
  for (const site of unique(standings.allowed)) {
    for (const scheme of site.startsWith("https://") ? ["https"] : ["https", "http"])
      add(ALLOWED, { urlFilter: `|${scheme}://${withoutScheme(site)}/` });
  }
  return rules;
}
