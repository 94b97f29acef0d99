// A page's outline, joined from those that the libraries in its frames give, as far as the session may read
// them. Only the lines that are asked for leave the page.

import type { Frame } from "../driver/frames.ts";
import { survey } from "../driver/survey.ts";
import { ignore } from "../failure.ts";
import type { Queries } from "../page/index.ts";
import type { ShownFrame } from "../page/view/gaps.ts";
import type { Page } from "../tabs/page.ts";
import { Caveats, FRAME_CHANGED, MOST_ELEMENTS, frameToRead } from "./caveats.ts";

/** `skip` and `room`: the lines after the first `skip`, until they overflow `room` characters. */
type Wanted = { interactiveOnly: boolean; depth: number; skip: number; room: number };

type Part = ReturnType<Queries["beginReading"]>;

/** What each step has asked for ahead: the loader of the document that was surveyed, and its first lines if they hold. */
const begun = new WeakMap<Page, Promise<{ loaderId: string; part: Part | undefined } | undefined>>();

function optionsFor({ interactiveOnly, depth }: Wanted, level: number, key?: number) {
  return { key, interactiveOnly, depth: Math.min(depth - level, 10_000), mostElements: MOST_ELEMENTS };
}

/** Begins to read a tab's only document while the step is still being admitted, which saves a small page two waits. */
export function expectOutline(page: Page, wanted: Wanted) {
  const { frames, isHeld, main, fence } = page.tab;
  const [top, other] = frames.all();
  if (!top || other || !isHeld || main.loading || fence.waiting || !page.mayRead(top)) return;
  const asking = Promise.all([survey(page, top), page.ask(top, "beginReadingAhead", optionsFor(wanted, 0), wanted)]);
  const { loaderId } = top;
  begun.set(
    page,
    asking.then(([isAsBefore, part]) => ({ loaderId, part: isAsBefore ? part : undefined }), ignore),
  );
}

/** @param start A document, or the node in it that has this key. */
export async function readOutline(page: Page, start: { frame: Frame; key?: number }, wanted: Wanted) {
  const { interactiveOnly, depth } = wanted;
  let { skip, room } = wanted;
  const lines: string[] = [];
  const caveats = new Caveats();
  let [more, mayOfferTools] = [false, false];
  const ahead = await begun.get(page);
  begun.delete(page);

  async function add(frame: Frame, level: number, key?: number) {
    const early = page.frames.length === 1 && ahead?.loaderId === frame.loaderId ? ahead : undefined;
    if (!early) await survey(page, frame, key);
    let part = early?.part ?? (await page.ask(frame, "beginReading", optionsFor(wanted, level, key), { skip, room }));
    mayOfferTools ||= part.mayOfferTools;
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
  return { lines, more, mayOfferTools, notes: caveats.notes(page) };
}
