// Trusted pointer events, at points in the tab's viewport.

import { ignore } from "../failure.js";
import { holdBackMenu, scrollingEnded } from "../injected/view.js";

/**
 * @import {Page} from "../tabs/page.js"
 * @import {Point} from "../tabs/element.js"
 */

const DRAG_STEPS = 8;

/**
 * @param {Page} page
 * @param {Point} point
 * @param {number} modifiers
 */
export function move(page, point, modifiers) {
  return page.input("Input.dispatchMouseEvent", { type: "mouseMoved", ...point, modifiers });
}

/**
 * @param {Page} page
 * @param {Point} point
 * @param {{button: "left" | "right", count: number, modifiers: number}} how
 */
export async function click(page, point, { button, count, modifiers }) {
  if (button === "right") await Promise.all(page.frames.map((frame) => page.run(frame, holdBackMenu).catch(ignore)));
  // By itself a move waits for the next frame, and the press that follows sends it on at once. Where
  // several processes share the page, that frame is needed to find the right one.
  const moved = move(page, point, modifiers);
  if (page.tab.targets.size) await moved;
  for (let clickCount = 1; clickCount <= count; clickCount++) {
    const event = { ...point, button, clickCount, modifiers };
    const buttons = button === "left" ? 1 : 2;
    await Promise.all([moved, page.input("Input.dispatchMouseEvent", { type: "mousePressed", buttons, ...event })]);
    await page.input("Input.dispatchMouseEvent", { type: "mouseReleased", buttons: 0, ...event });
  }
}

/**
 * Serves pages that follow the mouse and pages that use HTML drag and drop. The second kind would hand the
 * drag to the window system, so it is intercepted and carried on here.
 * @param {Page} page
 * @param {Point} from
 * @param {Point} to
 * @param {number} modifiers
 */
export async function drag(page, from, to, modifiers) {
  const { tab } = page;
  const held = /** @type {const} */ ({ button: "left", buttons: 1, modifiers });
  const intercepted = () => tab.drag;
  tab.drag = undefined;
  await page.send("Input.setInterceptDrags", { enabled: true });
  try {
    await move(page, from, modifiers);
    await page.input("Input.dispatchMouseEvent", { type: "mousePressed", ...from, ...held, clickCount: 1 });
    for (let step = 1; step <= DRAG_STEPS && !intercepted(); step++) {
      const [x, y] = [from.x + ((to.x - from.x) * step) / DRAG_STEPS, from.y + ((to.y - from.y) * step) / DRAG_STEPS];
      await page.input("Input.dispatchMouseEvent", { type: "mouseMoved", x, y, ...held });
    }
    await page.painted();
    const data = intercepted();
    if (data) {
      for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
        await page.input("Input.dispatchDragEvent", { type, ...to, data, modifiers });
      }
    }
    await page.input("Input.dispatchMouseEvent", { type: "mouseReleased", ...to, ...held, buttons: 0, clickCount: 1 });
  } finally {
    void tab.send("Input.setInterceptDrags", { enabled: false }).catch(ignore);
  }
}

/**
 * @param {Page} page
 * @param {Point} point
 * @param {{deltaX: number, deltaY: number, modifiers: number}} turn
 */
export async function wheel(page, point, turn) {
  await move(page, point, turn.modifiers);
  await page.input("Input.dispatchMouseEvent", { type: "mouseWheel", ...point, ...turn });
  await page.run(page.top, scrollingEnded).catch(ignore);
}
