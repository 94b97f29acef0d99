// Sets several of the browser's own fields in one go, for as long as the page makes nothing of them. Once it changes
// anything or starts anything, the worker has to look before the next field is set.

import { countReactions } from "../action/watch.ts";
import { nodeOf } from "../refs/keys.ts";
import { matchIfReady } from "../targets/ahead.ts";
import { setValue, toggle } from "./form.ts";
import { listOptions, selectOptions } from "./options.ts";

/** `among`: the list in which `index` was chosen, as JSON. */
export type Entry = { text: string } | { on: boolean } | { index: number; among: string };

export interface Step {
  key: number;
  /** What the field was when it was found to take its value plainly, as JSON. The debugger would reorder an object. */
  field: string;
  entry: Entry;
}

/** The gate is asked again after this long, by the wall clock. */
const LONGEST_MS = 50;
/** Frameworks draw their answer to an input within this many promise callbacks. */
const PROMISE_STEPS = 40;

type Done = { done: string; shown?: string };

const isText = (node: Node) => node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement;

function enter(element: HTMLElement, entry: Entry): Done | { refused: string } | undefined {
  if ("on" in entry) return toggle(element, entry.on);
  if ("text" in entry) return isText(element) ? setValue(element, entry.text) : undefined;
  const isSame = element instanceof HTMLSelectElement && JSON.stringify(listOptions(element)) === entry.among;
  return isSame ? selectOptions(element, [entry.index]) : undefined;
}

/** Gives what was done to each of the fields that it got to. */
export async function setInTurn(_first: Node, steps: Step[]) {
  const set: Done[] = [];
  const [end, reactions] = [Date.now() + LONGEST_MS, countReactions()];
  const over = new AbortController();
  let isLeaving = false;
  const noteLeaving = () => (isLeaving = true);
  addEventListener("formdata", noteLeaving, { capture: true, signal: over.signal });
  globalThis.navigation?.addEventListener("navigate", noteLeaving, { signal: over.signal });
  try {
    for (const { key, field, entry } of steps) {
      const element = nodeOf(key);
      if (!(element instanceof HTMLElement) || JSON.stringify(matchIfReady(element, key)) !== field) break;
      const outcome = enter(element, entry);
      if (!outcome || "refused" in outcome) break;
      set.push(outcome);
      for (let step = 0; step < PROMISE_STEPS; step++) await Promise.resolve();
      const isKept = isText(element) && element.value === outcome.done;
      if (isLeaving || !isKept || countReactions() !== reactions || Date.now() > end) break;
    }
  } finally {
    over.abort();
  }
  return set.length ? { set } : { refused: "The first field has to be set by itself." };
}
