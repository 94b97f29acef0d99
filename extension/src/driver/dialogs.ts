// A page's dialogs, and its wish to print.
//
// An alert is closed at once and quoted. A question (`confirm` or `prompt`) stays open for the agent, since neither
// answer is safe: Cancel can mean "discard". It stops its page, so it is dismissed once a call needs that page, or
// when nobody answers it. A dialog that opens between calls, in a tab that the person is looking at, is theirs.

import type { Protocol } from "devtools-protocol";
import { afterAwake, awakeNow } from "../clock.ts";
import { ignore } from "../failure.ts";
import { placeOf } from "../places.ts";
import { clip } from "../result.ts";
import type { Debuggee } from "./debuggee.ts";
import type { Frame } from "./frames.ts";
import { tidyWithLibrary } from "./scripts.ts";

export interface Dialog {
  type: Protocol.Page.DialogType;
  message: string;
  defaultPrompt: string | undefined;
  /** The page, or the frame that shows it, in words. */
  who: string;
  sources: string[];
  /** Set once it has been left open for the agent. It cancels the dismissal that comes if nobody answers. */
  cancelDismissal?: () => void;
  /** The watch of the action that it has interrupted, with which its answer goes on. */
  watch?: { id: string; frames: Frame[] };
}

/** What a page's `print` asks first. The last character cannot be seen, and tells it from a page's own question. */
export const PRINT_QUESTION = "Print this page?\u2060";
export const NOT_LEFT = 'The page asked "Leave site?", as it has unsaved changes, and was not left.';
export const UNANSWERED_MS = 120_000;

export async function dialogOpened(tab: Debuggee, event: Protocol.Page.JavascriptDialogOpeningEvent) {
  const { type, message, defaultPrompt, url, frameId } = event;
  const place = placeOf(url);
  const dialog: Dialog = (tab.dialog = {
    type,
    message,
    defaultPrompt,
    who:
      frameId && frameId !== tab.frames.mainId
        ? `A frame${place.kind === "site" ? ` from ${place.site}` : ""}`
        : "The page",
    // A frame in another process can raise a dialog before the debugger has heard of the frame.
    sources: [url, ...tab.frames.sources(tab.frames.has(frameId) ? frameId : tab.frames.mainId)],
  });
  if (type === "beforeunload" && (tab.interrupt ?? tab.isClosing)) tab.askedToLeaveAt = awakeNow();
  const isPersons = !tab.interrupt && !tab.opener?.interrupt && !tab.isClosing && (await isLookedAt(tab.tabId));
  if (tab.dialog !== dialog) return;
  if (isPersons) return message === PRINT_QUESTION ? close(tab, true) : undefined;
  if (message === PRINT_QUESTION || type === "alert") return dismissDialog(tab);
  if (tab.onQuestion) return tab.onQuestion(dialog);
  return tab.interrupt || type === "beforeunload" ? dismissDialog(tab) : leaveOpen(tab, dialog);
}

export function dialogClosed(tab: Debuggee) {
  const { dialog } = tab;
  tab.dialog = undefined;
  dialog?.cancelDismissal?.();
  if (dialog?.watch)
    for (const frame of dialog.watch.frames) void tidyWithLibrary(tab, frame, "stopWatch", [dialog.watch.id]);
  tab.notes = tab.notes.filter(({ subject }) => !subject || subject !== dialog);
}

/** Whether the tab has a dialog that waits for the agent. */
export function awaitsAgent(tab: Debuggee) {
  return tab.dialog?.cancelDismissal !== undefined;
}

export async function isLookedAt(tabId: number) {
  const tab = await chrome.tabs.get(tabId).catch(ignore);
  if (!tab?.active) return false;
  // The tab of a pop-up is always the active one of its window.
  const window = await chrome.windows.get(tab.windowId).catch(ignore);
  return window?.type === "normal" || window?.focused === true;
}

export function leaveOpen(tab: Debuggee, dialog: Dialog) {
  dialog.cancelDismissal = afterAwake(
    UNANSWERED_MS,
    () => void dismissDialog(tab, "as nobody answered it in two minutes"),
  );
  const how = dialog.type === "prompt" ? 'dialog_text, or dialog: "dismiss"' : 'dialog: "accept" or "dismiss"';
  const asks = `${dialog.who} asks (${dialog.type}): ${quoted(dialog)}`;
  tab.note(
    `A dialog is open. ${asks}. Answer it with computer's action dialog and ${how}. Any other call on this page dismisses it.`,
    dialog.sources,
    { subject: dialog },
  );
}

/** Closes the tab's dialog, if it has one, with the answer that does least, and notes that for the agent. */
export async function dismissDialog(tab: Debuggee, why = "") {
  const { dialog } = tab;
  if (!dialog) return;
  if (dialog.type === "beforeunload") {
    if (tab.mayLeave) return close(tab, true);
    tab.main.refusalsToLeave += 1;
    tab.note(`${NOT_LEFT} To discard them, repeat the step with dialog: "accept", or use navigate with force: true.`);
  } else if (dialog.message === PRINT_QUESTION) {
    tab.note("The page asked to print. No print window was shown: use the action save_pdf for the page as a file.");
  } else {
    noteAnswer(tab, dialog, why ? `dismissed ${why}` : "dismissed");
  }
  return close(tab, false);
}

export function noteAnswer(tab: Debuggee, dialog: Dialog, answered: string) {
  tab.note(
    `${dialog.who} showed a dialog (${dialog.type}), which was ${answered}: ${quoted(dialog)}.`,
    dialog.sources,
    {
      otherwise: `A dialog (${dialog.type}) from a site that the person has not allowed was dismissed.`,
    },
  );
}

function quoted({ message }: Dialog) {
  return JSON.stringify(clip(message, 500));
}

async function close(tab: Debuggee, accept: boolean) {
  dialogClosed(tab);
  await tab.send("Page.handleJavaScriptDialog", { accept }).catch(ignore);
}
