// What the person has chosen for this profile, and what the host says about itself.

import { withoutScheme } from "../places.ts";
import type { Entry } from "../sites/rules.ts";
import { changed, load, store } from "./store.ts";

export const settings = {
  deviceId: "",
  name: null as string | null,
  paused: false,
  /** How long after a tab's last call the debugger lets go of it. */
  idleSeconds: 120,
  sites: [] as Entry[],
};

export const host = {
  connected: false,
  /** Why the host is not connected, in Chrome's words. */
  problem: "",
  shared: false,
  /** Whether a site that is not on the person's list may be used without asking. */
  allowsUnlisted: false,
};

export async function restoreSettings() {
  Object.assign(settings, await load("local", "settings"));
  if (!settings.deviceId) await changeSettings({ deviceId: crypto.randomUUID() });
}

export function changeSettings(change: Partial<typeof settings>) {
  Object.assign(settings, change);
  changed.raise();
  return store("local", "settings", settings);
}

/** Puts a site on the person's list, or with no rule takes it off. */
export function listSite(given: string, rule?: Entry["rule"]) {
  const site = rule === "never" ? withoutScheme(given) : given;
  const isReplaced = (entry: Entry) =>
    entry.site === site ||
    (rule && (rule === "never" || entry.rule === "never") && withoutScheme(entry.site) === withoutScheme(site));
  const sites = settings.sites.filter((entry) => !isReplaced(entry));
  if (rule) sites.push({ site, rule });
  return changeSettings({ sites: sites.sort((a, b) => withoutScheme(a.site).localeCompare(withoutScheme(b.site))) });
}
