// A tab's console messages and requests, in bounded buffers. Each entry keeps the page load that it belongs
// to, and the URLs that it came from, so that the person's list is applied when it is read.

import type { Protocol } from "devtools-protocol";
import { awakeNow } from "../clock.ts";
import { ignore } from "../failure.ts";
import { originsOf } from "../places.ts";
import { clip } from "../result.ts";
import type { Target } from "./commands.ts";
import type { Debuggee } from "./debuggee.ts";
import { Allowance, type Domain } from "./flood.ts";
import { Requests } from "./requests.ts";
import { Ring } from "./ring.ts";
import { sourceOf } from "./sources.ts";
import { isPartial, joinArguments, show, showWhole } from "./values.ts";

/** `at`: when its document came, by `awakeNow`. */
export type PageLoad = { number: number; loaderId: string; url: string; at: number; method?: string; status?: string };

export interface Message {
  /** Counts the messages of the tab. */
  number: number;
  level: string;
  text: string;
  sources: string[];
  url?: string;
  load: PageLoad;
  /** It tells of an exception that nothing caught. */
  isUncaught?: boolean;
  /** Asks the page, once, for the values of which `text` has only previews. */
  complete?: () => Promise<void>;
}

const LONGEST_URL = 2000;
const LONGEST_TEXT = 10_000;
/** A reading completes no more than this many messages, the newest. */
const MOST_COMPLETED = 300;

export class Logs {
  messages: Ring<Message> = new Ring();
  /** How many messages there have been. */
  count = 0;
  requests = new Requests();
  load: PageLoad = { number: 0, loaderId: "", url: "", at: -Infinity };
  /**
   * A page sends its old messages again whenever it is asked to go on. For each stream of them, the time of
   * the newest, and the time up to which they were recorded before.
   */
  #streams: Map<string, { newest: number; recordedUntil: number }> = new Map();
  #recordedUntil = 0;
  #tab;
  /**
   * A value can change, and goes with its page, so a message is completed as soon as it comes. That costs a command,
   * so the messages of a noisy page are completed only when they are read.
   */
  #completions = new Allowance(100, 10);

  constructor(tab: Pick<Debuggee, "send" | "losses">) {
    this.#tab = tab;
  }

  /** The tab's top frame shows this document. */
  loaded({ loaderId, url, unreachableUrl }: Protocol.Page.Frame) {
    if (loaderId === this.load.loaderId) return;
    // The blank page of a new tab is not counted.
    const number = this.load.number || url.startsWith("http") || unreachableUrl ? this.load.number + 1 : 0;
    const { method, status } = this.requests.find(loaderId) ?? {};
    this.load = { number, loaderId, url: clip(unreachableUrl ?? url, LONGEST_URL), at: awakeNow(), method, status };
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
    if (type === "endGroup") return;
    const [level, start] = type === "assert" ? ["error", "Assertion failed: "] : [type, ""];
    this.#addValues(target, timestamp, { level, sources }, args, (texts) => start + joinArguments(args, texts));
  }

  thrown(
    { exceptionDetails: { text, exception }, timestamp }: Protocol.Runtime.ExceptionThrownEvent,
    sources: string[],
    target: Target,
  ) {
    const message = { level: "error", sources, isUncaught: true };
    this.#addValues(target, timestamp, message, exception ? [exception] : [], (texts) => [text, ...texts].join(" "));
  }

  reported({ level, text, url, timestamp }: Protocol.Log.LogEntry, sources: string[], target: Target) {
    if (level === "verbose") return;
    const message = { level, text: url ? `${text} (${url})` : text, sources, url: url && clip(url, LONGEST_URL) };
    this.#add(`Log ${target}`, timestamp, message);
  }

  /** Resolves once these messages have their values in full, as far as their pages still hold them. */
  complete(messages: Message[]) {
    const partial = messages.flatMap(({ complete }) => complete ?? []);
    return Promise.all(partial.slice(-MOST_COMPLETED).map((complete) => complete()));
  }

  /** @param word Makes the message's text of its values' texts. */
  #addValues(
    target: Target,
    timestamp: number,
    rest: Omit<Message, "load" | "number" | "text">,
    values: Protocol.Runtime.RemoteObject[],
    word: (texts: string[]) => string,
  ) {
    const message = this.#add(`Runtime ${target}`, timestamp, { ...rest, text: word(values.map(show)) });
    if (!message || !values.some(isPartial)) return;
    let completing: Promise<void> | undefined;
    const { losses } = this.#tab;
    // A later hold may have given the same handles to other objects.
    const textOf = async (value: Protocol.Runtime.RemoteObject) =>
      losses === this.#tab.losses ? this.#whole(value, target) : show(value);
    message.complete = () =>
      (completing ??= Promise.all(values.map(textOf)).then((texts) => {
        message.text = bounded(word(texts));
        message.complete = undefined;
      }));
    if (this.#completions.take(values.filter(isPartial).length, performance.now())) void message.complete();
  }

  async #whole(value: Protocol.Runtime.RemoteObject, target: Target) {
    if (!isPartial(value)) return show(value);
    const { objectId } = value;
    const request = {
      objectId,
      functionDeclaration: sourceOf("own-world/value"),
      arguments: [{ objectId }, { value: LONGEST_TEXT }, { value: true }],
      silent: true,
    };
    const answer = await this.#tab.send("Runtime.callFunctionOn", request, target).catch(ignore);
    return answer && !answer.exceptionDetails ? showWhole(value, String(answer.result.value)) : show(value);
  }

  #add(streamName: string, timestamp: number, message: Omit<Message, "load" | "number">) {
    const stream = this.#streams.get(streamName) ?? { newest: 0, recordedUntil: this.#recordedUntil };
    if (timestamp <= stream.recordedUntil) return undefined;
    stream.newest = Math.max(stream.newest, timestamp);
    this.#streams.set(streamName, stream);
    const [text, sources] = [bounded(message.text), originsOf(message.sources)];
    const added = { ...message, number: ++this.count, text, sources, load: this.load };
    this.messages.push(added);
    return added;
  }
}

function bounded(text: string) {
  return clip(text, LONGEST_TEXT, "… [cut: the rest was not kept]");
}
