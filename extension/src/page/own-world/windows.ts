// Changes how a page opens tabs, from an agent's action until the person next uses the page. The browser takes the
// keyboard for every tab that a page opens, whatever the page asks for.
//
// A link or a form whose tab would have no opener is held back and handed to the worker, which can open a tab quietly.
// Whatever only the page can open, such as a window with an opener, is made a pop-up. That takes the keyboard too, but
// unlike a tab in the person's window it gives it back when the worker minimizes it (`tabs/front.ts`).

import { afterPage } from "../after-page.ts";
import { asksForTab, baseTarget, frameOrTabOf, settingOf } from "../links.ts";
import { LEAVE_EVENT, LET_GO_EVENT } from "./events.ts";
import type { Load } from "./follow.ts";
import { runsScripts, wrap } from "./wrap.ts";

/** An agent's action is over, so the next input is the person's. */
export const ACTION_OVER_EVENT = "tabrelay-action-over";

const END = Symbol.for("tabrelay.windows");

/**
 * Gives the first load that is held back, or nothing once it has stopped watching.
 * @param isIsolated In a frame that may run no scripts, only the listeners of an isolated world are called.
 */
export default function windows(isIsolated: boolean) {
  Reflect.get(globalThis, END)?.();
  return isIsolated || runsScripts() ? begin() : "runs no scripts";
}

function begin() {
  const { promise, resolve } = Promise.withResolvers<Load | undefined>();
  const over = new AbortController();
  const listening = { signal: over.signal };
  const on = (types: string[], listener: (event: Event) => unknown) =>
    types.forEach((type) => addEventListener(type, listener, { ...listening, capture: true }));
  let isActionOver = false;
  let hasHeldBack = false;
  /** Whether the latest press or key has had its one tab. */
  let isSpent = false;

  /** Gives whether the page is to leave the load alone. */
  function holdBack(address: string, referrerPolicy: string, form?: () => Load["form"]) {
    const url = URL.parse(address, document.baseURI);
    if (!navigator.userActivation.isActive) return false;
    if (isSpent) return true;
    if (!url?.protocol.startsWith("http") || hasHeldBack) return false;
    const load = { url: url.href, from: location.href, referrerPolicy, form: form?.() };
    if (form && !load.form) return false;
    resolve(load);
    useUpActivation();
    return (hasHeldBack = isSpent = true);
  }

  function clicked(event: Event) {
    const link = event
      .composedPath()
      .find((node) => node instanceof HTMLAnchorElement || node instanceof HTMLAreaElement);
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
      open(link.href, target, isApart ? (policy === "no-referrer" ? "noreferrer" : "noopener") : "");
    });
  }

  /** Gives whether the form has been held back. One that opens a tab all the same is pointed at a pop-up. */
  function send(form: HTMLFormElement, submitter: HTMLElement | null = null) {
    const setting = (name: string) => settingOf(form, submitter, name);
    const [target, method, rel] = [setting("target") || baseTarget(), setting("method"), setting("rel")];
    if (!leavesTab(target) || /^dialog$/i.test(method) || !form.isConnected) return false;
    const isApart = lacksOpener(target, rel);
    const described = () => {
      const entries = [...new FormData(form, submitter)];
      // Files are not carried to another tab.
      if (entries.some(([, value]) => value instanceof File && (value.name || value.size))) return undefined;
      const fields = entries.map(([name, value]): [string, string | null] => [
        name,
        value instanceof File ? null : value,
      ]);
      const acceptCharset = `${setting("accept-charset")} ${document.characterSet}`;
      return { method, enctype: setting("enctype"), acceptCharset, fields };
    };
    const policy = /\bnoreferrer\b/i.test(rel) ? "no-referrer" : "";
    if (isApart && holdBack(setting("action") || location.href, policy, described)) return true;
    if (target.toLowerCase() === "_blank") retarget(form, submitter, isApart);
    // A window that has this name already is found, and left as it is.
    else if (!isApart) open("", target);
    return false;
  }

  function submitted(event: Event) {
    const form = event.target;
    if (event.isTrusted && event instanceof SubmitEvent && form instanceof HTMLFormElement)
      unlessCancelled(event, () => send(form, event.submitter) && event.preventDefault());
  }

  function end() {
    Reflect.deleteProperty(globalThis, END);
    over.abort();
    for (const unwrap of unwraps) unwrap();
    resolve(undefined);
  }

  on(["click", "auxclick"], clicked);
  on(["submit"], submitted);
  on([ACTION_OVER_EVENT], () => (isActionOver = true));
  on(["pointerdown", "keydown"], ({ isTrusted }) => isTrusted && (isActionOver ? end() : (isSpent = false)));
  on([LET_GO_EVENT, LEAVE_EVENT], end);
  const unwraps = [
    wrap(window, "open", (real, [url, target, features]) => {
      const [words, name] = [String(features ?? ""), String(target || "_blank")];
      const isApart = /(^|[\s,])no(opener|referrer)(=(1|yes|true))?\s*(,|$)/i.test(words) && leavesTab(name);
      const policy = /noreferrer/i.test(words) ? "no-referrer" : "";
      const isHeldBack = url && isApart && holdBack(String(url), policy);
      return isHeldBack ? null : real([url, target, `${words},popup`]);
    }),
    wrap(HTMLFormElement.prototype, "submit", (real, args, form) =>
      form instanceof HTMLFormElement && send(form) ? undefined : real(args),
    ),
    // The click of a link that is on no page never reaches the window.
    wrap(HTMLElement.prototype, "click", (real, args, link) => {
      if (link instanceof HTMLAnchorElement && !link.isConnected)
        link.addEventListener("click", clicked, { ...listening, capture: true, once: true });
      return real(args);
    }),
  ];
  Object.defineProperty(globalThis, END, { configurable: true, value: end });
  return promise;
}

/** A tab uses up the press that allows it, so the browser blocks a second. So does asking for a text field's picker. */
function useUpActivation() {
  try {
    document.createElement("input").showPicker();
  } catch {
    // Another site's frame may not ask.
  }
}

/** Points a form at a pop-up, for as long as it takes to send it. */
function retarget(form: HTMLFormElement, submitter: HTMLElement | null, isApart: boolean) {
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

function lacksOpener(target: string, rel: string) {
  return /\bno(opener|referrer)\b/i.test(rel) || (target.toLowerCase() === "_blank" && !/\bopener\b/i.test(rel));
}

function leavesTab(target: string) {
  return frameOrTabOf(target) === "another tab";
}

/** Runs `instead` once all the page's listeners have had the event, unless one of them has cancelled it. */
function unlessCancelled(event: Event, instead: () => void) {
  afterPage(event, () => event.defaultPrevented || instead());
}
