// `form_input` on a select, a group of choices and a combobox.

import { PageElement } from "../../driver/element.ts";
import { Failure } from "../../failure.ts";
import type { Option } from "../../page/fields/options.ts";
import { commitAct } from "../gate.ts";
import { change } from "./change.ts";
import { type Filling, type Request, isYes, isYesOrNo, retype } from "./fill.ts";
import { inspect } from "./focus.ts";
import { mentions, sameValue } from "./held.ts";
import { chooseInList } from "./list.ts";
import { optionsMeant, selected, shows } from "./meant.ts";
import { onlyOf, optionNamed, optionsLabelled, sameOption } from "./named.ts";
import { SUGGEST_MS, awaitOptions, choicesIn, clickOption } from "./options.ts";

export async function chooseInSelect(request: Request): Promise<Filling> {
  const { element } = request.seen;
  const list = await element.ask("listOptions", request.key);
  const isSingle = !Array.isArray(request.value) && !list.several;
  const { option } = optionNamed(list.options, String(request.value), request.prefers);
  // A widget may also load its options only when they are searched for.
  const widget =
    isSingle && list.standIn && (list.standIn === "leads" || !option) && (await element.related("standInFor"));
  if (widget) {
    const seen = await inspect(widget);
    // A widget's options may have no values, so the label is used wherever it is enough.
    if (!option || optionsLabelled(list.options, option.label).length > 1) return chooseInList({ ...request, seen });
    const { remark } = await optionsMeant(request, list);
    return { ...(await chooseInList({ ...request, seen, value: option.label, prefers: "label" })), remark };
  }
  const { chosen, remark } = await optionsMeant(request, list);
  const indexes = chosen.map((one) => list.options.indexOf(one));
  await change(element, "selectOptions", indexes);
  const labels = chosen.map(({ label }) => label);
  return selected(labels, remark);
}

/** Radio buttons, or checkboxes that answer one question. */
export async function chooseInGroup(request: Request): Promise<Filling> {
  const { element } = request.seen;
  const list = await element.ask("listOptions");
  const { value } = request;
  // A box that is checked for good may be named, and stays checked if it is not.
  const fixed = list.several ? list.options.filter(({ disabled, selected }) => disabled && selected) : [];
  for (const option of fixed) option.disabled = false;
  // A question with the answers Yes and No takes true and false.
  const answers = list.options.filter(({ label }) => isYesOrNo(label) && isYes(label) === isYes(value));
  const isAnswer = isYesOrNo(value) && answers.length === 1 && !optionNamed(list.options, String(value)).option;
  const meant = await optionsMeant({ ...request, value: (isAnswer && answers[0]?.label) || value }, list);
  const chosen = list.options.filter((option) => meant.chosen.includes(option) || fixed.includes(option));
  const toClick = list.options.filter((option) =>
    chosen.includes(option) ? !option.selected : list.several && option.selected,
  );
  for (const option of toClick) {
    // The page may have drawn the group anew at the last click.
    const { options } = option === toClick[0] ? list : await element.ask("listOptions");
    const drawn = option === toClick[0] ? option : sameOption(options, option, list.options);
    const choice =
      drawn && (await PageElement.from(element.page, element.frame, "listedOption", options.indexOf(drawn)));
    if (!choice) throw new Failure(`The group no longer offers ${JSON.stringify(option.label)}. Read the page.`);
    await change(choice, "toggle", !option.selected);
  }
  const labels = chosen.map(({ label }) => label);
  return selected(labels, meant.remark);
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
    const isOffered = !name || suggested((await seen.element.ask("listOptions")).options, name).length;
    if (!isOffered) await action.settle(SUGGEST_MS);
    const { options, several } = await awaitOptions(
      seen,
      name ? SUGGEST_MS : 0,
      (shown) => suggested(shown, name).length,
    );
    // The field searches by label, so a value cannot tell its suggestions apart.
    const option = name ? onlyOf(suggested(options, name), "click") : undefined;
    // A press on an option that is chosen already may take it back.
    const isChosen = option?.selected && (several || shows(seen.field, option.label));
    if (option && !isChosen) await clickOption(seen, options, option);
    else await commitAct(seen.element, "focus", "leaveAndReturn");
    const keepsText = async () => !seen.field.onlyNarrows && sameValue(name, (await inspect(seen.element)).field.text);
    if (name && !option && !(await keepsText())) {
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
    return {
      done: `Selected ${JSON.stringify(labels)}.`,
      remark: " Any that it held before are kept.",
      isHeld: (field) => labels.every((one) => shows(field, one) || mentions(field.around, one)),
    };
  const done = `The value is now ${JSON.stringify(only)}.`;
  return {
    done,
    // A search dropdown empties its box, and shows the choice beside it.
    restate: ({ text }) => (wasOffered && !text ? `Selected ${JSON.stringify(labels)}.` : done),
    isHeld: (field) => (only ? shows(field, only) || sameValue(String(value), field.text) : !field.text),
  };
}

/** The suggestions that are `name`, or else the only one that goes on from it with a detail, as "Paris, France" does. */
function suggested(options: Option[], name: string) {
  const longer = options.filter(({ label, disabled }) => !disabled && sameValue(name, label.split(/[,(]/)[0] ?? ""));
  const labelled = optionsLabelled(options, name);
  return labelled.length || longer.length > 1 ? labelled : longer;
}
