// One call in progress. It ends once: by its result, its deadline or a stop. Whatever it waits for goes
// through `race`, so nothing more is done in its name once it has been answered.

import { afterAwake, awakeNow } from "../clock.ts";
import { Failure } from "../failure.ts";
import { DEFAULT_CHARS } from "../result.ts";
import type { Signal } from "../waiting.ts";
import type { Entry } from "./history.ts";
import type { Session } from "./sessions.ts";

/** What a call needs of the host that sent it, or of the one that has taken over from that. */
export interface Host {
  send: (message: CallMessage) => void;
  ask: <M extends keyof HostJobs>(method: M, params: HostJobs[M]["params"]) => Promise<HostJobs[M]["result"]>;
}

export type CallMessage = { type: string; tool_use_id: string | undefined; message?: string; entry?: Entry };

/** What a host does for the extension. */
export interface HostJobs {
  pdf_text: { params: { data: string }; result: { pages: string[] } };
  read_download: { params: { path: string; size: number; offset: number; length: number }; result: { data: string } };
  write_log: { params: { entries: Entry[]; repeat: boolean }; result: object };
  read_log: { params: object; result: { entries: Entry[]; on: boolean } };
  encode_gif: { params: { frames: { png: string; delay_ms: number }[]; quality: number }; result: { gif: string } };
}

const DEFAULT_TIMEOUT_MS = 54_000;
/** The answer leaves this long before the host's deadline, or a tenth of the time if that is less. */
const MARGIN_MS = 1000;
const REST_MS = 30;
const LOOK_MS = 500;
const OVERDUE = "The page did not finish in time. Take a screenshot to see its state, or navigate to reload it.";
/** Less time than this, lost to a sleep or a freeze, is not named as the reason why time ran out. */
const LEAST_SLEEP_MS = 2000;
const LATE = "The browser was frozen or too busy to start the call in time. Try again.";

export class Call {
  readonly host;
  readonly id;
  readonly session;
  #stop = new AbortController();
  /** Aborted with the call, or by an interruption of its present step. */
  #step = new AbortController();
  #deadline;
  /** The same moment by the wall clock, which unlike the other goes on while the machine sleeps. */
  #wallDeadline;
  #cancelTimer;
  /** When it began, by the wall clock and in time spent awake. */
  #began = { wall: Date.now(), awake: awakeNow() };
  /** What to say if time runs out now, where more is known than that it did. */
  holdup: string | undefined;
  /** A sentence on how far the action got, where more is known than the gate's record says. */
  effect: string | undefined;
  /** How many characters of text the result may hold, unless the call asks for more. */
  room = DEFAULT_CHARS;
  /** Set by the relay, or by the host for a machine that is paired to read only. */
  isReadOnly = false;
  /** Whether a script or the shell takes the result, and so wants values whole and as data. */
  whole = false;
  /** Whether it is a script's step, which must not dismiss a dialog that the script has yet to answer. */
  isScriptStep = false;
  /** Whether it is the reading with which the relay completes the report of a script's last action. */
  wantsListing = false;
  /** For each ref that the present step has used, a target that names the same element on a fresh page. */
  readonly targets = new Map<string, string>();
  /** The options that the present step has chosen, if its value had two meanings. A replay is to name them so. */
  readonly labels: string[] = [];
  /** What the present step has put into password fields. */
  readonly passwords = new Set<string>();
  /** What the present step is to do, if it acts and some site has limits. `at` is its coordinate. */
  intent: { action: string; details: string[]; namesControl: boolean; at?: number[] } | undefined;
  /** The first address that the present step has asked to use, for the log. */
  address: string | undefined;
  /** The role and name of each control that the present step has aimed at, the latest last. */
  readonly controls = new Set<string>();

  /** @param sentAt When the timeout began, by the wall clock. A frozen browser reads a call late. */
  constructor(host: Host, id: string | undefined, session: Session, timeoutMs: unknown, sentAt?: unknown) {
    this.host = host;
    this.id = id;
    this.session = session;
    const timeout = typeof timeoutMs === "number" ? Math.min(timeoutMs, 2 ** 31 - 1) : DEFAULT_TIMEOUT_MS;
    const age = typeof sentAt === "number" ? Math.max(0, Date.now() - sentAt) : 0;
    const allowed = timeout - Math.min(MARGIN_MS, timeout / 10) - age;
    this.#deadline = performance.now() + allowed;
    this.#wallDeadline = Date.now() + allowed;
    this.#cancelTimer = this.#watchClocks();
    if (allowed <= 0) this.stop(LATE);
  }

  get control() {
    return [...this.controls].at(-1);
  }

  set control(label: string | undefined) {
    if (label === undefined) return;
    this.controls.delete(label);
    this.controls.add(label);
  }

  /** `ms`, or less if a wait of that length would leave no time to report on it. */
  atMost(ms: number) {
    return Math.max(0, Math.min(ms, (this.#deadline - performance.now()) * 0.8));
  }

  stop(reason: string) {
    this.#cancelTimer();
    this.#stop.abort(new Failure(reason));
    this.#step.abort(this.signal.reason);
  }

  /** Makes all that the call waits for throw `reason`, until `resume`. So a step ends, and a batch can still go on. */
  interrupt(reason: Failure) {
    this.#step.abort(reason);
  }

  resume() {
    if (!this.signal.aborted) this.#step = new AbortController();
  }

  /** Throws if the call is over. It reads the clocks, since after a freeze other work can run before the timer. */
  check() {
    this.#stopIfOverdue();
    this.signal.throwIfAborted();
    this.#step.signal.throwIfAborted();
  }

  /** Aborted once the call is over. */
  get signal() {
    return this.#stop.signal;
  }

  /** One long timer would not notice a sleep, as it stands still meanwhile. */
  #watchClocks(): () => void {
    const left = Math.min(this.#deadline - performance.now(), LOOK_MS);
    return afterAwake(left, () => {
      this.#cancelTimer = this.#watchClocks();
      this.#stopIfOverdue();
    });
  }

  #stopIfOverdue() {
    if (performance.now() < this.#deadline && Date.now() < this.#wallDeadline) return;
    const slept = Date.now() - this.#began.wall - (awakeNow() - this.#began.awake);
    this.stop(
      slept < LEAST_SLEEP_MS
        ? (this.holdup ?? OVERDUE)
        : `The browser was asleep or frozen for ${Math.round(slept / 1000)} s, and the call's time ran out. The page is not at fault, and needs no reload.`,
    );
  }

  /** Waits for `promise`, but no longer than the call's present step lasts. */
  race<T>(promise: Promise<T>, signal = this.#step.signal): Promise<T> {
    return new Promise((resolve, reject) => {
      const stopped = () => reject(signal.reason);
      if (signal.aborted) stopped();
      signal.addEventListener("abort", stopped);
      promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", stopped));
    });
  }

  sleep(ms: number) {
    return this.race(new Promise((resolve) => setTimeout(resolve, ms)));
  }

  /**
   * Looks until what it sees is `enough`, or until `ms` have passed, and gives what it saw last. This is the one loop
   * by which anything in a page is waited for that raises no signal.
   * @param look It is told whether the time is up, which makes this look the last.
   */
  async poll<T>(ms: number, look: (isLast: boolean) => Promise<T> | T, enough: (seen: T) => unknown, restMs = REST_MS) {
    const end = awakeNow() + this.atMost(ms);
    for (;;) {
      const isLast = awakeNow() >= end;
      const seen = await look(isLast);
      if (isLast || enough(seen)) return seen;
      await this.sleep(restMs);
    }
  }

  /** Waits until `holds`, which is tried at each `signal`. Gives false if `ms` pass first. */
  async until(signal: Signal, holds: () => boolean, ms?: number) {
    if (holds()) return true;
    const { promise, resolve } = Promise.withResolvers<boolean>();
    const cancel = ms === undefined ? undefined : afterAwake(this.atMost(ms), () => resolve(false));
    const forget = signal.listen(() => holds() && resolve(true));
    try {
      return await this.race(promise);
    } finally {
      cancel?.();
      forget();
    }
  }

  /** @param message Holds no URL or content: it passes through logs. */
  progress(message: string) {
    this.host.send({ type: "progress", tool_use_id: this.id, message });
  }
}
