// Finding where the pointer meets an element, and waiting until there is such a place.

import { PageElement } from "../driver/element.ts";
import { ignore } from "../failure.ts";
import type { Aiming } from "../page/action/aim.ts";
import type { Gesture } from "../page/action/guard.ts";
import type { Fault } from "../page/action/target.ts";
import { type Point, outOfFrame } from "../page/geometry.ts";
import type { Page } from "../tabs/page.ts";
import { approach } from "./gate.ts";
import { Refusal, retry } from "./ready.ts";

const MOST_APPROACHES = 10;

/** What is still moving when the time is up gets this many tries as it is. */
const TRIES_IN_MOTION = 3;

/** Each step's wait for its page's first paint. */
const firstPaints = new WeakMap<Page, Promise<unknown>>();

/** Begins the wait for a new page's first paint, so that it passes while the element is being looked up. */
export function expectFirstPaint(page: Page) {
  if (page.tab.painted !== page.top.loaderId) firstPaints.set(page, page.painted().catch(ignore));
}

/** Scrolls the element into view, through every frame around it, and waits until it is on screen there. */
export async function reveal(element: PageElement) {
  if (!(await scrollTo(element))) throw new Refusal(element.ref ?? "The element", { state: "hidden" });
}

/** Gives false for an element that has no place to scroll to. */
async function scrollTo(element: PageElement) {
  const { page, frame } = element;
  const before = await element.ask("placeInView");
  if (!(await element.scrollIntoView())) return false;
  if (takesInputAtOnce(element) && before === (await element.ask("placeInView"))) return true;
  await page.painted(frame);
  if (frame.target !== undefined) await page.painted();
  return true;
}

/** The browser drops input until a page's first paint, and shares it among processes by the latest one. */
function takesInputAtOnce({ page, frame }: PageElement) {
  return frame.parentId === undefined && !page.tab.targets.size && page.tab.painted === frame.loaderId;
}

/** Where a point in the element's frame lies in the tab's viewport, and what covers the frame there. */
export async function inTab({ page, frame }: PageElement, inner: Point) {
  let point = inner;
  let obstacle: string | undefined;
  while (frame.parentId !== undefined) {
    const owner = await PageElement.holding(page, frame);
    point = outOfFrame(point, await owner.ask("frameMatrix"));
    obstacle ??= await owner.ask("obstacleAt", point);
    frame = owner.frame;
  }
  return { point, obstacle };
}

/**
 * Waits until the pointer can meet the element and no other control, and calls `use` with that point. If `use`
 * gives a fault, nothing has reached the page, and it aims again.
 * @param name How the agent named it.
 * @param needs With a gesture, the guard is set when `use` is called.
 */
export async function aimAt(
  element: PageElement,
  name: string,
  { enabled, gesture }: { enabled: boolean; gesture?: Gesture },
  use: (point: Point) => Promise<Fault | undefined>,
) {
  const { page, key } = element;
  let motion: Aiming["motion"] = "glance";
  let covers = 0;

  async function attempt(tries: number): Promise<Fault | undefined> {
    await firstPaints.get(page);
    const scrolls = tries > 0 || !takesInputAtOnce(element);
    if (scrolls) await scrollTo(element);
    const look = () => element.ask("aim", { key, enabled, motion, scrollsClear: tries === 1, gesture });
    let aimed = await look();
    const isOutOfView = "fault" in aimed && aimed.fault.state === "covered" && !aimed.middle;
    if (!scrolls && isOutOfView && (await scrollTo(element))) aimed = await look();
    // Where the page's listeners hear a press before the guard can stop it, what the pointer's arrival does is
    // looked at first.
    if (gesture && aimed.listensLate && "point" in aimed) {
      await approach(page, (await inTab(element, aimed.point)).point);
      const again = await look();
      const hasShifted = "point" in again && JSON.stringify(again.point) !== JSON.stringify(aimed.point);
      aimed = hasShifted && motion !== "ignore" ? { label: again.label, fault: { state: "moving" } } : again;
    }
    page.call.control = aimed.label;
    if (motion === "glance" && (tries > 0 || "point" in aimed || aimed.fault.state === "moving")) motion = "watch";

    if ("fault" in aimed) {
      // What covers it may be a tooltip that stays for as long as the pointer is where it was.
      if (aimed.middle && ++covers === 3) await approach(page, (await inTab(element, aimed.middle)).point);
      return aimed.fault;
    }
    const { point, obstacle } = await inTab(element, aimed.point);
    if (obstacle && tries >= 1) await element.ask("scrollToPlace", tries - 1);
    if (obstacle) return { state: "covered", detail: obstacle };
    await awaitRouting(element, point);
    return use(point);
  }

  try {
    await retry(page, name, attempt);
  } catch (error) {
    if (!(error instanceof Refusal) || error.fault.state !== "moving") throw error;
    motion = "ignore";
    let fault: Fault | undefined = error.fault;
    for (let tries = 0; tries < TRIES_IN_MOTION && /moving|covered/.test(fault?.state ?? ""); tries++)
      fault = await attempt(Infinity);
    if (fault) throw new Refusal(name, fault);
  }
}

/** The browser gives input to a process by the last picture that it drew, which can lag behind a scroll. */
async function awaitRouting(element: PageElement, point: Point) {
  for (let tries = 0; element.page.tab.targets.size && tries < MOST_APPROACHES; tries++) {
    await approach(element.page, point);
    if (await element.ask("frameIsHovered")) break;
    await element.page.painted();
  }
}
