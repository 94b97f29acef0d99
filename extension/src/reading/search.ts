// The best matches for a query in all the frames that the session may read. Each frame ranks its own, and they
// are merged here by how rare each word is on the whole page.

import type { Frame } from "../driver/frames.ts";
import { survey } from "../driver/survey.ts";
import { ignore } from "../failure.ts";
import type { Queries } from "../page/index.ts";
import { best } from "../page/view/ranking.ts";
import type { Page } from "../tabs/page.ts";
import { Caveats, MOST_ELEMENTS, frameToRead } from "./caveats.ts";

export type Found = ReturnType<Queries["search"]>;

/** @param most How many lines are wanted. */
export async function search(page: Page, query: string, most: number) {
  const caveats = new Caveats();
  async function searchFrame(frame: Frame): Promise<Found[]> {
    await survey(page, frame);
    const options = { query, most, mostElements: MOST_ELEMENTS };
    const found = await page.ask(frame, "search", options);
    const inner = found.frames.map((shown) => frameToRead(page, shown));
    const below = await Promise.all(
      inner.map(async (one) => (typeof one === "string" ? undefined : searchFrame(one).catch(ignore))),
    );
    for (const some of below) if (!some) caveats.addUnreadFrame();
    return [found, ...below.flatMap((some) => some ?? [])];
  }
  const all = await searchFrame(page.top);
  page.check();

  const tally = { items: 0, matching: [] as number[] };
  for (const found of all) {
    // A search gives only a few lines anyway, so it does not count what it left out.
    caveats.add({ ...found.caveats, unseenChars: 0 });
    tally.items += found.tally.items;
    tally.matching = found.tally.matching.map((count, at) => count + (tally.matching[at] ?? 0));
  }
  const sent = all.flatMap(({ matches }) => matches);
  const ranked = all.length > 1 ? best(sent, tally) : sent;
  // A frame's unsent matches count only if the worst that it sent is still good enough.
  const unsent = all.map(({ matches, count }) =>
    ranked.some((one) => one === matches.at(-1)) ? count - matches.length : 0,
  );
  const count = unsent.reduce((sum, some) => sum + some, ranked.length);
  return { lines: ranked.slice(0, most).map(({ line }) => line), count, notes: caveats.notes(page) };
}
