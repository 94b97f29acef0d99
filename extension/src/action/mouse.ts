// Trusted pointer events, at points in the tab's viewport.

import { inEach } from "../driver/driver.ts";
import type { Frame } from "../driver/frames.ts";
import type { Input } from "../driver/input.ts";
import { BROKEN_OFF } from "../driver/trouble.ts";
import { Failure, ignore, messageOf } from "../failure.ts";
import type { InputCounts } from "../page/early.ts";
import type { Point } from "../page/geometry.ts";
import type { Page } from "../tabs/page.ts";
import { type Deed, answered, approach, commit, commitRest, release } from "./gate.ts";

export type Click = { button: "left" | "right"; count: number; modifiers: number };

const MOST_FINISHINGS = 10;

/** Moves the pointer as an action of its own. */
export function move(page: Page, point: Point, modifiers: number) {
  return commitMove(page, (input) => input.mouse({ type: "mouseMoved", ...point, modifiers }));
}

/** A move to where the pointer is already does nothing, so one that a lost hold has cut off is sent again. */
export function commitMove(page: Page, send: (input: Input) => Promise<unknown>) {
  return answered(commit(page, "move", send, { isStillWanted: () => true }));
}

/**
 * Sends the move, the presses and the releases all at once. So the page has the least time to change between them,
 * no frame is waited for, and a call that ends meanwhile cannot leave the button down.
 * @param made How many of the presses the page has had already.
 */
export function click(input: Input, point: Point, { button, count, modifiers }: Click, made = 0) {
  const sent = [input.mouse({ type: "mouseMoved", ...point, modifiers })];
  for (let clickCount = made + 1; clickCount <= count; clickCount++) {
    const event = { ...point, button, clickCount, modifiers };
    sent.push(
      input.mouse({ type: "mousePressed", buttons: button === "left" ? 1 : 2, ...event }),
      input.mouse({ type: "mouseReleased", buttons: 0, ...event }),
    );
  }
  return Promise.all(sent);
}

/** Sends what a lost hold has dropped of a click whose first press reached `frame`. */
export async function finishClick(page: Page, frame: Frame, point: Point, how: Click) {
  const { button, count, modifiers } = how;
  for (let attempt = 1; attempt <= MOST_FINISHINGS; attempt++) {
    const { pointerdown: made = 0, pointerup: ended = 0 } = (await page.tidy(frame, "countedInput")) ?? {};
    const { losses } = page.tab;
    const letUp = { type: "mouseReleased", ...point, button, buttons: 0, clickCount: made, modifiers } as const;
    try {
      if (ended < made) await release(page, ({ mouse }) => mouse(letUp));
      if (!made || made >= count) return;
      // The gate would send all of these again if the last was not taken, so it is not given their outcome.
      const { handled } = await commitRest(page, async (input) => ({ handled: click(input, point, how, made) }));
      return void (await handled);
    } catch (error) {
      if (!(await page.wasInterrupted(error, losses))) throw error;
    }
  }
  throw new Failure(BROKEN_OFF);
}

/** Moves the pointer and puts the left button down. The caller must see that it comes up again. */
export function hold(input: Input, point: Point, modifiers: number) {
  return Promise.all([
    input.mouse({ type: "mouseMoved", ...point, modifiers }),
    input.mouse({ type: "mousePressed", button: "left", buttons: 1, clickCount: 1, ...point, modifiers }),
  ]);
}

/**
 * Lets the left button up. The pointer first goes back to where it was pressed, so that what follows it is dropped
 * where it was. The guard stops the click that this would make.
 */
export function letGo(page: Page, from: Point) {
  const event = { ...from, button: "left" } as const;
  return release(page, ({ mouse }) =>
    Promise.all([
      mouse({ type: "mouseMoved", ...event, buttons: 1 }),
      mouse({ type: "mouseReleased", ...event, buttons: 0, clickCount: 0 }),
    ]),
  ).catch(ignore);
}

/** @param frames Those in which something may scroll, the innermost first. */
export async function wheel(
  page: Page,
  point: Point,
  turn: { deltaX: number; deltaY: number; modifiers: number },
  frames: Frame[],
) {
  await approach(page, point);
  const send = (input: Input) => input.mouse({ type: "mouseWheel", ...point, ...turn });
  await commitCounted(page, "scroll", send, "wheel", frames);
  await inEach(frames, (frame) => page.ask(frame, "scrollingEnded"));
}

/**
 * Commits an event that must arrive once. If a lost hold cuts it off, the page's count says whether it did.
 * @param frames All that could hear it, the innermost first. Each must be counting its input.
 */
export async function commitCounted(
  page: Page,
  deed: Deed,
  send: (input: Input) => Promise<unknown>,
  heardAs: keyof InputCounts,
  frames: Frame[],
) {
  let heard: (number | undefined)[] = [];
  const isStillWanted = async () => {
    // A page hears of the wheel with its next frame.
    const counts = await inEach(frames, (frame) => page.painted(frame).then(() => page.ask(frame, "countedInput")));
    heard = counts.map((one) => one && (one[heardAs] ?? 0));
    // The browser's viewer takes a PDF's input.
    return heard[0] === 0 && !heard.some(Boolean) && frames[0]?.mimeType !== "application/pdf";
  };
  await answered(commit(page, deed, send, { isStillWanted })).catch((error) => {
    if (messageOf(error) !== BROKEN_OFF || !heard.some(Boolean)) throw error;
  });
}
