// The `save_pdf` action of `computer`. It gives the file's first piece, and the relay asks `save_download` for the rest.

import { keepPdf } from "../../driver/downloads.ts";
import { printToPdf } from "../../driver/pictures.ts";
import { Failure } from "../../failure.ts";
import { withSecretsCovered } from "../../reading/covering.ts";
import { type Block, clip } from "../../result.ts";
import type { Page } from "../../tabs/page.ts";
import { pieceOfPdf } from "../save-download.ts";

export async function savePdf(page: Page): Promise<Block[]> {
  const { call, tab } = page;
  const blob = await page.read("all", async () => {
    if (page.top.mimeType === "application/pdf") {
      throw new Failure("The tab shows a PDF already. Read it with get_page_text.");
    }
    call.holdup = "The PDF was not ready in time, as the page is very long. Take a screenshot, or read its text.";
    const printing = withSecretsCovered(page, () => printToPdf(page));
    return (await printing.finally(() => (call.holdup = undefined))).drawing;
  });
  const title = page.top.url.startsWith("http") ? ((await page.info()).title ?? "") : "";
  const name = `${clip(title.replace(/[/\\]/g, " ").trim(), 80, "").toWellFormed() || "page"}.pdf`;
  const sources = page.frames.filter((frame) => page.mayRead(frame)).flatMap(({ id }) => tab.frames.sources(id));
  return [await pieceOfPdf(keepPdf(call.session.id, name, sources, blob), blob, 0)];
}
