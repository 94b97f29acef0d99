// Follows what an input sets going in the page's own scripts: timers, requests, and messages that await an answer.
// The browser has no way to tell these from what the page was doing anyway, so for the length of one action a few
// of the page's functions are wrapped. This runs in the page's own world, which can tamper with it, so it decides
// only how long to wait and where to look, and nothing that it says is shown.

import { ATTACHED_EVENT, CAUSES_EVENT } from "./events.ts";
import { type Wrapper, isNative, runsScripts, wrap } from "./wrap.ts";

/**
 * Other worlds ask by sending the window an event named `tabrelay-action:soon` or `tabrelay-action:late`, which is cancelled
 * while something is due within a second or within three. `tabrelay-action:news` is cancelled if the input has started
 * anything since it was last sent. `tabrelay-action:stop` puts everything back.
 * @param hovers Whether what the pointer's movement starts counts as well.
 */
export default function followCauses(hovers: boolean) {
  if (!runsScripts()) return;
  const [FRAME_MS, SOON_MS, LATE_MS, LIFE_MS] = [35, 1000, 3000, 60_000];
  /** A clock that an action starts sets one timer after another for ever. */
  const [LONGEST_CHAIN, CHAIN_MS] = [8, 1200];
  /** How many steps of promise callbacks after a caused one still count as caused. */
  const PROMISE_STEPS = 40;
  const INPUTS = `pointerdown mousedown pointerup mouseup click dblclick contextmenu keydown keypress keyup beforeinput
    input change paste submit focus blur focusin focusout wheel dragstart drop dragend hashchange popstate
    ${hovers ? "pointerover pointerenter pointermove mouseover mouseenter mousemove mouseout dragenter dragover" : ""}`
    .trim()
    .split(/\s+/);

  /** `since`: when the input or the latest answer came. */
  type Cause = { depth: number; since: number };
  dispatchEvent(new Event(`${CAUSES_EVENT}:stop`));
  const stopped = new AbortController();
  const { setTimeout: later, clearTimeout: cancel } = window;
  const now = () => performance.now();
  const pending: Map<unknown, { late: boolean; until: number }> = new Map();
  let events: Event[] = [];
  let hasNews = false;
  let running: Cause | undefined;
  /** The cause of a call to the page's own `fetch`, whose promise is left alone. Reading a response follows from it. */
  let unfollowedFetch: Cause | undefined;

  /** @returns What the code that is running now follows from, if from the action. */
  function cause(): Cause | undefined {
    if (stopped.signal.aborted) return undefined;
    const inInput =
      events.some((event) => event.eventPhase) || (window.event?.isTrusted && INPUTS.includes(window.event.type));
    return running ?? (inInput ? { depth: 0, since: now() } : undefined);
  }

  /** Counts the rest of this task as caused. */
  function resume({ depth, since }: Cause) {
    if (depth >= LONGEST_CHAIN) return;
    const own = (running = { depth: depth + 1, since });
    let steps = PROMISE_STEPS;
    const step = () => {
      if (running !== own) return;
      if (steps-- > 0) void settled.then(step);
      else running = undefined;
    };
    step();
  }
  // A framework may have replaced `Promise`, but not what an async function returns.
  const settled = (async () => {})();

  /** The worker knows a request as the action's by this name in its stack. */
  function tabrelayCaused(call: (args: unknown[]) => unknown, args: unknown[]) {
    return call(args);
  }

  function wrapForNow(owner: object | undefined, name: string, wrapper: Wrapper) {
    stopped.signal.addEventListener("abort", wrap(owner, name, wrapper), { once: true });
  }

  /** @param caused Makes a call that follows from the action. */
  function follow(
    owner: object | undefined,
    name: string,
    caused: (from: Cause, ...call: Parameters<Wrapper>) => unknown,
  ) {
    wrapForNow(owner, name, (call, args, self) => {
      const from = cause() ?? (self instanceof Response ? unfollowedFetch : undefined);
      hasNews ||= from !== undefined;
      return from ? caused(from, (given) => tabrelayCaused(call, given), args, self) : call(args);
    });
  }

  /** The timer that has just been set, if it is to settle a promise. */
  let sleep: string | undefined;
  function noteSleep(key: string) {
    sleep = /^\s+at new Promise\b/m.test(String(new Error().stack)) ? key : undefined;
    void settled.then(() => (sleep = undefined));
  }

  /** A time limit that is written as a race against a timer is seldom cleared, but nothing comes of it once it has lost. */
  function followRaces() {
    if (!isNative(Promise, "race")) return;
    wrapForNow(Promise, "race", (call, args) => {
      const [limit, race] = [sleep, call(args) as Promise<unknown>];
      sleep = undefined;
      return limit ? race.finally(() => pending.delete(limit)) : race;
    });
  }

  /** @param kind Timers and frames are numbered apart. */
  function followTimers(start: string, end: string, kind: string) {
    follow(window, start, (from, call, [callback, ...rest]) => {
      const delay = kind === "frame" ? 0 : Number(rest[0]) || 0;
      const isEndless = from.depth > 0 && now() + delay > from.since + CHAIN_MS;
      if (typeof callback !== "function" || delay > LATE_MS || isEndless) return call([callback, ...rest]);
      const followed = function (this: unknown, ...args: unknown[]): unknown {
        const due = pending.get(key);
        if (pending.delete(key)) resume(from);
        // A quick interval is an animation by script, so it is waited for until it ends or its time is up.
        if (due && start === "setInterval" && delay <= FRAME_MS) pending.set(key, due);
        return Reflect.apply(callback, this, args);
      };
      const id = call([followed, ...rest]);
      const key = `${kind} ${id}`;
      pending.set(key, { late: delay > SOON_MS, until: now() + delay + SOON_MS });
      if (delay > FRAME_MS && start === "setTimeout") noteSleep(key);
      return id;
    });
    wrapForNow(window, end, (call, args) => {
      pending.delete(`${kind} ${args[0]}`);
      return call(args);
    });
  }

  /**
   * @param name Of a function that gives a promise.
   * @param ms How long that is waited for here.
   */
  function followPromise(owner: object | undefined, name: string, ms: number) {
    const isBrowsers = isNative(owner, name);
    follow(owner, name, ({ depth }, call, args) => {
      if (!isBrowsers && name === "fetch") unfollowedFetch = { depth, since: now() };
      if (!isBrowsers) return call(args);
      const promise = call(args) as Promise<unknown>;
      pending.set(promise, { late: false, until: now() + ms });
      return promise.finally(() => {
        pending.delete(promise);
        resume({ depth, since: now() });
      });
    });
  }

  /**
   * @param name Of a method whose answer is an event.
   * @param ms How long that is waited for here.
   */
  function followAnswer(
    owner: object,
    name: string,
    answers: string[],
    ms: number,
    source = (self: unknown, _result: unknown) => self,
  ) {
    follow(owner, name, ({ depth }, call, args, self) => {
      const result = call(args);
      const answerer = source(self, result) as EventTarget;
      pending.set(answerer, { late: false, until: now() + ms });
      const answered = () => {
        pending.delete(answerer);
        resume({ depth, since: now() });
      };
      for (const type of answers)
        answerer.addEventListener(type, answered, { once: true, capture: true, signal: stopped.signal });
      return result;
    });
  }

  followTimers("setTimeout", "clearTimeout", "timer");
  followTimers("setInterval", "clearInterval", "timer");
  followTimers("requestAnimationFrame", "cancelAnimationFrame", "frame");
  followRaces();
  // The worker waits for requests themselves, as it can name them.
  followPromise(window, "fetch", 0);
  followAnswer(XMLHttpRequest.prototype, "send", ["load", "loadend"], 0);
  for (const name of ["json", "text", "blob", "arrayBuffer"]) followPromise(Response.prototype, name, LIFE_MS);
  followPromise(window.Clipboard?.prototype, "writeText", SOON_MS);
  followAnswer(WebSocket.prototype, "send", ["message", "close"], SOON_MS);
  followAnswer(Worker.prototype, "postMessage", ["message", "error"], SOON_MS / 2);
  followAnswer(IDBDatabase.prototype, "transaction", ["complete", "abort"], SOON_MS, (_, result) => result);
  // React and others draw in slices, each begun by a message to themselves, and are done when the page falls idle.
  follow(MessagePort.prototype, "postMessage", (_, call, args) => {
    pending.set("slices", { late: false, until: now() + SOON_MS / 2 });
    requestIdleCallback(() => pending.delete("slices"));
    return call(args);
  });
  for (const name of ["back", "forward", "go"]) followAnswer(History.prototype, name, ["popstate"], 300, () => window);
  // A question ends the action, so it is news too.
  for (const name of ["confirm", "prompt"]) wrapForNow(window, name, (call, args) => ((hasNews = true), call(args)));
  // No observer hears of a new shadow root. The host may be half made, so none of its own methods is called.
  wrapForNow(Element.prototype, "attachShadow", (call, args, host) => {
    const root = call(args);
    const isClosed = root instanceof ShadowRoot && root.mode === "closed";
    for (const target of isClosed ? [host, window] : [host])
      EventTarget.prototype.dispatchEvent.call(target, new Event(ATTACHED_EVENT));
    return root;
  });

  const listen = (type: string, listener: (event: Event) => unknown) =>
    addEventListener(type, listener, { capture: true, passive: !type.includes(":"), signal: stopped.signal });
  for (const type of INPUTS) listen(type, (event) => (events = [...events.filter((one) => one.eventPhase), event]));
  for (const when of ["soon", "late"]) {
    listen(`${CAUSES_EVENT}:${when}`, (event) => {
      const isDue = [...pending.values()].some(({ late, until }) => late === (when === "late") && until > now());
      if (isDue) event.preventDefault();
    });
  }
  listen(`${CAUSES_EVENT}:news`, (event) => {
    if (hasNews) event.preventDefault();
    hasNews = false;
  });
  const expiry = later(() => stopped.abort(), LIFE_MS);
  listen(`${CAUSES_EVENT}:stop`, () => (cancel(expiry), stopped.abort()));
}
