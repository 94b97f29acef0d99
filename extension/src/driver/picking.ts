// Lets the person pick an element with the browser's own inspector, so that the page sees no click.

import type { Protocol } from "devtools-protocol";
import { ignore } from "../failure.ts";
import type { Target } from "./commands.ts";
import type { Debuggee } from "./debuggee.ts";

/** A node's number means something only in its process, so it comes with the documents that this held. */
export interface Picked {
  backendNodeId: number;
  loaderIds: string[];
}

const HIGHLIGHT = { contentColor: { r: 26, g: 95, b: 208, a: 0.3 } };
/** The inspector picks at the press, and must stay to keep the release from the page. */
const RELEASE_MS = 500;

/** Gives nothing if the person presses Escape, or `over` comes first. */
export async function pick(tab: Debuggee, over: AbortSignal, onReady: () => void): Promise<Picked | undefined> {
  const { promise, resolve } = Promise.withResolvers<{ backendNodeId: number; target: Target } | undefined>();
  const hear = ({ tabId, sessionId }: chrome.debugger.DebuggerSession, method: string, params?: object) => {
    if (tabId !== tab.tabId) return;
    if (method === "Overlay.inspectModeCanceled") resolve(undefined);
    if (method === "Overlay.inspectNodeRequested")
      resolve({ backendNodeId: Object(params).backendNodeId, target: sessionId });
  };
  const inEachProcess = (work: (target: Target) => Promise<unknown>) =>
    Promise.all([undefined, ...tab.targets.keys()].map((target) => work(target).catch(ignore)));
  const setMode = (mode: Protocol.Overlay.InspectMode, target: Target) =>
    tab.send("Overlay.setInspectMode", { mode, highlightConfig: HIGHLIGHT }, target);

  /** The mode ends with the debugger's hold, and a new page or frame starts without it. */
  let armedFor: string | undefined;
  const arm = () => {
    const state = [tab.losses, tab.main.commits, ...tab.targets.keys()].join();
    if (state === armedFor || over.aborted) return;
    armedFor = state;
    const armOne = (target: Target) =>
      Promise.all([
        tab.send("DOM.enable", {}, target),
        tab.send("Overlay.enable", undefined, target),
        setMode("searchForNode", target),
      ]);
    tab
      .attach()
      .then(() => inEachProcess(armOne))
      .then(onReady, () => resolve(undefined));
  };

  chrome.debugger.onEvent.addListener(hear);
  over.addEventListener("abort", () => resolve(undefined));
  if (over.aborted) resolve(undefined);
  const stopArming = tab.changed.listen(arm);
  arm();
  const node = await promise;
  stopArming();
  chrome.debugger.onEvent.removeListener(hear);
  const tree = node && (await tab.send("Page.getFrameTree", undefined, node.target).catch(ignore));
  if (node) await new Promise((done) => setTimeout(done, RELEASE_MS));
  void inEachProcess((target) =>
    Promise.all([
      setMode("none", target),
      tab.send("Overlay.disable", undefined, target),
      tab.send("DOM.disable", undefined, target),
    ]),
  );
  return node && tree && { backendNodeId: node.backendNodeId, loaderIds: loadersIn(tree.frameTree) };
}

function loadersIn({ frame, childFrames = [] }: Protocol.Page.FrameTree): string[] {
  return [frame.loaderId, ...childFrames.flatMap(loadersIn)];
}
