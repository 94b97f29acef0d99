// Answers a page's dialogs, and its wish to print.
//
// A dialog stops every tab in its process, so it is answered at once and reported. The answer is no, unless
// the running call gave another. One that opens between calls, in a tab that the person is looking at, is
// theirs to answer.

import type { Protocol } from "devtools-protocol";
import { ignore } from "../failure.ts";
import { clip } from "../result.ts";
import { allowsAll, nameOf } from "../sites/permission.ts";
import { ownerOf } from "../state/sessions.ts";
import type { Debuggee } from "./debuggee.ts";

export type Dialog = Protocol.Page.JavascriptDialogOpeningEvent;

/** What a page's `print` asks first. The last character cannot be seen, and tells it from a page's own question. */
export const PRINT_QUESTION = "Print this page?\u2060";
export const NOT_LEFT = 'The page asked "Leave site?", as it has unsaved changes, and was not left.';

export async function dialogOpened(tab: Debuggee, dialog: Dialog) {
  tab.dialog = dialog;
  const inCall = tab.interrupt || tab.opener?.interrupt;
  const isPersons = !inCall && !tab.mayLeave && (await isLookedAt(tab.tabId));
  if (!isPersons) await closeDialog(tab);
  else if (dialog.message === PRINT_QUESTION) await answer(tab, true);
}

async function isLookedAt(tabId: number) {
  const tab = await chrome.tabs.get(tabId).catch(ignore);
  if (!tab?.active) return false;
  // The tab of a pop-up is always the active one of its window.
  const window = await chrome.windows.get(tab.windowId).catch(ignore);
  return window?.type === "normal" || window?.focused === true;
}

export async function closeDialog(tab: Debuggee) {
  if (!tab.dialog) return;
  const { type, message, url, frameId, defaultPrompt } = tab.dialog;
  if (message === PRINT_QUESTION) {
    tab.note("The page asked to print. No print window was shown: use the action save_pdf for the page as a file.");
    return answer(tab, false);
  }
  if (type === "beforeunload") {
    const leave = tab.mayLeave || tab.dialogAnswer !== undefined;
    if (!leave) {
      tab.main.refusalsToLeave += 1;
      tab.note(`${NOT_LEFT} To discard them, repeat the step with dialog: "accept", or use navigate with force: true.`);
    }
    return answer(tab, leave);
  }

  // A frame in another process can raise a dialog before the debugger has heard of the frame.
  const sources = [url, ...tab.frames.sources(tab.frames.has(frameId) ? frameId : tab.frames.mainId)];
  const session = ownerOf(tab.tabId)?.session;
  const yes = session && allowsAll(session, sources) ? tab.dialogAnswer : undefined;
  const promptText = type === "prompt" ? (yes?.text ?? defaultPrompt) : undefined;
  const inFrame = frameId !== undefined && frameId !== tab.frames.mainId;
  const who = inFrame ? `A frame${url.startsWith("http") ? ` from ${nameOf(url)}` : ""}` : "The page";
  const how = type === "prompt" ? 'dialog: "accept" and dialog_text' : 'dialog: "accept"';
  const advice = yes || type === "alert" ? "" : ` To accept it, repeat the step with ${how}.`;
  const said = JSON.stringify(clip(message, 500));
  tab.note(
    `${who} showed a dialog (${type}), which was ${yes ? "accepted" : "dismissed"}: ${said}.${advice}`,
    sources,
    {
      otherwise: `A dialog (${type}) from a site that the person has not allowed was dismissed.`,
    },
  );
  return answer(tab, yes !== undefined, promptText);
}

async function answer(tab: Debuggee, accept: boolean, promptText?: string) {
  tab.dialog = undefined;
  await tab.send("Page.handleJavaScriptDialog", { accept, promptText }).catch(ignore);
}
