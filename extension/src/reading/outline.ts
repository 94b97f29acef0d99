// A page's outline, joined from those that the libraries in its frames give, as far as the session may read
// them. Only the lines that are asked for leave the page.

import type { Frame } from "../driver/frames.ts";
import { survey } from "../driver/survey.ts";
import { ignore } from "../failure.ts";
import type { ShownFrame } from "../page/view/gaps.ts";
import type { Page } from "../tabs/page.ts";
import { Caveats, FRAME_CHANGED, MOST_ELEMENTS, frameToRead } from "./caveats.ts";

/**
 * @param start A document, or the node in it that has this key.
 * @param wanted The lines after the first `skip`, until they overflow `room` characters.
 */
export async function readOutline(
  page: Page,
  start: { frame: Frame; key?: number },
  { interactiveOnly, depth, skip, room }: { interactiveOnly: boolean; depth: number; skip: number; room: number },
) {
  const lines: string[] = [];
  const caveats = new Caveats();
  let more = false;

  async function add(frame: Frame, level: number, key?: number) {
    await survey(page, frame, key);
    const options = { key, interactiveOnly, depth: Math.min(depth - level, 10_000), mostElements: MOST_ELEMENTS };
    let part = await page.ask(frame, "beginReading", options, {
      skip,
      room,
    });
    caveats.add(part.caveats);
    for (;;) {
      skip -= part.skipped;
      for (const line of part.lines) {
        lines.push("  ".repeat(level) + line);
        room -= 2 * level + line.length + 1;
      }
      if (part.frame && room >= 0 && level + part.frame.level < depth) await addFrame(part.frame, level);
      if (room < 0) more ||= !part.done || part.frame !== undefined;
      if (room < 0 || part.done) return;
      part = await page.ask(frame, "goOnReading", { skip, room });
    }
  }

  async function addFrame(owner: ShownFrame & { level: number; printed: boolean }, level: number) {
    const frame = frameToRead(page, owner);
    const place = lines.length - 1;
    const whyNot =
      typeof frame === "string" ? frame : await add(frame, level + owner.level).then(ignore, () => FRAME_CHANGED);
    page.check();
    if (!whyNot) return;
    if (interactiveOnly && !owner.printed) caveats.addUnreadFrame();
    if (!owner.printed) return;
    const remark = ` (${whyNot})`;
    lines[place] += remark;
    room -= remark.length;
  }

  await add(start.frame, 0, start.key);
  return { lines, more, notes: caveats.notes(page) };
}
