// Brings the entries of the log to the host, which writes them. One that the host has not confirmed is kept and sent
// again, also after a restart of the worker or the browser. No call waits for any of this.

import { Failure, ignore, messageOf } from "../failure.ts";
import { type Entry, recorded, unwritten } from "../state/history.ts";
import { load, store } from "../state/store.ts";
import { currentConnection } from "./current.ts";

const BATCH = 200;
/** The entries of a busy agent gather for this long, so that they cost few messages. */
const REST_MS = 50;
const LONGEST_REST_MS = 10_000;

/** Why the last try failed, if it did. */
let problem = "";

export function keepLogging(ready: Promise<unknown>) {
  let isBusy = true;
  let isStored = false;
  let rest = REST_MS;

  async function write() {
    if (isBusy) return;
    isBusy = true;
    while (unwritten.entries.length) {
      const entries = unwritten.entries.slice(0, BATCH);
      try {
        await connection().ask("write_log", { entries, repeat: isStored });
        unwritten.confirm(entries);
        problem = "";
      } catch (error) {
        problem = messageOf(error);
      }
      if (problem || isStored) await store("local", "unwritten", unwritten.entries).catch(ignore);
      isStored = Boolean(problem) || (isStored && unwritten.entries.length > 0);
      rest = problem ? Math.min(rest * 2, LONGEST_REST_MS) : REST_MS;
      await new Promise((resolve) => setTimeout(resolve, rest));
    }
    isBusy = false;
  }

  recorded.listen(() => void setTimeout(write));
  void ready.then(async () => {
    const left = (await load<Entry[]>("local", "unwritten").catch(ignore)) ?? [];
    unwritten.entries.unshift(...left);
    [isStored, isBusy] = [left.length > 0, false];
    await write();
  });
}

/** The newest entries of all this user's browsers. */
export async function readLog() {
  const { entries, on } = await connection().ask("read_log", {});
  return { entries, on, problem: problem && `${unwritten.entries.length} entries are waiting. ${problem}` };
}

function connection() {
  const open = currentConnection();
  if (!open) throw new Failure('No host is running. Run "tabrelay doctor".');
  return open;
}
