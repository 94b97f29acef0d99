(function () {
// Generated from extension/src by `npm run build`. Do not edit.
"use strict";
let tabrelayEntry;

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

// src/page/after-page.ts
function afterPage(event, last, over = AbortSignal.timeout(0)) {
  const path = event.composedPath();
  const listener = (heard) => {
    if (heard === event && (event.cancelBubble || !event.bubbles || event.currentTarget === path.at(-1))) last();
  };
  for (const node of path) node.addEventListener(event.type, listener, { signal: over });
}

// src/page/own-world/events.ts
var LET_GO_EVENT = "tabrelay-let-go";
var LEAVE_EVENT = "tabrelay-leave";
var OPENING_EVENT = "tabrelay-opening";
var COPIED_EVENT = "tabrelay-copied";

// src/page/safeguards.ts
function start(standings) {
  if (globalThis.tabrelaySafeguards) return void (globalThis.tabrelaySafeguards.standings = standings);
  const state = globalThis.tabrelaySafeguards = { standings };
  const left = new AbortController();
  const options = { capture: true, signal: left.signal };
  const on = (types, listener) => types.forEach((type) => addEventListener(type, listener, options));
  const judge = (event, load, canWait = false) => {
    const url = URL.parse(load.url, document.baseURI)?.href ?? "";
    const standing = /^https?:/.test(url) ? standingOf(state.standings, url) : "allowed";
    if (event.defaultPrevented || !event.cancelable || standing === "allowed") return;
    if (standing === "undecided" && !canWait) return;
    event.preventDefault();
    globalThis.tabrelayTell?.(`called-off ${JSON.stringify({ ...load, url })}`);
  };
  const navigating = (event) => {
    if (event.destination.sameDocument) return;
    const { rel, referrerPolicy } = event.sourceElement instanceof HTMLAnchorElement ? event.sourceElement : {};
    const load = { url: event.destination.url, replaces: event.navigationType === "replace", rel, referrerPolicy };
    judge(event, load, window === top && !event.formData && typeof event.downloadRequest !== "string");
  };
  globalThis.navigation?.addEventListener("navigate", navigating, options);
  on(["click", "auxclick"], (event) => {
    const link = event.composedPath().find((node) => node instanceof Element && node.matches("a[href], area[href]"));
    if (link instanceof Element) afterPage(event, () => judge(event, { url: link.getAttribute("href") ?? "" }));
  });
  on(["submit"], (event) => {
    const { submitter, target: form } = event;
    const url = () => submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? "";
    afterPage(event, () => judge(event, { url: url() }));
  });
  on([OPENING_EVENT], (event) => event instanceof CustomEvent && judge(event, { url: String(event.detail) }));
  on(["copy", "cut"], (event) => {
    if (event instanceof ClipboardEvent && event.isTrusted) afterPage(event, () => tellOfCopy(event));
  });
  on([COPIED_EVENT], (event) => event instanceof CustomEvent && globalThis.tabrelayTell?.(`copied ${event.detail}`));
  on([LET_GO_EVENT], () => state.standings = { ...state.standings, allowsUnlisted: true });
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
