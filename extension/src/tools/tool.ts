// What a tool is, and what surrounds every tool that works on a page.

import { type DialogArguments, withDialogs } from "../action/dialogs.ts";
import { followingTargets } from "../action/resolve.ts";
import { recordStill } from "../recording/film.ts";
import type { Block } from "../result.ts";
import type { Call } from "../state/call.ts";
import { type Page, withPage } from "../tabs/page.ts";
import { needed } from "./args.ts";

export type Tool<N extends keyof ToolArguments> = (call: Call, args: ToolArguments[N]) => Promise<Block[]>;

export type PageTool<N extends keyof ToolArguments> = (page: Page, args: ToolArguments[N]) => Promise<Block[]>;

/**
 * @param caption For a tool that adds a frame to a recording. It names the kind of action and never its text, which may
 * be a password.
 */
export function onPage<A extends DialogArguments & { tabId?: number; action?: string }>(
  tool: (page: Page, args: A) => Promise<Block[]>,
  caption?: (args: A) => string,
) {
  return (call: Call, args: A) => {
    const work = async (page: Page) => {
      const blocks = await withDialogs(page, args.action === "dialog" ? {} : args, () =>
        followingTargets(page, () => tool(page, args)),
      );
      if (caption && !page.tab.dialog) await recordStill(page, caption(args));
      return blocks;
    };
    return withPage(call, needed(args, "tabId"), work, {
      needsPage: args.action !== "dialog" && args.action !== "wait",
    });
  };
}
