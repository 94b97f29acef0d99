// Which of a list's options a name means. Plain functions of their arguments.

import { Failure } from "../../failure.ts";
import type { Option } from "../../page/fields/options.ts";
import type { Request } from "./fill.ts";

const MOST_NAMESAKES = 10;

/**
 * The options with this label, in any case if none has it exactly. One that is listed again with the same value, as a
 * popular country is, counts once.
 */
export function optionsLabelled(options: Option[], name: string) {
  const plain = (label: string) => label.trim().replace(/\s+/g, " ");
  const enabled = options.filter(({ disabled }) => !disabled);
  const exact = enabled.filter(({ label }) => plain(label) === plain(name));
  const all = exact.length
    ? exact
    : enabled.filter(({ label }) => plain(label).toLowerCase() === plain(name).toLowerCase());
  return all.filter((one) => one.value === undefined || one === all.find(({ value }) => value === one.value));
}

/**
 * The option whose value or label `name` is. `namesakes` are all that it means as a label, if it is taken as one.
 * `rival` is the option that it would mean if it were taken the other way.
 */
export function optionNamed(options: Option[], name: string, prefers: Request["prefers"] = "value") {
  const byValue = options.find(({ value, disabled }) => value === name && !disabled);
  const labelled = optionsLabelled(options, name);
  const isLabel = labelled[0]?.label.trim() === name.trim() && !labelled.some(({ value }) => value === name);
  if (byValue && !(prefers === "label" && isLabel))
    return { option: byValue, namesakes: [], rival: labelled.find(({ value }) => value !== name) };
  return { option: labelled[0], namesakes: labelled, rival: byValue };
}

/**
 * The one of these options with one label, if there is any. Several are refused, as the first may be the wrong one.
 * @param wayOut How the agent can say which it means.
 */
export function onlyOf(namesakes: Option[], wayOut: "value" | "click") {
  const [first, second] = namesakes;
  if (!first || !second) return first;
  const several = `${namesakes.length} options have the label ${JSON.stringify(first.label)}, so none was chosen.`;
  if (wayOut === "click" || namesakes.some(({ value }) => value === undefined))
    throw new Failure(`${several} Find the one that is meant on the page, and click it.`);
  const values = namesakes
    .slice(0, MOST_NAMESAKES)
    .map(({ value, group }) => JSON.stringify(value) + (group ? ` (under ${JSON.stringify(group)})` : ""));
  throw new Failure(`${several} Pass the value of one: ${values.join(", ")}.`);
}

/**
 * Finds an option again after its list has been drawn anew.
 * @param listed The options among which it was chosen.
 */
export function sameOption(shown: Option[], option: Option, listed: Option[]) {
  const isAlone = !listed.some((other) => other !== option && other.label === option.label);
  const traits = option.value === undefined ? (["named", "selected"] as const) : (["value"] as const);
  const isIt = (one: Option) => isAlone || traits.every((trait) => one[trait] === option[trait]);
  return optionsLabelled(shown.filter(isIt), option.label)[0];
}
