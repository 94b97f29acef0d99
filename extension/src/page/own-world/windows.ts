// Changes how a page opens tabs while an agent's action runs, since the browser takes the keyboard for each of them.
//
// A plain link is held back and handed to the worker, which can open a tab quietly. Whatever only the page can open,
// such as a window that needs its opener, is made a pop-up. That takes the keyboard too, but unlike a tab in the
// person's window it gives it back when the worker minimizes it (`tabs/watch.ts`).

import { runsScripts, wrap } from "./wrap.ts";

export interface Link {
  url: string;
  referrer?: string;
}

type Order = "begin" | "end" | Link;

const END = Symbol.for("tabrelay.windows");
const OWN_TARGETS = /^(|_self|_top|_parent)$/i;

/** `begin` gives the first link that was held back, or nothing at the `end`. A link is opened as a pop-up after all. */
export default function windows(order: Order) {
  if (typeof order === "object") return void open(order.url, "_blank", "popup,noopener");
  Reflect.get(globalThis, END)?.();
  return order === "begin" && runsScripts() ? begin() : undefined;
}

function begin() {
  const { promise, resolve } = Promise.withResolvers<Link | undefined>();
  const over = new AbortController();
  const listening = { signal: over.signal };
  let hasHeldBack = false;

  /** Runs `instead` once all the page's listeners have had the event, unless one of them has cancelled it. */
  function afterPage(event: Event, instead: () => void) {
    const last = (heard: Event) => {
      const isLast = heard.cancelBubble || !heard.bubbles || heard.currentTarget === event.composedPath().at(-1);
      if (heard === event && isLast && !event.defaultPrevented && navigator.userActivation.isActive) instead();
    };
    for (const node of event.composedPath()) node.addEventListener(event.type, last, listening);
  }

  /** Gives whether the worker will open the address. */
  function holdBack(address: string, hidesReferrer: boolean) {
    const url = URL.parse(address, document.baseURI);
    // A frame may be barred from opening tabs, which only the browser knows.
    if (!url?.protocol.startsWith("http") || window !== top || hasHeldBack) return false;
    // The page's policy on telling other sites its address cannot be read, so they are not told.
    resolve({ url: url.href, referrer: url.origin === origin && !hidesReferrer ? location.href : undefined });
    return (hasHeldBack = true);
  }

  function clicked(event: Event) {
    const link = event
      .composedPath()
      .find((node) => node instanceof HTMLAnchorElement || node instanceof HTMLAreaElement);
    if (!link || !(event instanceof MouseEvent) || event.button > 1) return;
    afterPage(event, () => {
      const isModified =
        event.button === 1 || event.shiftKey || (/Mac/.test(navigator.platform) ? event.metaKey : event.ctrlKey);
      const target = isModified ? "_blank" : link.target || baseTarget();
      const isLeftAlone = link.hasAttribute("download") || link.isContentEditable || !/^(https?|blob):/.test(link.href);
      if (isLeftAlone || OWN_TARGETS.test(target)) return;
      event.preventDefault();
      const has = (relation: string) => link.relList.contains(relation);
      const isPlain = target.toLowerCase() === "_blank" && !has("opener");
      if (isPlain && holdBack(link.href, has("noreferrer"))) return;
      open(link.href, target, has("noreferrer") ? "noreferrer" : isPlain || has("noopener") ? "noopener" : "");
    });
  }

  /** Points a form that would open a tab at a pop-up, for as long as it takes to send it. */
  function retarget(form: HTMLFormElement, submitter?: HTMLElement | null) {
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

  function submitted(event: SubmitEvent) {
    const form = event.target;
    if (event.isTrusted && form instanceof HTMLFormElement) afterPage(event, () => retarget(form, event.submitter));
  }

  for (const type of ["click", "auxclick"]) addEventListener(type, clicked, { ...listening, capture: true });
  addEventListener("submit", submitted, { ...listening, capture: true });
  const unwraps = [
    wrap(window, "open", (real, [url, target, features]) => {
      const words = String(features ?? "").split(/[\s,]+/);
      const isPlain = (target || "_blank") === "_blank" && (words.includes("noopener") || words.includes("noreferrer"));
      const isHeldBack =
        url && isPlain && navigator.userActivation.isActive && holdBack(String(url), words.includes("noreferrer"));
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
    }),
  ];
  Object.defineProperty(globalThis, END, {
    configurable: true,
    value() {
      Reflect.deleteProperty(globalThis, END);
      over.abort();
      for (const unwrap of unwraps) unwrap();
      resolve(undefined);
    },
  });
  return promise;
}

function baseTarget() {
  return document.querySelector("base[target]")?.getAttribute("target") ?? "";
}
