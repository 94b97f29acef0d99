// One call's line to one tab's debugger. Whatever it waits for ends with the call, and whatever only asks is asked
// again if the browser ends the debugger's hold under it.

import { awakeNow } from "../clock.ts";
import { Failure, ignore, messageOf } from "../failure.ts";
import type { Queries } from "../page/index.ts";
import type { Call } from "../state/call.ts";
import { within } from "../waiting.ts";
import type { AskingCommand, ParamsOf, Target } from "./commands.ts";
import type { Debuggee } from "./debuggee.ts";
import type { Frame } from "./frames.ts";
import { type Answer, askLibrary, tidyWithLibrary } from "./scripts.ts";
import { lacksFrames } from "./set-up.ts";
import { FOREIGN_FRAME, HOLD_LOST } from "./trouble.ts";

/** How long the news that the hold has ended may lag behind the command that failed for it. */
const LOSS_LAG_MS = 1000;
const MOST_ATTEMPTS = 10;
/** An advert that hangs must not hold up the page around it. */
const INNER_FRAME_MS = 1500;

export class Driver {
  /** The tab's frames when they were last listed for the call, the top one first. */
  frames: Frame[] = [];
  /** The tab's count of lost holds when `frames` were last known to have the right debugger sessions. */
  #losses;
  #relisting: Promise<unknown> | undefined;
  /** Every frame in another process that has been listed for the call, which an element may still belong to. */
  readonly #elsewhere: Frame[] = [];
  #ended = false;

  constructor(
    readonly call: Call,
    readonly tab: Debuggee,
  ) {
    this.#losses = tab.losses;
  }

  get top() {
    const [top] = this.frames;
    if (!top) throw new Error("the page was used before it was admitted");
    return top;
  }

  /** Throws if the call is over, or has gone on from this tab as a batch does. */
  check() {
    this.call.check();
    if (this.#ended) throw new Failure("The step is over.");
  }

  end() {
    this.#ended = true;
  }

  /** For the driver's own files. Other layers use the functions of those. */
  send<M extends AskingCommand>(method: M, params?: ParamsOf<M>, where?: { target: Target }) {
    return this.repeating(() => this.tab.send(method, params, where?.target));
  }

  /** Runs `work`, which must be safe to repeat, until the debugger's hold lasts through it. */
  repeating<T>(work: () => Promise<T>) {
    return this.#repeatingAfter(() => this.awaitHold(), work);
  }

  async #repeatingAfter<T>(wait: () => unknown, work: () => Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      await wait();
      this.check();
      const { losses } = this.tab;
      try {
        return await this.call.race(work());
      } catch (error) {
        if (attempt === MOST_ATTEMPTS || !(await this.wasInterrupted(error, losses))) throw error;
      }
    }
  }

  /** Waits while a lost hold is being taken again. Frames in other processes then have new debugger sessions. */
  async awaitHold() {
    const { tab } = this;
    while (tab.regaining || this.#relisting || this.#losses !== tab.losses) {
      await (this.#relisting ?? this.#regained());
      if (tab.regaining || this.#relisting || this.#losses === tab.losses) continue;
      this.#losses = tab.losses;
      if (tab.isHeld && this.#elsewhere.length)
        this.#relisting = this.listFrames().finally(() => (this.#relisting = undefined));
    }
  }

  #regained() {
    const { call, tab } = this;
    return tab.regaining && call.until(tab.changed, () => !tab.regaining);
  }

  /** Whether a command failed because the browser ended the hold, which has since been taken again. */
  async wasInterrupted(error: unknown, lossesBefore: number) {
    const { call, tab } = this;
    if (error instanceof Failure) return false;
    // A frame that began to load as the debugger attached leaves the hold in place, but has every command refused.
    if (tab.isHeld && tab.losses === lossesBefore && FOREIGN_FRAME.test(messageOf(error))) tab.lost(false);
    if (tab.isHeld && HOLD_LOST.test(messageOf(error)))
      await call.until(tab.changed, () => tab.losses > lossesBefore, LOSS_LAG_MS);
    await call.until(tab.changed, () => !tab.regaining);
    return tab.losses > lossesBefore && tab.isHeld;
  }

  /** Attaches the debugger, and makes the tab appear as the session chose. */
  async attach() {
    const { tab } = this;
    await this.call.race(tab.attach());
    const applying = () => Promise.all([tab.flood.resumeForCall(), tab.emulator.apply(), tab.fence.apply()]);
    await this.#repeatingAfter(() => this.#regained(), applying);
  }

  /** Asks the page for its frames. */
  async listFrames(attempt = 1): Promise<Frame[]> {
    const { call, tab } = this;
    const treeOf = async (target: Target) => {
      const asking = () => tab.send("Page.getFrameTree", undefined, target);
      return tab.frames.addTree((await this.#repeatingAfter(() => this.#regained(), asking)).frameTree, target);
    };
    const frames = await treeOf(undefined);
    const { losses } = tab;
    // Setting up a frame reveals those inside it, which this loop then reaches too.
    for (const [target, setUp] of tab.targets) {
      const gone = call.until(tab.changed, () => !tab.targets.has(target)).catch(ignore);
      frames.push(...((await Promise.race([setUp.then(() => treeOf(target)).catch(ignore), gone.then(ignore)])) ?? []));
    }
    // The frames in other processes go out of reach with a lost hold, some a moment before it, and would be missing.
    const lagLeft = tab.targetGoneAt + LOSS_LAG_MS - awakeNow();
    const isSettled = async () => losses !== tab.losses || !(await call.race(lacksFrames(tab)));
    if (lagLeft > 0 && tab.mayLoseHold) await call.poll(lagLeft, isSettled, Boolean);
    if (losses !== tab.losses && tab.isHeld && attempt < MOST_ATTEMPTS) return this.listFrames(attempt + 1);
    for (const known of this.#elsewhere) {
      const listed = frames.find(({ loaderId }) => loaderId === known.loaderId);
      if (listed) known.target = listed.target;
    }
    this.#elsewhere.push(...frames.filter(({ target }) => target !== undefined));
    return frames;
  }

  /** Calls one of the library's functions in `frame`. The placeholders in what it gives are turned into refs. */
  ask<N extends keyof Queries>(frame: Frame, name: N, ...args: Parameters<Queries[N]>) {
    return askLibrary(this, frame, name, args) as Promise<Answer<Queries[N]>>;
  }

  /** Like `ask`, for cleaning up: it works once the call is over, and gives nothing if the document has gone. */
  tidy<N extends keyof Queries>(frame: Frame, name: N, ...args: Parameters<Queries[N]>) {
    return tidyWithLibrary(this.tab, frame, name, args) as Promise<Answer<Queries[N]> | undefined>;
  }

  /** Waits until what has changed so far is on screen. */
  async painted(frame = this.top) {
    const didPaint = await this.ask(frame, "nextPaint").catch(ignore);
    if (didPaint && frame.parentId === undefined) this.tab.painted = frame.loaderId;
    this.check();
  }
}

/** What `work` gives for each frame, or nothing where it fails: a frame can go at any moment. */
export function inEach<T>(frames: Frame[], work: (frame: Frame) => Promise<T>): Promise<(T | undefined)[]> {
  return Promise.all(
    frames.map(async (frame) => {
      const working = work(frame).catch(ignore);
      return frame.target === undefined || (await within(INNER_FRAME_MS, working)) ? working : undefined;
    }),
  );
}
