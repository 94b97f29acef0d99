// Telling a page that is stopped in the person's DevTools from one that is slow. A stopped page still answers the
// debugger, but runs none of its tasks.

import { ignore } from "../failure.ts";
import { within } from "../waiting.ts";
import type { Debuggee } from "./debuggee.ts";

const ANSWER_MS = 300;

export async function isAtBreakpoint(tab: Debuggee) {
  const top = tab.frames.get(tab.frames.mainId);
  if (!top || !tab.isHeld || tab.dialog || !(await within(ANSWER_MS, tab.ping()))) return false;
  const task = { expression: "scheduler.postTask(() => 0)", contextId: await tab.worldOf(top), awaitPromise: true };
  if (await within(ANSWER_MS, tab.send("Runtime.evaluate", task))) return false;
  // Listening for pauses slows a page's scripts, so it is done only for this last check. A pause that is under way is
  // reported before the answer.
  const { pauses } = tab;
  const listening = tab.send("Debugger.enable", { maxScriptsCacheSize: 0 });
  void tab.send("Debugger.disable").catch(ignore);
  await listening;
  return tab.pauses > pauses;
}
