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

// src/places.ts
var EXTENSION_STORES = ["chromewebstore.google.com", "chrome.google.com", "microsoftedge.microsoft.com"];
function placeOf(url) {
  if (/^(about:(blank|srcdoc)([?#]|$)|data:|blob:null\/|$)/.test(url)) return { kind: "blank" };
  const inner = url.replace(/^(blob|filesystem):/, "").replace(/^ws(s?):/, "http$1:");
  if (!/^https?:/.test(inner) || !URL.canParse(inner)) return { kind: "closed" };
  const { hostname, port } = new URL(inner);
  const name = hostname.replace(/\.+$/, "");
  if (EXTENSION_STORES.includes(name)) return { kind: "closed" };
  return { kind: "site", site: port ? `${name}:${port}` : name };
}
function originOf(url) {
  const place = placeOf(url);
  const scheme = /^(blob:|filesystem:)?(https|wss):/.test(url) ? "https" : "http";
  return place.kind === "site" ? `${scheme}://${place.site}` : void 0;
}
function withoutScheme(site) {
  return site.replace(/^https?:\/\//, "");
}
function hostnameOf(site) {
  return withoutScheme(site).replace(/:\d+$/, "");
}

// src/standings.ts
function covers(granted, origin) {
  return granted.startsWith("https://") ? granted === origin : withoutScheme(granted) === withoutScheme(origin);
}
function isUnder(site, outer) {
  return `.${hostnameOf(site)}`.endsWith(`.${hostnameOf(outer)}`);
}
function standingOf({ allowed, refused, allowsUnlisted }, url) {
  const origin = originOf(url);
  if (origin === void 0) return placeOf(url).kind === "blank" ? "allowed" : "refused";
  if (refused.some((site) => isUnder(origin, site))) return "refused";
  return allowsUnlisted || allowed.some((site) => covers(site, origin)) ? "allowed" : "undecided";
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
var OPENING_EVENT = "tabrelay-opening";
var SUBMITTING_EVENT = "tabrelay-submitting";
var TRAVERSING_EVENT = "tabrelay-traversing";
var OPENED_EVENT = "tabrelay-opened";
var COPIED_EVENT = "tabrelay-copied";

// src/page/loads.ts
var lastId = 0;
function guardLoads(loads, options) {
  const on = (type, listener) => addEventListener(type, listener, options);
  function callOff(event, load, waiting) {
    event.preventDefault();
    const id = ++lastId;
    if (waiting) loads.waiting.set(id, waiting);
    globalThis.tabrelayTell?.(`called-off ${JSON.stringify({ ...load, id })}`);
  }
  function judge(event, address, place, keep) {
    const url = URL.parse(address, document.baseURI)?.href ?? "";
    const standing = /^https?:/.test(url) ? standingOf(loads.standings, url) : "allowed";
    if (event.defaultPrevented || !event.cancelable || standing === "allowed") return;
    const load = { to: url, opensTab: place === "another tab" };
    if (standing === "refused") return callOff(event, load);
    if (!loads.isHeard || place === "frame" || load.opensTab && !navigator.userActivation.isActive) return;
    const waiting = keep(url);
    if (waiting) callOff(event, load, waiting);
  }
  function navigating(event) {
    const { destination, formData, downloadRequest, navigationType, sourceElement } = event;
    if (destination.sameDocument) return;
    judge(event, destination.url, frameOrTabOf("_self"), (url) => {
      if (formData || typeof downloadRequest === "string") return void 0;
      const link = sourceElement instanceof HTMLAnchorElement ? sourceElement : void 0;
      return navigationType === "replace" ? { goOn: () => location.replace(url) } : following(url, "_self", link);
    });
  }
  function clicked(event) {
    const link = event.composedPath().find((node) => node instanceof Element && node.matches("a[href], area[href]"));
    if (!(link instanceof HTMLElement || link instanceof SVGElement) || event.button > 1) return;
    afterAll(event, () => {
      const target = asksForTab(event) ? "_blank" : link.getAttribute("target") || baseTarget();
      const isLeft = link.hasAttribute("download") || link instanceof HTMLElement && link.isContentEditable;
      const isHeardLater = window === top && frameOrTabOf(target) === "this tab";
      judge(
        event,
        link.getAttribute("href") ?? "",
        frameOrTabOf(target),
        (url) => isLeft || isHeardLater ? void 0 : following(url, target, link)
      );
    });
  }
  function submitting(event, form, submitter) {
    if (!(form instanceof HTMLFormElement) || !form.isConnected) return;
    const setting = (name) => settingOf(form, submitter, name);
    if (setting("method").toLowerCase() === "dialog") return;
    const target = setting("target") || baseTarget();
    judge(event, setting("action"), frameOrTabOf(target), (action) => {
      const settings = ["method", "enctype", "accept-charset", "rel"].map((name) => [name, setting(name)]);
      return sending(new FormData(form, submitter), {
        ...Object.fromEntries(settings),
        action,
        target: target || "_self"
      });
    });
  }
  function opening(event) {
    const [address = "", target = "", features = ""] = JSON.parse(event.detail);
    const place = frameOrTabOf(target || "_blank");
    judge(event, address, place, (url) => {
      if (/\bno(opener|referrer)\b/i.test(features)) return { goOn: () => open(url, target, features) };
      const view = open("", target, features);
      if (!view) return void 0;
      dispatchEvent(new UIEvent(OPENED_EVENT, { view }));
      return {
        goOn: () => view.location.href = url,
        giveUp: () => place === "another tab" && view.location.href === "about:blank" && view.close()
      };
    });
  }
  function traversing(event) {
    const steps = Math.trunc(Number(event.detail));
    const { allowsUnlisted, refused } = loads.standings;
    const staysHere = navigation.entries()[(navigation.currentEntry?.index ?? NaN) + steps] !== void 0;
    if (!steps || staysHere || !loads.isHeard || allowsUnlisted && !refused.length) return;
    callOff(event, { to: steps, opensTab: false }, { goOn: () => history.go(steps) });
  }
  globalThis.navigation?.addEventListener("navigate", navigating, options);
  on("click", clicked);
  on("auxclick", clicked);
  on("submit", (event) => {
    if (event.isTrusted) afterAll(event, () => submitting(event, event.target, event.submitter));
  });
  const submittedInShadow = (event) => event.isTrusted && afterPage(event, () => submitting(event, event.target, event.submitter));
  on("focusin", (event) => {
    for (const node of event.composedPath())
      if (node instanceof ShadowRoot) node.addEventListener("submit", submittedInShadow, options);
  });
  on(SUBMITTING_EVENT, (event) => submitting(event, event.composedPath()[0]));
  on(OPENING_EVENT, opening);
  on(TRAVERSING_EVENT, traversing);
}
function afterAll(event, last) {
  const once = { capture: true, once: true, signal: AbortSignal.timeout(0) };
  document.addEventListener(event.type, () => afterPage(event, last), once);
}
function following(href, target, link) {
  const [rel, referrerPolicy] = ["rel", "referrerpolicy"].map((name) => link?.getAttribute(name) ?? "");
  return { goOn: () => Object.assign(document.createElement("a"), { href, target, rel, referrerPolicy }).click() };
}
function sending(data, attributes) {
  function goOn() {
    const [holder, form] = [document.createElement("div"), document.createElement("form")];
    for (const [name, value] of Object.entries(attributes)) if (value) form.setAttribute(name, value);
    form.addEventListener("formdata", ({ formData }) => data.forEach((value, name) => formData.append(name, value)));
    holder.attachShadow({ mode: "closed" }).append(form);
    document.documentElement.append(holder);
    form.submit();
    holder.remove();
  }
  return { goOn };
}

// src/page/safeguards.ts
function start(standings) {
  const news = { standings, isHeard: true };
  if (globalThis.tabrelaySafeguards) return void Object.assign(globalThis.tabrelaySafeguards, news);
  const loads = globalThis.tabrelaySafeguards = { ...news, waiting: /* @__PURE__ */ new Map() };
  const left = new AbortController();
  const options = { capture: true, signal: left.signal };
  const on = (types, listener) => types.forEach((type) => addEventListener(type, listener, options));
  guardLoads(loads, options);
  on(["copy", "cut"], (event) => {
    if (event instanceof ClipboardEvent && event.isTrusted) afterPage(event, () => tellOfCopy(event));
  });
  on([COPIED_EVENT], (event) => event instanceof CustomEvent && globalThis.tabrelayTell?.(`copied ${event.detail}`));
  on([LET_GO_EVENT], () => loads.isHeard = false);
  on([LEAVE_EVENT], () => {
    left.abort();
    globalThis.tabrelaySafeguards = void 0;
  });
}
function tellOfCopy({ clipboardData, defaultPrevented }) {
  const formats = defaultPrevented ? Object.fromEntries(clipboardData?.types.map((type) => [type, clipboardData.getData(type)]) ?? []) : selected();
  if (Object.values(formats).some(Boolean)) globalThis.tabrelayTell?.(`copied ${JSON.stringify(formats)}`);
}
function selected() {
  const selection = getSelection();
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  if (!selection?.rangeCount || focused?.matches("input[type=password]")) return {};
  if (focused?.matches("input, textarea")) return { "text/plain": selection.toString() };
  const holder = document.implementation.createHTMLDocument().createElement("div");
  holder.append(selection.getRangeAt(0).cloneContents());
  return { "text/plain": selection.toString(), "text/html": holder.getHTML() };
}

// <stdin>
tabrelayEntry = start;
return tabrelayEntry.apply(undefined, arguments);
})
