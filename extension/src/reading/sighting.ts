// Whether some words show on a page, in any frame that can be seen and that the session may read.

import type { Frame } from "../driver/frames.ts";
import { surveyForText } from "../driver/survey.ts";
import type { Sighting } from "../page/view/sighting.ts";
import type { Page } from "../tabs/page.ts";
import { frameToRead } from "./caveats.ts";

/** What one frame finds outweighs what comes after it here. */
const WEIGHTIEST_FIRST: Sighting[] = ["shown", "denied", "unknown"];

export async function sighting(page: Page, words: string, frame: Frame = page.top): Promise<Sighting> {
  await surveyForText(page, frame);
  const { verdict, frames } = await page.ask(frame, "sighting", words);
  if (verdict === "shown") return verdict;
  const inner = frames.map((shown) => frameToRead(page, shown)).filter((one) => typeof one !== "string");
  // A frame may go at any moment.
  const below = await Promise.all(inner.map((one) => sighting(page, words, one).catch(() => "unknown")));
  return WEIGHTIEST_FIRST.find((one) => one === verdict || below.includes(one)) ?? "absent";
}
