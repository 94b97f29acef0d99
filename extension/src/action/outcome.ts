// What the agent is told of a call that failed: the cause, a next step, and what had been sent.

import { failureOf } from "../failure.ts";
import type { Call } from "../state/call.ts";
import { type Deed, deedsOf, hasActed } from "./gate.ts";

/** Each deed, once and several times. */
const WORDS: Record<Deed, [string, string]> = {
  press: ["a press of the pointer", "presses of the pointer"],
  move: ["a move of the pointer", "moves of the pointer"],
  key: ["a key", "keys"],
  focus: ["a change of the focus", "changes of the focus"],
  value: ["a field's value", "values of fields"],
  files: ["the files", "sets of files"],
  script: ["the script", "scripts"],
  answer: ["the answer to a dialog", "answers to dialogs"],
  scroll: ["a scroll", "scrolls"],
  load: ["the request for a page", "requests for pages"],
  tab: ["the request to open or close a tab", "requests to open or close tabs"],
  setting: ["the tab's new setting", "settings"],
  save: ["the request to save a file", "requests to save files"],
};

export function explain(call: Call, error: unknown) {
  const { message, complete, before, after } = failureOf(error);
  return {
    message: [complete ? message : `${message} ${call.effect ?? whatWasSent(call)}`, ...after]
      .join("\n")
      .toWellFormed(),
    before,
    outcome: deedsOf(call, "call").length ? "unknown" : "not_sent",
  };
}

function whatWasSent(call: Call) {
  const counts = [...Map.groupBy(deedsOf(call), (deed) => deed)];
  if (!counts.length) return "The action did not run.";
  const sent = counts.map(([deed, { length }]) => (length > 1 ? `${length} ${WORDS[deed][1]}` : WORDS[deed][0]));
  return `The action had started, so check its effect before repeating it. Sent so far: ${sent.join(", ")}.`;
}

/** How a step that has failed is listed for the person. */
export function failedAs(call: Call) {
  return hasActed(call) ? "may have run" : "did not run";
}
