// The native port to one host process. Opening it starts that process.

import { Failure } from "../failure.ts";
import type { HostJobs } from "../state/call.ts";
import type { HostMessage } from "./messages.ts";

const HOST_NAME = "dev.tabrelay.host";
const LARGEST_MESSAGE = 64 * 1024 * 1024;

export class HostConnection {
  #native = chrome.runtime.connectNative(HOST_NAME);
  #closed = new AbortController();
  #pieces = "";
  #asked: Map<string, { resolve: (result: never) => void; reject: (error: Error) => void }> = new Map();
  closed = this.#closed.signal;
  /** Why none of this host's calls may run, if that is so. */
  refusal: string | undefined;

  constructor(onMessage: (message: HostMessage) => void) {
    this.#native.onMessage.addListener((frame) => {
      if (this.closed.aborted) return;
      const message = frame?.type === "chunk" ? this.#join(frame) : frame;
      if (message?.type === "host_response") this.#answered(message);
      else if (message) onMessage(message);
    });
    this.#native.onDisconnect.addListener(() => {
      this.#closed.abort(chrome.runtime.lastError?.message ?? "The host has exited.");
      for (const { reject } of this.#asked.values()) reject(new Failure("The host has exited. Try again."));
    });
  }

  send(message: object) {
    if (!this.closed.aborted) this.#native.postMessage(message);
  }

  /** Has the host do a job. */
  ask<M extends keyof HostJobs>(method: M, params: HostJobs[M]["params"]): Promise<HostJobs[M]["result"]> {
    const id = crypto.randomUUID();
    return new Promise((resolve, reject) => {
      this.#asked.set(id, { resolve, reject });
      this.send({ type: "host_request", request_id: id, method, params });
    });
  }

  #answered({ request_id: id, result, error }: { request_id: string; result?: unknown; error?: string }) {
    const asked = this.#asked.get(id);
    this.#asked.delete(id);
    if (typeof error === "string") asked?.reject(new Failure(`The host reports: ${error}.`));
    else asked?.resolve(result as never);
  }

  #join({ data, last }: { data: string; last: boolean }) {
    if (this.#pieces.length < LARGEST_MESSAGE) this.#pieces += data;
    if (!last) return undefined;
    const text = this.#pieces;
    this.#pieces = "";
    try {
      return JSON.parse(text);
    } catch {
      console.warn("The host sent chunks that do not make a message.");
      return undefined;
    }
  }
}
