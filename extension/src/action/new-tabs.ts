// Opens the tabs that an action's page asks for, at once or later, without taking the person's keyboard.

import { debuggeeFor } from "../driver/debuggees.ts";
import type { Frame } from "../driver/frames.ts";
import { type StandIn, standInFor } from "../driver/stand-in.ts";
import { HAS_SCREEN, awaitHeldLoad, openAsPopUp, tellActionIsOver } from "../driver/windows.ts";
import { ignore, messageOf } from "../failure.ts";
import type { Load } from "../page/own-world/follow.ts";
import { verdict } from "../sites/permission.ts";
import { Call } from "../state/call.ts";
import { type Page, withPage } from "../tabs/page.ts";
import { FIRST_ANSWER_MS, firstAnswerOf } from "../tabs/watch.ts";
import { commit, commitToBrowser } from "./gate.ts";
import { openTab } from "./open.ts";

/** How long the news of a download may lag behind the end of its navigation. */
const DOWNLOAD_LAG_MS = 1000;

/** Gives the function to call when the action is over. */
export function openTabsQuietly(page: Page) {
  const { tab } = page;
  const frames = HAS_SCREEN ? page.frames.filter((frame) => page.mayRead(frame)) : [];
  for (const frame of frames) {
    void awaitHeldLoad(tab, frame).then((load) => {
      if (load) tab.joining = openHeldLoad(page, frame, load);
    });
  }
  return () => frames.forEach((frame) => tellActionIsOver(tab, frame));
}

async function openHeldLoad({ call: { host, session }, tab: source }: Page, frame: Frame, load: Load) {
  // The action's own call may be over.
  const call = new Call(host, undefined, session, undefined);
  try {
    if (verdict(session, load.url) === "refused") return await source.fence.heldBack(load.url);
    const standIn = await standInFor(call, source, frame, load);
    if (!standIn) return await openAsPopUp(source, frame, load);
    const tabId = await openTab(call);
    debuggeeFor(tabId).opener = source;
    const lastNote = source.notes.at(-1);
    let showsPage = true;
    const notes = await withPage(call, tabId, async (page) => ((showsPage = await loadBy(page, standIn)), []));
    if (showsPage) source.note(`The page opened tab ${tabId}, which has joined this session.`);
    for (const note of notes) if (note.type === "text") source.note(`In tab ${tabId}: ${note.text}`);
    if (showsPage) return;
    await call.until(source.changed, () => source.notes.at(-1) !== lastNote, DOWNLOAD_LAG_MS);
    await commitToBrowser(call, "tab", () => chrome.tabs.remove(tabId));
  } catch (error) {
    source.note(`The page asked for a new tab, which may not have opened. ${messageOf(error)}`);
  } finally {
    call.stop("The call is over.");
  }
}

/** Gives false if the load has ended with no page, as a download does. */
async function loadBy(page: Page, standIn: StandIn) {
  const { call, tab } = page;
  let showsPage: boolean | undefined;
  await page.attach();
  tab.emulator.standIn = standIn;
  const forget = firstAnswerOf(tab.tabId, (answer) => ((showsPage ??= answer), tab.changed.raise()));
  try {
    await tab.emulator.apply();
    await commit(page, "load", (input) => input.navigate(standIn.url), { destination: standIn.url });
    await call.until(tab.changed, () => showsPage !== undefined || tab.fence.waiting !== undefined, FIRST_ANSWER_MS);
    return showsPage ?? true;
  } finally {
    forget();
    tab.emulator.standIn = undefined;
    tab.emulator.apply().catch(ignore);
  }
}
