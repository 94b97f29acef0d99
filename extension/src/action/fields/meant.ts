// Which options a value means, and the words for having chosen them.

import { Failure } from "../../failure.ts";
import type { Field } from "../../page/fields/field.ts";
import type { Option } from "../../page/fields/options.ts";
import type { Filling, Request } from "./fill.ts";
import { holds, mentions } from "./held.ts";
import { onlyOf, optionNamed } from "./named.ts";
import { choicesIn } from "./options.ts";

export function selected(labels: string[], remark: string): Filling {
  return { done: `Selected ${JSON.stringify(labels)}.`, remark, isHeld: ({ text }) => text === labels.join(", ") };
}

/** A control shows its choice as its own text, perhaps without the option's details, or else as a tag beside it. */
export function shows({ text, around }: Field, label: string) {
  return text ? mentions(text, label) || `${label} `.startsWith(`${text} `) : mentions(around, label);
}

/** The options that a call means, in the order of the list. */
export async function optionsMeant(
  { seen, value, prefers }: Request,
  { options, several }: { options: Option[]; several: boolean },
) {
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
    const { option, namesakes, rival } = optionNamed(options, name, prefers);
    if (!options.length)
      throw new Failure(`The control shows no options. ${holds(seen.field)}. Click it with computer.`);
    if (!option) throw new Failure(`No such option. Choose among ${choicesIn(options)}.`);
    meant.add(onlyOf(namesakes, "value") ?? option);
    if (!rival) continue;
    const drawn = (await seen.element.ask("listOptions")).options;
    const at = drawn.findIndex(({ label, value }) => label === rival.label && value === rival.value);
    const ref = await seen.element.page.ask(seen.element.frame, "refOfOption", at);
    const [taken, other] = option.value === name ? ["value", "label"] : ["label", "value"];
    remark += ` ${JSON.stringify(name)} has two meanings: it is the ${taken} of that option, and the ${other} of another.`;
    if (ref) remark += ` For the other, pass the ref ${ref}.`;
  }
  const chosen = options.filter((option) => meant.has(option));
  if (remark) seen.element.page.call.labels.push(...chosen.map(({ label }) => label));
  return { chosen, remark };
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
