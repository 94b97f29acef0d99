(function () {
// Generated from extension/src by `npm run build`. Do not edit.
"use strict";
let tabrelayEntry;

// src/page/own-world/events.ts
var CAUSES_EVENT = "tabrelay-action";
var ATTACHED_EVENT = "tabrelay-attached";

// src/page/own-world/wrap.ts
var LAYER = /* @__PURE__ */ Symbol.for("tabrelay.layer");
function layerOf(value) {
  return typeof value === "function" ? Reflect.get(value, LAYER) : void 0;
}
function wrap(owner, name, wrapper) {
  const inner = owner && Reflect.get(owner, name);
  if (!owner || typeof inner !== "function") return () => void 0;
  const layer = { inner, isOn: true };
  const wrapped = new Proxy(inner, {
    apply: (_, self, args) => layer.isOn ? wrapper((given) => Reflect.apply(inner, self, given), args, self) : Reflect.apply(inner, self, args),
    get: (_, key, receiver) => key === LAYER ? receiver === wrapped ? layer : void 0 : Reflect.get(inner, key)
  });
  Reflect.set(owner, name, wrapped);
  return () => {
    layer.isOn = false;
    for (let top = layerOf(Reflect.get(owner, name)); top && !top.isOn; top = layerOf(top.inner))
      Reflect.set(owner, name, top.inner);
  };
}
function isNative(owner, name) {
  let present = owner && Reflect.get(owner, name);
  for (let layer = layerOf(present); layer; layer = layerOf(present)) present = layer.inner;
  return typeof present === "function" && Function.prototype.toString.call(present) === `function ${name}() { [native code] }`;
}
function runsScripts() {
  return !matchMedia("(scripting: none)").matches;
}

// src/page/own-world/causes.ts
function followCauses(hovers) {
  if (!runsScripts()) return;
  const [FRAME_MS, SOON_MS, LATE_MS, LIFE_MS] = [35, 1e3, 3e3, 6e4];
  const [LONGEST_CHAIN, CHAIN_MS] = [8, 1200];
  const PROMISE_STEPS = 40;
  const INPUTS = `pointerdown mousedown pointerup mouseup click dblclick contextmenu keydown keypress keyup beforeinput
    input change paste submit focus blur focusin focusout wheel dragstart drop dragend hashchange popstate
    ${hovers ? "pointerover pointerenter pointermove mouseover mouseenter mousemove mouseout dragenter dragover" : ""}`.trim().split(/\s+/);
  dispatchEvent(new Event(`${CAUSES_EVENT}:stop`));
  const stopped = new AbortController();
  const { setTimeout: later, clearTimeout: cancel } = window;
  const now = () => performance.now();
  const pending = /* @__PURE__ */ new Map();
  let events = [];
  let hasNews = false;
  let running;
  let unfollowedFetch;
  function cause() {
    if (stopped.signal.aborted) return void 0;
    const inInput = events.some((event) => event.eventPhase) || window.event?.isTrusted && INPUTS.includes(window.event.type);
    return running ?? (inInput ? { depth: 0, since: now() } : void 0);
  }
  function resume({ depth, since }) {
    if (depth >= LONGEST_CHAIN) return;
    const own = running = { depth: depth + 1, since };
    let steps = PROMISE_STEPS;
    const step = () => {
      if (running !== own) return;
      if (steps-- > 0) void settled.then(step);
      else running = void 0;
    };
    step();
  }
  const settled = (async () => {
  })();
  function tabrelayCaused(call, args) {
    return call(args);
  }
  function wrapForNow(owner, name, wrapper) {
    stopped.signal.addEventListener("abort", wrap(owner, name, wrapper), { once: true });
  }
  function follow(owner, name, caused) {
    wrapForNow(owner, name, (call, args, self) => {
      const from = cause() ?? (self instanceof Response ? unfollowedFetch : void 0);
      hasNews ||= from !== void 0;
      return from ? caused(from, (given) => tabrelayCaused(call, given), args, self) : call(args);
    });
  }
  let sleep;
  function noteSleep(key) {
    sleep = /^\s+at new Promise\b/m.test(String(new Error().stack)) ? key : void 0;
    void settled.then(() => sleep = void 0);
  }
  function followRaces() {
    if (!isNative(Promise, "race")) return;
    wrapForNow(Promise, "race", (call, args) => {
      const [limit, race] = [sleep, call(args)];
      sleep = void 0;
      return limit ? race.finally(() => pending.delete(limit)) : race;
    });
  }
  function followTimers(start, end, kind) {
    follow(window, start, (from, call, [callback, ...rest]) => {
      const delay = kind === "frame" ? 0 : Number(rest[0]) || 0;
      const isEndless = from.depth > 0 && now() + delay > from.since + CHAIN_MS;
      if (typeof callback !== "function" || delay > LATE_MS || isEndless) return call([callback, ...rest]);
      const followed = function(...args) {
        const due = pending.get(key);
        if (pending.delete(key)) resume(from);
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
  function followPromise(owner, name, ms) {
    const isBrowsers = isNative(owner, name);
    follow(owner, name, ({ depth }, call, args) => {
      if (!isBrowsers && name === "fetch") unfollowedFetch = { depth, since: now() };
      if (!isBrowsers) return call(args);
      const promise = call(args);
      pending.set(promise, { late: false, until: now() + ms });
      return promise.finally(() => {
        pending.delete(promise);
        resume({ depth, since: now() });
      });
    });
  }
  function followAnswer(owner, name, answers, ms, source = (self, _result) => self) {
    follow(owner, name, ({ depth }, call, args, self) => {
      const result = call(args);
      const answerer = source(self, result);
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
  followPromise(window, "fetch", 0);
  followAnswer(XMLHttpRequest.prototype, "send", ["load", "loadend"], 0);
  for (const name of ["json", "text", "blob", "arrayBuffer"]) followPromise(Response.prototype, name, LIFE_MS);
  followPromise(window.Clipboard?.prototype, "writeText", SOON_MS);
  followAnswer(WebSocket.prototype, "send", ["message", "close"], SOON_MS);
  followAnswer(Worker.prototype, "postMessage", ["message", "error"], SOON_MS / 2);
  followAnswer(IDBDatabase.prototype, "transaction", ["complete", "abort"], SOON_MS, (_, result) => result);
  follow(MessagePort.prototype, "postMessage", (_, call, args) => {
    pending.set("slices", { late: false, until: now() + SOON_MS / 2 });
    requestIdleCallback(() => pending.delete("slices"));
    return call(args);
  });
  for (const name of ["back", "forward", "go"]) followAnswer(History.prototype, name, ["popstate"], 300, () => window);
  for (const name of ["confirm", "prompt"]) wrapForNow(window, name, (call, args) => (hasNews = true, call(args)));
  wrapForNow(Element.prototype, "attachShadow", (call, args, host) => {
    const root = call(args);
    const isClosed = root instanceof ShadowRoot && root.mode === "closed";
    for (const target of isClosed ? [host, window] : [host])
      EventTarget.prototype.dispatchEvent.call(target, new Event(ATTACHED_EVENT));
    return root;
  });
  const listen = (type, listener) => addEventListener(type, listener, { capture: true, passive: !type.includes(":"), signal: stopped.signal });
  for (const type of INPUTS) listen(type, (event) => events = [...events.filter((one) => one.eventPhase), event]);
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

// <stdin>
tabrelayEntry = followCauses;
return tabrelayEntry.apply(undefined, arguments);
})
