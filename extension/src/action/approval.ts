// Sites that the person has set to "read only" or to "ask before each action". A page counts as such a site if it or any
// of its frames is one, since keys and scripts can reach them all.
//
// The person is asked before the aiming begins. After their yes the control is looked at again, and if it no longer reads
// as it was shown, they are asked anew. From there on the usual guards hold it to its name and row. The gate refuses
// whatever comes to it without a yes, so no tool can forget to ask.

import type { PageElement } from "../driver/element.ts";
import { Failure } from "../failure.ts";
import { originOf } from "../places.ts";
import { requireConsent } from "../sites/consent.ts";
import { nameOf } from "../sites/permission.ts";
import { type Rule, ruleFor } from "../sites/rules.ts";
import { settings } from "../state/settings.ts";
import type { Page } from "../tabs/page.ts";
import type { Deed } from "./gate.ts";

/** These change nothing on a site. */
const HARMLESS: Deed[] = ["load", "scroll", "tab", "setting", "save"];

/** What the person has said yes to in each step. */
const approved = new WeakMap<Page, string[]>();

export function hasLimitedSites() {
  return settings.sites.some(({ rule }) => isLimit(rule));
}

function isLimit(rule: Rule | undefined) {
  return rule === "read" || rule === "ask";
}

/** Whether the page may have limits, by what the browser and the debugger know of it without asking it. */
export async function mayHaveLimits({ call, tab }: Page) {
  const listed = (await call.race(chrome.webNavigation.getAllFrames({ tabId: tab.tabId }))) ?? [];
  const urls = [...listed.map(({ url }) => url), ...tab.frames.all().flatMap(({ id }) => tab.frames.sources(id))];
  return urls.some((url) => isLimit(ruleFor(settings.sites, originOf(url) ?? "")));
}

function siteWith(rule: "read" | "ask", { frames, tab }: Page) {
  if (!hasLimitedSites()) return undefined;
  const origins = frames.flatMap(({ id }) => tab.frames.sources(id)).flatMap((url) => originOf(url) ?? []);
  const origin = origins.find((one) => ruleFor(settings.sites, one) === rule);
  return origin && nameOf(origin);
}

function requireWritable(page: Page) {
  const site = siteWith("read", page);
  if (!site) return;
  throw new Failure(
    `The person has made ${site} read only for agents: you may load, read and scroll a page that shows it, and nothing ` +
      "else. To follow a link, navigate to its address. They can change this in the tabrelay popup.",
  );
}

/** For the gate. */
export function requireApproved(page: Page, deed: Deed) {
  if (HARMLESS.includes(deed)) return;
  requireWritable(page);
  const site = !approved.has(page) && siteWith("ask", page);
  if (site) throw new Failure(`The person wants to be asked before each action on ${site}. Call again to ask them.`);
}

/**
 * Gives what `find` gives, once the person has said yes to acting on it, where they want to be asked.
 * @param find It gives nothing for a step that acts on no one control.
 */
export async function approve<E extends PageElement | undefined>(page: Page, find: () => Promise<E>): Promise<E> {
  const { intent } = page.call;
  for (;;) {
    if (intent) requireWritable(page);
    const element = await find();
    const site = intent && siteWith("ask", page);
    if (!intent || !site) return element;
    const control = await element?.ask("controlAndRow");
    const { url = "" } = await page.info();
    const items = [[intent.action, control].filter(Boolean).join(" "), ...intent.details];
    const shown = JSON.stringify([url, items]);
    if (approved.get(page)?.includes(shown)) return element;
    await requireConsent(page.call, {
      wants: "wants to do this on",
      site,
      items,
      note: "Your yes holds for this one action, and only while the control reads like this.",
      scope: `${page.tab.tabId} ${url}`,
      logged: { control: `(${items[0]})` },
    });
    approved.set(page, [...(approved.get(page) ?? []), shown]);
    if (element) await page.admit("top");
  }
}
