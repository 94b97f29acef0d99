// The questions that a page asks in answer to an action (`driver/dialogs.ts` has the rules for all dialogs).

import { debuggeeFor } from "../driver/debuggees.ts";
import { type Dialog, awaitsAgent, dialogClosed, dismissDialog, leaveOpen, noteAnswer } from "../driver/dialogs.ts";
import { Failure } from "../failure.ts";
import { type Block, clip, text } from "../result.ts";
import { allowsAll, permit } from "../sites/permission.ts";
import type { Call } from "../state/call.ts";
import type { Page } from "../tabs/page.ts";
import { commit, hasActed } from "./gate.ts";
import { type Action, perform } from "./perform.ts";

export type DialogArguments = { dialog?: string; dialog_text?: string };
type Reply = { accepts: boolean; text: string | undefined };

const LEFT_OPEN = "The page opened a dialog before the action was complete, so the rest of it was not done.";

/** A text for a prompt means yes, unless the call says no. */
function replyIn({ dialog, dialog_text: text }: DialogArguments): Reply | undefined {
  return dialog === undefined && text === undefined ? undefined : { accepts: dialog !== "dismiss", text };
}

/**
 * Runs one step. The call's own answer, if it has one, is for the first question alone, since that is the one that the
 * agent has seen. A question with no answer is left open, and ends the step.
 */
export async function withDialogs(page: Page, args: DialogArguments, step: () => Promise<Block[]>) {
  const { call, tab } = page;
  let reply = replyIn(args);
  let leftOpen: Failure | undefined;
  tab.onQuestion = (dialog) => {
    const isOwn = hasActed(call) && allowsAll(call.session, dialog.sources);
    const given = isOwn ? reply : undefined;
    if (given) {
      reply = undefined;
      answer(page, dialog, given).catch(() => dismissDialog(tab));
    } else if (!isOwn || dialog.type === "beforeunload") {
      void dismissDialog(tab);
    } else {
      leaveOpen(tab, dialog);
      call.interrupt((leftOpen = new Failure(LEFT_OPEN)));
    }
  };
  try {
    return await step();
  } catch (error) {
    if (leftOpen && page.summary) return [text(page.summary)];
    throw leftOpen ?? error;
  } finally {
    call.resume();
  }
}

/** A script cannot see that a step would dismiss a dialog, so it takes no step but the answer while one is open. */
export function requireNoDialog({ session }: Call) {
  for (const { tabId } of session.tabs) {
    const tab = debuggeeFor(tabId);
    if (!tab.dialog || !awaitsAgent(tab)) continue;
    const asks = allowsAll(session, tab.dialog.sources) ? `: ${JSON.stringify(clip(tab.dialog.message, 200))}` : "";
    throw new Failure(
      `A dialog is open in tab ${tabId}${asks}. Answer it first, with dialog('accept') or dialog('dismiss'), or give the step that opens it {dialog: 'accept'}.`,
    );
  }
}

/** Answers the dialog that is open, and reports what that changes. */
export async function answerOpenDialog(page: Page, args: DialogArguments & { changes?: boolean }) {
  const { call, tab } = page;
  const [{ dialog }, reply] = [tab, replyIn(args)];
  if (!reply) throw new Failure('This action needs dialog: "accept" or "dismiss", or dialog_text for a prompt.');
  if (!dialog)
    throw new Failure("No dialog is open in this tab. Repeat the step that opens it, with dialog to answer it.");
  if (!awaitsAgent(tab)) throw new Failure("The person opened that dialog, so it is theirs to answer. Use ask_person.");
  // The page answers nothing while it shows a dialog, so it is not asked for its frames.
  page.frames = tab.frames.all();
  for (const source of dialog.sources) await permit(call, source);
  const { watch } = dialog;
  dialog.watch = undefined;
  const input = async (action: Action) => {
    if (tab.dialog !== dialog) throw new Failure("The dialog has closed meanwhile. Read the page.");
    page.summary = `${reply.accepts ? "Accepted" : "Dismissed"} the dialog ${JSON.stringify(clip(dialog.message, 100))}.`;
    await answer(page, dialog, reply, { notes: false });
    action.toldEffect = !watch;
    return page.summary;
  };
  return perform(page, args, input, { resumes: watch?.id ?? "" });
}

async function answer(page: Page, dialog: Dialog, { accepts, text }: Reply, { notes = true } = {}) {
  const { tab } = page;
  if (!accepts && notes) return dismissDialog(tab);
  await commit(page, "answer", (input) => {
    dialogClosed(tab);
    if (notes && dialog.type !== "beforeunload") noteAnswer(tab, dialog, "accepted");
    return input.answerDialog(accepts, dialog.type === "prompt" ? (text ?? dialog.defaultPrompt) : undefined);
  });
}
