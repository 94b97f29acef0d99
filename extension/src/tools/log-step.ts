// Puts each step of a call in the log. Of a step's arguments it takes only the kind of action and the names of files.

import { whenSent } from "../action/gate.ts";
import { failedAs } from "../action/outcome.ts";
import { ignore } from "../failure.ts";
import { originOf } from "../places.ts";
import type { Block } from "../result.ts";
import type { Call } from "../state/call.ts";
import { entryOf, record } from "../state/history.ts";
import { type Session, ownerOf } from "../state/sessions.ts";
import { type Definition, isRead } from "./args.ts";
import { actionOf, namesOfFiles } from "./intent.ts";

/** A session's reading is logged once for each site, so that readings never crowd out actions. */
const sitesRead = new WeakMap<Session, Set<string | undefined>>();

export async function logStep(call: Call, definition: Definition, given: unknown, step: () => Promise<Block[]>) {
  const { name } = definition;
  if (name === "browser_batch") return step();
  const { filename, tabId } = Object(given);
  call.controls.clear();
  const closesOwnTab = name === "tabs_close_mcp" && ownerOf(tabId)?.session === call.session;
  call.address = closesOwnTab ? (await chrome.tabs.get(tabId).catch(ignore))?.url : undefined;

  const isReading = isRead(definition, given);
  let id: string | undefined;

  function factsOf(outcome: string, saved: string[] = []) {
    const sent = name === "upload_image" ? [filename ?? "screenshot.jpg"] : namesOfFiles(given);
    const [action, control] = [actionOf(definition, given), [...call.controls].join(", ")];
    return { id, action, address: call.address, control, files: [...sent, ...saved], outcome };
  }

  function log(outcome: string, saved: string[]) {
    const { session, address } = call;
    if (address === undefined && !saved.length) return;
    if (!isReading || saved.length) return record(session, factsOf(outcome, saved));
    const read = sitesRead.get(session) ?? new Set();
    if (outcome !== "done" || read.has(originOf(address ?? ""))) return;
    sitesRead.set(session, read.add(originOf(address ?? "")));
    record(session, { action: "read", address, outcome });
  }

  // The host keeps this entry in case the browser is killed. A form's last press names its most telling control.
  whenSent(call, (deed) => {
    if (isReading || call.address === undefined || (id && deed !== "press")) return;
    const entry = entryOf(call.session, factsOf("may have run"));
    id = entry.id;
    call.host.send({ type: "begun", tool_use_id: call.id, entry });
  });

  try {
    const blocks = await step();
    const saved = blocks.flatMap((block) => (block.type === "file" && block.offset === 0 ? block.name : []));
    log("done", saved);
    return blocks;
  } catch (error) {
    log(failedAs(call), []);
    throw error;
  }
}
