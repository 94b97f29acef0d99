// A tab's requests, as the debugger's events tell of them. Headers and bodies are kept as they came, and are
// masked when they are shown.

import type { Protocol } from "devtools-protocol";
import { originsOf } from "../places.ts";
import { clip } from "../result.ts";
import type { Target } from "./commands.ts";
import type { PageLoad } from "./logs.ts";
import { Ring, keepNewest } from "./ring.ts";

export interface Exchange {
  /** What an agent calls it. */
  name: string;
  /** The debugger's, which the hops of a redirect share. */
  id: string;
  target: Target;
  load: PageLoad;
  method: string;
  url: string;
  type: string;
  frameId: string | undefined;
  /** Not so for a worker's script, whose end is reported to the worker alone. */
  isOfDocument: boolean;
  /** Whether its stack shows that the page made it in answer to an action's input. */
  isCaused: boolean;
  /** When the latest part of the response came. */
  heardAt?: number;
  mimeType?: string;
  /** Empty while there is no answer. */
  status: string;
  sources: string[];
  sentHeaders: Protocol.Network.Headers;
  receivedHeaders?: Protocol.Network.Headers;
  hasSentBody: boolean;
  /** Only a short one comes with the event. */
  sentBody?: string;
  keptBody?: Protocol.Network.GetResponseBodyResponse;
  /** Whether a mock answered it, and not its server. */
  isMocked?: boolean;
  isFromServiceWorker?: boolean;
  /** Why it failed. */
  problem?: string;
  end?: "finished" | "redirected" | "failed" | "lost";
  /** Unlike the page's own headers, these have the cookies. */
  wire: { sent?: WireHeaders; received?: WireHeaders };
  /** Whether the debugger has said that it reports the wire's headers. */
  crossedWire?: boolean;
}

/** The headers of one message as they were sent or received. */
export interface WireHeaders {
  id: string;
  headers: Protocol.Network.Headers;
  /** Only a response has one. */
  statusCode?: number;
}

const LONGEST_URL = 2000;
const LONGEST_HEADER = 2000;
const MOST_HEADERS = 60;
const MOST_EARLY_HEADERS = 100;
const MOST_OPEN = 1000;
const MOST_KEPT_BODIES = 20;

export class Requests {
  ring: Ring<Exchange> = new Ring();
  #count = 0;
  /** The latest hop of each request that is under way, even if the log has been cleared. */
  #open = new Map<string, Exchange>();
  /** Another process reports these, so they can come before their request, or after its end. */
  #early: WireHeaders[] = [];
  /** The addresses of requests that a mock answered before they were reported. */
  #mockedEarly = new Map<string, string>();

  mocked(id: string, url: string) {
    const entry = this.find(id);
    if (entry?.url === clip(url, LONGEST_URL)) entry.isMocked = true;
    else keepNewest(this.#mockedEarly, id, url, MOST_OPEN);
  }

  find(id: string) {
    return this.#open.get(id) ?? this.ring.entries.findLast((entry) => entry.id === id);
  }

  open() {
    return [...this.#open.values()];
  }

  isOpen(entry: Exchange) {
    return this.#open.get(entry.id) === entry;
  }

  heardFrom(id: string, now: number) {
    const entry = this.#open.get(id);
    if (entry) entry.heardAt = now;
  }

  /** The requests of a document that has gone are not always reported as ended. With no frame, the whole page has. */
  abandon(frameId?: string) {
    for (const entry of this.#open.values()) if (!frameId || entry.frameId === frameId) this.#open.delete(entry.id);
  }

  /** A worker has ended. */
  abandonIn(target: Target) {
    for (const entry of this.#open.values())
      if (entry.target === target && this.#open.delete(entry.id)) entry.end = "lost";
  }

  began(
    event: Protocol.Network.RequestWillBeSentEvent,
    { sources, target, load }: Pick<Exchange, "sources" | "target" | "load">,
  ) {
    const { requestId: id, request, type = "Other", documentURL, redirectResponse, redirectHasExtraInfo } = event;
    const hop = redirectResponse && this.answered(id, redirectResponse, redirectHasExtraInfo);
    if (hop) hop.end = "redirected";
    if (hop && !hop.crossedWire) {
      // They are the next hop's.
      this.#early.unshift(...Object.values(hop.wire));
      hop.wire = {};
    }
    if (request.url.startsWith("data:")) return undefined;
    const entry: Exchange = {
      name: `req_${++this.#count}`,
      id,
      target,
      load,
      method: request.method,
      url: clip(request.url, LONGEST_URL),
      type,
      frameId: event.frameId,
      isOfDocument: event.loaderId !== "",
      isCaused:
        event.initiator?.stack?.callFrames.some(({ functionName }) => functionName === "tabrelayCaused") ?? false,
      status: "",
      isMocked: this.#mockedEarly.get(id) === request.url,
      sources: originsOf([documentURL, ...sources]),
      sentHeaders: bounded(request.headers),
      hasSentBody: request.hasPostData ?? false,
      sentBody: request.postData,
      wire: {},
    };
    this.ring.push(entry);
    keepNewest(this.#open, id, entry, MOST_OPEN);
    this.#early = this.#early.filter((wire) => wire.id !== id || !this.#place(wire));
    return entry;
  }

  sentOnWire({ requestId, headers }: Protocol.Network.RequestWillBeSentExtraInfoEvent) {
    this.#placeOrKeep({ id: requestId, headers: bounded(headers) });
  }

  receivedOnWire({ requestId, headers, statusCode }: Protocol.Network.ResponseReceivedExtraInfoEvent) {
    this.#placeOrKeep({ id: requestId, headers: bounded(headers), statusCode });
  }

  #placeOrKeep(wire: WireHeaders) {
    if (!this.#place(wire)) this.#early = [...this.#early, wire].slice(-MOST_EARLY_HEADERS);
  }

  /** Gives the headers to the first hop of their request that still lacks them, and says whether there was one. */
  #place(wire: WireHeaders) {
    const side = wire.statusCode === undefined ? "sent" : "received";
    const fits = ({ end, crossedWire, status }: Exchange) =>
      end !== "redirected" || (crossedWire && (side === "sent" || status === String(wire.statusCode)));
    const entry = this.ring.entries.find((hop) => hop.id === wire.id && !hop.wire[side] && fits(hop));
    if (entry) entry.wire[side] = wire;
    return entry !== undefined;
  }

  /** @param crossedWire Not so for an answer from the cache or a service worker. */
  answered(
    id: string,
    { status, headers, mimeType, fromServiceWorker }: Protocol.Network.Response,
    crossedWire: boolean,
  ) {
    const entry = this.find(id);
    if (!entry) return undefined;
    entry.status ||= String(status);
    entry.receivedHeaders ??= bounded(headers);
    entry.crossedWire = crossedWire;
    entry.isFromServiceWorker = fromServiceWorker;
    entry.mimeType = mimeType;
    return entry;
  }

  /** @param target A frame's document ends in the process that it starts. */
  finished(id: string, target: Target) {
    const entry = this.find(id);
    this.#open.delete(id);
    return entry && Object.assign(entry, { target, end: entry.end === "failed" ? "failed" : "finished" });
  }

  failed({ requestId, errorText, corsErrorStatus, blockedReason }: Protocol.Network.LoadingFailedEvent) {
    const entry = this.find(requestId);
    if (!entry) return undefined;
    this.#open.delete(requestId);
    const cause = corsErrorStatus ? `CORS: ${corsErrorStatus.corsError}` : blockedReason;
    entry.problem = [errorText, cause].filter(Boolean).join(", ");
    entry.status ||= `failed (${entry.problem})`;
    entry.end = "failed";
    return entry;
  }

  /** The ends of the requests that are under way will not be reported. */
  loseTrack() {
    for (const entry of this.ring.entries) entry.end ??= "lost";
    this.#open.clear();
  }

  keepBody(entry: Exchange, body: Protocol.Network.GetResponseBodyResponse) {
    entry.keptBody = body;
    const kept = this.ring.entries.filter(({ keptBody }) => keptBody);
    for (const old of kept.slice(0, -MOST_KEPT_BODIES)) old.keptBody = undefined;
  }
}

/** Whether all has come that will be told of a request. */
export function isComplete({ end, crossedWire, wire }: Exchange) {
  return end !== undefined && (!crossedWire || Boolean(wire.sent && wire.received));
}

function bounded(headers: Protocol.Network.Headers) {
  const some = Object.entries(headers).slice(0, MOST_HEADERS);
  return Object.fromEntries(some.map(([name, value]) => [name, clip(String(value), LONGEST_HEADER)]));
}

/** The status or the error of a request that went wrong. One that the page called off did not. */
export function faultOfRequest({ status, problem }: Exchange) {
  if (Number(status) >= 400) return status;
  return problem?.startsWith("net::ERR_ABORTED") ? undefined : problem?.split(",")[0];
}
