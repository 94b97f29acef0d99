// The tools that this extension announces and runs.

import { Failure } from "../failure.js";
import { withPage } from "../tabs/page.js";
import { Args } from "./args.js";
import { computer } from "./computer.js";
import { navigate } from "./navigate.js";
import { javascript } from "./script.js";
import { resizeWindow, tabsClose, tabsContext, tabsCreate } from "./tabs.js";
import { pageText } from "./text.js";

/**
 * @import {Call} from "../host/call.js"
 * @import {Block} from "./result.js"
 * @typedef {(call: Call, args: Args) => Promise<Block[]>} Tool
 * @typedef {(page: import("../tabs/page.js").Page, args: Args) => Promise<Block[]>} PageTool
 */

/** @type {Map<string, Tool>} */
export const TOOLS = new Map([
  ["tabs_context_mcp", tabsContext],
  ["tabs_create_mcp", tabsCreate],
  ["tabs_close_mcp", tabsClose],
  ["navigate", onPage(navigate)],
  ["resize_window", onPage(resizeWindow)],
  ["computer", onPage(computer)],
  ["javascript_tool", onPage(javascript)],
  ["get_page_text", onPage(pageText)],
]);

/**
 * @param {Call} call
 * @param {unknown} name
 * @param {unknown} args
 */
export async function runTool(call, name, args) {
  call.check();
  const tool = TOOLS.get(String(name));
  if (!tool) throw new Failure(`This browser lacks the tool ${name}. It has ${[...TOOLS.keys()].join(", ")}.`);
  return tool(call, new Args(args));
}

/**
 * @param {PageTool} tool
 * @returns {Tool}
 */
function onPage(tool) {
  return (call, args) => withPage(call, args.tabId, (page) => tool(page, args));
}
