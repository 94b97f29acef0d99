// `get_page_text`: the text of the page or PDF, then that of each frame that is shown.

import { PageElement } from "../driver/element.ts";
import type { Frame } from "../driver/frames.ts";
import { revealClosedRoots } from "../driver/survey.ts";
import { Failure, ignore } from "../failure.ts";
import { pdfText } from "../reading/pdf.ts";
import { type Block, MOST_CHARS, clip, pieceFor, text } from "../result.ts";
import { describeTab } from "../sites/describe.ts";
import { nameOf } from "../sites/permission.ts";
import type { Page } from "../tabs/page.ts";

export async function pageText(page: Page, args: ToolArguments["get_page_text"]): Promise<Block[]> {
  const markdown = args.format === "markdown";
  return page.read("text", async () => {
    const body = [await textOf(page, page.top, markdown), ...(await framesText(page, page.top, markdown))].join("\n\n");
    const { title, url } = describeTab(page.call.session, await page.info());
    const loading = page.tab.main.loading ? "\nThe page is still loading, so more may come." : "";
    return [text(`Title: ${title}\nURL: ${url}${loading}\n\n${pieceFor(page.call, body, args)}`)];
  });
}

async function textOf(page: Page, frame: Frame, markdown: boolean) {
  if (frame.mimeType === "application/pdf") return pdfText(page, frame);
  await revealClosedRoots(page, frame);
  const { body, isPartial } = await page.ask(frame, "documentText", markdown, MOST_CHARS);
  return isPartial ? `${body}\n[The text goes on past ${MOST_CHARS} characters. Use find for the rest.]` : body;
}

async function framesText(page: Page, parent: Frame, markdown: boolean): Promise<string[]> {
  const parts = [];
  for (const frame of page.frames.filter(({ parentId }) => parentId === parent.id)) {
    const owner = await PageElement.holding(page, frame).catch(ignore);
    if (!(await owner?.ask("hasArea").catch(ignore))) continue;
    const explained = (error: unknown) => (error instanceof Failure ? `[${error.message}]` : undefined);
    const body = page.mayRead(frame) ? await textOf(page, frame, markdown).catch(explained) : undefined;
    page.check();
    if (body === undefined)
      parts.push(`[Frame from ${nameOf(frame.unreachableUrl ?? frame.url)}: refused or not loaded]`);
    else
      parts.push(
        `[Frame: ${clip(describeTab(page.call.session, frame).url, 200)}]\n${body}`,
        ...(await framesText(page, frame, markdown)),
      );
  }
  return parts;
}
