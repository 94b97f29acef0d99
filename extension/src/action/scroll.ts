// Turning the wheel over the panel that is meant, and saying how far that moved.

import { inEach } from "../driver/driver.ts";
import { PageElement } from "../driver/element.ts";
import { ignore } from "../failure.ts";
import type { Axis, Travel } from "../page/action/scroll.ts";
import type { Point } from "../page/geometry.ts";
import type { Page } from "../tabs/page.ts";
import { aimAt, inTab } from "./aim.ts";
import type { Spot } from "./drag.ts";
import { wheel } from "./mouse.ts";
import { ready } from "./ready.ts";

export type Direction = keyof typeof DIRECTIONS;

const DIRECTIONS = {
  up: { axis: "y", sign: -1, end: "top" },
  down: { axis: "y", sign: 1, end: "bottom" },
  left: { axis: "x", sign: -1, end: "left end" },
  right: { axis: "x", sign: 1, end: "right end" },
} as const;

/** @returns A sentence about what moved. */
export async function scroll(
  page: Page,
  spot: Spot | undefined,
  { direction, pixels, modifiers }: { direction: Direction; pixels: number; modifiers: number },
): Promise<string> {
  const { axis, sign, end } = DIRECTIONS[direction];
  const point = await wheelPoint(page, spot, axis);
  page.pointer.push(point);
  // The browser picks the panel from the last picture that it drew.
  await page.painted();
  const frames = [];
  for (let element = await PageElement.at(page, point).catch(ignore); element;) {
    await element.ask("markPanels", axis);
    frames.push(element.frame);
    element = element.frame.parentId === undefined ? undefined : await PageElement.holding(page, element.frame);
  }
  const [deltaX, deltaY] = axis === "x" ? [sign * pixels, 0] : [0, sign * pixels];
  await wheel(page, point, { deltaX, deltaY, modifiers }, frames);

  const measured = await inEach(frames, async (frame) => {
    const whole = frame.parentId === undefined ? "page" : "frame";
    return (await page.ask(frame, "measurePanels")).map((one) => ({ ...one, panel: one.panel || whole }));
  });
  const travels = measured.flatMap((list) => list ?? []);
  const [innermost, moved] = [travels[0], travels.find(({ by }) => by)];
  if (!innermost) return "Nothing moved: nothing there has a scroll bar for that direction.";
  const isAtEnd = ({ at, most }: Travel) => (sign > 0 ? at >= most - 1 : at === 0);
  if (!moved) return `Nothing moved${isAtEnd(innermost) ? `: the ${innermost.panel} is at its ${end}` : ""}.`;
  const place = isAtEnd(moved) ? `its ${end}` : `${moved.at} of ${moved.most}`;
  const passed = moved !== innermost && isAtEnd(innermost) ? `The ${innermost.panel} is at its ${end}. ` : "";
  return `${passed}The ${moved.panel} moved ${Math.abs(moved.by)} pixels, to ${place}.`;
}

async function wheelPoint(page: Page, spot: Spot | undefined, axis: Axis): Promise<Point> {
  if (!spot) return page.ask(page.top, "wheelPointForPage", axis);
  const { at, name } = spot;
  if (!(at instanceof PageElement)) return at;
  await ready(at, name, { shown: true });
  const inner = await at.ask("wheelPointFor", axis);
  const found = inner && (await inTab(at, inner));
  if (found && !found.obstacle) return found.point;
  // Its frame is out of view, or something covers it and may yet go.
  const { promise, resolve } = Promise.withResolvers<Point>();
  await aimAt(at, name, { enabled: false }, async (point) => void resolve(point));
  return promise;
}
