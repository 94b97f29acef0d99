// What each of the debugger's events means for a tab.

import type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping.js";
import { awakeNow } from "../clock.ts";
import { ignore } from "../failure.ts";
import { isPdfViewer } from "../places.ts";
import { changed } from "../state/store.ts";
import type { Target } from "./commands.ts";
import type { Debuggee } from "./debuggee.ts";
import { dialogClosed, dialogOpened } from "./dialogs.ts";
import { downloadBegins } from "./downloads.ts";
import { NO_ORIGIN } from "./frames.ts";
import { BINDING, enable, setUp } from "./set-up.ts";
import { CRASHED } from "./trouble.ts";
import { workerAttached, workerDetached } from "./workers.ts";

export type Events = ProtocolMapping.Events;

const FILE_ASKED = "The page asked for a file. No picker was shown: use file_upload with the ref of what opened it.";
const LARGEST_KEPT_BODY = 200_000;

const HANDLERS: { [E in keyof Events]?: (tab: Debuggee, event: Events[E][0], target: Target) => unknown } = {
  "Target.attachedToTarget"(tab, event, target) {
    const { sessionId, targetInfo } = event;
    if (isPdfViewer(targetInfo.url)) tab.viewers.add(sessionId);
    else if (targetInfo.type === "iframe") tab.targets.set(sessionId, setUp(tab, sessionId).catch(ignore));
    else workerAttached(tab, event, target);
    // A frame's first requests are made before `setUp` has come to its mocks, and to its list of requests.
    if (tab.targets.has(sessionId) && tab.emulator.shapesNetwork)
      Promise.all([enable(tab, "Network", sessionId), tab.emulator.applyTo(sessionId)]).catch(ignore);
    // A frame or a worker waits for this, so that the scripts that `setUp` has just sent run before a frame's own.
    tab.send("Runtime.runIfWaitingForDebugger", undefined, sessionId).catch(ignore);
  },
  "Target.detachedFromTarget"(tab, { sessionId }) {
    if (workerDetached(tab, sessionId)) return;
    if (tab.targets.delete(sessionId)) tab.targetGoneAt = awakeNow();
    tab.viewers.delete(sessionId);
    tab.emulator.forget(sessionId);
    tab.fence.forget(sessionId);
    tab.worlds.clear();
    tab.frames.removeFrames(({ target }) => target === sessionId);
    tab.frames.removeContexts(({ target }) => target === sessionId);
  },
  "Inspector.targetCrashed"(tab, _, target) {
    if (target !== undefined) return void tab.targets.delete(target);
    tab.crashed = true;
    // An earlier crash is reported on attaching, and must not end the navigation that mends it.
    if (tab.frames.mainId) tab.interrupt?.(CRASHED);
  },

  "Page.frameNavigated"(tab, { frame }, target) {
    const isSameSite = tab.frames.get(frame.id)?.securityOrigin === frame.securityOrigin;
    tab.frames.add(frame, target);
    tab.logs.requests.abandon(frame.parentId === undefined ? undefined : frame.id);
    tab.worlds.delete(frame.id);
    tab.flood.navigated(target);
    if (!frame.unreachableUrl) tab.visits?.push(frame.url);
    if (frame.id !== tab.frames.mainId) return;
    tab.logs.loaded(frame);
    tab.prompts.navigated(isSameSite);
    tab.fence.navigated(frame);
    void tab.flood.resumeForCall();
    tab.worlds.clear();
    tab.awaitedPdfs.clear();
    tab.frames.removeFrames((other) => other.id !== frame.id && other.target === undefined);
    tab.main.commits += 1;
    tab.crashed = false;
    tab.painted = undefined;
  },
  "Page.frameDetached"(tab, { frameId }, target) {
    tab.logs.requests.abandon(frameId);
    tab.frames.removeFrames((frame) => frame.id === frameId && frame.target === target);
    tab.worlds.delete(frameId);
  },
  "Page.frameRequestedNavigation"(tab, { frameId, disposition, url }) {
    tab.prompts.loadAsked(url);
    if (frameId === tab.frames.mainId && disposition === "currentTab") {
      tab.main.loadAskedAt = awakeNow();
      tab.fence.isPagesLoad = true;
    }
  },
  "Page.navigatedWithinDocument"(tab, { frameId }) {
    if (frameId !== tab.frames.mainId) return;
    tab.main.commits += 1;
    tab.main.loadAskedAt = -Infinity;
  },
  "Page.frameStartedLoading"(tab, { frameId }) {
    if (frameId === tab.frames.mainId) Object.assign(tab.main, { loading: true, loadAskedAt: -Infinity });
  },
  "Page.frameStoppedLoading"(tab, { frameId }) {
    if (frameId !== tab.frames.mainId) return;
    Object.assign(tab.main, { loading: false, loadAskedAt: -Infinity });
    tab.main.stops += 1;
    tab.fence.stoppedLoading();
  },
  "Page.windowOpen"(tab, { userGesture }) {
    if (userGesture) tab.main.windowsOpened += 1;
  },
  "Page.screencastFrame": (tab, { sessionId }) => tab.send("Page.screencastFrameAck", { sessionId }).catch(ignore),
  "Page.javascriptDialogOpening": dialogOpened,
  "Page.javascriptDialogClosed": dialogClosed,
  "Page.downloadWillBegin": downloadBegins,
  "Page.fileChooserOpened"(tab, { frameId, backendNodeId }) {
    if (tab.onPicker && backendNodeId) tab.onPicker(frameId, backendNodeId);
    else tab.note(tab.prompts.pickerKeptShut() ?? FILE_ASKED);
  },
  "Debugger.paused": (tab) => (tab.pauses += 1),
  "Input.dragIntercepted": (tab, { data }) => (tab.drag = data),

  "Runtime.executionContextCreated"(tab, { context }, target) {
    tab.frames.addContext(context, target);
    // The browser's blocking has to know.
    if (context.origin === NO_ORIGIN && tab.fence.patterns.length && tab.frames.hasSandbox) changed.raise();
  },
  "Runtime.executionContextDestroyed"(tab, event) {
    const gone = tab.frames.removeContexts(({ uniqueId }) => uniqueId === event.executionContextUniqueId);
    for (const { frameId } of gone) tab.worlds.delete(frameId);
  },
  "Runtime.executionContextsCleared"(tab, _, target) {
    tab.frames.removeContexts((context) => context.target === target);
    tab.worlds.clear();
  },
  "Runtime.bindingCalled"(tab, { name, payload, executionContextId }, target) {
    const [news, change, kind] = name === BINDING ? payload.split(" ") : [];
    if (news === "download") tab.expectedDownload = "link";
    if (news === "prompt") tab.prompts.told(change, kind);
    if (news === "copied") tab.fence.copied(payload.slice(news.length));
    if (news === "called-off")
      void tab.fence.calledOff(
        JSON.parse(payload.slice(news.length)),
        tab.frames.frameOfContext(executionContextId, target),
      );
  },

  "Runtime.consoleAPICalled": (tab, event, target) =>
    tab.logs.logged(event, tab.frames.sourcesOfContext(event.executionContextId, target), target),
  "Runtime.exceptionThrown": (tab, event, target) =>
    tab.logs.thrown(event, tab.frames.sourcesOfContext(event.exceptionDetails.executionContextId, target), target),
  "Log.entryAdded"(tab, { entry }, target) {
    // A page repeats what its workers log, without the values.
    if (entry.source !== "worker") tab.logs.reported(entry, tab.frames.sourcesOfTarget(target), target);
  },

  "Network.requestWillBeSent"(tab, event, target) {
    const sources = event.type === "Document" ? [] : tab.frames.sourcesOfRequest(event.frameId, target);
    const request = tab.logs.requests.began(event, { sources, target, load: tab.logs.load });
    if (request) tab.traffic.began(request, awakeNow());
  },
  "Network.requestWillBeSentExtraInfo": (tab, event) => tab.logs.requests.sentOnWire(event),
  "Network.responseReceivedExtraInfo": (tab, event) => tab.logs.requests.receivedOnWire(event),
  "Network.responseReceived": (tab, { requestId, response, hasExtraInfo }) => {
    tab.logs.requests.answered(requestId, response, hasExtraInfo);
    tab.logs.requests.heardFrom(requestId, awakeNow());
  },
  "Network.dataReceived": (tab, { requestId }) => tab.logs.requests.heardFrom(requestId, awakeNow()),
  async "Network.loadingFinished"(tab, { requestId, encodedDataLength }, target) {
    const entry = tab.logs.requests.finished(requestId, target);
    // The page forgets its bodies when it is left, and an error's is the one that will be asked for.
    const isError = Number(entry?.status) >= 400 && ["Fetch", "XHR", "Document"].includes(entry?.type ?? "");
    if (!entry || !isError || encodedDataLength > LARGEST_KEPT_BODY) return;
    const body = await tab.send("Network.getResponseBody", { requestId }, target).catch(ignore);
    if (body && body.body.length <= LARGEST_KEPT_BODY) tab.logs.requests.keepBody(entry, body);
  },
  "Network.loadingFailed"(tab, event) {
    const entry = tab.logs.requests.failed(event);
    // A document that is answered with content and never shown is being saved.
    const isSaved = event.type === "Document" && event.errorText === "net::ERR_ABORTED" && entry?.status === "200";
    if (isSaved && !tab.frames.hasLoader(event.requestId)) tab.toldOfDownloads.expectedDownload = "response";
  },
};

export function handleEvent(tab: Debuggee, target: Target, method: string, params: unknown) {
  HANDLERS[method as keyof Events]?.(tab, params as never, target);
}
