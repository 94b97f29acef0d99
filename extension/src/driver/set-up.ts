// What the debugger turns on in a tab each time that it attaches.

import { ignore } from "../failure.ts";
import type { Target } from "./commands.ts";
import type { Debuggee } from "./debuggee.ts";
import { PRINT_QUESTION } from "./dialogs.ts";
import type { Domain } from "./flood.ts";
import { callOf, sourceOf } from "./sources.ts";

/** The script context that shares a page's DOM, but not its variables. */
export const WORLD = "tabrelay";
/** The function by which a document tells what no event of the debugger does (`page/early.ts`). */
export const BINDING = "tabrelayTell";
/** Frames are set up before their scripts run. The browser then holds workers back too, until they are told to go on. */
const ATTACHED_TO = ["iframe", "worker", "worklet", "shared_storage_worklet", "auction_worklet"];
/** A page keeps the bodies of its responses for the debugger, up to these sizes. */
const BODY_LIMITS = { maxTotalBufferSize: 20_000_000, maxResourceBufferSize: 5_000_000, maxPostDataSize: 8192 };

/** A background tab paints nothing and loses clicks, unless it believes that it is focused and filmed. */
export async function keepPainting(tab: Debuggee) {
  await tab.send("Emulation.setFocusEmulationEnabled", { enabled: true });
  await tab.send("Page.startScreencast", {
    format: "jpeg",
    quality: 1,
    maxWidth: 16,
    maxHeight: 16,
    everyNthFrame: 1000,
  });
}

/** Sets up the tab's own process, or that of a frame in another. */
export async function setUp(tab: Debuggee, target: Target) {
  const inEachDocument = (source: string, worldName?: string): Promise<unknown> =>
    tab.send("Page.addScriptToEvaluateOnNewDocument", { source, worldName, runImmediately: true }, target);
  // The frames come first, so that old console messages, which are sent again, can be traced to a site.
  const [, { frameTree }] = await Promise.all([
    tab.send("Page.enable", {}, target),
    tab.send("Page.getFrameTree", undefined, target),
    inEachDocument(callOf("own-world/prompts", PRINT_QUESTION)),
    inEachDocument(callOf("own-world/announce")),
    inEachDocument(callOf("early"), WORLD),
    // Sending the library anew would take a tenth of a load's time. Frames in other processes are mostly never read.
    target === undefined && inEachDocument(`globalThis.tabrelayInstall = ${sourceOf("index")}`, WORLD),
    tab.fence.applyTo(target),
  ]);
  tab.frames.addTree(frameTree, target);
  if (target === undefined) tab.logs.loaded(frameTree.frame);
  await Promise.all([
    enable(tab, "Runtime", target),
    enable(tab, "Log", target),
    enable(tab, "Network", target),
    tab.send(
      "Target.setAutoAttach",
      {
        autoAttach: true,
        waitForDebuggerOnStart: true,
        flatten: true,
        filter: ATTACHED_TO.map((type) => ({ type })),
      },
      target,
    ),
  ]);
  await tab.emulator.applyTo(target).catch(ignore);
}

/** Starts one kind of event. */
export function enable(tab: Debuggee, domain: Domain, target: Target) {
  if (domain === "Network") return tab.send("Network.enable", BODY_LIMITS, target);
  if (domain === "Log") return tab.send("Log.enable", undefined, target);
  return Promise.all([
    tab.send("Runtime.enable", undefined, target),
    tab.send("Runtime.addBinding", { name: BINDING, executionContextName: WORLD }, target),
  ]);
}
