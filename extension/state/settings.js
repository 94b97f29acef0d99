// What the person has chosen for this profile, and what the host says about itself.

import { changed, load, store } from "./store.js";

export const settings = {
  deviceId: "",
  /** @type {string | null} */
  name: null,
  paused: false,
  /** How long after a tab's last call the debugger lets go of it. */
  idleSeconds: 120,
  /** @type {import("../sites/rules.js").Entry[]} */
  sites: [],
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

/** @param {Partial<typeof settings>} change */
export function changeSettings(change) {
  Object.assign(settings, change);
  changed.raise();
  return store("local", "settings", settings);
}

/**
 * Puts a site on the person's list, or with no rule takes it off.
 * @param {string} site
 * @param {import("../sites/rules.js").Entry["rule"]} [rule]
 */
export function listSite(site, rule) {
  const sites = settings.sites.filter((entry) => entry.site !== site);
  if (rule) sites.push({ site, rule });
  return changeSettings({ sites: sites.sort((a, b) => a.site.localeCompare(b.site)) });
}
