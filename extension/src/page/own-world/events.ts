// The isolated world and the page's own share only the DOM, so they speak by events on the window.

/** Begins the names of the events by which the library asks what an action has set going (`causes.ts`). */
export const CAUSES_EVENT = "tabrelay-action";
/** Is sent to an element that gets a shadow root during an action, and to the window too if that root is closed. */
export const ATTACHED_EVENT = "tabrelay-attached";

/** Tells that the page has called a function which may bring up a prompt of the browser's (`prompts.ts`). */
export const PROMPT_EVENT = "tabrelay-prompt";
/** Stops what agents' scripts have left running (`stoppable.ts`). */
export const STOP_EVENT = "tabrelay-stop";
/** The debugger has let go on purpose (`early.ts`). */
export const LET_GO_EVENT = "tabrelay-let-go";
/** The tab has left its session, so all of tabrelay's listeners and wrappers come off. */
export const LEAVE_EVENT = "tabrelay-leave";
/** A script is about to open a window, send a form or go through the history, unless this is cancelled (`announce.ts`). */
export const OPENING_EVENT = "tabrelay-opening";
export const SUBMITTING_EVENT = "tabrelay-submitting";
export const TRAVERSING_EVENT = "tabrelay-traversing";
/** Gives that script a window in place of the one that it asked for (`loads.ts`). */
export const OPENED_EVENT = "tabrelay-opened";
/** A script has written to the clipboard (`announce.ts`). */
export const COPIED_EVENT = "tabrelay-copied";
/** A script wants to read the clipboard, and is told whether the person is using the tab (`clipboard.ts`). */
export const CLIPBOARD_QUESTION_EVENT = "tabrelay-clipboard-question";
export const CLIPBOARD_ANSWER_EVENT = "tabrelay-clipboard-answer";
/** Is sent to a plain field, and cancelled if that shows what was a password (`content/follow.ts`). */
export const REVEALED_EVENT = "tabrelay-revealed";
/** A gesture has reached its target whole. Its id is passed on by the content script (`action/guard.ts`). */
export const COMPLETED_EVENT = "tabrelay-completed";
/** Cover the secret fields that only the content script knows, and uncover them. The first is cancelled if there are any. */
export const COVER_EVENT = "tabrelay-cover";
export const UNCOVER_EVENT = "tabrelay-uncover";
