// `resize_window`: sets the size of a tab's viewport.

import { commit } from "../action/gate.ts";
import { type Block, text } from "../result.ts";
import { saveSessions } from "../state/sessions.ts";
import type { Page } from "../tabs/page.ts";
import { between } from "./args.ts";

/** The window is the person's, and other sessions' tabs are in it, so only this tab's viewport changes. */
export async function resizeWindow(page: Page, args: ToolArguments["resize_window"]): Promise<Block[]> {
  const [width, height] = [
    Math.round(between(args, "width", 100, 7680)),
    Math.round(between(args, "height", 100, 4320)),
  ];
  await page.admit("top");
  await commit(page, "setting", () => {
    Object.assign(page.member, { viewport: { width, height }, shotScale: undefined });
    return Promise.all([saveSessions(), page.attach()]);
  });
  await page.painted();
  return [text(`The tab's viewport is now ${width}x${height}.`)];
}
