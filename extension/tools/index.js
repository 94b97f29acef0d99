// The tools that this extension announces and runs.

import { Failure } from "../failure.js";
import { recordStill } from "../recording/film.js";
import { withPage } from "../tabs/page.js";
import { Args } from "./args.js";
import { batch } from "./batch.js";
import { chooseBrowser } from "./choose.js";
import { computer } from "./computer.js";
import { fileUpload, formInput, uploadImage } from "./form.js";
import { gifCreator } from "./gif.js";
import { readConsole, readNetwork } from "./logs.js";
import { navigate } from "./navigate.js";
import { find, readPage } from "./read.js";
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
  ["navigate", onPage(navigate, () => "navigate")],
  ["resize_window", onPage(resizeWindow)],
  ["computer", onPage(computer, (args) => args.string("action").replaceAll("_", " "))],
  ["form_input", onPage(formInput, () => "fill in")],
  ["file_upload", onPage(fileUpload, () => "upload")],
  ["upload_image", onPage(uploadImage, () => "upload")],
  ["javascript_tool", onPage(javascript)],
  ["get_page_text", onPage(pageText)],
  ["read_page", onPage(readPage)],
  ["find", onPage(find)],
  ["read_console_messages", onPage(readConsole)],
  ["read_network_requests", onPage(readNetwork)],
  ["gif_creator", onPage(gifCreator)],
  ["browser_batch", batch(runTool)],
  ["choose_browser", chooseBrowser],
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
 * @param {(args: Args) => string} [caption] For a tool that adds a frame to a recording. It names the kind
 *   of action and never its text, which may be a password.
 * @returns {Tool}
 */
function onPage(tool, caption) {
  return (call, args) =>
    withPage(call, args.tabId, async (page) => {
      const blocks = await tool(page, args);
      if (caption) await recordStill(page, caption(args));
      return blocks;
    });
}
