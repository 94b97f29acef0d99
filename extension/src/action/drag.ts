// Dragging, for pages that follow the mouse and for pages that use HTML drag and drop. The second kind would hand the
// drag to the window system, so it is intercepted and carried on here.

import type { Debuggee } from "../driver/debuggee.ts";
import { inEach } from "../driver/driver.ts";
import { PageElement } from "../driver/element.ts";
import type { Input } from "../driver/input.ts";
import { interceptDrags } from "../driver/pickers.ts";
import { BROKEN_OFF } from "../driver/trouble.ts";
import { Failure, ignore } from "../failure.ts";
import type { Point } from "../page/geometry.ts";
import type { Page } from "../tabs/page.ts";
import { inTab, reveal } from "./aim.ts";
import { answered, commit, release } from "./gate.ts";
import { commitCounted, commitMove, hold, letGo } from "./mouse.ts";
import { pressAt, pressOn } from "./pointer.ts";
import { Refusal, ready } from "./ready.ts";

export type Spot = { name: string; at: PageElement | Point };

const STEPS = 8;
/** Some pages take a press for a drag only once it has been held still. One that sets a timer for it gets longer. */
const [SHORTEST_HOLD_MS, LONGEST_HOLD_MS] = [350, 1500];
/** Far enough for a page to tell a drag from a click. */
const PICK_UP_PIXELS = 12;

export async function drag(page: Page, start: Spot, end: Spot, modifiers: number) {
  const { tab } = page;
  if (end.at instanceof PageElement) {
    await ready(end.at, end.name, { shown: true });
    // Scrolling would move what a coordinate stands for.
    if (start.at instanceof PageElement) await reveal(end.at);
  }
  /** Where the button went down, for as long as it is down. */
  let from: Point | undefined;
  const abandon = () => {
    const [point, data] = [from, tab.drag];
    from = tab.drag = undefined;
    if (point && data) release(page, (input) => input.drag({ type: "dragCancel", ...point, data })).catch(ignore);
    return point && letGo(page, point);
  };
  const send = (input: Input, point: Point) => {
    const handled = hold(input, point, modifiers);
    from = point;
    return handled;
  };
  const over = Promise.withResolvers();
  const press = { presses: 1, whole: false, send, holding: { letGo: abandon, over: over.promise } };

  tab.drag = undefined;
  await page.repeating(() => interceptDrags(page, true));
  try {
    const { losses } = tab;
    if (start.at instanceof PageElement) await pressOn(start.at, start.name, press);
    const { frame } = start.at instanceof PageElement ? start.at : await pressAt(page, start.at, start.name, press);
    await holdStill(page);
    const carried = new Carried(page, from as Point, modifiers);
    await carried.pickUp(await pointOf(end, false));
    // Picking a thing up can shift the page, so its goal is looked for again.
    const to = (await pointOf(end, false)) ?? (await pointOf(end, true));
    if (!to) throw new Failure(`${end.name} could not be brought into view. Drag to a coordinate instead.`);
    page.pointer.push(to);
    await carried.moveTo(to);
    // An HTML drag that begins between two holds goes to the window system, which ends it.
    if (tab.losses !== losses && !tab.drag && (await page.ask(frame, "countedInput"))?.pointercancel)
      throw new Failure(`Nothing was dropped. ${BROKEN_OFF}`);
    await carried.drop(() => (from = tab.drag = undefined));
  } finally {
    over.resolve(abandon());
    void interceptDrags(page, false).catch(ignore);
  }
}

async function holdStill(page: Page) {
  await page.call.sleep(SHORTEST_HOLD_MS);
  const look = () => inEach(page.frames, (frame) => page.ask(frame, "isScriptDue"));
  await page.call.poll(LONGEST_HOLD_MS - SHORTEST_HOLD_MS, look, (due) => !due.includes(true));
}

/** Where a spot is now, if it is in view. What is being dragged may lie over it. */
async function pointOf({ at, name }: Spot, scroll: boolean) {
  if (!(at instanceof PageElement)) return at;
  if (scroll) await reveal(at);
  const { fault, point } = await at.ask("middleOf", at.key);
  if (fault) throw new Refusal(name, fault);
  return point && (await inTab(at, point)).point;
}

/** The pointer with the button down. */
class Carried {
  #page;
  #at;
  #modifiers;
  #entered = false;

  constructor(page: Page, at: Point, modifiers: number) {
    this.#page = page;
    this.#at = at;
    this.#modifiers = modifiers;
  }

  async pickUp(toward: Point = { x: this.#at.x, y: this.#at.y + PICK_UP_PIXELS }) {
    const distance = Math.hypot(toward.x - this.#at.x, toward.y - this.#at.y);
    await this.#glide(toward, Math.min(1, PICK_UP_PIXELS / distance), 2);
    await this.#page.painted();
  }

  async moveTo(to: Point) {
    await this.#glide(to, 1, STEPS);
    // Pages often work out what is under the pointer a frame late, and act on that at the next move.
    await this.#page.painted();
    await this.#step(to);
  }

  /** @param released Called once nothing is left to undo. */
  async drop(released: () => void) {
    const [page, modifiers, data] = [this.#page, this.#modifiers, this.#page.tab.drag];
    if (data) await answered(commit(page, "press", this.#carrying("drop", data)));
    const event = { type: "mouseReleased", button: "left", buttons: 0, clickCount: 1 } as const;
    const send = (input: Input) => (released(), input.mouse({ ...event, ...this.#at, modifiers }));
    // Among several frames, the release may go to one that is not counting.
    await commitCounted(page, "press", send, "pointerup", page.frames.length === 1 ? page.frames : []);
  }

  /** @param share How much of the way to go. */
  async #glide(toward: Point, share: number, steps: number) {
    const { x, y } = this.#at;
    for (let step = 1; step <= steps; step++) {
      const part = (share * step) / steps;
      await this.#step({ x: x + (toward.x - x) * part, y: y + (toward.y - y) * part });
    }
  }

  async #step(point: Point) {
    const [page, modifiers, data] = [this.#page, this.#modifiers, this.#page.tab.drag];
    this.#at = point;
    if (!data) {
      const event = { type: "mouseMoved", ...point, button: "left", buttons: 1, modifiers } as const;
      return commitMove(page, (input) => input.mouse(event));
    }
    if (!this.#entered) await commitMove(page, this.#carrying("dragEnter", data));
    this.#entered = true;
    await commitMove(page, this.#carrying("dragOver", data));
  }

  #carrying(type: "dragEnter" | "dragOver" | "drop", data: NonNullable<Debuggee["drag"]>) {
    const event = { type, ...this.#at, data, modifiers: this.#modifiers };
    return (input: Input) => input.drag(event);
  }
}
