// Runs in each document's isolated world before the page's scripts. It tells the worker what is copied, and calls off a
// load of a site that the person has not allowed (`loads.ts`).

import type { Standings } from "../standings.ts";
import { afterPage } from "./after-page.ts";
import { type Loads, guardLoads } from "./loads.ts";
import { COPIED_EVENT, LEAVE_EVENT, LET_GO_EVENT } from "./own-world/events.ts";

declare global {
  var tabrelaySafeguards: Loads | undefined;
}

export default function start(standings: Standings) {
  const news = { standings, isHeard: true };
  if (globalThis.tabrelaySafeguards) return void Object.assign(globalThis.tabrelaySafeguards, news);
  const loads = (globalThis.tabrelaySafeguards = { ...news, waiting: new Map() });
  const left = new AbortController();
  const options = { capture: true, signal: left.signal };
  const on = (types: string[], listener: (event: Event) => unknown) =>
    types.forEach((type) => addEventListener(type, listener, options));

  guardLoads(loads, options);
  on(["copy", "cut"], (event) => {
    if (event instanceof ClipboardEvent && event.isTrusted) afterPage(event, () => tellOfCopy(event));
  });
  on([COPIED_EVENT], (event) => event instanceof CustomEvent && globalThis.tabrelayTell?.(`copied ${event.detail}`));

  on([LET_GO_EVENT], () => (loads.isHeard = false));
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
