// The debugger's hold on one tab, and what its events have said. It attaches at a tab's first call and
// lets go when the tab has been idle for a while.
//
// The browser itself ends the hold whenever its PDF viewer or another extension's frame loads in the tab. It allows a
// new one at once, or once that frame has been parked. So a lost hold is taken again, and only if that fails has the
// tab gone.

import type { Protocol } from "devtools-protocol";
import { afterAwake } from "../clock.ts";
import { DETACHED, Failure, ignore, messageOf } from "../failure.ts";
import { STOP_EVENT } from "../page/own-world/events.ts";
import { AddressSecrets, type Masker, maskerOf } from "../secrets.ts";
import { ownerOf } from "../state/sessions.ts";
import { settings } from "../state/settings.ts";
import { changed } from "../state/store.ts";
import { Signal, Turns, within } from "../waiting.ts";
import { AgentsInput } from "./agents-input.ts";
import type { AskingCommand, ParamsOf, ResultOf, Target } from "./commands.ts";
import { inEveryFrame } from "./content.ts";
import {
  type Dialog,
  PRINT_QUESTION,
  UNANSWERED_MS,
  awaitsAgent,
  dialogClosed,
  dismissDialog,
  isLookedAt,
} from "./dialogs.ts";
import { Emulator } from "./emulation.ts";
import { BINDING, handleEvent } from "./events.ts";
import { Fence } from "./fence.ts";
import { type Domain, FloodLimit } from "./flood.ts";
import { type Frame, FrameTable } from "./frames.ts";
import { Logs } from "./logs.ts";
import { endDelays } from "./mocks.ts";
import { Prompts } from "./prompts.ts";
import { callOf } from "./sources.ts";
import { Traffic } from "./traffic.ts";
import { BROKEN_OFF, CRASHED, FOREIGN_FRAME, refusalOf } from "./trouble.ts";

/** Its `text` is shown only to a session that may use all its `sources`. */
export type Note = { text: string; sources: string[]; otherwise?: string; subject?: object };

/**
 * A page that is being left has this long to show that it is alive. If it does not, the debugger lets go
 * first: while one is attached, the browser waits for ever for a hung page's "Leave site?".
 */
export const ALIVE_MS = 5000;
/** The script context that shares a page's DOM, but not its variables. */
export const WORLD = "tabrelay";
/** What a command fails with when the hold ends after the browser has taken it, and when it had ended before. */
export const CUT_OFF = /Detached while/;
export const NOT_TAKEN = /not attached|different extension/;
export const HOLD_LOST = new RegExp(`${CUT_OFF.source}|${NOT_TAKEN.source}`);
const MOST_NOTES = 10;
const MOST_ATTACH_ATTEMPTS = 10;
const PARKING_REST_MS = 5;
const TIDY_MS = 1000;
/** A page that does not hear of a stop in this time is kept busy by the script. */
const BUSY_MS = 300;
/** Frames are set up before their scripts run. The browser then holds workers back too, until they are told to go on. */
const ATTACHED_TO = ["iframe", "worker", "worklet", "shared_storage_worklet", "auction_worklet"];
/** A page keeps the bodies of its responses for the debugger, up to these sizes. */
const BODY_LIMITS = { maxTotalBufferSize: 20_000_000, maxResourceBufferSize: 5_000_000, maxPostDataSize: 8192 };

/** Raised when the person presses "Cancel" on the browser's debugging bar. */
export const cancelledByPerson = new Signal();

const debuggees: Map<number, Debuggee> = new Map();
/** Tabs that showed a warning when the debugger let go, which the browser then refuses. */
const stillHeld: Set<number> = new Set();

export class Debuggee {
  readonly tabId;
  #attached: Promise<void> | undefined;
  #attaching = false;
  #dropped = false;
  #idle = 0;
  /** The debugger stays until a stop has reached the page. */
  #stopping: Promise<unknown> | undefined;
  turns = new Turns();
  /** Raised after every event. */
  changed = new Signal();

  frames = new FrameTable();
  logs: Logs = new Logs(this);
  traffic = new Traffic(this.logs.requests);
  passwords = new AddressSecrets(() => this.masker);
  agentsInput = new AgentsInput();
  fence: Fence = new Fence(this, WORLD);
  flood: FloodLimit = new FloodLimit(this);
  emulator: Emulator = new Emulator(this);
  prompts: Prompts = new Prompts(this);
  /** The frames in other processes, each with the promise that it has been set up. */
  targets: Map<string, Promise<unknown>> = new Map();
  /** The address of each dedicated worker and worklet, by its debugger session. */
  workers: Map<string, string> = new Map();
  /** The debugger sessions of the PDF viewers, which are the browser's and are left alone. */
  viewers: Set<string> = new Set();
  /** The loaders of the PDFs whose viewers have been waited for. */
  awaitedPdfs: Set<string> = new Set();
  /** For each frame, the context of `WORLD` in its present document. */
  worlds: Map<string, Promise<number>> = new Map();
  notes: Note[] = [];
  /** Every URL that a frame has shown since the running call was last admitted. Unset between calls. */
  visits: string[] | undefined;
  /** Ends the running call. */
  interrupt: ((reason: string) => void) | undefined;
  /** Set by a call that can report the tab's closing itself. It is then told, and not ended. */
  onClosed: (() => void) | undefined;
  /** How often the hold has ended. */
  losses = 0;
  /** A lost hold is being taken again. */
  regaining: Promise<void> | undefined;
  /** A tab that this one opened is joining the session. */
  joining: Promise<unknown> | undefined;
  /** The tab whose page opened this one. */
  opener: Debuggee | undefined;
  hasShownPage = false;
  /** What says that a download is about to begin. */
  expectedDownload: "link" | "response" | undefined;
  drag: Protocol.Input.DragData | undefined;
  dialog: Dialog | undefined;
  /** Set by a running call that decides itself what becomes of a question that the page asks. */
  onQuestion: ((dialog: Dialog) => void) | undefined;
  /** Whether "Leave site?" is answered with yes. */
  mayLeave = false;
  /** tabrelay is closing the tab, so "Leave site?" is not the person's to answer. */
  isClosing = false;
  /** When the page last asked an agent "Leave site?". */
  askedToLeaveAt = -Infinity;
  /** Set while the running call has files for a picker, and told of the input that opens one. */
  onPicker: ((frameId: string, backendNodeId: number) => void) | undefined;
  /** The addresses at which agents' scripts may have left work under way. */
  scriptedSources: Set<string> = new Set();
  /** The person has been asked to do something in the tab, and no call has used it since. */
  isWithPerson = false;
  /** Whether other extensions' frames may have been parked under the present hold. */
  #hasParked = false;
  /** How often the page has been reported as stopped at a breakpoint. */
  pauses = 0;
  crashed = false;
  /** Why the main frame shows an error page. */
  loadError: string | undefined;
  /** Whether the latest request for a sign-in to load the tab's page came from a proxy. */
  proxyAsked = false;
  /** The loader of the main frame's document, once that has been seen to paint. */
  painted: string | undefined;
  /** The main frame's state, and counts of what has happened to it. */
  main = {
    loading: false,
    /** When the page asked for a load that has not begun yet. */
    loadAskedAt: -Infinity,
    commits: 0,
    stops: 0,
    refusalsToLeave: 0,
    windowsOpened: 0,
  };

  constructor(tabId: number) {
    this.tabId = tabId;
  }

  get isHeld() {
    return this.#attached !== undefined;
  }

  /** The masker of the tab's session. */
  get masker(): Masker {
    return maskerOf(ownerOf(this.tabId)?.session ?? this);
  }

  /** Whether a note is about to be added. */
  get expectsNote() {
    return this.expectedDownload !== undefined;
  }

  /** A tab that is opened for a download closes at once, so its opener gets the report. */
  get toldOfDownloads(): Debuggee {
    return this.opener && !this.hasShownPage ? this.opener : this;
  }

  send<M extends AskingCommand>(method: M, params?: ParamsOf<M>, target?: Target) {
    const debuggee = { tabId: this.tabId, sessionId: target };
    return chrome.debugger.sendCommand(debuggee, method, { ...params }) as Promise<ResultOf<M>>;
  }

  /** A script context in `frame` that shares the page's DOM, but that its scripts cannot tamper with. */
  worldOf({ id, target }: Frame) {
    const known = this.worlds.get(id);
    if (known) return known;
    const made = this.send("Page.createIsolatedWorld", { frameId: id, worldName: WORLD }, target).then(
      ({ executionContextId }) => executionContextId,
    );
    this.worlds.set(id, made);
    made.catch(() => this.worlds.get(id) === made && this.worlds.delete(id));
    return made;
  }

  /** Resolves once the page has answered, which a hung page never does. */
  attach({ wasLost = false } = {}) {
    if (this.#dropped) return Promise.reject(new Failure(DETACHED));
    if (this.#attached) return this.#attached;
    this.#attaching = true;
    const attaching: Promise<void> = this.#attach(() => this.#attached === attaching, wasLost).then(
      () => {
        if (this.#attached === attaching) this.#attaching = false;
      },
      async (error) => {
        if (this.#attached === attaching) await this.detach();
        throw error;
      },
    );
    return (this.#attached = attaching);
  }

  /** Resolves when the page next answers. */
  async ping() {
    if (this.crashed) throw new Failure(CRASHED);
    await this.attach();
    await this.send("Page.getFrameTree");
  }

  /** @param isWanted False once the debugger has been told to let go. */
  async #attach(isWanted: () => boolean, wasLost: boolean) {
    const debuggee = { tabId: this.tabId };
    for (let attempt = 1; ; attempt++) {
      if (wasLost || attempt > 1) {
        await this.#parkForeignFrames(attempt - 1);
        if (!isWanted()) throw new Failure(DETACHED);
      }
      const { losses } = this;
      let refusal: unknown = new Failure(BROKEN_OFF);
      try {
        await chrome.debugger.attach(debuggee, "1.3").catch(async (error) => {
          // The browser says this only of a hold that is this extension's own.
          if (!/already attached/.test(messageOf(error)) || !isWanted()) throw error;
          await chrome.debugger.detach(debuggee);
          await chrome.debugger.attach(debuggee, "1.3");
        });
        stillHeld.delete(this.tabId);
        await this.send("Inspector.enable");
        if (this.crashed) throw new Failure(CRASHED);
        await this.setUp(undefined);
        await this.keepPainting();
        if (losses === this.losses) return;
      } catch (error) {
        if (!HOLD_LOST.test(messageOf(error))) throw error;
        if (FOREIGN_FRAME.test(messageOf(error))) refusal = error;
      }
      if (!isWanted()) throw new Failure(DETACHED);
      if (attempt === MOST_ATTACH_ATTEMPTS) throw refusal;
      this.#forgetHold();
    }
  }

  /**
   * Between calls the person may be using their password manager, in a tab that they look at or were asked to use.
   * @param failures The browser takes a moment to see that a frame has gone, so each attempt rests longer.
   */
  async #parkForeignFrames(failures: number) {
    if (!this.interrupt && (this.isWithPerson || (await isLookedAt(this.tabId)))) return;
    this.#hasParked = true;
    await inEveryFrame(this.tabId, "park");
    if (failures) await new Promise<void>((resolve) => afterAwake(failures ** 2 * PARKING_REST_MS, resolve));
  }

  /** Gives other extensions their frames back, which the debugger's hold cannot outlast. */
  async handToPerson() {
    this.isWithPerson = true;
    if (this.#hasParked) await this.detach();
  }

  /**
   * Stops all that agents' scripts have under way in the tab.
   * @param options `isRunning`: a script has not ended, and may be keeping the page too busy to hear of the stop.
   */
  stopScripts({ isRunning = false } = {}) {
    this.scriptedSources.clear();
    const stop = async () => {
      // A blank page takes no content script, and an idle tab has no debugger.
      const expression = `dispatchEvent(new Event("${STOP_EVENT}"))`;
      const tell = () => this.send("Runtime.evaluate", { expression }).catch(ignore);
      const heardInFrames = inEveryFrame(this.tabId, "stop");
      // What is ended is the code that runs now or next, which may be the telling itself.
      if (!(await within(BUSY_MS, tell())) && isRunning)
        await within(TIDY_MS, this.send("Runtime.terminateExecution").then(tell, ignore));
      await heardInFrames;
    };
    return (this.#stopping = Promise.all([this.#stopping, stop()]));
  }

  /** A background tab paints nothing and loses clicks, unless it believes that it is focused and filmed. */
  async keepPainting() {
    await this.send("Emulation.setFocusEmulationEnabled", { enabled: true });
    await this.send("Page.startScreencast", {
      format: "jpeg",
      quality: 1,
      maxWidth: 16,
      maxHeight: 16,
      everyNthFrame: 1000,
    });
  }

  async setUp(target: Target) {
    const inEachDocument = (source: string, worldName?: string): Promise<unknown> =>
      this.send("Page.addScriptToEvaluateOnNewDocument", { source, worldName, runImmediately: true }, target);
    // The frames come first, so that old console messages, which are sent again, can be traced to a site.
    const [, { frameTree }] = await Promise.all([
      this.send("Page.enable", {}, target),
      this.send("Page.getFrameTree", undefined, target),
      inEachDocument(callOf("own-world/prompts", PRINT_QUESTION)),
      inEachDocument(callOf("own-world/announce")),
      inEachDocument(callOf("early"), WORLD),
      this.fence.applyTo(target),
    ]);
    this.frames.addTree(frameTree, target);
    if (target === undefined) this.logs.loaded(frameTree.frame);
    await Promise.all([
      this.enable("Runtime", target),
      this.enable("Log", target),
      this.enable("Network", target),
      this.send(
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
    await this.emulator.applyTo(target).catch(ignore);
  }

  /** Starts one kind of event. */
  enable(domain: Domain, target: Target) {
    if (domain === "Network") return this.send("Network.enable", BODY_LIMITS, target);
    if (domain === "Log") return this.send("Log.enable", undefined, target);
    return Promise.all([
      this.send("Runtime.enable", undefined, target),
      this.send("Runtime.addBinding", { name: BINDING, executionContextName: WORLD }, target),
    ]);
  }

  async detach() {
    // A tab that has left its session may have another owner by now, whose hold this would end.
    if (this.#dropped) return;
    const answering = endDelays(this);
    if (answering) await within(TIDY_MS, answering);
    void this.fence.cancelWaiting();
    this.#letGo();
    await chrome.debugger.detach({ tabId: this.tabId }).catch((error) => {
      if (/Cannot (attach|access)/.test(messageOf(error))) stillHeld.add(this.tabId);
    });
  }

  /** Lets go for good. */
  async drop() {
    clearTimeout(this.#idle);
    await Promise.all([within(TIDY_MS, this.emulator.leavePlace()), this.stopScripts()]);
    const detaching = this.detach();
    this.#dropped = true;
    await Promise.all([detaching, inEveryFrame(this.tabId, "leave")]);
  }

  /** The person has paused all agents. */
  async pause() {
    await this.stopScripts();
    await this.turns.take(() => this.detach());
  }

  /** The browser has ended the hold. */
  lost(byPerson: boolean) {
    if (byPerson || !this.#attached) {
      this.#letGo();
      return this.interrupt?.(DETACHED);
    }
    this.losses += 1;
    if (!this.#attaching) {
      this.#forgetHold();
      this.#attached = undefined;
    }
    const regaining = this.#regain().finally(() => {
      if (this.regaining === regaining) this.regaining = undefined;
      this.changed.raise();
    });
    this.regaining = regaining;
    this.changed.raise();
  }

  async #regain() {
    const { loaderId } = this.logs.load;
    try {
      await this.attach({ wasLost: true });
      // What happened in between was not reported.
      if (loaderId !== this.logs.load.loaderId) this.main.commits += 1;
      if ((await chrome.tabs.get(this.tabId)).status === "complete") this.main.loading = false;
    } catch (error) {
      const stillThere = await chrome.tabs.get(this.tabId).catch(ignore);
      if (stillThere && /^Cannot/.test(messageOf(error))) this.interrupt?.(refusalOf(messageOf(error), this.loadError));
      else if (stillThere && messageOf(error) === BROKEN_OFF) this.interrupt?.(BROKEN_OFF);
      else this.closed(DETACHED);
    }
  }

  /** @param reason What the running call ends with, unless it reports the closing itself. */
  closed(reason: string) {
    if (this.onClosed) this.onClosed();
    else this.interrupt?.(reason);
    this.changed.raise();
  }

  #letGo() {
    clearTimeout(this.#idle);
    void inEveryFrame(this.tabId, "let-go");
    this.#hasParked = false;
    this.#attached = undefined;
    this.#attaching = false;
    this.losses += 1;
    this.#forgetHold();
    this.frames = new FrameTable();
    this.crashed = false;
    this.main.loading = false;
    // The browser's own blocking takes over from the fence.
    changed.raise();
  }

  /** Forgets all that a new hold reports again or starts without. */
  #forgetHold() {
    this.frames.removeFrames(({ target }) => target !== undefined);
    this.frames.removeContexts(() => true);
    for (const known of [this.targets, this.workers, this.viewers, this.worlds]) known.clear();
    this.flood = new FloodLimit(this);
    this.emulator = new Emulator(this);
    this.fence.forget();
    this.logs.pause();
    dialogClosed(this);
    this.painted = undefined;
    this.changed.raise();
  }

  beginCall(interrupt: (reason: string) => void) {
    clearTimeout(this.#idle);
    this.interrupt = interrupt;
    this.isWithPerson = false;
    this.visits = [];
    this.expectedDownload = undefined;
  }

  endCall() {
    this.interrupt = this.onClosed = this.visits = this.onQuestion = undefined;
    this.onPicker = undefined;
    this.mayLeave = false;
    this.detachWhenIdle();
  }

  /** An emulation ends with the hold, so a tab that has one is kept. */
  detachWhenIdle() {
    clearTimeout(this.#idle);
    if (this.#dropped || this.emulator.isNeeded) return;
    const idleMs = Math.max(settings.idleSeconds * 1000, awaitsAgent(this) ? UNANSWERED_MS : 0);
    const letGo = async () => {
      // The next hold could not close a dialog that opened under this one.
      if (awaitsAgent(this)) await dismissDialog(this, "as nobody answered it");
      await this.detach();
    };
    this.#idle = setTimeout(() => void this.turns.take(letGo), idleMs);
  }

  /**
   * Keeps something to tell the agent with the tab's next result.
   * @param options `otherwise`: what to say to a session that may not use the sources. `subject`: what it tells of,
   * so that it can be taken back when that is gone.
   */
  note(text: string, sources: string[] = [], options: Pick<Note, "otherwise" | "subject"> = {}) {
    this.notes = [...this.notes, { text, sources, ...options }].slice(-MOST_NOTES);
    this.changed.raise();
  }
}

export function debuggeeFor(tabId: number) {
  const tab = debuggees.get(tabId) ?? new Debuggee(tabId);
  debuggees.set(tabId, tab);
  return tab;
}

export function allDebuggees() {
  return [...debuggees.values()];
}

/** Like `debuggeeFor`, for a tab that may be none of the sessions' business. */
export function knownDebuggee(tabId: number) {
  return debuggees.get(tabId);
}

/** @param why `closed`: the tab is gone. `reason`: what to tell its running call. */
export async function dropDebuggee(
  tabId: number,
  { closed = false, reason }: { closed?: boolean; reason?: string } = {},
) {
  const tab = debuggees.get(tabId);
  debuggees.delete(tabId);
  reason ??= `Tab ${tabId} was closed or taken back by the person. Call tabs_context_mcp for the tabs that are left.`;
  if (closed) tab?.closed(reason);
  else tab?.interrupt?.(reason);
  await tab?.drop();
}

/** Ends a hold that could not be ended while the tab showed a warning. */
export function releaseIfStillHeld(tabId: number) {
  if (stillHeld.delete(tabId) && !debuggees.get(tabId)?.interrupt) void chrome.debugger.detach({ tabId }).catch(ignore);
}

/** Attachments outlive the worker, but what it knew of them does not, so it starts afresh. */
export async function releaseLeftovers() {
  const held = (await chrome.debugger.getTargets()).filter(({ attached, tabId }) => attached && tabId !== undefined);
  await Promise.all(held.map(({ tabId }) => chrome.debugger.detach({ tabId }).catch(ignore)));
}

chrome.debugger.onEvent.addListener(({ tabId, sessionId }, method, params) => {
  const tab = debuggees.get(tabId ?? -1);
  if (!tab) return;
  handleEvent(tab, sessionId, method, params);
  tab.changed.raise();
  tab.flood.count(method, params ?? {}, sessionId);
});

chrome.debugger.onDetach.addListener(({ tabId }, reason) => {
  // "Cancel" on the browser's debugging bar means stop, and attaching again would defy it.
  const byPerson = reason === "canceled_by_user";
  if (byPerson && settings.deviceId) cancelledByPerson.raise();
  debuggees.get(tabId ?? -1)?.lost(byPerson);
});

chrome.webRequest.onAuthRequired.addListener(
  ({ tabId, isProxy }) => {
    const tab = debuggees.get(tabId);
    if (tab) tab.proxyAsked = isProxy;
    return undefined;
  },
  { urls: ["<all_urls>"], types: ["main_frame"] },
);
