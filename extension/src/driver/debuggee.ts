// The debugger's hold on one tab, and what its events have said. It attaches at a tab's first call and
// lets go when the tab has been idle for a while.
//
// The browser itself ends the hold whenever its PDF viewer or another extension's frame loads in the tab. It allows a
// new one at once, or once that frame has been parked. So a lost hold is taken again, and only if that fails has the
// tab gone.

import type { Protocol } from "devtools-protocol";
import { rest } from "../clock.ts";
import { DETACHED, Failure, ignore, messageOf } from "../failure.ts";
import { AddressSecrets, type Masker, maskerOf } from "../secrets.ts";
import { ownerOf } from "../state/sessions.ts";
import { settings } from "../state/settings.ts";
import { changed } from "../state/store.ts";
import { Signal, Turns, within } from "../waiting.ts";
import { AgentsInput } from "./agents-input.ts";
import type { AskingCommand, ParamsOf, ResultOf, Target } from "./commands.ts";
import { inEveryFrame } from "./content.ts";
import { type Dialog, UNANSWERED_MS, awaitsAgent, dialogClosed, dismissDialog, isLookedAt } from "./dialogs.ts";
import { Emulator } from "./emulation.ts";
import { Fence } from "./fence.ts";
import { FloodLimit } from "./flood.ts";
import { type Frame, FrameTable } from "./frames.ts";
import { Handles } from "./handles.ts";
import { Logs } from "./logs.ts";
import { endDelays } from "./mocks.ts";
import { Prompts } from "./prompts.ts";
import { ScriptStop } from "./script-stop.ts";
import { WORLD, keepPainting, reachAllFrames, setUp } from "./set-up.ts";
import { Traffic } from "./traffic.ts";
import { BROKEN_OFF, CRASHED, FOREIGN_FRAME, HOLD_LOST, refusalOf } from "./trouble.ts";

/** Its `text` is shown only to a session that may use all its `sources`. */
export type Note = { text: string; sources: string[]; otherwise?: string; subject?: object };

/**
 * A page that is being left has this long to show that it is alive. If it does not, the debugger lets go
 * first: while one is attached, the browser waits for ever for a hung page's "Leave site?".
 */
export const ALIVE_MS = 5000;
const MOST_NOTES = 10;
const MOST_ATTACH_ATTEMPTS = 10;
const PARKING_REST_MS = 5;
/** A password manager opens its menu within this time. */
const MENU_MS = 2000;
const TIDY_MS = 1000;

/** Tabs that showed a warning when the debugger let go, which the browser then refuses. */
export const stillHeld: Set<number> = new Set();

let hasLostHolds = false;

export class Debuggee {
  readonly tabId;
  #attached: Promise<void> | undefined;
  #attaching = false;
  #dropped = false;
  #idle = 0;
  #cleanUps: (() => unknown)[] = [];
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
  scripts: ScriptStop = new ScriptStop(this);
  handles: Handles = new Handles(this);
  prompts: Prompts = new Prompts(this);
  /** The frames in other processes, each with the promise that it has been set up. */
  targets: Map<string, Promise<unknown>> = new Map();
  /** When one of those last went out of reach under the present hold. */
  targetGoneAt = -Infinity;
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
  /** The id of the last gesture that reached its target whole, as told with no debugger. */
  completedGesture: string | undefined;
  /** What the running action keeps off the person's screen. A new hold must be told again. */
  intercepts = { pickers: false, drags: false };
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

  /** Whether another extension's frame may be about to load: one has before, or the focus may just have moved. */
  get mayLoseHold() {
    return hasLostHolds || Date.now() - this.agentsInput.lastedUntil < MENU_MS;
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
    this.#cleanUp();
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
    for (let attempt = 1; ; attempt++) {
      await this.attach();
      const { losses } = this;
      try {
        return void (await this.send("Page.getFrameTree"));
      } catch (error) {
        if (!HOLD_LOST.test(messageOf(error)) || attempt === MOST_ATTACH_ATTEMPTS || !this.isHeld) throw error;
        // The news of the loss may lag behind the command that failed for it.
        if (losses === this.losses) this.lost(false);
      }
    }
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
        await setUp(this, undefined);
        await keepPainting(this);
        if (this.#hasParked) await reachAllFrames(this);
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
    this.#hasParked = hasLostHolds = true;
    await inEveryFrame(this.tabId, "park");
    if (failures) await rest(failures ** 2 * PARKING_REST_MS);
  }

  /** Gives other extensions their frames back, which the debugger's hold cannot outlast. */
  async handToPerson() {
    this.isWithPerson = true;
    if (this.#hasParked) await this.detach();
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
    await Promise.all([within(TIDY_MS, this.emulator.leavePlace()), this.scripts.stop()]);
    const detaching = this.detach();
    this.#dropped = true;
    await Promise.all([detaching, inEveryFrame(this.tabId, "leave")]);
  }

  /** The person has paused all agents. */
  async pause() {
    await this.scripts.stop();
    await this.turns.take(() => this.detach());
  }

  /** The browser has ended the hold. */
  lost(byPerson: boolean) {
    if (byPerson || !this.#attached) {
      this.#letGo();
      return this.interrupt?.(DETACHED);
    }
    this.losses += 1;
    // A page tells its console messages again, but not its requests.
    this.logs.requests.ring.interrupted = true;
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
      // Only a tab that was told to let go meanwhile fails in these words.
      if (messageOf(error) === DETACHED) return;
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
    this.handles.forget();
    this.logs.pause();
    dialogClosed(this);
    this.painted = undefined;
    this.targetGoneAt = -Infinity;
    this.changed.raise();
  }

  /** Puts off the cleaning up after a call until its reply has gone, or another command is about to be sent. */
  afterReply(cleanUp: () => unknown) {
    if (this.#cleanUps.push(cleanUp) === 1) setTimeout(() => this.#cleanUp());
  }

  #cleanUp() {
    for (const cleanUp of this.#cleanUps.splice(0)) cleanUp();
  }

  beginCall(interrupt: (reason: string) => void) {
    clearTimeout(this.#idle);
    this.handles.callBegins();
    this.interrupt = interrupt;
    this.isWithPerson = false;
    this.visits = [];
    this.expectedDownload = undefined;
  }

  endCall() {
    this.interrupt = this.onClosed = this.visits = this.onQuestion = undefined;
    this.onPicker = undefined;
    this.mayLeave = false;
    this.handles.callEnds();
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
