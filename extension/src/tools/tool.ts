// What a tool is, and what surrounds every tool that works on a page.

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
export function onPage<A extends { tabId?: number; dialog?: string; dialog_text?: string }>(
  tool: (page: Page, args: A) => Promise<Block[]>,
  caption?: (args: A) => string,
): (call: Call, args: A) => Promise<Block[]> {
  return (call, args) =>
    withPage(call, needed(args, "tabId"), async (page) => {
      page.tab.dialogAnswer = dialogAnswerOf(args);
      const blocks = await tool(page, args);
      if (caption) await recordStill(page, caption(args));
      return blocks;
    });
}

/** A text for a prompt means yes, unless the call says no. */
function dialogAnswerOf(args: { dialog?: string; dialog_text?: string }) {
  if (args.dialog === "dismiss") return undefined;
  const text = args.dialog_text;
  return args.dialog === "accept" || text !== undefined ? { text } : undefined;
}
