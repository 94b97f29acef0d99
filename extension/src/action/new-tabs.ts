// Opens the tabs that an action's page asks for without taking the person's keyboard.

import { debuggeeFor } from "../driver/debuggees.ts";
import { HAS_SCREEN, orderWindows } from "../driver/windows.ts";
import { ignore, messageOf } from "../failure.ts";
import type { Link } from "../page/own-world/windows.ts";
import { verdict } from "../sites/permission.ts";
import { type Page, withPage } from "../tabs/page.ts";
import { FIRST_ANSWER_MS } from "../tabs/watch.ts";
import { within } from "../waiting.ts";
import { commit, commitToBrowser } from "./gate.ts";
import { openTab } from "./open.ts";

/** How long the news of a download may lag behind the end of its navigation. */
const DOWNLOAD_LAG_MS = 1000;

/** Gives the function to call when the action is over. */
export function openTabsQuietly(page: Page) {
  const { tab } = page;
  const frames = HAS_SCREEN ? page.frames.filter((frame) => page.mayRead(frame)) : [];
  for (const frame of frames) {
    void orderWindows(tab, frame, "begin").then((link) => {
      if (!link || frame.parentId !== undefined) return;
      // A site that is not allowed is met as in any other tab that a page opens.
      if (verdict(page.call.session, link.url) !== "allowed") return orderWindows(tab, frame, link);
      tab.joining = openLink(page, link).catch((error) => tab.note(`The link's tab did not open. ${messageOf(error)}`));
      return undefined;
    });
  }
  return () => frames.forEach((frame) => void orderWindows(tab, frame, "end"));
}

async function openLink({ call, tab: source }: Page, { url, referrer }: Link) {
  const tabId = await openTab(call);
  debuggeeFor(tabId).opener = source;
  let isDownload = false;
  const loading = withPage(call, tabId, async (page) => {
    await page.attach();
    const lastNote = source.notes.at(-1);
    const { errorText } = await commit(page, "load", (input) => input.navigate(url, referrer), { destination: url });
    isDownload = errorText === "net::ERR_ABORTED";
    if (isDownload) await call.until(source.changed, () => source.notes.at(-1) !== lastNote, DOWNLOAD_LAG_MS);
    return [];
  });
  await within(FIRST_ANSWER_MS, loading).catch(ignore);
  if (isDownload) await commitToBrowser(call, "tab", () => chrome.tabs.remove(tabId));
  else source.note(`The page opened tab ${tabId}, which has joined this session.`);
}
