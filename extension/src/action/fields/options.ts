// Choosing in a list that the page has built itself. Such a list believes only a click on one of its options.

import { PageElement } from "../../driver/element.ts";
import { Failure } from "../../failure.ts";
import type { Option } from "../../page/fields/options.ts";
import type { Action } from "../perform.ts";
import { clickOn } from "../pointer.ts";
import type { Seen } from "./focus.ts";
import { onlyOf, optionsLabelled } from "./named.ts";

/** How long a field that suggests may wait for the typing to pause. */
export const SUGGEST_MS = 400;
const MOST_NAMED = 50;
const MOST_SCROLLS = 200;

/** The control's options, as soon as they are `enough`, or else as they are after `ms`. */
export function awaitOptions({ element }: Seen, ms: number, enough: (options: Option[]) => unknown, key?: number) {
  return element.page.call.poll(
    ms,
    () => element.ask("listOptions", key),
    ({ options }) => enough(options),
  );
}

/**
 * Scrolls a list that draws only the options in view, until those that it has shown are `enough`. Gives them all, in the
 * order in which they came.
 */
export async function browseOptions(
  { element }: Seen,
  key: number | undefined,
  enough: (options: Option[]) => unknown,
) {
  const list = await element.ask("listOptions", key);
  const identity = ({ label, value }: Option) => JSON.stringify([label, value]);
  const known = new Set(list.options.map(identity));
  for (let step = 0; step < MOST_SCROLLS && !enough(list.options); step++) {
    const hasMoved = await element.ask("scrollOptions", step === 0);
    if (!hasMoved && step > 0) break;
    const fresh = (await element.ask("listOptions", key)).options.filter((one) => !known.has(identity(one)));
    list.options.push(...fresh);
    for (const one of fresh) known.add(identity(one));
  }
  return list;
}

/** @param options As they were listed last. */
export async function clickOption({ element: { page, frame } }: Seen, options: Option[], option: Option) {
  const name = `The option ${JSON.stringify(option.label)}`;
  const element = await PageElement.from(page, frame, "listedOption", options.indexOf(option));
  if (!element) throw new Failure(`${name} has left the page. Read the page for what is there now.`);
  await clickOn(element, name);
}

/** Clicks the suggestion that is just `text`, where Enter would choose another or none. Gives its label if it did. */
export async function chooseSuggestion(seen: Seen, text: string, action: Action) {
  await action.settle(SUGGEST_MS);
  const { options } = await seen.element.ask("listOptions");
  const option = onlyOf(optionsLabelled(options, text), "click");
  if (!option || option.active) return undefined;
  await clickOption(seen, options, option);
  return option.label;
}

export function choicesIn(options: Option[]) {
  const labels = options.filter(({ disabled }) => !disabled).map(({ label }) => label);
  const more = labels.length > MOST_NAMED ? ` and ${labels.length - MOST_NAMED} more` : "";
  return `${JSON.stringify(labels.slice(0, MOST_NAMED))}${more}`;
}
