// `form_input` on anything with options: a select, a list that the page has built itself, and a combobox.

import { PageElement } from "../../driver/element.ts";
import { Failure } from "../../failure.ts";
import type { Field } from "../../page/fields/field.ts";
import type { Option } from "../../page/fields/options.ts";
import { commitAct } from "../gate.ts";
import { press } from "../keyboard.ts";
import { parseChord } from "../keys.ts";
import { clickOn } from "../pointer.ts";
import { change } from "./change.ts";
import { type Filling, type Request, isYes, isYesOrNo, retype } from "./fill.ts";
import { KeyGuard, giveFocus, inspect } from "./focus.ts";
import { holds, mentions, optionLabelled, optionNamed, sameValue } from "./held.ts";
import { SUGGEST_MS, awaitOptions, choicesIn, clickOption } from "./options.ts";

/** How long a list may take to open. */
const OPEN_MS = 2000;

export async function chooseInSelect(request: Request): Promise<Filling> {
  const { element } = request.seen;
  const list = await element.ask("listOptions", request.key);
  // The widget in front of a hidden select may load its options only when they are searched for.
  const isMissing =
    !Array.isArray(request.value) && !list.several && !optionNamed(list.options, String(request.value)).option;
  const widget = isMissing && (await element.related("standInFor"));
  if (widget) {
    const seen = await inspect(widget);
    return { ...(await chooseInList({ ...request, seen })), seen };
  }
  const { chosen, remark } = await resolve(request, list);
  const indexes = chosen.map((option) => list.options.indexOf(option));
  await change(element, "selectOptions", indexes);
  const labels = chosen.map(({ label }) => label);
  return selected(labels, remark);
}

/** Radio buttons, or checkboxes that answer one question. */
export async function chooseInGroup(request: Request): Promise<Filling> {
  const { element } = request.seen;
  const list = await element.ask("listOptions");
  const { value } = request;
  // A question with the answers Yes and No takes true and false.
  const answers = list.options.filter(({ label }) => isYesOrNo(label) && isYes(label) === isYes(value));
  const isAnswer = isYesOrNo(value) && answers.length === 1 && !optionNamed(list.options, String(value)).option;
  const { chosen, remark } = await resolve({ ...request, value: (isAnswer && answers[0]?.label) || value }, list);
  const toClick = list.options.filter((option) =>
    chosen.includes(option) ? !option.selected : list.several && option.selected,
  );
  for (const option of toClick) {
    // The page may have drawn the group anew at the last click.
    const { options } = option === toClick[0] ? list : await element.ask("listOptions");
    const at =
      option === toClick[0] ? options.indexOf(option) : options.findIndex(({ label }) => label === option.label);
    const choice = await PageElement.from(element.page, element.frame, "listedOption", at);
    if (!choice) throw new Failure(`The group no longer offers ${JSON.stringify(option.label)}. Read the page.`);
    await change(choice, "toggle", !option.selected);
  }
  const labels = chosen.map(({ label }) => label);
  return selected(labels, remark);
}

export function selected(labels: string[], remark: string): Filling {
  return { done: `Selected ${JSON.stringify(labels)}.`, remark, isHeld: ({ text }) => text === labels.join(", ") };
}

export async function chooseInList(request: Request): Promise<Filling> {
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
  const list = await element.ask("listOptions", request.key);
  const isListed = list.options.length > 0 || (await element.related("searchFieldOf")) !== undefined;
  const close = () => opens && isListed && press(element.page, parseChord("Escape"));
  const { chosen, remark } = await resolve(request, list).catch(async (error) => {
    await close();
    throw error;
  });

  const toClick = list.several
    ? list.options.filter((option) => option.selected !== chosen.includes(option))
    : chosen.filter(({ selected }) => opens || !selected);
  for (const { label } of toClick) {
    if (!(await element.ask("listOptions")).options.length) await open();
    const { options } = await awaitOptions(seen, OPEN_MS, (shown) => optionLabelled(shown, label));
    const option = optionLabelled(options, label);
    if (!option) throw new Failure(`The list no longer offers ${JSON.stringify(label)}. Read the page.`);
    await clickOption(seen, options, option);
    await action.settle();
  }
  if (list.several && (await element.ask("listOptions")).options.length) await close();

  const labels = chosen.map(({ label }) => label);
  // "Extra large" mentions "Large", so the control must also show no option that was not chosen.
  const others = list.options.filter(({ label }) => label && !labels.some((wanted) => mentions(wanted, label)));
  return {
    ...selected(labels, remark),
    isHeld: (field) =>
      labels.every((label) => shows(field, label)) && !others.some(({ label }) => mentions(field.text, label)),
  };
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

/** Types each name and clicks its suggestion. A combobox that takes any text keeps a name that it does not suggest. */
export async function chooseInCombobox(request: Request): Promise<Filling> {
  const { seen, value, action } = request;
  const labels: string[] = [];
  let wasOffered = false;
  await seen.element.ask("noteOtherLists");
  for (const name of Array.isArray(value) ? value : [String(value)]) {
    await retype(request, name);
    await action.settle();
    const isOffered = !name || suggested((await seen.element.ask("listOptions")).options, name);
    if (!isOffered) await action.settle(SUGGEST_MS);
    const { options, several } = await awaitOptions(seen, name ? SUGGEST_MS : 0, (shown) => suggested(shown, name));
    const option = name ? suggested(options, name) : undefined;
    if (option && !(several && option.selected)) await clickOption(seen, options, option);
    else await commitAct(seen.element, "focus", "leaveAndReturn");
    if (name && !option && !sameValue(name, (await inspect(seen.element)).field.text)) {
      const offered = options.length
        ? `For that text it offers ${choicesIn(options)}.`
        : "It offers none for that text.";
      throw new Failure(`No such option, and the field takes no other text. ${offered}`);
    }
    labels.push(option?.label ?? name);
    wasOffered = option !== undefined;
  }
  const [only = ""] = labels;
  if (Array.isArray(value))
    return { done: `Selected ${JSON.stringify(labels)}.`, isHeld: (field) => labels.every((one) => shows(field, one)) };
  const done = `The value is now ${JSON.stringify(only)}.`;
  return {
    done,
    // A search dropdown empties its box, and shows the choice beside it.
    restate: ({ text }) => (wasOffered && !text ? `Selected ${JSON.stringify(labels)}.` : done),
    isHeld: (field) => (only ? shows(field, only) || sameValue(String(value), field.text) : !field.text),
  };
}

/** The suggestion that is `name`, or else the only one that goes on from it with a detail, as "Paris, France" does. */
function suggested(options: Option[], name: string) {
  const longer = options.filter(({ label, disabled }) => !disabled && sameValue(name, label.split(/[,(]/)[0] ?? ""));
  return optionLabelled(options, name) ?? (longer.length === 1 ? longer[0] : undefined);
}

/** A control shows its choice as its own text, perhaps without the option's details, or else as a tag beside it. */
function shows({ text, around }: Field, label: string) {
  return text ? mentions(text, label) || `${label} `.startsWith(`${text} `) : mentions(around, label);
}

/** The options that a call means, in the order of the list. */
async function resolve({ seen, value }: Request, { options, several }: { options: Option[]; several: boolean }) {
  const own = options.find(({ named, disabled }) => named && !disabled);
  if (own && !Array.isArray(value) && (typeof value === "boolean" || optionNamed([own], String(value)).option)) {
    if (value === false && !several) throw new Failure("An option is cleared by choosing another in its list.");
    const kept = (option: Option) => several && typeof value === "boolean" && option.selected;
    return { chosen: options.filter((option) => (option === own ? value !== false : kept(option))), remark: "" };
  }

  const names = Array.isArray(value) ? value : several ? namesIn(String(value), options) : [String(value)];
  if (!several && names.length !== 1) throw new Failure("This list takes one option, so pass just one.");
  let remark = "";
  const meant = new Set();
  for (const name of names) {
    const { option, rival } = optionNamed(options, name);
    if (!options.length)
      throw new Failure(`The control shows no options. ${holds(seen.field)}. Click it with computer.`);
    if (!option) throw new Failure(`No such option. Choose among ${choicesIn(options)}.`);
    meant.add(option);
    if (!rival) continue;
    const ref = await seen.element.page.ask(seen.element.frame, "refOfOption", options.indexOf(rival));
    remark += ` ${JSON.stringify(name)} has two meanings: it is the value of that option, and the label of another. For the other, pass the ref ${ref}.`;
  }
  return { chosen: options.filter((option) => meant.has(option)), remark };
}

/** Several options may also be given in one string, as JSON or apart by commas. */
function namesIn(written: string, options: Option[]): string[] {
  if (optionNamed(options, written).option) return [written];
  try {
    return JSON.parse(written).map(String);
  } catch {
    return written
      .split(",")
      .map((name) => name.trim())
      .filter(Boolean);
  }
}
