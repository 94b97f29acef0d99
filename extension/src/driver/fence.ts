// Stops a tab's loads until they have been judged. The page calls off what it can (`page/loads.ts`), and the
// debugger holds back the rest: a request before it is sent, and a redirect before it is followed.

import type { Protocol } from "devtools-protocol";
import { ignore } from "../failure.ts";
import type { CalledOff } from "../page/loads.ts";
import { clipboards } from "../state/clipboards.ts";
import { ownerOf } from "../state/sessions.ts";
import { standingsOf } from "../state/standings.ts";
import { within } from "../waiting.ts";
import type { Target } from "./commands.ts";
import type { Debuggee } from "./debuggee.ts";
import { callOf } from "./sources.ts";

/** A load of the tab's top frame, or of a tab that it would open, that has not reached its site. */
export interface StoppedLoad {
  url: string;
  /** Lets a request go on that the debugger holds back. Any other load has to be made again. */
  proceed?: () => unknown;
  cancel?: () => Promise<unknown>;
  /** Makes a request that is held back safe to keep waiting. */
  park?: () => void;
  /** For one that a page has called off: the code that has it made again, unless its frame has gone. */
  again?: () => Promise<{ request: Protocol.Runtime.EvaluateRequest; target: Target } | undefined>;
  opensTab?: boolean;
}

const DOCUMENTS: Protocol.Fetch.RequestPattern[] = [
  { resourceType: "Document", requestStage: "Request" },
  { resourceType: "Document", requestStage: "Response" },
];
/** The browser fails a request for this port without sending anything. */
const NOWHERE = "http://localhost:1/";
const PARKING_MS = 5000;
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
  /** For each request that is being parked, what to call when the debugger holds it again. */
  readonly #parking = new Map<string, () => void>();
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
    const parked = this.#parking.get(requestId);
    if (this.#parking.delete(requestId)) return parked?.();
    const isResponse = responseStatusCode > 0 || responseErrorReason !== undefined;
    const proceed = isResponse ? () => tab.send("Fetch.continueRequest", { requestId }, target).catch(ignore) : onward;
    const location = event.responseHeaders?.find(({ name }) => name.toLowerCase() === "location")?.value;
    const next =
      REDIRECTS.includes(responseStatusCode) && location ? URL.parse(location, request.url)?.href : undefined;
    const url = isResponse ? next : request.url;
    if (resourceType !== "Document" || frameId !== tab.frames.mainId || !url?.startsWith("http")) return proceed();
    // An aborted load leaves the page as it is, where any other failure would replace it.
    const cancel = () => tab.send("Fetch.failRequest", { requestId, errorReason: "Aborted" }, target).catch(ignore);
    const load: StoppedLoad = { url, proceed, cancel };
    if (!isResponse) load.park = () => Object.assign(load, this.#park(requestId, target, url, cancel));
    return judge(tab, load);
  }

  /**
   * A request that the debugger holds is past the browser's blocking, and would be sent if the debugger were lost. So it
   * is made to fail, and its failure is held instead. A redirect to its own address then makes it again, body and all.
   */
  #park(requestId: string, target: Target, url: string, cancel: () => Promise<unknown>) {
    const tab = this.#tab;
    const { promise: failed, resolve } = Promise.withResolvers<void>();
    this.#parking.set(requestId, resolve);
    const astray = { requestId, url: NOWHERE, interceptResponse: true };
    tab.send("Fetch.continueRequest", astray, target).catch(() => resolve());
    const held = () => within(PARKING_MS, failed).finally(() => this.#parking.delete(requestId));
    const redirect = { requestId, responseCode: 307, body: "", responseHeaders: [{ name: "location", value: url }] };
    return {
      proceed: () => held().then(() => tab.send("Fetch.fulfillRequest", redirect, target).catch(ignore)),
      cancel: () => held().then(cancel),
    };
  }

  /** Takes in a load of a refused site that an action's own listeners have held back. */
  heldBack(url: string) {
    return judge(this.#tab, { url, opensTab: true });
  }

  /** Takes in a load that a document has called off. */
  async calledOff({ id, to, opensTab }: CalledOff, frameId = this.#tab.frames.mainId) {
    const tab = this.#tab;
    this.isPagesLoad = true;
    const ending = async (isAllowed: boolean) => {
      const frame = tab.frames.get(frameId);
      const contextId = frame && (await tab.worldOf(frame).catch(ignore));
      const request = { expression: callOf("go-on", id, isAllowed), contextId, userGesture: isAllowed && opensTab };
      return contextId === undefined ? undefined : { request, target: frame?.target };
    };
    const cancel = async () => {
      const end = await ending(false);
      if (end) void tab.send("Runtime.evaluate", end.request, end.target).catch(ignore);
    };
    const url = typeof to === "string" ? to : await this.#addressInHistory(to);
    judge(tab, { url, opensTab, cancel, again: () => ending(true) });
  }

  /** What is not a site's page counts as a blank one, which is always allowed. */
  async #addressInHistory(steps: number) {
    const history = await this.#tab.send("Page.getNavigationHistory").catch(ignore);
    const url = history?.entries[history.currentIndex + steps]?.url;
    return url?.startsWith("http") ? url : "about:blank";
  }

  /** Takes in what was copied in a document. A page can forge this, so it is checked. */
  copied(json: string) {
    const session = ownerOf(this.#tab.tabId)?.session;
    const formats = formatsIn(json);
    if (session && formats.length) clipboards.set(session, Object.fromEntries(formats));
    else if (session) clipboards.delete(session);
  }
}

function formatsIn(json: string) {
  try {
    return Object.entries(JSON.parse(json)).filter((entry): entry is [string, string] => typeof entry[1] === "string");
  } catch {
    return [];
  }
}
