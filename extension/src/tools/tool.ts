// What a tool is, and what surrounds every tool that works on a page.

import { type DialogArguments, withDialogs } from "../action/dialogs.ts";
import { followingTargets } from "../action/resolve.ts";
import { Failure } from "../failure.ts";
import { notePointed, noteSelected } from "../reading/shown.ts";
import { recordStill } from "../recording/film.ts";
import type { Block } from "../result.ts";
import type { Call } from "../state/call.ts";
import { type Page, withPage } from "../tabs/page.ts";
import { pointingIn } from "../tabs/pointing.ts";
import { needed } from "./args.ts";
import { approveUnnamed } from "./intent.ts";

export type Tool<N extends keyof ToolArguments> = (call: Call, args: ToolArguments[N]) => Promise<Block[]>;

export type PageTool<N extends keyof ToolArguments> = (page: Page, args: ToolArguments[N]) => Promise<Block[]>;

/** A reading also tells what the person has selected. */
export function onReading<A extends { tabId?: number }>(tool: (page: Page, args: A) => Promise<Block[]>) {
  return onPage<A>(async (page, args) => {
    const blocks = await tool(page, args);
    await noteSelected(page);
    return blocks;
  });
}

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
      if (pointingIn.has(page.tab.tabId))
        throw new Failure("The person is pointing at something in this tab. Call again in a moment, to learn what.");
      await approveUnnamed(page);
      const blocks = await withDialogs(page, args.action === "dialog" ? {} : args, () =>
        followingTargets(page, () => tool(page, args)),
      );
      if (!page.tab.dialog) await notePointed(page);
      if (caption && !page.tab.dialog) await recordStill(page, caption(args));
      return blocks;
    };
    return withPage(call, needed(args, "tabId"), work, {
      needsPage: args.action !== "dialog" && args.action !== "wait",
    });
  };
}
