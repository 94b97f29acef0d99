// Where a call's messages go. A call in the journal outlives its host, so it speaks to whichever is there.

import { Failure } from "../failure.ts";
import type { CallMessage, HostJobs } from "../state/call.ts";
import { Signal } from "../waiting.ts";
import type { HostConnection } from "./connection.ts";
import { journal } from "./journal.ts";

let current: HostConnection | undefined;
const opened = new Signal();

/** @param connection It has been handed the journal. */
export function setCurrent(connection: HostConnection) {
  current = connection;
  opened.raise();
}

export function currentConnection() {
  return current?.closed.aborted ? undefined : current;
}

/** The host of one call in the journal. */
export class LastingHost {
  #epoch = journal.epoch;
  #over = false;

  /** The call has been answered, so nothing more is asked in its name. */
  end() {
    this.#over = true;
  }

  send(message: CallMessage) {
    if (message.type === "progress") journal.note(String(message.tool_use_id), message);
    if (this.#epoch === journal.epoch) current?.send(message);
  }

  /** What a host does for the extension changes nothing, so a request that dies with one is put to the next. */
  async ask<M extends keyof HostJobs>(method: M, params: HostJobs[M]["params"]) {
    while (!this.#over) {
      const connection = current;
      if (!connection || connection.closed.aborted) {
        await nextOpened();
        continue;
      }
      try {
        return await connection.ask(method, params);
      } catch (error) {
        if (!connection.closed.aborted) throw error;
      }
    }
    throw new Failure("The call is over.");
  }
}

function nextOpened() {
  return new Promise((resolve) => {
    const forget = opened.listen(() => resolve(forget()));
  });
}
