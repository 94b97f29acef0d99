// Runs in each document's isolated world before the page's scripts. It tells the worker what is copied, and calls off a
// load of a site that the person has not allowed. The debugger and the browser's blocking hear of a load only when it
// reaches the network, which is after that site's own service worker has had it.

import { type Standings, standingOf } from "../standings.ts";
import { afterPage } from "./after-page.ts";
import { COPIED_EVENT, LEAVE_EVENT, LET_GO_EVENT, OPENING_EVENT } from "./own-world/events.ts";

/** A load that was called off. It can be made again from this. */
export interface CalledOff {
  url: string;
  replaces?: boolean;
  rel?: string;
  referrerPolicy?: string;
}

declare global {
  var tabrelaySafeguards: { standings: Standings } | undefined;
}

export default function start(standings: Standings) {
  if (globalThis.tabrelaySafeguards) return void (globalThis.tabrelaySafeguards.standings = standings);
  const state = (globalThis.tabrelaySafeguards = { standings });
  const left = new AbortController();
  const options = { capture: true, signal: left.signal };
  const on = (types: string[], listener: (event: Event) => unknown) =>
    types.forEach((type) => addEventListener(type, listener, options));

  /** @param canWait Whether the load can be made again once the person has answered. */
  const judge = (event: Event, load: CalledOff, canWait = false) => {
    const url = URL.parse(load.url, document.baseURI)?.href ?? "";
    const standing = /^https?:/.test(url) ? standingOf(state.standings, url) : "allowed";
    if (event.defaultPrevented || !event.cancelable || standing === "allowed") return;
    if (standing === "undecided" && !canWait) return;
    event.preventDefault();
    globalThis.tabrelayTell?.(`called-off ${JSON.stringify({ ...load, url })}`);
  };
  const navigating = (event: NavigateEvent) => {
    if (event.destination.sameDocument) return;
    const { rel, referrerPolicy } = event.sourceElement instanceof HTMLAnchorElement ? event.sourceElement : {};
    const load = { url: event.destination.url, replaces: event.navigationType === "replace", rel, referrerPolicy };
    judge(event, load, window === top && !event.formData && typeof event.downloadRequest !== "string");
  };
  globalThis.navigation?.addEventListener("navigate", navigating, options);
  // These may load another tab or frame, of which this document hears nothing more.
  on(["click", "auxclick"], (event) => {
    const link = event.composedPath().find((node) => node instanceof Element && node.matches("a[href], area[href]"));
    if (link instanceof Element) afterPage(event, () => judge(event, { url: link.getAttribute("href") ?? "" }));
  });
  on(["submit"], (event) => {
    const { submitter, target: form } = event as SubmitEvent;
    const url = () => submitter?.getAttribute("formaction") ?? (form as Element).getAttribute("action") ?? "";
    afterPage(event, () => judge(event, { url: url() }));
  });
  on([OPENING_EVENT], (event) => event instanceof CustomEvent && judge(event, { url: String(event.detail) }));

  on(["copy", "cut"], (event) => {
    if (event instanceof ClipboardEvent && event.isTrusted) afterPage(event, () => tellOfCopy(event));
  });
  on([COPIED_EVENT], (event) => event instanceof CustomEvent && globalThis.tabrelayTell?.(`copied ${event.detail}`));

  // With no debugger, nobody would hear of a load that waits.
  on([LET_GO_EVENT], () => (state.standings = { ...state.standings, allowsUnlisted: true }));
  on([LEAVE_EVENT], () => {
    left.abort();
    globalThis.tabrelaySafeguards = undefined;
  });
}

function tellOfCopy({ clipboardData, defaultPrevented }: ClipboardEvent) {
  const formats = defaultPrevented
    ? Object.fromEntries(clipboardData?.types.map((type) => [type, clipboardData.getData(type)]) ?? [])
    : selected();
  // A copy of nothing leaves the clipboard as it was.
  if (Object.values(formats).some(Boolean)) globalThis.tabrelayTell?.(`copied ${JSON.stringify(formats)}`);
}

function selected(): Record<string, string> {
  const selection = getSelection();
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  if (!selection?.rangeCount || focused?.matches("input[type=password]")) return {};
  if (focused?.matches("input, textarea")) return { "text/plain": selection.toString() };
  // In a document with no window, a copied picture loads nothing.
  const holder = document.implementation.createHTMLDocument().createElement("div");
  holder.append(selection.getRangeAt(0).cloneContents());
  return { "text/plain": selection.toString(), "text/html": holder.getHTML() };
}
