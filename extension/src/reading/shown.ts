// Tells an agent what the person has selected or pointed at.

import { inEach } from "../driver/driver.ts";
import { PageElement } from "../driver/element.ts";
import { survey } from "../driver/survey.ts";
import { ignore } from "../failure.ts";
import { clip } from "../result.ts";
import type { Page } from "../tabs/page.ts";
import { pointedAt } from "../tabs/pointing.ts";

const MOST_SELECTED = 2000;

export async function notePointed(page: Page) {
  const { tab } = page;
  const picked = pointedAt.get(tab.tabId);
  if (!picked || !page.frames.length) return;
  pointedAt.delete(tab.tabId);
  for (const frame of page.frames.filter((one) => picked.loaderIds.includes(one.loaderId) && page.mayRead(one))) {
    await survey(page, frame);
    const line = await new PageElement(page, frame, picked.backendNodeId).ask("lineOfPointed").catch(ignore);
    if (line) return tab.note(`The person pointed at:\n${line}`, tab.frames.sources(frame.id));
  }
  tab.note("The person pointed at something that has left the page, or is in a frame that you may not read.");
}

/** Only in a tab that the person has had before them. In any other, a selection is the agent's own. */
export async function noteSelected(page: Page) {
  if (page.member.disposable) return;
  const frames = page.frames.filter((frame) => page.mayRead(frame));
  const texts = await inEach(frames, (frame) => page.ask(frame, "selectedText"));
  for (const [nth, text] of texts.entries()) {
    if (text)
      page.tab.note(
        `Selected on the page: ${JSON.stringify(clip(text, MOST_SELECTED))}`,
        page.tab.frames.sources(frames[nth]?.id),
      );
  }
}
