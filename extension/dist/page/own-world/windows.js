(function () {
// Generated from extension/src by `npm run build`. Do not edit.
"use strict";
let tabrelayEntry;

// src/page/after-page.ts
function afterPage(event, last, over = AbortSignal.timeout(0)) {
  const path = event.composedPath();
  const listener = (heard) => {
    if (heard === event && (event.cancelBubble || !event.bubbles || event.currentTarget === path.at(-1))) last();
  };
  for (const node of path) node.addEventListener(event.type, listener, { signal: over });
}

// src/page/links.ts
function asksForTab({ button, shiftKey, metaKey, ctrlKey }) {
  return button === 1 || shiftKey || (/Mac/.test(navigator.platform) ? metaKey : ctrlKey);
}
function baseTarget() {
  return document.querySelector("base[target]")?.getAttribute("target") ?? "";
}
function settingOf(form, submitter, name) {
  return submitter?.getAttribute(`form${name}`) ?? Element.prototype.getAttribute.call(form, name) ?? "";
}
function frameOrTabOf(target) {
  const own = new Map(Object.entries({ "": window, _self: window, _parent: parent, _top: top })).get(
    target.toLowerCase()
  );
  const view = own ?? named(top ?? window, target);
  return !view ? "another tab" : view === top ? "this tab" : "frame";
}
function named(view, name) {
  const frames = Array.from({ length: view.length }, (_, at) => view[at] ?? []).flat();
  try {
    const frame = frames.find((one) => one === Reflect.get(view, name));
    if (frame ?? view.name === name) return frame ?? view;
  } catch {
  }
  return frames.map((frame) => named(frame, name)).find(Boolean);
}

// src/page/own-world/events.ts
var LET_GO_EVENT = "tabrelay-let-go";
var LEAVE_EVENT = "tabrelay-leave";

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
    for (let top2 = layerOf(Reflect.get(owner, name)); top2 && !top2.isOn; top2 = layerOf(top2.inner))
      Reflect.set(owner, name, top2.inner);
  };
}
function runsScripts() {
  return !matchMedia("(scripting: none)").matches;
}

// src/page/own-world/windows.ts
var ACTION_OVER_EVENT = "tabrelay-action-over";
var END = /* @__PURE__ */ Symbol.for("tabrelay.windows");
function windows(isIsolated) {
  Reflect.get(globalThis, END)?.();
  return isIsolated || runsScripts() ? begin() : "runs no scripts";
}
function begin() {
  const { promise, resolve } = Promise.withResolvers();
  const over = new AbortController();
  const listening = { signal: over.signal };
  const on = (types, listener) => types.forEach((type) => addEventListener(type, listener, { ...listening, capture: true }));
  let isActionOver = false;
  let hasHeldBack = false;
  let isSpent = false;
  function holdBack(address, referrerPolicy, form) {
    const url = URL.parse(address, document.baseURI);
    if (!navigator.userActivation.isActive) return false;
    if (isSpent) return true;
    if (!url?.protocol.startsWith("http") || hasHeldBack) return false;
    const load = { url: url.href, from: location.href, referrerPolicy, form: form?.() };
    if (form && !load.form) return false;
    resolve(load);
    useUpActivation();
    return hasHeldBack = isSpent = true;
  }
  function clicked(event) {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement || node instanceof HTMLAreaElement);
    if (!link || !(event instanceof MouseEvent) || event.button > 1) return;
    unlessCancelled(event, () => {
      const isModified = asksForTab(event);
      const target = isModified ? "_blank" : link.target || baseTarget();
      const isLeftAlone = link.hasAttribute("download") || link.isContentEditable || !/^(https?|blob):/.test(link.href);
      if (isLeftAlone || !leavesTab(target)) return;
      event.preventDefault();
      const policy = link.relList.contains("noreferrer") ? "no-referrer" : link.referrerPolicy;
      const isApart = isModified || lacksOpener(target, link.rel);
      if (isApart && holdBack(link.href, policy)) return;
      open(link.href, target, isApart ? policy === "no-referrer" ? "noreferrer" : "noopener" : "");
    });
  }
  function send(form, submitter = null) {
    const setting = (name) => settingOf(form, submitter, name);
    const [target, method, rel] = [setting("target") || baseTarget(), setting("method"), setting("rel")];
    if (!leavesTab(target) || /^dialog$/i.test(method) || !form.isConnected) return false;
    const isApart = lacksOpener(target, rel);
    const described = () => {
      const entries = [...new FormData(form, submitter)];
      if (entries.some(([, value]) => value instanceof File && (value.name || value.size))) return void 0;
      const fields = entries.map(([name, value]) => [
        name,
        value instanceof File ? null : value
      ]);
      const acceptCharset = `${setting("accept-charset")} ${document.characterSet}`;
      return { method, enctype: setting("enctype"), acceptCharset, fields };
    };
    const policy = /\bnoreferrer\b/i.test(rel) ? "no-referrer" : "";
    if (isApart && holdBack(setting("action") || location.href, policy, described)) return true;
    if (target.toLowerCase() === "_blank") retarget(form, submitter, isApart);
    else if (!isApart) open("", target);
    return false;
  }
  function submitted(event) {
    const form = event.target;
    if (event.isTrusted && event instanceof SubmitEvent && form instanceof HTMLFormElement)
      unlessCancelled(event, () => send(form, event.submitter) && event.preventDefault());
  }
  function end() {
    Reflect.deleteProperty(globalThis, END);
    over.abort();
    for (const unwrap of unwraps) unwrap();
    resolve(void 0);
  }
  on(["click", "auxclick"], clicked);
  on(["submit"], submitted);
  on([ACTION_OVER_EVENT], () => isActionOver = true);
  on(["pointerdown", "keydown"], ({ isTrusted }) => isTrusted && (isActionOver ? end() : isSpent = false));
  on([LET_GO_EVENT, LEAVE_EVENT], end);
  const unwraps = [
    wrap(window, "open", (real, [url, target, features]) => {
      const [words, name] = [String(features ?? ""), String(target || "_blank")];
      const isApart = /(^|[\s,])no(opener|referrer)(=(1|yes|true))?\s*(,|$)/i.test(words) && leavesTab(name);
      const policy = /noreferrer/i.test(words) ? "no-referrer" : "";
      const isHeldBack = url && isApart && holdBack(String(url), policy);
      return isHeldBack ? null : real([url, target, `${words},popup`]);
    }),
    wrap(
      HTMLFormElement.prototype,
      "submit",
      (real, args, form) => form instanceof HTMLFormElement && send(form) ? void 0 : real(args)
    ),
    // The click of a link that is on no page never reaches the window.
    wrap(HTMLElement.prototype, "click", (real, args, link) => {
      if (link instanceof HTMLAnchorElement && !link.isConnected)
        link.addEventListener("click", clicked, { ...listening, capture: true, once: true });
      return real(args);
    })
  ];
  Object.defineProperty(globalThis, END, { configurable: true, value: end });
  return promise;
}
function useUpActivation() {
  try {
    document.createElement("input").showPicker();
  } catch {
  }
}
function retarget(form, submitter, isApart) {
  const [holder, name] = submitter?.hasAttribute("formtarget") ? [submitter, "formtarget"] : [form, "target"];
  const [written, target] = [holder.getAttribute(name), `tabrelay-${Math.random()}`];
  const view = open("", target, "popup");
  if (!view) return;
  holder.setAttribute(name, target);
  setTimeout(() => {
    if (written === null) holder.removeAttribute(name);
    else holder.setAttribute(name, written);
    if (isApart) view.opener = null;
  });
}
function lacksOpener(target, rel) {
  return /\bno(opener|referrer)\b/i.test(rel) || target.toLowerCase() === "_blank" && !/\bopener\b/i.test(rel);
}
function leavesTab(target) {
  return frameOrTabOf(target) === "another tab";
}
function unlessCancelled(event, instead) {
  afterPage(event, () => event.defaultPrevented || instead());
}

// <stdin>
tabrelayEntry = windows;
return tabrelayEntry.apply(undefined, arguments);
})
