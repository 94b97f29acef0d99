// Serves the host's messages. Every request gets exactly one response, whatever its tool does.

import { explain } from "../action/outcome.ts";
import { text } from "../result.ts";
import { Call } from "../state/call.ts";
import { keepIfEndedByPerson, refusalFor, sessionFor, sessions } from "../state/sessions.ts";
import { changed } from "../state/store.ts";
import { endSession } from "../tabs/membership.ts";
import { runTool } from "../tools/index.ts";
import type { HostConnection } from "./connection.ts";
import { LastingHost } from "./current.ts";
import { journal } from "./journal.ts";
import type { HostMessage, ToolRequest } from "./messages.ts";

const ORPHANED = "The host has exited.";
const TOO_LARGE =
  "The call ran, but its reply is past the limit of 64 MiB. Do not repeat an action; to read, ask for less at a time.";

/** With the epoch of each that is in the journal. */
const running: Map<Call, string | undefined> = new Map();

changed.listen(() => running.forEach((_, call) => stopIfUnwanted(call)));

function stopIfUnwanted(call: Call) {
  const refusal = refusalFor(call.session);
  if (refusal) call.stop(refusal);
}

export function isIdle() {
  return !running.size;
}

/** Stops the calls of an epoch that has ended, whose results can reach nobody. */
export function stopOrphans() {
  for (const [call, epoch] of running) if (epoch && epoch !== journal.epoch) call.stop(ORPHANED);
}

/** For a new host: each unnamed session, with the relay's process that it ends with. */
export function sessionOwners() {
  return [...sessions.values()].flatMap((session) => ("owner" in session ? [[session.id, session.owner]] : []));
}

export function serve(connection: HostConnection, message: HostMessage) {
  if (message.type === "tool_request") {
    void respond(connection, message);
  } else if (message.type === "cancel") {
    for (const call of running.keys()) if (call.id === message.tool_use_id) call.stop("The call was cancelled.");
  } else if (message.type === "session_end") {
    const session = sessions.get(message.sessionId);
    for (const call of running.keys()) if (call.session === session) call.stop("The session has ended.");
    if (session && !keepIfEndedByPerson(session)) void endSession(session);
  }
}

async function respond(connection: HostConnection, request: ToolRequest) {
  const { method, params, record } = request;
  const id = params?.tool_use_id;
  if (method !== "execute_tool") {
    connection.send({ type: "tool_response", tool_use_id: id, result: { content: `Unknown method: ${method}` } });
    return;
  }
  const lasting = record ? new LastingHost() : undefined;
  const call = new Call(lasting ?? connection, id, sessionOf(request), request.timeout_ms, request.sent_at);
  call.isReadOnly = request.read_only === true || params?.session_scope?.readOnly === true;
  const orphaned = () => call.stop(ORPHANED);
  if (record) {
    journal.setClock(request.clock, request.sent_at);
    journal.start(String(id), record);
  } else {
    connection.closed.addEventListener("abort", orphaned);
  }
  running.set(call, lasting && journal.epoch);
  if (connection.refusal) call.stop(connection.refusal);
  const body = await run(call, params);
  call.stop("The call is over.");
  lasting?.end();
  running.delete(call);
  connection.closed.removeEventListener("abort", orphaned);
  try {
    answer(call, body);
  } catch {
    // The browser refuses to send a message past its limit.
    answer(call, { error: { content: TOO_LARGE, outcome: "unknown" } });
  }
}

function sessionOf({ params, path, machine, owner }: ToolRequest) {
  const scope = params?.session_scope;
  const caller = { agent: scope?.agent, agentKey: scope?.agentKey, machine };
  const session = sessionFor(String(scope?.sessionId ?? ""), path === "cloud" ? "cloud" : "local", caller);
  // It is stored with the session's first tab, and until then there is nothing to close.
  return owner ? Object.assign(session, { owner }) : session;
}

async function run(call: Call, params: ToolRequest["params"]) {
  try {
    stopIfUnwanted(call);
    return { result: { content: await runTool(call, params?.tool, params?.args) } };
  } catch (error) {
    const { message, before, outcome } = explain(call, error);
    return { error: { content: before.length ? [...before, text(message)] : message, outcome } };
  }
}

function answer(call: Call, body: object) {
  const response = { type: "tool_response", tool_use_id: call.id, ...body };
  call.host.send(response);
  if (call.host instanceof LastingHost) journal.finish(String(call.id), response, sizeOf(response));
}

/** About how many characters a value holds. */
function sizeOf(value: unknown): number {
  if (typeof value === "string") return value.length;
  return value && typeof value === "object" ? Object.values(value).reduce((sum, part) => sum + sizeOf(part), 16) : 8;
}
