// The tools that list, open, close and size a session's tabs.

import { ignore } from "../failure.js";
import { nameOf, verdict } from "../sites/gate.js";
import { placeOf } from "../sites/rules.js";
import { saveSessions } from "../state/sessions.js";
import { closeTab, openTab, releaseTab } from "../tabs/membership.js";
import { memberOf } from "../tabs/page.js";
import { clip, text } from "./result.js";

/** @import {PageTool, Tool} from "./index.js" */

/** @type {Tool} */
export async function tabsContext(call, args) {
  if (args.flag("createIfEmpty")) await openTab(call, { onlyIfEmpty: true });
  const list = await listTabs(call);
  return call.session.tabs.length ? [list] : [list, text("This session has no tabs. Open one with tabs_create_mcp.")];
}

/** @type {Tool} */
export async function tabsCreate(call) {
  const tabId = await openTab(call);
  return [await listTabs(call, { tabId })];
}

/** @type {Tool} */
export async function tabsClose(call, { tabId }) {
  memberOf(call, tabId);
  call.acted = true;
  await call.race(closeTab(tabId));
  await call.race(releaseTab(tabId));
  return [text(`Closed tab ${tabId}.`)];
}

/**
 * The window is the person's, and other sessions' tabs are in it, so only this tab's viewport changes.
 * @type {PageTool}
 */
export async function resizeWindow(page, args) {
  const [width, height] = [Math.round(args.number("width", 100, 7680)), Math.round(args.number("height", 100, 4320))];
  await page.admit("top");
  page.call.acted = true;
  Object.assign(page.member, { viewport: { width, height }, shotScale: undefined });
  await Promise.all([saveSessions(), page.attach()]);
  await page.painted();
  return [text(`The tab's viewport is now ${width}x${height}.`)];
}

/**
 * A tab's title and URL, as far as the session may know them.
 * @param {import("../state/sessions.js").Session} session
 * @param {chrome.tabs.Tab} tab
 */
export function describeTab(session, { title = "", url = "" }) {
  const standing = verdict(session, url);
  if (standing !== "allowed") {
    return {
      title: `(hidden: ${nameOf(url)} is ${standing === "refused" ? "refused to agents" : "not approved yet"})`,
      url: "",
    };
  }
  // Any site can write into a blank tab that it opened, so its title cannot be traced.
  return placeOf(url).kind === "blank"
    ? { title: "", url: "about:blank" }
    : { title: clip(title, 300).toWellFormed(), url: clip(url, 2000) };
}

/**
 * @param {import("../host/call.js").Call} call
 * @param {object} [first] Fields to put before the list.
 */
async function listTabs(call, first) {
  const { session } = call;
  const tabs = await call.race(Promise.all(session.tabs.map(({ tabId }) => chrome.tabs.get(tabId).catch(ignore))));
  const availableTabs = tabs.flatMap((tab) => (tab ? [{ tabId: tab.id, ...describeTab(session, tab) }] : []));
  return text(
    JSON.stringify({ ...first, availableTabs, tabGroupId: (availableTabs.length && session.groupId) || undefined }),
  );
}
