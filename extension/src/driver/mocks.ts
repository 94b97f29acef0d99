// Answers a tab's requests in place of their servers. The browser holds back only the requests that some mock's
// pattern matches, and only those of the debugged tab, so the person's own tabs never meet a mock.

import type { Protocol } from "devtools-protocol";
import { toBase64 } from "../bytes.ts";
import { ignore } from "../failure.ts";
import { clip } from "../result.ts";
import { type Session, ownerOf } from "../state/sessions.ts";
import type { Target } from "./commands.ts";
import type { Debuggee } from "./debuggee.ts";

export interface Mock {
  method?: string;
  /** Part of a URL, in which `*` stands for any text. */
  url: string;
  delayMs: number;
  /** Without one, the request goes on to its server after the delay. */
  reply?: "failure" | { status: number; body: string; headers: Record<string, string> };
}

/** Whether a session may answer a request. `sources` are the addresses as which the answer could run code. */
export type MockPolicy = (session: Session, url: string, sources: string[]) => boolean;

type Paused = Protocol.Fetch.RequestPausedEvent;

const MOST_NOTED = 3;
const TYPES: Record<string, string> = { Document: "text/html", Script: "text/javascript", Stylesheet: "text/css" };

/** For each tab, the answers that wait for their delay, and the requests that the agent has not been told of. */
const states = new WeakMap<Debuggee, { delayed: Set<() => Promise<unknown>>; untold: Map<string, number> }>();

function stateOf(tab: Debuggee) {
  const state = states.get(tab) ?? { delayed: new Set(), untold: new Map() };
  states.set(tab, state);
  return state;
}

export function patternsOf(mocks: Mock[]): Protocol.Fetch.RequestPattern[] {
  return mocks.map(({ url }) => ({ urlPattern: `*${url.replace(/[?\\]/g, "\\$&")}*` }));
}

export function matches({ method, url: pattern }: Mock, request: { method: string; url: string }) {
  let at = 0;
  const follows = (part: string) => {
    const found = request.url.indexOf(part, at);
    at = found + part.length;
    return found >= 0;
  };
  return (method ?? request.method) === request.method && pattern.split("*").every(follows);
}

/** Answers a request that the browser holds back, or lets it go on. */
export function answerPaused(tab: Debuggee, paused: Paused, target: Target, permits: MockPolicy) {
  const { requestId, request, resourceType, frameId, networkId } = paused;
  const letPass = () => tab.send("Fetch.continueRequest", { requestId }, target).catch(ignore);
  const owner = ownerOf(tab.tabId);
  const asksFor = request.method === "OPTIONS" ? headerOf(paused, "access-control-request-method") : undefined;
  const mock = owner?.member.mocks?.findLast((one) => matches(one, { ...request, method: asksFor ?? request.method }));
  const sources = resourceType === "Document" ? [request.url] : tab.frames.sources(frameId);
  // These are the scripts of workers, and icons. A shared worker or a service worker serves the person's tabs too.
  const isShared = resourceType === "Other" && request.method === "GET";
  if (!owner || !mock || isShared || !permits(owner.session, request.url, sources)) return letPass();

  const { reply, delayMs } = mock;
  const fulfil = (answer: Omit<Protocol.Fetch.FulfillRequestRequest, "requestId">) =>
    tab.send("Fetch.fulfillRequest", { requestId, ...answer }, target);
  const fail = () =>
    tab.send("Fetch.failRequest", { requestId, errorReason: "ConnectionFailed" }, target).catch(ignore);
  if (asksFor) return reply ? fulfil(preflightAnswer(paused, asksFor)).catch(fail) : letPass();
  if (reply && networkId) tab.logs.requests.mocked(networkId, request.url);
  tell(tab, `${request.method} ${clip(tab.masker.request(request.url), 150)} (${outcomeOf(mock)})`, sources);
  const answer = () =>
    !reply ? letPass() : reply === "failure" ? fail() : answerOf(paused, reply).then(fulfil).catch(fail);
  if (!delayMs) return answer();
  const { delayed } = stateOf(tab);
  delayed.add(answer);
  return setTimeout(() => delayed.delete(answer) && void answer(), delayMs);
}

/**
 * Answers what is being delayed, which the browser would send to the real server once it stops holding requests back.
 * Gives nothing to wait for if there is none.
 */
export function endDelays(tab: Debuggee) {
  const waiting = [...stateOf(tab).delayed];
  stateOf(tab).delayed.clear();
  return waiting.length ? Promise.all(waiting.map((answer) => answer())) : undefined;
}

export function outcomeOf({ reply, delayMs }: Mock) {
  const what = !reply ? "the server's own reply" : reply === "failure" ? "a network failure" : `status ${reply.status}`;
  return delayMs ? `${what} after ${delayMs / 1000} s` : what;
}

/** Keeps one note for the tab's next result, so that a made-up success is never taken for a real one. */
function tell(tab: Debuggee, line: string, sources: string[]) {
  const { untold } = stateOf(tab);
  const earlier = tab.notes.find(({ subject }) => subject === untold);
  if (!earlier) untold.clear();
  const key = untold.has(line) || untold.size < MOST_NOTED ? line : "others";
  untold.set(key, (untold.get(key) ?? 0) + 1);
  const lines = [...untold].map(([one, count]) =>
    one === "others" ? `${count} more` : count > 1 ? `${one} ${count} times` : one,
  );
  tab.notes = tab.notes.filter((note) => note !== earlier);
  tab.note(`Mocked: ${lines.join("; ")}.`, [...new Set([...(earlier?.sources ?? []), ...sources])].slice(-50), {
    subject: untold,
    otherwise: "A mock answered some of the tab's requests.",
  });
}

function headerOf({ request }: Paused, wanted: string) {
  return Object.entries(request.headers).find(([name]) => name.toLowerCase() === wanted)?.[1];
}

/** A page on another origin may read a mocked reply, unless the mock's own headers say otherwise. */
function openingHeaders(paused: Paused): Record<string, string> {
  const origin = headerOf(paused, "origin");
  return origin ? { "access-control-allow-origin": origin, "access-control-allow-credentials": "true" } : {};
}

function preflightAnswer(paused: Paused, method: string) {
  const headers = {
    ...openingHeaders(paused),
    "access-control-allow-methods": method,
    "access-control-allow-headers": headerOf(paused, "access-control-request-headers") ?? "",
    "access-control-max-age": "0",
  };
  return { responseCode: 204, responseHeaders: listed(headers) };
}

async function answerOf(paused: Paused, { status, body, headers }: Exclude<Mock["reply"], string | undefined>) {
  const type = TYPES[paused.resourceType] ?? (/^\s*[[{]/.test(body) ? "application/json" : "text/plain");
  const all = {
    "content-type": `${type}; charset=utf-8`,
    ...openingHeaders(paused),
    "access-control-expose-headers": Object.keys(headers).join(", "),
    ...headers,
    // A process shares its memory cache between the tabs of a site, which may include the person's.
    "cache-control": "no-store",
  };
  const encoded = await toBase64(new Blob([body]));
  // The browser refuses a status for which it knows no phrase.
  return { responseCode: status, responsePhrase: "Mocked", responseHeaders: listed(all), body: encoded };
}

function listed(headers: Record<string, string>) {
  return Object.entries(headers).flatMap(([name, value]) => (value ? { name, value } : []));
}
