// From a place in a script or a style sheet to the place in its source. A map is fetched only when a call needs it.

import { AnyMap, type TraceMap, originalPositionFor } from "@jridgewell/trace-mapping";
import { ignore } from "../failure.ts";
import { verdict } from "../sites/permission.ts";
import type { Page } from "../tabs/page.ts";

/** A map is read in the worker, which every session shares. */
const LARGEST_MAP = 30_000_000;
const MOST_MAPS = 30;
const FETCH_MS = 3000;

/** An address on the page's own site as its path, which is how a developer knows the file. */
export function shortAddress({ top }: Page, url: string) {
  const parsed = URL.parse(url);
  return parsed?.protocol.startsWith("http") && parsed.origin === URL.parse(top.url)?.origin ? parsed.pathname : url;
}

/** The source maps of one call. A development server changes them at any time, so none is kept longer. */
export class SourceMaps {
  readonly #maps = new Map<string, Promise<TraceMap | undefined>>();

  constructor(readonly page: Page) {}

  /**
   * @param fileUrl The script or style sheet that names the map.
   * @param place Counted from 0, while the result counts from 1.
   */
  async find(mapUrl: string, fileUrl: string, place: { line: number; column: number }) {
    const key = `${fileUrl} ${mapUrl}`;
    if (!this.#maps.has(key) && this.#maps.size < MOST_MAPS)
      this.#maps.set(key, this.#load(mapUrl, fileUrl).catch(ignore));
    const map = await this.page.call.race(Promise.resolve(this.#maps.get(key)));
    try {
      const found = map && originalPositionFor(map, { line: place.line + 1, column: place.column });
      return found?.source
        ? { file: shortAddress(this.page, found.source), line: found.line, column: found.column + 1 }
        : undefined;
    } catch {
      // The page's map is malformed.
      return undefined;
    }
  }

  async #load(mapUrl: string, fileUrl: string) {
    const { call, top } = this.page;
    const url = new URL(mapUrl, fileUrl);
    const isInline = url.protocol === "data:";
    // The extension can reach more than a page can, so a page must not be able to send it to any address.
    const isNear = [fileUrl, top.url].some((one) => URL.parse(one)?.origin === url.origin) && this.#hasServed(url);
    if (!isInline && !(isNear && verdict(call.session, url.href) === "allowed")) return undefined;
    const signal = AbortSignal.any([call.signal, AbortSignal.timeout(call.atMost(FETCH_MS) | 0)]);
    const response = await fetch(url, { signal, redirect: "error", credentials: "include", cache: "no-cache" });
    let size = 0;
    const bounded = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, out) => ((size += chunk.length) > LARGEST_MAP ? out.error() : out.enqueue(chunk)),
    });
    const text = await new Response(response.body?.pipeThrough(bounded)).text();
    // A map may begin with a line that keeps it from being run as a script.
    return new AnyMap(text.replace(/^\)\]\}.*/, ""), isInline ? fileUrl : url.href);
  }

  /** Whether the tab has had a page, a script or a style sheet from there. A file can claim any address as its own. */
  #hasServed({ origin }: URL) {
    const { frames, tab } = this.page;
    const served = tab.logs.requests.ring.entries.filter(
      ({ type, status }) => /^(Script|Stylesheet)$/.test(type) && /^[23]/.test(status),
    );
    return [...frames, ...served].some(({ url }) => URL.parse(url)?.origin === origin);
  }
}
