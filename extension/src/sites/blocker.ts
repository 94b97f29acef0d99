// Keeps the sessions' tabs from sending any request to a refused site, whether or not the debugger is
// attached. This stops scripts, frames and redirects; the gate covers what had loaded before.

import { hostnameOf } from "../places.ts";
import { sessions } from "../state/sessions.ts";
import { settings } from "../state/settings.ts";
import { changed } from "../state/store.ts";
import { Turns } from "../waiting.ts";

const RULE_ID = 1;
const turns = new Turns();
let applied = "";

export function keepBlocking(ready: Promise<unknown>) {
  changed.listen(() => void ready.then(blockRefusedSites));
}

/** Resolves once the browser's rule matches the present list and tabs. */
export function blockRefusedSites() {
  return turns.take(async () => {
    const requestDomains = settings.sites.filter(({ rule }) => rule === "never").map(({ site }) => hostnameOf(site));
    const tabIds = [...sessions.values()].flatMap(({ tabs }) => tabs.map(({ tabId }) => tabId));
    const condition = {
      requestDomains,
      tabIds,
      resourceTypes: Object.values(chrome.declarativeNetRequest.ResourceType),
    };
    const addRules: chrome.declarativeNetRequest.Rule[] =
      requestDomains.length && tabIds.length ? [{ id: RULE_ID, action: { type: "block" }, condition }] : [];
    const wanted = JSON.stringify(addRules);
    if (wanted === applied) return;
    await chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds: [RULE_ID], addRules });
    applied = wanted;
  });
}
