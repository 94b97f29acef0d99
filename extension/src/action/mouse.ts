// Trusted pointer events, at points in the tab's viewport.

import { inEach } from "../driver/driver.ts";
import type { Frame } from "../driver/frames.ts";
import type { Input } from "../driver/input.ts";
import { ignore } from "../failure.ts";
import type { Point } from "../page/geometry.ts";
import type { Page } from "../tabs/page.ts";
import { type Deed, answered, approach, commit, release } from "./gate.ts";

export type Click = { button: "left" | "right"; count: number; modifiers: number };

/** Moves the pointer as an action of its own. */
export function move(page: Page, point: Point, modifiers: number, deed: Deed = "move") {
  return answered(commit(page, deed, (input) => input.mouse({ type: "mouseMoved", ...point, modifiers })));
}

/**
 * Sends the move, the presses and the releases all at once. So the page has the least time to change between them,
 * no frame is waited for, and a call that ends meanwhile cannot leave the button down.
 */
export function click(input: Input, point: Point, { button, count, modifiers }: Click) {
  const sent = [input.mouse({ type: "mouseMoved", ...point, modifiers })];
  for (let clickCount = 1; clickCount <= count; clickCount++) {
    const event = { ...point, button, clickCount, modifiers };
    sent.push(
      input.mouse({ type: "mousePressed", buttons: button === "left" ? 1 : 2, ...event }),
      input.mouse({ type: "mouseReleased", buttons: 0, ...event }),
    );
  }
  return Promise.all(sent);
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

/** @param frames Those in which something may scroll. */
export async function wheel(
  page: Page,
  point: Point,
  turn: { deltaX: number; deltaY: number; modifiers: number },
  frames: Frame[],
) {
  await approach(page, point);
  await answered(commit(page, "scroll", (input) => input.mouse({ type: "mouseWheel", ...point, ...turn })));
  await inEach(frames, (frame) => page.ask(frame, "scrollingEnded"));
}
