// Sets a date field that has a section for each part (`page/fields/sections.ts`), by typing into each.

import { Failure } from "../../failure.ts";
import { dayIn } from "../../page/fields/dates.ts";
import { press, pressKey } from "../keyboard.ts";
import { parseChord, strokesFor } from "../keys.ts";
import type { Filling, Request } from "./fill.ts";
import { KeyGuard, giveFocus, inspect } from "./focus.ts";

/** The day comes last, as a page may hold it to the length of the month. */
const PARTS = ["year", "month", "day"] as const;

export async function fillSections({ seen: { element }, name, value }: Request): Promise<Filling> {
  const day = value === "" ? "" : dayIn(String(value));
  if (day === undefined) throw new Failure("The field takes values written like 2030-12-31.");
  for (const [at, part] of PARTS.entries()) {
    const section = await element.related(`${part}Section`);
    if (!section) throw new Failure(`${name} no longer has a section for the ${part}.`);
    const saw = await KeyGuard.around(await giveFocus(await inspect(section), name), async () => {
      if (!day) return press(element.page, parseChord("Delete"));
      for (const { key } of strokesFor(day.split("-")[at] ?? "")) if (key) await pressKey(element.page, key);
    });
    if (saw?.stopped) throw new Failure(`${name} lost the focus before its ${part} was set. Look at what took it.`);
  }
  return { done: `The value is now ${JSON.stringify(day)}.`, isHeld: ({ text }) => text === day };
}
