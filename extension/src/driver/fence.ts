// Stops a tab's loads until they have been judged. The page calls off what it can (`page/safeguards.ts`), and the
// debugger holds back the rest: a form's request before it is sent, and a redirect before it is followed.

import type { Protocol } from "devtools-protocol";
import { ignore } from "../failure.ts";
import type { CalledOff } from "../page/safeguards.ts";
import { clipboards } from "../state/clipboards.ts";
import { ownerOf } from "../state/sessions.ts";
import { standingsOf } from "../state/standings.ts";
import type { Target } from "./commands.ts";
import type { Debuggee } from "./debuggee.ts";
import { callOf } from "./sources.ts";

/** A load of the tab's top frame that has not reached its site. */
export interface StoppedLoad {
  url: string;
  /** Lets a request go on that the debugger holds back. Any other load has to be made again. */
  proceed?: () => unknown;
  cancel?: () => Promise<unknown>;
  calledOff?: CalledOff;
}

const DOCUMENTS: Protocol.Fetch.RequestPattern[] = [
  { resourceType: "Document", requestStage: "Request" },
  { resourceType: "Document", requestStage: "Response" },
];
const REDIRECTS = [301, 302, 303, 307, 308];

let judge: (tab: Debuggee, load: StoppedLoad) => unknown = (_, load) => load.cancel?.();

/** The layers above decide what becomes of a load. */
export function judgeLoadsBy(decider: typeof judge) {
  judge = decider;
}

export class Fence {
  readonly #tab;
  readonly #world;
  /** The safeguards that each process runs in new documents. */
  readonly #scripts = new Map<Target, { standings: string; identifier: Promise<string | undefined> }>();
  /** The load that waits for the person's answer. It stays until the tab has moved, or will not. */
  waiting: (StoppedLoad & { isGoing?: boolean }) | undefined;
  /** The address of the last load that was stopped for good. */
  refusedUrl: string | undefined;
  /** Whether the load under way is the page's or an agent's, and not one from the address bar. */
  isPagesLoad = false;
  /** A blank page cannot call a load off, so while a script may start one there, no service worker is asked. */
  bypassesWorkers = false;

  constructor(tab: Debuggee, world: string) {
    this.#tab = tab;
    this.#world = world;
  }

  /** A tab that a page has just opened is judged as one of its opener's session. */
  get session() {
    const { tabId, opener } = this.#tab;
    return (ownerOf(tabId) ?? ownerOf(opener?.tabId ?? -1))?.session;
  }

  /** Where the person goes in a tab that they are using is their own business. The agent is asked when it looks. */
  get #standings() {
    const standings = standingsOf(this.session);
    return this.#tab.isWithPerson ? { ...standings, allowed: [], allowsUnlisted: true } : standings;
  }

  /** Where every site is allowed, no load is held up. */
  get patterns() {
    const { allowsUnlisted, refused } = standingsOf(this.session);
    return allowsUnlisted && !refused.length ? [] : DOCUMENTS;
  }

  /** Brings the safeguards of every process up to date. A frame may go meanwhile, or hang, so none is waited for. */
  apply() {
    for (const target of this.#tab.targets.keys()) void this.applyTo(target);
    return this.applyTo(undefined);
  }

  /** It sends its commands at once, as a new frame waits only for those. */
  applyTo(target: Target) {
    const tab = this.#tab;
    const [standings, old] = [this.#standings, this.#scripts.get(target)];
    if (old?.standings === JSON.stringify(standings)) return old.identifier;
    const script = { source: callOf("safeguards", standings), worldName: this.#world, runImmediately: true };
    const identifier = tab
      .send("Page.addScriptToEvaluateOnNewDocument", script, target)
      .then(async (added) => {
        const stale = await old?.identifier;
        if (stale) await tab.send("Page.removeScriptToEvaluateOnNewDocument", { identifier: stale }, target);
        return added.identifier;
      })
      .catch(ignore);
    this.#scripts.set(target, { standings: JSON.stringify(standings), identifier });
    return identifier;
  }

  /** With no target, the debugger's whole hold has ended. */
  forget(target?: string) {
    if (target === undefined) this.#scripts.clear();
    else this.#scripts.delete(target);
  }

  /** The browser would send a request that is held back on its way once the debugger lets go. */
  async cancelWaiting() {
    const { waiting } = this;
    this.endWait();
    await waiting?.cancel?.();
  }

  /** The agent is about to load another page. */
  startAfresh() {
    this.refusedUrl = undefined;
    this.bypassesWorkers = false;
    return this.cancelWaiting();
  }

  navigated({ url, unreachableUrl }: Protocol.Page.Frame) {
    // A load that the browser's own blocking has stopped waits on an error page.
    if (unreachableUrl && !this.waiting?.isGoing) return;
    this.isPagesLoad = false;
    this.bypassesWorkers &&= !url.startsWith("http");
    this.endWait();
  }

  stoppedLoading() {
    if (this.waiting?.isGoing ?? this.waiting?.proceed) this.endWait();
  }

  endWait() {
    const { waiting } = this;
    if (!waiting) return;
    this.waiting = undefined;
    this.#tab.notes = this.#tab.notes.filter(({ subject }) => subject !== waiting);
    this.#tab.changed.raise();
  }

  /** @param onward What is to happen to a request that may go on. */
  paused(event: Protocol.Fetch.RequestPausedEvent, target: Target, onward: () => unknown) {
    const tab = this.#tab;
    const { requestId, request, resourceType, frameId, responseStatusCode = 0, responseErrorReason } = event;
    const isResponse = responseStatusCode > 0 || responseErrorReason !== undefined;
    const proceed = isResponse ? () => tab.send("Fetch.continueRequest", { requestId }, target).catch(ignore) : onward;
    const location = event.responseHeaders?.find(({ name }) => name.toLowerCase() === "location")?.value;
    const next =
      REDIRECTS.includes(responseStatusCode) && location ? URL.parse(location, request.url)?.href : undefined;
    const url = isResponse ? next : request.url;
    if (resourceType !== "Document" || frameId !== tab.frames.mainId || !url?.startsWith("http")) return proceed();
    // An aborted load leaves the page as it is, where any other failure would replace it.
    const cancel = () => tab.send("Fetch.failRequest", { requestId, errorReason: "Aborted" }, target).catch(ignore);
    return judge(tab, { url, proceed, cancel });
  }

  /** Takes in what a document's safeguards tell. A page can forge a copy, so that is checked. */
  told(kind: string, json: string) {
    const session = ownerOf(this.#tab.tabId)?.session;
    if (kind === "called-off") {
      const calledOff: CalledOff = JSON.parse(json);
      this.isPagesLoad = true;
      judge(this.#tab, { url: calledOff.url, calledOff });
    } else if (kind === "copied" && session) {
      const formats = formatsIn(json);
      if (formats.length) clipboards.set(session, Object.fromEntries(formats));
      else clipboards.delete(session);
    }
  }
}

function formatsIn(json: string) {
  try {
    return Object.entries(JSON.parse(json)).filter((entry): entry is [string, string] => typeof entry[1] === "string");
  } catch {
    return [];
  }
}
