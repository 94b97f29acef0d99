// A tab's console messages and requests, in bounded buffers. Each entry keeps the page load that it belongs
// to, and the URLs that it came from, so that the person's list is applied when it is read.

import type { Protocol } from "devtools-protocol";
import { originsOf } from "../places.ts";
import { clip } from "../result.ts";
import type { Target } from "./commands.ts";
import type { Domain } from "./flood.ts";
import { Requests } from "./requests.ts";
import { Ring } from "./ring.ts";
import { show } from "./values.ts";

export type PageLoad = { number: number; loaderId: string; url: string; method?: string };

export type Message = { level: string; text: string; sources: string[]; url?: string; load: PageLoad };

const LONGEST_TEXT = 2000;

export class Logs {
  messages: Ring<Message> = new Ring();
  requests = new Requests();
  load: PageLoad = { number: 0, loaderId: "", url: "" };
  /**
   * A page sends its old messages again whenever it is asked to go on. For each stream of them, the time of
   * the newest, and the time up to which they were recorded before.
   */
  #streams: Map<string, { newest: number; recordedUntil: number }> = new Map();
  #recordedUntil = 0;

  /** The tab's top frame shows this document. */
  loaded({ loaderId, url, unreachableUrl }: Protocol.Page.Frame) {
    if (loaderId === this.load.loaderId) return;
    // The blank page of a new tab is not counted.
    const number = this.load.number || url.startsWith("http") || unreachableUrl ? this.load.number + 1 : 0;
    const { method } = this.requests.find(loaderId) ?? {};
    this.load = { number, loaderId, url: clip(unreachableUrl ?? url, LONGEST_TEXT), method };
    // A document is requested while the page before it is still shown.
    for (const entry of this.requests.ring.entries) if (entry.id === loaderId) entry.load = this.load;
  }

  /** The debugger has let go. */
  pause() {
    for (const { newest } of this.#streams.values()) this.#recordedUntil = Math.max(this.#recordedUntil, newest);
    this.#streams.clear();
    this.requests.loseTrack();
  }

  shed(domain: Domain) {
    (domain === "Network" ? this.requests.ring : this.messages).shed = true;
    if (domain === "Network") this.requests.loseTrack();
  }

  expectRepeats(domain: string, target: Target) {
    const stream = this.#streams.get(`${domain} ${target}`);
    if (stream) stream.recordedUntil = stream.newest;
  }

  logged({ type, args, timestamp }: Protocol.Runtime.ConsoleAPICalledEvent, sources: string[], target: Target) {
    const level = type === "assert" ? "error" : type;
    this.#add(`Runtime ${target}`, timestamp, { level, text: args.map(show).join(" "), sources });
  }

  thrown(
    { exceptionDetails: { text, exception }, timestamp }: Protocol.Runtime.ExceptionThrownEvent,
    sources: string[],
    target: Target,
  ) {
    const said = exception ? `${text} ${show(exception)}` : text;
    this.#add(`Runtime ${target}`, timestamp, { level: "error", text: said, sources });
  }

  reported({ level, text, url, timestamp }: Protocol.Log.LogEntry, sources: string[], target: Target) {
    if (level === "verbose") return;
    const message = { level, text: url ? `${text} (${url})` : text, sources, url: url && clip(url, LONGEST_TEXT) };
    this.#add(`Log ${target}`, timestamp, message);
  }

  #add(streamName: string, timestamp: number, message: Omit<Message, "load">) {
    const stream = this.#streams.get(streamName) ?? { newest: 0, recordedUntil: this.#recordedUntil };
    if (timestamp <= stream.recordedUntil) return;
    stream.newest = Math.max(stream.newest, timestamp);
    this.#streams.set(streamName, stream);
    const text = clip(message.text, LONGEST_TEXT);
    this.messages.push({ ...message, text, sources: originsOf(message.sources), load: this.load });
  }
}
