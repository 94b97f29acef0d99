// `export_script`: each session's actions are kept as they run, and the relay writes them as a script.

import { hasActed } from "../action/gate.ts";
import { type Block, data } from "../result.ts";
import { ActionLog } from "../state/action-log.ts";
import type { Call } from "../state/call.ts";
import { type Session, restoredSessions } from "../state/sessions.ts";
import type { Definition } from "./args.ts";

/** Reads that a replay needs as well, as later steps rest on them. */
const NEEDED_READS = new Set(["wait_for", "save_download"]);
/** What is no part of a job on a page. A batch's steps are kept one by one, and a replay opens tabs as it needs them. */
const LEFT_OUT =
  /^(browser_batch|tabs_context_mcp|tabs_create_mcp|gif_creator|choose_browser|read_\w+|screenshot|zoom)$/;

const logs = new WeakMap<Session, ActionLog>();

function logOf(session: Session) {
  const log = logs.get(session) ?? new ActionLog(restoredSessions.has(session));
  logs.set(session, log);
  return log;
}

export async function exportScript({ session }: Call): Promise<Block[]> {
  return [data(logOf(session).actions())];
}

/** Runs one step, and keeps it if a replay would need it. */
export async function noteAction(call: Call, definition: Definition, given: unknown, step: () => Promise<Block[]>) {
  const { name, inputSchema, tabrelay } = definition;
  const { action, files, next, offset } = Object(given);
  const isRead = tabrelay.reads === true || (LEFT_OUT.test(name === "computer" ? action : name) && !next);
  // A call with an offset only fetches more of an earlier one's result.
  if ((isRead && !NEEDED_READS.has(name)) || offset) return step();
  call.targets.clear();
  call.labels.length = 0;
  call.passwords.clear();
  const keep = (failed: boolean) => {
    const args = Object.entries(Object(given)).filter(([key]) => key in (inputSchema.properties ?? {}));
    logOf(call.session).add({ tool: name, args: Object.fromEntries(args), failed, hasFiles: Boolean(files) }, call);
  };
  try {
    const blocks = await step();
    keep(false);
    return blocks;
  } catch (error) {
    if (hasActed(call)) keep(true);
    throw error;
  }
}
