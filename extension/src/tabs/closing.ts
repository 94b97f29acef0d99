// Closing a tab without losing work. Only the page knows whether it has unsaved changes, so it is asked in the way that
// the browser asks it, and "Leave site?" is answered with no.

import { ALIVE_MS } from "../driver/debuggee.ts";
import { debuggeeFor } from "../driver/debuggees.ts";
import { dismissDialog } from "../driver/dialogs.ts";
import { ignore } from "../failure.ts";
import type { Member } from "../state/sessions.ts";
import { within } from "../waiting.ts";

/** `unsaved`: the page asked "Leave site?". `busy`: it has had input, and did not answer. */
export type Closing = "closed" | "unsaved" | "busy";

export const TOO_BUSY = "The page has had input, and is too busy to say whether it has unsaved changes.";

/** The person may have typed in a handed tab before anything followed it. */
export function mayHoldWork({ hasInput, handed }: Member) {
  return hasInput === true || handed === true;
}

/** @param send Makes the closing itself, which for a call goes through the gate. */
export async function closeTab(
  member: Member,
  { force = false, send = (remove: () => Promise<Closing>) => remove() } = {},
): Promise<Closing> {
  const { tabId } = member;
  const { windowId } = await chrome.tabs.get(tabId);
  const tab = debuggeeFor(tabId);
  await dismissDialog(tab);
  const answers = await within(ALIVE_MS, tab.ping()).catch(ignore);
  if (answers === false && !force && mayHoldWork(member)) return "busy";
  if (!answers) await tab.detach();
  // Closing the last tab would quit the browser, and with it the host.
  if ((await chrome.tabs.query({})).length === 1)
    await chrome.tabs.create({ windowId, url: "about:blank", active: false });

  const { promise: refused, resolve: refuse } = Promise.withResolvers<Closing>();
  const { refusalsToLeave } = tab.main;
  const stopListening = tab.changed.listen(() => tab.main.refusalsToLeave > refusalsToLeave && refuse("unsaved"));
  try {
    return await send(() => {
      Object.assign(tab, { mayLeave: force, isClosing: true });
      return Promise.race([refused, chrome.tabs.remove(tabId).then((): Closing => "closed")]);
    });
  } finally {
    stopListening();
    Object.assign(tab, { mayLeave: false, isClosing: false });
  }
}
