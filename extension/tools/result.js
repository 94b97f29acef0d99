// The blocks that tools answer with, and the wording of failures.

import { Failure, messageOf } from "../failure.js";

/** @typedef {{type: "text", text: string} | {type: "image", mimeType: string, data: string}} Block */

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
  const failure =
    error instanceof Failure
      ? error
      : new Failure(`The browser reported: ${messageOf(error)}. Take a screenshot to see the tab's state.`);
  const outcome =
    call.outcome ??
    (call.acted ? "The action had started, so check its effect before repeating it." : "The action did not run.");
  return {
    message: (failure.complete ? failure.message : `${failure.message} ${outcome}`).toWellFormed(),
    before: failure.before,
  };
}
