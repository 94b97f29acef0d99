// Sets plain fields that follow each other in a form with one command (`page/fields/series.ts`). A choice ends a series,
// as what the page makes of it may be a request, which only the worker sees.

import { ignore } from "../../failure.ts";
import type { Field } from "../../page/fields/field.ts";
import type { Entry } from "../../page/fields/series.ts";
import { commitAct } from "../gate.ts";
import type { Action } from "../perform.ts";
import type { Resolved } from "../resolve.ts";
import { type Filling, type Request, finishField, hasMask, isYes, isYesOrNo, takesOnlyKeys, toggled } from "./fill.ts";
import { selected } from "./meant.ts";
import { optionNamed } from "./named.ts";
import type { Setting, Value } from "./set.ts";

/** A field for which giving it its value is all there is to do. */
export interface Plain {
  named: Resolved;
  field: Field;
  value: Value;
  entry: Entry;
  /** For a choice. */
  filling?: (done: string) => Filling;
}

/** Nothing for a field that needs more: a mask may want keys, and a list may have to be opened or searched. */
export async function asPlain(named: Resolved, field: Field, value: Value): Promise<Plain | undefined> {
  if (field.suggests || field.disabled || field.readOnly || Array.isArray(value)) return undefined;
  const text = String(value);
  const given = { named, field, value };
  if (/^lines?$/.test(field.kind)) {
    if (field.kind === "line" && /[\r\n]/.test(text)) return undefined;
    const mayWantKeys = hasMask(field, text, text) || (await takesOnlyKeys({ element: named, field }, text));
    return mayWantKeys ? undefined : { ...given, entry: { text } };
  }
  if (field.type === "checkbox" && isYesOrNo(value) && field.checked === !isYes(value)) {
    const on = isYes(value);
    await named.handle().catch(ignore);
    return { ...given, entry: { on }, filling: (done) => toggled(on, done) };
  }
  const list = field.kind === "select" ? await named.ask("listOptions").catch(ignore) : undefined;
  const { option, namesakes, rival } = optionNamed(list?.options ?? [], text, "label");
  if (!list || list.several || list.standIn === "leads" || !option || namesakes.length > 1 || rival) return undefined;
  const entry = { index: list.options.indexOf(option), among: JSON.stringify(list) };
  return { ...given, entry, filling: () => selected([option.label], "") };
}

/** Gives the settings of the first few, or of none if the first is not as it was. All are in one document. */
export async function setSeries(series: Plain[], action: Action): Promise<Setting[]> {
  const first = series[0]?.named;
  if (!first) return [];
  const { call } = first.page;
  for (const { field, value } of series) if (field.secret) call.passwords.add(String(value));
  const steps = series.map(({ named, field, entry }) => ({
    key: named.key ?? -1,
    field: JSON.stringify(field),
    entry,
  }));
  const outcome = await commitAct(first, "value", "setInTurn", steps);
  const settings: Setting[] = [];
  for (const [at, { named, field, value, filling }] of series.entries()) {
    const changed = "set" in outcome ? outcome.set?.[at] : undefined;
    if (!changed) break;
    call.control = field.label;
    const seen = { element: named, field };
    const request: Request = { seen, name: named.name, key: named.key, value, prefers: "label", action };
    const { done, shown = "" } = changed;
    settings.push({ seen, ...(filling?.(done) ?? (await finishField(request, { done, shown }))) });
  }
  return settings;
}
