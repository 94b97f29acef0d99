// A page's text: that of the top document, and then that of each frame that can be seen.

import type { Frame } from "../driver/frames.ts";
import { surveyForText } from "../driver/survey.ts";
import { Failure } from "../failure.ts";
import { MOST_CHARS, clip } from "../result.ts";
import { describeTab } from "../sites/describe.ts";
import type { Page } from "../tabs/page.ts";
import { Caveats, FRAME_CHANGED, frameToRead } from "./caveats.ts";
import { pdfText } from "./pdf.ts";
import { quoteOwnLines } from "./quoting.ts";

export async function readText(page: Page, markdown: boolean) {
  const caveats = new Caveats();

  async function textOf(frame: Frame): Promise<string> {
    if (frame.mimeType === "application/pdf") return pdfText(page, frame);
    await surveyForText(page, frame);
    const read = await page.ask(frame, "documentText", markdown, MOST_CHARS);
    caveats.add(read.caveats);
    const rest = read.isPartial ? `\n[The text goes on past ${MOST_CHARS} characters. Use find for the rest.]` : "";
    const parts = [quoteOwnLines(read.body, markdown) + rest];
    for (const shown of read.frames) parts.push(await frameText(frameToRead(page, shown)));
    return parts.join("\n\n");
  }

  async function frameText(frame: Frame | string) {
    if (typeof frame === "string") return `[Frame ${frame}]`;
    const explained = (error: unknown) => (error instanceof Failure ? `[${error.message}]` : undefined);
    const body = await textOf(frame).catch(explained);
    page.check();
    if (body === undefined) return `[Frame ${FRAME_CHANGED}]`;
    return `[Frame: ${clip(describeTab(page.call.session, frame).url, 200)}]\n${body}`;
  }

  const body = await textOf(page.top);
  return { body, notes: caveats.notes(page) };
}
