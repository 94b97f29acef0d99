// `form_input` on a list that the page has built itself, and that takes no typing.

import { Failure } from "../../failure.ts";
import type { Field } from "../../page/fields/field.ts";
import type { Option } from "../../page/fields/options.ts";
import { press } from "../keyboard.ts";
import { parseChord } from "../keys.ts";
import { clickOn } from "../pointer.ts";
import { findingAgain } from "../resolve.ts";
import { type Filling, type Request, retype } from "./fill.ts";
import { KeyGuard, type Seen, giveFocus, inspect } from "./focus.ts";
import { holds, mentions } from "./held.ts";
import { optionsMeant, selected, shows } from "./meant.ts";
import { optionNamed, sameOption } from "./named.ts";
import { SUGGEST_MS, awaitOptions, browseOptions, clickOption } from "./options.ts";

/** How long a list may take to open. */
const OPEN_MS = 2000;

export async function chooseInList(request: Request): Promise<Filling & { seen: Seen }> {
  const { seen, name, action } = request;
  const { element } = seen;
  await element.ask("noteOtherLists");
  const open = async () => {
    if (!seen.field.indirect) return clickOn(element, name);
    const focused = await giveFocus(seen, name);
    return KeyGuard.around(focused, () => press(element.page, parseChord("ArrowDown")));
  };
  const opens = !(await element.ask("listOptions")).options.length;
  if (opens) {
    await open();
    await action.settle();
    const isOpen = async (options: Option[]) => options.length > 0 || (await element.related("searchFieldOf"));
    await element.page.call.poll(OPEN_MS, async () => isOpen((await element.ask("listOptions")).options), Boolean);
    await search(request);
  }
  const names = [request.value].flat().map(String);
  const offersAll = (options: Option[]) =>
    options.some(({ named }) => named) || names.every((one) => optionNamed(options, one).option);
  const list = await browseOptions(seen, request.key, offersAll);
  // Many lists that take several options do not say so. Such a list stays open after a choice.
  const mayTakeOne = opens && !list.several && names.length > 1;
  list.several ||= mayTakeOne;
  if (opens && list.several) dropHighlight(list.options, seen.field);
  const isListed = list.options.length > 0 || (await element.related("searchFieldOf")) !== undefined;
  const close = () => opens && isListed && press(element.page, parseChord("Escape"));
  const { chosen, remark } = await optionsMeant(request, list).catch(async (error) => {
    await close();
    throw error;
  });

  // A press on an option that is chosen already may take it back.
  const isShownAlready = (label: string) =>
    label === seen.field.text && list.options.filter((option) => option.label === label).length === 1;
  const isChosen = ({ label, selected }: Option) =>
    isShownAlready(label) || (selected && (!opens || shows(seen.field, label)));
  const toClick = list.several
    ? list.options.filter((option) => option.selected !== chosen.includes(option))
    : chosen.filter((option) => !isChosen(option));
  // An option's ref leads to its list. Once that has closed, its control shows the choice.
  const owner = list.options.some(({ named }) => named) && (await element.related("controlOfList"));
  const control = owner && (await inspect(owner));
  for (const option of toClick) {
    if (!(await element.ask("listOptions")).options.length) {
      if (mayTakeOne)
        throw new Failure(`This list takes one option, so pass just one. ${holds((await inspect(element)).field)}.`);
      await open();
      await awaitOptions(seen, OPEN_MS, (shown) => shown.length);
    }
    await findingAgain(element.page, () => findAndClick(request, option, list.options));
    await action.settle();
  }
  if ((list.several || !toClick.length) && (await element.ask("listOptions")).options.length) await close();

  const labels = chosen.map(({ label }) => label);
  const showing = control && !(await element.ask("listOptions")).options.length ? control : seen;
  return {
    ...selected(labels, remark),
    seen: showing,
    isHeld: (field) => showsJust(labels, list, showing.field, field),
  };
}

/** Whether a list's control shows these options and no others. Those of several may be tags beside its text. */
function showsJust(labels: string[], list: { options: Option[]; several: boolean }, before: Field, now: Field) {
  const tags = list.several || !now.text ? now.around : "";
  // "Extra large" mentions "Large", so the control must also show no option that was not chosen.
  const others = list.options.filter(({ label }) => label && !labels.some((wanted) => mentions(wanted, label)));
  const isStray = ({ label, selected }: Option) =>
    mentions(now.text, label) || (mentions(tags, label) && (selected || !mentions(before.around, label)));
  return labels.every((label) => shows(now, label) || mentions(tags, label)) && !others.some(isStray);
}

/** @param listed The options among which `wanted` was chosen. */
async function findAndClick({ seen, key }: Request, wanted: Option, listed: Option[]) {
  const offersIt = (shown: Option[]) => sameOption(shown, wanted, listed);
  await browseOptions(seen, key, offersIt);
  const { options } = await awaitOptions(seen, OPEN_MS, offersIt, key);
  const option = offersIt(options);
  if (!option) throw new Failure(`The list no longer offers ${JSON.stringify(wanted.label)}. Read the page.`);
  await clickOption(seen, options, option);
}

/** Some lists call the option selected that is only highlighted. The control then shows neither it nor a count. */
function dropHighlight(options: Option[], { text, around }: Field) {
  const [only, second] = options.filter((option) => option.selected);
  const shown = `${text} ${around}`;
  if (only && !second && !mentions(shown, only.label) && !/\d/.test(shown)) only.selected = false;
}

/** A long list opens with the focus in a search field, and may load an option only once that is asked for. */
async function search(request: Request) {
  const { seen, value, action } = request;
  const offers = (options: Option[]) => optionNamed(options, String(value)).option;
  if (Array.isArray(value) || offers((await seen.element.ask("listOptions")).options)) return;
  const box = await seen.element.related("searchFieldOf");
  if (!box) return;
  await retype({ ...request, seen: await inspect(box) }, String(value));
  await action.settle(SUGGEST_MS);
  await awaitOptions(seen, SUGGEST_MS, offers);
}
