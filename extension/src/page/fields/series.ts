// Sets several text fields in one go, for as long as the page makes nothing of them. Once it changes anything or starts
// anything, the worker has to look before the next field is set.

import { countReactions } from "../action/watch.ts";
import { nodeOf } from "../refs/keys.ts";
import { matchIfReady } from "../targets/ahead.ts";
import { setValue } from "./form.ts";

export interface Step {
  key: number;
  /** What the field was when it was found to take its text plainly, as JSON. The debugger would reorder an object. */
  field: string;
  text: string;
}

/** The gate is asked again after this long, by the wall clock. */
const LONGEST_MS = 50;
/** Frameworks draw their answer to an input within this many promise callbacks. */
const PROMISE_STEPS = 40;

/** Gives what `setValue` does, for the fields that it got to. */
export async function setTexts(_first: Node, steps: Step[]) {
  const set: { done: string; shown: string }[] = [];
  const [end, reactions] = [Date.now() + LONGEST_MS, countReactions()];
  const over = new AbortController();
  let isLeaving = false;
  const noteLeaving = () => (isLeaving = true);
  addEventListener("formdata", noteLeaving, { capture: true, signal: over.signal });
  globalThis.navigation?.addEventListener("navigate", noteLeaving, { signal: over.signal });
  try {
    for (const { key, field, text } of steps) {
      const element = nodeOf(key);
      if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) break;
      if (JSON.stringify(matchIfReady(element, key)) !== field) break;
      const outcome = setValue(element, text);
      if ("refused" in outcome) break;
      set.push(outcome);
      for (let step = 0; step < PROMISE_STEPS; step++) await Promise.resolve();
      if (isLeaving || element.value !== outcome.done || countReactions() !== reactions || Date.now() > end) break;
    }
  } finally {
    over.abort();
  }
  return set.length ? { set } : { refused: "The first field has to be set by itself." };
}
