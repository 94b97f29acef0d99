// Keeps what is in secret fields out of pictures and prints (`page/covers.ts`).

import { inEach } from "../driver/driver.ts";
import { Failure } from "../failure.ts";
import type { Page } from "../tabs/page.ts";

const MOST_DRAWINGS = 4;
const UNCOVERED =
  "The page has a field with a secret that could not be covered, or a frame that is too busy to be searched for one. Try again, or use read_page.";

/**
 * Gives what `draw` makes of the page with its secret fields covered, and whether it has any. Most pages have none, so
 * the first drawing does not wait for the search, and is thrown away if that finds any.
 */
export async function withSecretsCovered<T>(page: Page, draw: () => Promise<T>) {
  const frames = page.frames.filter((frame) => page.mayRead(frame));
  const covering = new Set<(typeof frames)[number]>();
  /** Gives whether there were fields with no cover yet, or a frame was too busy to say. */
  const cover = async () => {
    const answers = await inEach(frames, async (frame) => {
      const wereBare = await page.ask(frame, "coverSecrets").catch(() => false);
      if (wereBare) covering.add(frame);
      return wereBare;
    });
    return frames.some(({ target = "" }, at) => answers[at] ?? page.tab.targets.has(target));
  };
  try {
    let [drawing, isBare] = await Promise.all([draw(), cover()]);
    for (let drawings = 1; isBare; drawings++) {
      if (drawings === MOST_DRAWINGS) throw new Failure(UNCOVERED);
      await inEach([...covering], (frame) => page.painted(frame));
      drawing = await draw();
      // The page may have put a new field in the place of a covered one.
      isBare = await cover();
    }
    return { drawing, isCovered: covering.size > 0 };
  } finally {
    await inEach([...covering], (frame) => page.tidy(frame, "uncoverSecrets"));
  }
}
