// `read_page`: the page's outline, with refs that the other tools accept. Its `offset` counts lines, so that it does
// not depend on the numbers that refs happen to have.

import { Changes } from "../action/changes.ts";
import { resolve } from "../action/resolve.ts";
import { PageElement } from "../driver/element.ts";
import { Failure } from "../failure.ts";
import { expectOutline, readOutline } from "../reading/outline.ts";
import { toolsNote } from "../reading/page-tools.ts";
import { NOTES_CHARS, fitting, wholeNumber } from "../reading/paging.ts";
import { type Block, MOST_CHARS, roomTaken, text } from "../result.ts";
import type { Page } from "../tabs/page.ts";

export async function readPage(page: Page, args: ToolArguments["read_page"]): Promise<Block[]> {
  if (page.call.wantsListing) return [text(await page.read("text", () => Changes.listing(page)))];
  const interactiveOnly = args.filter === "interactive";
  const depth = Math.max(args.depth ?? Infinity, 1);
  const skip = wholeNumber(args.offset);
  const asked = args.max_chars;
  const room = Math.max(1, Math.min(asked ?? page.call.room - NOTES_CHARS, MOST_CHARS));
  const ref = args.ref_id;
  const wanted = { interactiveOnly, depth, skip, room };
  if (!ref) expectOutline(page, wanted);
  const { lines, more, notes } = await page.read("text", async () => {
    const start = ref ? await resolve(page, ref, "look") : { frame: page.top };
    const outline = await readOutline(page, start, wanted);
    const offer = outline.mayOfferTools && !ref && !skip ? await toolsNote(page) : [];
    if (start instanceof PageElement && !outline.lines.length && !(await start.ask("isShown"))) {
      throw new Failure(`${ref} is hidden now. Call read_page without ref_id for what is shown.`);
    }
    return { ...outline, notes: [...outline.notes, ...offer] };
  });

  const shown = fitting(lines, room, (line) => (asked === undefined ? roomTaken(page.call, line) : line.length));
  if (more || shown.length < lines.length) {
    const next = skip + shown.length;
    notes.push(`[Cut at ${room} characters. Go on with offset: ${next}. Or narrow it with filter, depth or ref_id.]`);
  }
  const empty = skip
    ? `[Nothing is at offset ${skip}: the outline ends before it.]`
    : `The page has no ${interactiveOnly ? "interactive elements" : "content"}.`;
  return [text([...(shown.length ? shown : [empty]), ...notes].join("\n"))];
}
