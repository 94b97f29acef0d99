(function () {
// Generated from extension/src by `npm run build`. Do not edit.
"use strict";
let tabrelayEntry;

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
var END = /* @__PURE__ */ Symbol.for("tabrelay.windows");
var OWN_TARGETS = /^(|_self|_top|_parent)$/i;
function windows(order) {
  if (typeof order === "object") return void open(order.url, "_blank", "popup,noopener");
  Reflect.get(globalThis, END)?.();
  return order === "begin" && runsScripts() ? begin() : void 0;
}
function begin() {
  const { promise, resolve } = Promise.withResolvers();
  const over = new AbortController();
  const listening = { signal: over.signal };
  let hasHeldBack = false;
  function afterPage(event, instead) {
    const last = (heard) => {
      const isLast = heard.cancelBubble || !heard.bubbles || heard.currentTarget === event.composedPath().at(-1);
      if (heard === event && isLast && !event.defaultPrevented && navigator.userActivation.isActive) instead();
    };
    for (const node of event.composedPath()) node.addEventListener(event.type, last, listening);
  }
  function holdBack(address, hidesReferrer) {
    const url = URL.parse(address, document.baseURI);
    if (!url?.protocol.startsWith("http") || window !== top || hasHeldBack) return false;
    resolve({ url: url.href, referrer: url.origin === origin && !hidesReferrer ? location.href : void 0 });
    return hasHeldBack = true;
  }
  function clicked(event) {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement || node instanceof HTMLAreaElement);
    if (!link || !(event instanceof MouseEvent) || event.button > 1) return;
    afterPage(event, () => {
      const isModified = event.button === 1 || event.shiftKey || (/Mac/.test(navigator.platform) ? event.metaKey : event.ctrlKey);
      const target = isModified ? "_blank" : link.target || baseTarget();
      const isLeftAlone = link.hasAttribute("download") || link.isContentEditable || !/^(https?|blob):/.test(link.href);
      if (isLeftAlone || OWN_TARGETS.test(target)) return;
      event.preventDefault();
      const has = (relation) => link.relList.contains(relation);
      const isPlain = target.toLowerCase() === "_blank" && !has("opener");
      if (isPlain && holdBack(link.href, has("noreferrer"))) return;
      open(link.href, target, has("noreferrer") ? "noreferrer" : isPlain || has("noopener") ? "noopener" : "");
    });
  }
  function retarget(form, submitter) {
    const [holder, name] = submitter?.hasAttribute("formtarget") ? [submitter, "formtarget"] : [form, "target"];
    const written = holder.getAttribute(name);
    if ((written ?? baseTarget()).toLowerCase() !== "_blank" || form.getAttribute("method") === "dialog") return;
    const target = `tabrelay-${Math.random()}`;
    const view = open("", target);
    if (!view) return;
    holder.setAttribute(name, target);
    setTimeout(() => {
      if (written === null) holder.removeAttribute(name);
      else holder.setAttribute(name, written);
      if (!form.relList.contains("opener")) view.opener = null;
    });
  }
  function submitted(event) {
    const form = event.target;
    if (event.isTrusted && form instanceof HTMLFormElement) afterPage(event, () => retarget(form, event.submitter));
  }
  for (const type of ["click", "auxclick"]) addEventListener(type, clicked, { ...listening, capture: true });
  addEventListener("submit", submitted, { ...listening, capture: true });
  const unwraps = [
    wrap(window, "open", (real, [url, target, features]) => {
      const words = String(features ?? "").split(/[\s,]+/);
      const isPlain = (target || "_blank") === "_blank" && (words.includes("noopener") || words.includes("noreferrer"));
      const isHeldBack = url && isPlain && navigator.userActivation.isActive && holdBack(String(url), words.includes("noreferrer"));
      return isHeldBack ? null : real([url, target, `${features ?? ""},popup`]);
    }),
    wrap(HTMLFormElement.prototype, "submit", (real, args, form) => {
      if (form instanceof HTMLFormElement && navigator.userActivation.isActive) retarget(form);
      return real(args);
    }),
    // The click of a link that is on no page never reaches the window.
    wrap(HTMLElement.prototype, "click", (real, args, link) => {
      if (link instanceof HTMLAnchorElement && !link.isConnected)
        link.addEventListener("click", clicked, { ...listening, capture: true, once: true });
      return real(args);
    })
  ];
  Object.defineProperty(globalThis, END, {
    configurable: true,
    value() {
      Reflect.deleteProperty(globalThis, END);
      over.abort();
      for (const unwrap of unwraps) unwrap();
      resolve(void 0);
    }
  });
  return promise;
}
function baseTarget() {
  return document.querySelector("base[target]")?.getAttribute("target") ?? "";
}

// <stdin>
tabrelayEntry = windows;
return tabrelayEntry.apply(undefined, arguments);
})
