// Which of a tab's requests an action has to wait for. Plain state: it is told of each new request and the time.
//
// A request is the action's if the page made it in answer to the input, which its stack shows. Frameworks often put
// a request off in ways that hide this, so any other new request counts too, unless it continues something that the
// page was doing anyway: a poll with a rhythm, or a long poll that was open when the action began.

import type { PageLoad } from "./logs.ts";
import type { Exchange, Requests } from "./requests.ts";
import { keepNewest } from "./ring.ts";

const AWAITED = new Set(["XHR", "Fetch", "Document", "Script", "Stylesheet"]);
/** A response that the page does not read may never be reported as finished. */
const SILENCE_MS = 400;
/** Requests closer together than this are one burst, and no rhythm. */
const BURST_MS = 10;
const REPEATS_OF_A_POLL = 3;
const MOST_KEPT = 300;
/** A page that fetches later than this is at work, and no longer starting. */
const START_MS = 10_000;
/** The longest pause of a page that fetches its parts one after another. */
const BETWEEN_PARTS_MS = 250;

interface Watch {
  /** Whether the action's input has been sent. */
  hasActed: () => boolean;
  /** The latest hop of each of the action's requests, by the debugger's id. */
  requests: Map<string, Exchange>;
  /** The kinds that were open when it began. */
  background: Set<string>;
  repeats: Map<string, number>;
}

export class Traffic {
  readonly #log;
  /** When each kind was last seen with no cause in an action. */
  readonly #rhythms = new Map<string, { at: number; gap?: number }>();
  #watch: Watch | undefined;
  /** The latest request for data that a page made by itself, and how many it has made each after the last's answer. */
  #fetching: { latest: Exchange; inTurn: number } | undefined;

  constructor(log: Requests) {
    this.#log = log;
  }

  /** From now on, new requests may be the action's. */
  begin(hasActed: () => boolean) {
    const background = new Set(this.#log.open().map(kindOf));
    this.#watch = { hasActed, requests: new Map(), background, repeats: new Map() };
  }

  /** A request that repeats one from before this is a new answer, and no sign of a poll. */
  actedAgain() {
    this.#watch?.repeats.clear();
  }

  end() {
    this.#watch = undefined;
  }

  /** All of the action's requests. */
  made() {
    return [...(this.#watch?.requests.values() ?? [])];
  }

  /** How many of them have ended. */
  get ended() {
    return this.made().filter((request) => !this.#isOpen(request)).length;
  }

  /** Those that are still under way. */
  pending(now: number) {
    return this.made().filter((request) => this.#isPending(request, now));
  }

  #isPending(request: Exchange, now: number) {
    return this.#isOpen(request) && now - (request.heardAt ?? now) < SILENCE_MS;
  }

  /** Whether a page that has just loaded is still fetching by itself. Its own `load` event says nothing of that. */
  isStarting(load: PageLoad, now: number) {
    const { latest, inTurn = 0 } = this.#fetching ?? {};
    if (latest?.load !== load || now - load.at > START_MS) return false;
    if (inTurn > 1 && now - (latest.heardAt ?? -Infinity) < BETWEEN_PARTS_MS) return true;
    return this.#log.open().some((request) => isOwnFetch(request) && this.#isPending(request, now));
  }

  began(request: Exchange, now: number) {
    if (!AWAITED.has(request.type) || !/^https?:/.test(request.url) || !request.isOfDocument) return;
    if (isOwnFetch(request)) {
      const { latest, inTurn = 0 } = (this.#fetching?.latest.load === request.load && this.#fetching) || {};
      this.#fetching = { latest: request, inTurn: inTurn + (latest?.status ? 1 : 0) };
    }
    const [watch, kind] = [this.#watch, kindOf(request)];
    const isSure = request.isCaused || request.type === "Document" || watch?.requests.has(request.id);
    if (watch?.hasActed() && (isSure || !this.#isBackground(watch, kind, now))) {
      keepNewest(watch.requests, request.id, request, MOST_KEPT);
    } else if (!request.isCaused) {
      const last = this.#rhythms.get(kind);
      if (!last || now - last.at > BURST_MS)
        keepNewest(this.#rhythms, kind, { at: now, gap: last && now - last.at }, MOST_KEPT);
    }
  }

  /** A stream of events never ends, so it is waited for only if the input itself asked for it. */
  #isOpen(request: Exchange) {
    return this.#log.isOpen(request) && (request.isCaused || request.mimeType !== "text/event-stream");
  }

  #isBackground({ background, repeats, requests }: Watch, kind: string, now: number) {
    const { at = 0, gap } = this.#rhythms.get(kind) ?? {};
    if (background.has(kind) || (gap !== undefined && now - at < 2.5 * gap + 100)) return true;
    // Several at once are a page loading its parts. One after another, they are a poll that had not shown itself.
    if ([...requests.values()].some((request) => this.#isOpen(request) && kindOf(request) === kind)) return false;
    repeats.set(kind, (repeats.get(kind) ?? 0) + 1);
    return (repeats.get(kind) ?? 0) >= REPEATS_OF_A_POLL;
  }
}

function isOwnFetch({ type, isCaused, isOfDocument }: Exchange) {
  return (type === "XHR" || type === "Fetch") && isOfDocument && !isCaused;
}

/** The same for each round of a poll. */
function kindOf({ method, url }: Exchange) {
  return `${method} ${url
    .replace(/[?#].*/s, "")
    .replace(/\d+/g, "0")
    .slice(0, 300)}`;
}
