// The little that is done in a tab's pages with no debugger, by the content scripts in `page/content`.

import { ignore } from "../failure.ts";
import { within } from "../waiting.ts";

/** A page that hangs, or shows a dialog, runs the script later or never. */
const ANSWER_MS = 1000;

/** Runs a content script in every frame that an extension may enter, or in one. It never fails. */
export async function inEveryFrame(
  tabId: number,
  name: "park" | "let-go" | "stop" | "leave" | "follow" | "referrer-policy",
  frameId?: number,
) {
  const frames = frameId === undefined ? { allFrames: true } : { frameIds: [frameId] };
  const injection = { target: { tabId, ...frames }, files: [`content/${name}.js`], injectImmediately: true };
  await within(ANSWER_MS, chrome.scripting.executeScript(injection)).catch(ignore);
}
