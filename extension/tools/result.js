// The blocks that tools answer with, and the wording of failures.

import { Failure, messageOf } from "../failure.js";

/** @typedef {{type: "text", text: string} | {type: "image", mimeType: string, data: string}} Block */

export const DETACHED =
  "The tab was closed, or its page was replaced. Call tabs_context_mcp to see the tabs as they are now.";

/** The most text in one result, unless the call asks for more. */
export const DEFAULT_CHARS = 50_000;
export const MOST_CHARS = 5_000_000;

/**
 * @param {string} body Pages can hold half a surrogate pair, which many JSON readers refuse.
 * @returns {Block}
 */
export function text(body) {
  return { type: "text", text: body.toWellFormed() };
}

/**
 * @param {string} body
 * @param {number} limit
 * @param {string} [mark] Added where something was cut.
 */
export function clip(body, limit, mark = "…") {
  return body.length <= limit ? body : body.slice(0, limit).replace(/[\ud800-\udbff]$/, "") + mark;
}

/**
 * What the agent is told of anything thrown: the cause, a next step, and whether the action ran.
 * @param {import("../host/call.js").Call} call
 * @param {unknown} error
 */
export function explain(call, error) {
  const failure = error instanceof Failure ? error : fromBrowser(messageOf(error));
  const outcome =
    call.outcome ??
    (call.acted ? "The action had started, so check its effect before repeating it." : "The action did not run.");
  return {
    message: (failure.complete ? failure.message : `${failure.message} ${outcome}`).toWellFormed(),
    before: failure.before,
  };
}

/** @param {string} message */
function fromBrowser(message) {
  // A command can fail because its tab has gone before the event arrives that says so.
  if (/Detached while|No tab with|target (navigated or )?closed/i.test(message)) return new Failure(DETACHED);
  return new Failure(`The browser reported: ${message.replace(/\.$/, "")}. Take a screenshot to see the tab's state.`);
}
