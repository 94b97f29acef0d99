// Clicks and hovers that land on what was meant, or nowhere.

import { inEach } from "../driver/driver.ts";
import { PageElement } from "../driver/element.ts";
import { INPUT_BLOCKED } from "../driver/trouble.ts";
import { Failure, ignore } from "../failure.ts";
import type { Gesture, Verdict } from "../page/action/guard.ts";
import type { Fault } from "../page/action/target.ts";
import type { Point } from "../page/geometry.ts";
import type { Page } from "../tabs/page.ts";
import { aimAt } from "./aim.ts";
import { approach } from "./gate.ts";
import { type Press, guarding } from "./guarding.ts";
import { type Click, click, finishClick, move } from "./mouse.ts";
import { retry } from "./ready.ts";

/**
 * Waits for the element, and clicks it and nothing else.
 * @param name How the agent named it.
 * @returns A sentence to add, with a space before it, if the click took an unusual course.
 */
export async function clickOn(
  element: PageElement,
  name: string,
  { button = "left", count = 1, modifiers = 0 }: Partial<Click> = {},
): Promise<string> {
  const { fault } = await pressOn(element, name, await clicking(element.page, { button, count, modifiers }));
  if (!fault) return "";
  const became = fault.state === "stale" ? "left the page" : `became ${fault.state}`;
  return ` It ${became} as the button went down, so it got the press alone.`;
}

/** Clicks what is at a point, unless the pointer's arrival puts another control there. */
export async function clickAt(page: Page, point: Point, name: string, how: Click) {
  await pressAt(page, point, name, await clicking(page, how));
}

async function clicking(page: Page, how: Click): Promise<Press> {
  if (how.button === "right") await inEach(page.frames, (frame) => page.ask(frame, "holdBackMenu"));
  // A menu opens at the press of the right button, so its release is no longer the element's.
  const whole = how.button === "left";
  return {
    presses: how.count,
    whole,
    send: (input, point) => click(input, point, how),
    finish: (frame, point) => finishClick(page, frame, point, how),
  };
}

export async function pressOn(element: PageElement, name: string, press: Press) {
  const { page, frame } = element;
  const gesture = gestureOf(press, false);
  const isHolder = page.frames.length > 1 && (await element.ask("passesPressOn"));
  const others = isHolder ? [] : page.frames.filter(({ id }) => id !== frame.id);
  let verdict: Verdict = { stage: "unseen" };
  await guarding(page, frame, gesture, press, (deliver) =>
    aimAt(element, name, { enabled: true, gesture }, async (point) => {
      verdict = await deliver(point, others, !isHolder);
      return verdict.stage === "stopped" ? (verdict.fault ?? { state: "moving" }) : undefined;
    }),
  );
  if (verdict.stage === "cut") throw cutShort(name, verdict.fault);
  if (verdict.stage === "unseen") await explainUnseen(element, name);
  return verdict;
}

function gestureOf({ presses, whole, holding }: Press, bySpot: boolean): Gesture {
  return { id: crypto.randomUUID(), presses, whole: whole && !bySpot, held: holding !== undefined, bySpot };
}

/** Fails an action whose press the page was not seen to get, unless it could not have been. */
async function explainUnseen(element: PageElement, name: string) {
  // The browser's viewer covers the whole of a PDF's document, and takes its input.
  if (element.frame.mimeType === "application/pdf") return;
  if (await element.ask("passesPressOn").catch(ignore)) return;
  throw new Failure(`The press was sent, but the page was not seen to get it at ${name}. ${INPUT_BLOCKED}`);
}

/** @returns What was at the point. */
export async function pressAt(page: Page, point: Point, name: string, press: Press) {
  const gesture = gestureOf(press, true);
  if (page.tab.painted !== page.top.loaderId) await page.painted();
  // A scroll bar is no element.
  const element = (await PageElement.at(page, point).catch(ignore)) ?? (await rootOf(page));
  await guarding(page, element.frame, gesture, press, (deliver) =>
    retry(page, `The control at ${name}`, async () => {
      const { fault: unready, label, passesOn } = await element.ask("aimAtSpot", gesture);
      page.call.control = label;
      if (unready) return unready;
      // Where several processes share the page, a frame has to pass to find the right one.
      if (page.tab.targets.size) await approach(page, point);
      const { stage, fault } = await deliver(point, [], !passesOn);
      if (stage === "unseen") await explainUnseen(element, name);
      if (stage !== "stopped") return undefined;
      if (!fault?.detail) return { state: "moving" };
      throw new Failure(
        `As the pointer arrived, ${fault.detail} came to be at ${name}, so nothing was pressed. ` +
          "Repeat the action if that is what you mean, or else use a ref.",
      );
    }),
  );
  return element;
}

async function rootOf(page: Page) {
  const root = await PageElement.from(page, page.top, "rootElement");
  if (!root) throw new Failure("The page is empty. Use navigate to load one.");
  return root;
}

function cutShort(name: string, fault: Fault | undefined) {
  const why =
    fault?.state === "stale"
      ? fault.detail
      : fault?.state === "covered"
        ? `${fault.detail} came in the way.`
        : `It became ${fault?.state}.`;
  return new Failure(`${name} was pressed, but the page changed before the end, so the rest was held back. ${why}`);
}

/** Brings the pointer onto the element. What its arrival puts over the element is what hovering is for. */
export async function hoverOn(element: PageElement, name: string, modifiers: number) {
  const { page } = element;
  await aimAt(element, name, { enabled: false }, async (point) => {
    const before = await element.ask("placeInView");
    await move(page, point, modifiers);
    const isMissed = !(await element.ask("isHovered")) && before !== (await element.ask("placeInView"));
    if (!isMissed) page.pointer.push(point);
    return isMissed ? { state: "moving" } : undefined;
  });
}
