// A PDF's text. The page fetches the file, and the host extracts the text from it.

import type { Frame } from "../driver/frames.ts";
import { Failure, messageOf } from "../failure.ts";
import type { Member } from "../state/sessions.ts";
import type { Page } from "../tabs/page.ts";
import { quoteOwnLines } from "./quoting.ts";

const MOST_PDF_BYTES = 32 * 1024 * 1024;

/** Each tab's latest PDF. */
const pdfs: WeakMap<Member, { loaderId: string; body: string }> = new WeakMap();

export async function pdfText(page: Page, frame: Frame) {
  const kept = pdfs.get(page.member);
  if (kept?.loaderId === frame.loaderId) return kept.body;
  const unreadable = (why: string) =>
    new Failure(`The PDF's text cannot be had: ${why.replace(/\.$/, "")}. Take a screenshot to read it.`, {
      complete: true,
    });
  const file = await page.ask(frame, "documentBytes", MOST_PDF_BYTES);
  if ("problem" in file) throw unreadable(file.problem);
  const extracting = page.call.host
    .ask("pdf_text", file)
    .catch((error) => Promise.reject(unreadable(messageOf(error).replace("The host reports: ", ""))));
  const { pages, gaps = [] }: { pages: string[]; gaps?: (string | null)[] } = await page.call.race(extracting);
  const parts = pages.map((words, at) => {
    const gap = gaps[at] && `[${gaps[at]}. Take a screenshot to read it.]`;
    return [`[Page ${at + 1} of ${pages.length}]`, quoteOwnLines(words.trim()), gap].filter(Boolean).join("\n");
  });
  const body = parts.join("\n\n") || "[This PDF has no pages.]";
  pdfs.set(page.member, { loaderId: frame.loaderId, body });
  return body;
}
