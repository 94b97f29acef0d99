// Sets plain text fields that follow each other in a form with one command (`page/fields/series.ts`).

import type { Field } from "../../page/fields/field.ts";
import { commitAct } from "../gate.ts";
import type { Action } from "../perform.ts";
import type { Resolved } from "../resolve.ts";
import { finishField, hasMask } from "./fill.ts";
import type { Setting, Value } from "./set.ts";

export type Candidate = { named: Resolved; field: Field; value: Value };

/** Whether giving the field its value is all there is to do. A mask may want keys, and other fields have options. */
export function isPlainText({ field, value }: Candidate) {
  if (!/^lines?$/.test(field.kind) || field.suggests || field.disabled || field.readOnly) return false;
  return !Array.isArray(value) && !hasMask(field, String(value), String(value));
}

/** Gives the settings of the first few, or of none if the first is not as it was. All are in one document. */
export async function setSeries(series: Candidate[], action: Action): Promise<Setting[]> {
  const first = series[0]?.named;
  if (!first) return [];
  const { call } = first.page;
  for (const { field, value } of series) if (field.secret) call.passwords.add(String(value));
  const steps = series.map(({ named, field, value }) => ({
    key: named.key ?? -1,
    field: JSON.stringify(field),
    text: String(value),
  }));
  const outcome = await commitAct(first, "value", "setTexts", steps);
  const settings: Setting[] = [];
  for (const [at, { named, field, value }] of series.entries()) {
    const changed = "set" in outcome ? outcome.set?.[at] : undefined;
    if (!changed) break;
    call.control = field.label;
    const request = { seen: { element: named, field }, name: named.name, key: named.key, value, action };
    settings.push({ seen: request.seen, ...(await finishField(request, changed)) });
  }
  return settings;
}
