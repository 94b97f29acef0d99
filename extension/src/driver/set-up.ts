// What the debugger turns on in a tab each time that it attaches.

import { rest } from "../clock.ts";
import { ignore } from "../failure.ts";
import { within } from "../waiting.ts";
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

const MOST_ASKINGS = 5;
const REST_MS = 10;
/** A frame that hangs is never set up. */
const SET_UP_MS = 200;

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
    tab.intercepts.pickers && tab.send("Page.setInterceptFileChooserDialog", { enabled: true }, target).catch(ignore),
    tab.intercepts.drags && target === undefined && tab.send("Input.setInterceptDrags", { enabled: true }),
  ]);
  tab.frames.addTree(frameTree, target);
  if (target === undefined) tab.logs.loaded(frameTree.frame);
  await Promise.all([
    enable(tab, "Runtime", target),
    enable(tab, "Log", target),
    enable(tab, "Network", target),
    attachToFramesIn(tab, target),
  ]);
  await tab.emulator.applyTo(target).catch(ignore);
}

function attachToFramesIn(tab: Debuggee, target: Target) {
  const filter = ATTACHED_TO.map((type) => ({ type }));
  const request = { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter };
  return tab.send("Target.setAutoAttach", request, target);
}

/**
 * The browser passes over a frame in another process while that holds an extension's frame, and does not come back to it
 * once that has been parked. So it is asked again, until the debugger has as many frames as the browser.
 */
export async function reachAllFrames(tab: Debuggee) {
  const settingUp = async () => {
    for (const done of tab.targets.values()) await done;
  };
  for (let attempt = 1; attempt <= MOST_ASKINGS; attempt++) {
    await within(SET_UP_MS, settingUp());
    if (!(await lacksFrames(tab))) return;
    await rest(attempt * REST_MS);
    const asking = [undefined, ...tab.targets.keys()].map((target) => attachToFramesIn(tab, target).catch(ignore));
    await within(SET_UP_MS, Promise.all(asking));
  }
}

/** Whether the browser has frames with pages in them that the debugger has not. */
export async function lacksFrames(tab: Debuggee) {
  const count = (frames: { url: string }[]) => frames.filter(({ url }) => url.startsWith("http")).length;
  const all = (await chrome.webNavigation.getAllFrames({ tabId: tab.tabId })) ?? [];
  const shown = all.filter(({ documentLifecycle, errorOccurred }) => documentLifecycle === "active" && !errorOccurred);
  const reached = tab.frames.all();
  // The viewer of a PDF has a frame that is left alone.
  return count(reached) < count(shown) && !reached.some(({ mimeType }) => mimeType === "application/pdf");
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
