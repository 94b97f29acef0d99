// Keeps one page's events from holding up the worker, which serves every session. A tab has an allowance
// for each kind of event. Past it, the page is told to stop sending that kind, until a call needs it again.
//
// A page keeps its last 1,000 console messages and sends them when it is asked to go on, so the newest are
// never lost. Requests in the gap are.

import { ignore } from "../failure.ts";
import type { Target } from "./commands.ts";
import type { Debuggee } from "./debuggee.ts";
import { enable } from "./set-up.ts";

export type Domain = "Runtime" | "Log" | "Network";

/** A long message costs one more event for each this many characters. */
const CHARS_PER_EVENT = 4000;

/** A store of events that fills at a steady rate. */
export class Allowance {
  readonly burst;
  readonly perSecond;
  #left;
  #at = 0;

  constructor(burst: number, perSecond: number) {
    this.burst = this.#left = burst;
    this.perSecond = perSecond;
  }

  /**
   * Gives whether there was enough.
   * @param now In milliseconds.
   */
  take(cost: number, now: number) {
    const there = Math.min(this.burst, this.#left + ((now - this.#at) * this.perSecond) / 1000);
    this.#at = now;
    this.#left = Math.max(0, there - cost);
    return there >= cost;
  }

  refill() {
    this.#left = this.burst;
  }
}

export class FloodLimit {
  #tab;
  /** A request makes about six events. The console's burst has room for the messages that are sent again. */
  #allowances = { Runtime: new Allowance(1200, 200), Log: new Allowance(1200, 200), Network: new Allowance(4000, 500) };
  #stopped: { domain: Domain; target: Target; outdated: boolean }[] = [];

  constructor(tab: Debuggee) {
    this.#tab = tab;
  }

  count(method: string, params: object, target: Target) {
    const domain = method.slice(0, method.indexOf("."));
    if (domain !== "Runtime" && domain !== "Log" && domain !== "Network") return;
    if (this.#allowances[domain].take(costOf(params), performance.now())) return;
    if (this.#stopped.some((one) => one.domain === domain && one.target === target)) return;
    // Stopping the network's events would put an offline tab back online, and let the caches go round a mock.
    if (domain === "Network" && this.#tab.emulator.shapesNetwork) return;
    this.#stopped.push({ domain, target, outdated: false });
    this.#tab.logs.shed(domain);
    void this.#tab.send(`${domain}.disable`, undefined, target).catch(ignore);
    this.#tab.changed.raise();
  }

  /** A frame has a new document, whose script contexts a stopped process does not report. */
  navigated(target: Target) {
    for (const one of this.#stopped) one.outdated ||= one.target === target;
  }

  /** Starts again what any call needs: the requests that it causes, and the contexts of the present documents. */
  resumeForCall() {
    return this.#resume(({ domain, outdated }) => domain === "Network" || outdated);
  }

  resumeAll() {
    return this.#resume(() => true);
  }

  async #resume(wanted: (one: { domain: Domain; outdated: boolean }) => boolean) {
    const resuming = this.#stopped.filter(wanted);
    this.#stopped = this.#stopped.filter((one) => !wanted(one));
    const starts = resuming.map(({ domain, target }) => {
      if (domain !== "Network") this.#allowances[domain].refill();
      this.#tab.logs.expectRepeats(domain, target);
      if (domain === "Runtime") this.#tab.frames.removeContexts((context) => context.target === target);
      return enable(this.#tab, domain, target).catch(ignore);
    });
    await Promise.all(starts);
  }
}

function costOf({ args = [], response }: { args?: { value?: unknown }[]; response?: { payloadData?: string } }) {
  const chars = args.reduce((sum, { value }) => sum + (typeof value === "string" ? value.length : 0), 0);
  return 1 + (chars + (response?.payloadData?.length ?? 0)) / CHARS_PER_EVENT;
}
