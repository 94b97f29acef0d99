// `get_page_text`: the text of the page or PDF, then that of each frame that is shown.

import { toolsNote } from "../reading/page-tools.ts";
import { readText } from "../reading/text.ts";
import { type Block, pieceFor, text } from "../result.ts";
import { describeTab } from "../sites/describe.ts";
import type { Page } from "../tabs/page.ts";

export async function pageText(page: Page, args: ToolArguments["get_page_text"]): Promise<Block[]> {
  return page.read("text", async () => {
    const { body, notes } = await readText(page, args.format === "markdown");
    const [info, offer] = await Promise.all([page.info(), toolsNote(page)]);
    notes.push(...offer);
    const { title, url } = describeTab(page.call.session, info);
    const heading = `Title: ${title}\nURL: ${url}\n\n`;
    // A script or a shell takes the text as data, so the notes stay out of it.
    if (page.call.whole) return [heading + pieceFor(page.call, body, args), ...notes].map(text);
    return [text(heading + pieceFor(page.call, [body, ...notes].join("\n"), args))];
  });
}
