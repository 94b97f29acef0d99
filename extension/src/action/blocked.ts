// While some of the browser's prompts are up, it drops the tab's input without a word. The page is then not to blame
// for a field that stays empty, and a key that went nowhere is no success.

import { awakeNow } from "../clock.ts";
import { inEach } from "../driver/driver.ts";
import { Failure } from "../failure.ts";
import type { Page } from "../tabs/page.ts";
import { deedsOf } from "./gate.ts";

/** Runs `input`, and names the prompt if one was up and the page heard nothing. */
export async function unlessBlocked(page: Page, input: () => Promise<string>) {
  const { call, tab } = page;
  const blocker = tab.prompts.blocker();
  if (!blocker) return input();
  const [sentAt, sending] = [awakeNow(), input()];
  await Promise.allSettled([sending]);
  if (!deedsOf(call).some((deed) => deed === "key" || deed === "press") || tab.main.loading) return sending;
  const heard = await inEach(page.frames, (frame) => page.ask(frame, "hasHeardInput"));
  if (heard.every((one) => one === false))
    throw new Failure(`The input did not reach the page. ${blocker.words}`, { complete: true });
  // A prompt that is only just coming up may have taken the last keys.
  if (!tab.prompts.wasPassed(blocker, sentAt) && deedsOf(call).includes("key"))
    tab.note(blocker.words, [], { subject: blocker });
  return sending;
}
