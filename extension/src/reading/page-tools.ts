// The tools that a page and its frames offer by WebMCP. All that they say of themselves is the page's text.

import { inEach } from "../driver/driver.ts";
import type { Page } from "../tabs/page.ts";

/** Nothing if the browser has no WebMCP for this page. */
export async function toolsOf(page: Page, among = page.frames) {
  const frames = among.filter((frame) => page.mayRead(frame));
  const lists = await inEach(frames, (frame) => page.ask(frame, "offeredTools"));
  if (lists.every((list) => list === undefined)) return undefined;
  const tools = frames.flatMap((frame, at) => (lists[at] ?? []).map((tool) => ({ ...tool, frame })));
  // Two frames can use one name, and a call must never reach the wrong one.
  const isShared = (name: string) => tools.filter((tool) => tool.name === name).length > 1;
  return tools.map((tool) => {
    const number = frames.indexOf(tool.frame);
    return { ...tool, listedAs: number && isShared(tool.name) ? `${tool.name} (frame ${number})` : tool.name };
  });
}

/** The line by which a reading tells of them. Frames in other processes are left out, as one can be slow to answer. */
export async function toolsNote(page: Page) {
  const tools = await toolsOf(
    page,
    page.frames.filter(({ target }) => target === undefined),
  );
  return tools?.length ? ["[The page offers tools of its own. Call page_tools to list them.]"] : [];
}
