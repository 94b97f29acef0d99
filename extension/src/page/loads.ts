// Calls off a load of a site that the person has not allowed, and keeps what it takes to make it again on their yes.
// The debugger and the browser's blocking hear of a load only when it reaches the network, which is after that site's
// own service worker has had it. So each load that a page announces is stopped here.

import { type Standings, standingOf } from "../standings.ts";
import { afterPage } from "./after-page.ts";
import { type Place, asksForTab, baseTarget, frameOrTabOf, settingOf } from "./links.ts";
import { OPENED_EVENT, OPENING_EVENT, SUBMITTING_EVENT, TRAVERSING_EVENT } from "./own-world/events.ts";

/** What the worker is told of a load that was called off. */
export interface CalledOff {
  /** Names it among the document's `waiting` loads. */
  id: number;
  /** Its address, or its steps through the tab's history, whose addresses only the worker knows. */
  to: string | number;
  opensTab: boolean;
}

interface Waiting {
  goOn: () => unknown;
  giveUp?: () => unknown;
}

export interface Loads {
  standings: Standings;
  /** Whether the debugger holds the tab. Without it, nobody would hear of a load that waits. */
  isHeard: boolean;
  waiting: Map<number, Waiting>;
}

let lastId = 0;

export function guardLoads(loads: Loads, options: AddEventListenerOptions) {
  const on = <E extends Event>(type: string, listener: (event: E) => unknown) =>
    addEventListener(type, listener as EventListener, options);

  function callOff(event: Event, load: Omit<CalledOff, "id">, waiting?: Waiting) {
    event.preventDefault();
    const id = ++lastId;
    if (waiting) loads.waiting.set(id, waiting);
    globalThis.tabrelayTell?.(`called-off ${JSON.stringify({ ...load, id })}`);
  }

  /** @param keep Is asked only for a load that is to wait, and gives nothing if that cannot be made again. */
  function judge(event: Event, address: string, place: Place, keep: (url: string) => Waiting | undefined) {
    const url = URL.parse(address, document.baseURI)?.href ?? "";
    const standing = /^https?:/.test(url) ? standingOf(loads.standings, url) : "allowed";
    if (event.defaultPrevented || !event.cancelable || standing === "allowed") return;
    const load = { to: url, opensTab: place === "another tab" };
    if (standing === "refused") return callOff(event, load);
    // A frame may show any site that is not refused. A tab that no input has asked for is the pop-up blocker's to stop.
    if (!loads.isHeard || place === "frame" || (load.opensTab && !navigator.userActivation.isActive)) return;
    const waiting = keep(url);
    if (waiting) callOff(event, load, waiting);
  }

  function navigating(event: NavigateEvent) {
    const { destination, formData, downloadRequest, navigationType, sourceElement } = event;
    if (destination.sameDocument) return;
    judge(event, destination.url, frameOrTabOf("_self"), (url) => {
      if (formData || typeof downloadRequest === "string") return undefined;
      const link = sourceElement instanceof HTMLAnchorElement ? sourceElement : undefined;
      return navigationType === "replace" ? { goOn: () => location.replace(url) } : following(url, "_self", link);
    });
  }

  function clicked(event: MouseEvent) {
    const link = event.composedPath().find((node) => node instanceof Element && node.matches("a[href], area[href]"));
    if (!(link instanceof HTMLElement || link instanceof SVGElement) || event.button > 1) return;
    afterAll(event, () => {
      const target = asksForTab(event) ? "_blank" : link.getAttribute("target") || baseTarget();
      const isLeft = link.hasAttribute("download") || (link instanceof HTMLElement && link.isContentEditable);
      // The top document hears of its own loads later, once they are certain.
      const isHeardLater = window === top && frameOrTabOf(target) === "this tab";
      judge(event, link.getAttribute("href") ?? "", frameOrTabOf(target), (url) =>
        isLeft || isHeardLater ? undefined : following(url, target, link),
      );
    });
  }

  function submitting(event: Event, form: unknown, submitter?: HTMLElement | null) {
    if (!(form instanceof HTMLFormElement) || !form.isConnected) return;
    const setting = (name: string) => settingOf(form, submitter, name);
    if (setting("method").toLowerCase() === "dialog") return;
    const target = setting("target") || baseTarget();
    judge(event, setting("action"), frameOrTabOf(target), (action) => {
      const settings = ["method", "enctype", "accept-charset", "rel"].map((name) => [name, setting(name)]);
      return sending(new FormData(form, submitter), {
        ...Object.fromEntries(settings),
        action,
        target: target || "_self",
      });
    });
  }

  function opening(event: CustomEvent) {
    const [address = "", target = "", features = ""]: string[] = JSON.parse(event.detail);
    const place = frameOrTabOf(target || "_blank");
    judge(event, address, place, (url) => {
      if (/\bno(opener|referrer)\b/i.test(features)) return { goOn: () => open(url, target, features) };
      // The page needs its window at once, so it gets one that is still blank.
      const view = open("", target, features);
      if (!view) return undefined;
      dispatchEvent(new UIEvent(OPENED_EVENT, { view }));
      return {
        goOn: () => (view.location.href = url),
        giveUp: () => place === "another tab" && view.location.href === "about:blank" && view.close(),
      };
    });
  }

  function traversing(event: CustomEvent) {
    const steps = Math.trunc(Number(event.detail));
    const { allowsUnlisted, refused } = loads.standings;
    // The entries that a document can list are of its own origin.
    const staysHere = navigation.entries()[(navigation.currentEntry?.index ?? NaN) + steps] !== undefined;
    if (!steps || staysHere || !loads.isHeard || (allowsUnlisted && !refused.length)) return;
    callOff(event, { to: steps, opensTab: false }, { goOn: () => history.go(steps) });
  }

  globalThis.navigation?.addEventListener("navigate", navigating, options);
  on("click", clicked);
  on("auxclick", clicked);
  on<SubmitEvent>("submit", (event) => {
    if (event.isTrusted) afterAll(event, () => submitting(event, event.target, event.submitter));
  });
  // A form's events do not leave its shadow root, but the focus that comes before them does.
  const submittedInShadow = (event: Event) =>
    event.isTrusted && afterPage(event, () => submitting(event, event.target, (event as SubmitEvent).submitter));
  on("focusin", (event) => {
    for (const node of event.composedPath())
      if (node instanceof ShadowRoot) node.addEventListener("submit", submittedInShadow, options);
  });
  on(SUBMITTING_EVENT, (event) => submitting(event, event.composedPath()[0]));
  on(OPENING_EVENT, opening);
  on(TRAVERSING_EVENT, traversing);
}

/** `own-world/windows.ts` gets the event first, as it can open a tab without taking the person's keyboard. */
function afterAll(event: Event, last: () => void) {
  const once = { capture: true, once: true, signal: AbortSignal.timeout(0) };
  document.addEventListener(event.type, () => afterPage(event, last), once);
}

/** It follows a link of its own, so that the page's handlers do not run twice. */
function following(href: string, target: string, link?: Element): Waiting {
  const [rel, referrerPolicy] = ["rel", "referrerpolicy"].map((name) => link?.getAttribute(name) ?? "");
  return { goOn: () => Object.assign(document.createElement("a"), { href, target, rel, referrerPolicy }).click() };
}

/** It sends what the form held at the time, by a form of its own whose events the page does not hear. */
function sending(data: FormData, attributes: Record<string, string>): Waiting {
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
