// Sets a slider that the page has built itself, by its arrow keys.

import { Failure } from "../../failure.ts";
import { press } from "../keyboard.ts";
import { parseChord } from "../keys.ts";
import type { Filling, Request } from "./fill.ts";
import { KeyGuard, giveFocus, inspect } from "./focus.ts";

const MOST_STEPS = 1000;
/** How long the slider may take to answer a key. */
const STEP_MS = 500;

/** Steps of a tenth do not add up exactly. */
const isAt = (position: number | undefined, wanted: number) => Math.abs((position ?? NaN) - wanted) < 1e-9;

export async function moveSlider({ seen, name, value }: Request): Promise<Filling> {
  const { element, field } = seen;
  const { page } = element;
  const wanted = Array.isArray(value) || !String(value).trim() ? NaN : Number(String(value));
  if (!Number.isFinite(wanted)) throw new Failure("A slider takes a number, such as 12.5.");
  const { least = -Infinity, most = Infinity } = field.slider ?? {};
  if (wanted < least || wanted > most)
    throw new Failure(`The slider has no such position. It goes ${rangeOf(least, most)}.`);
  let at = field.slider?.position ?? NaN;

  async function stepTowards() {
    const isRising = wanted > at;
    const look = async () => (await inspect(element)).field.slider?.position ?? NaN;
    for (let [steps, from] = [0, NaN]; steps < MOST_STEPS && at !== from; steps++) {
      if (isAt(at, wanted) || isRising !== wanted > at) return;
      from = at;
      await press(page, parseChord(isRising ? "ArrowUp" : "ArrowDown"));
      at = await page.call.poll(STEP_MS, look, (now) => now !== from);
    }
  }

  if (!isAt(at, wanted)) await KeyGuard.around(await giveFocus(seen, name), stepTowards);
  if (!isAt(at, wanted)) throw new Failure(`The slider's arrow keys do not lead to ${wanted}. It now stands at ${at}.`);
  return { done: `The value is now ${wanted}.`, isHeld: ({ slider }) => isAt(slider?.position, wanted) };
}

function rangeOf(least: number, most: number) {
  return [Number.isFinite(least) && `from ${least}`, Number.isFinite(most) && `up to ${most}`]
    .filter(Boolean)
    .join(" ");
}
