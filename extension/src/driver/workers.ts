// A page's dedicated workers, whose console messages and requests count as the tab's. Service workers and shared
// workers also serve the person's tabs, so the debugger is not attached to those.

import type { Protocol } from "devtools-protocol";
import { ignore } from "../failure.ts";
import type { Target } from "./commands.ts";
import type { Debuggee } from "./debuggee.ts";
import { enable } from "./set-up.ts";

/** Sends all its commands at once, since the worker answers none until it is told to run. */
export function workerAttached(
  tab: Debuggee,
  { sessionId, targetInfo }: Protocol.Target.AttachedToTargetEvent,
  parent: Target,
) {
  tab.workers.set(sessionId, targetInfo.url);
  tab.frames.addWorker(sessionId, targetInfo.url, parent);
  for (const domain of ["Runtime", "Log", "Network"] as const) enable(tab, domain, sessionId).catch(ignore);
  tab.emulator.applyTo(sessionId).catch(ignore);
  // A worker can start workers of its own.
  const inner = { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter: [{ type: "worker" }] };
  tab.send("Target.setAutoAttach", inner, sessionId).catch(ignore);
}

/** Gives whether it was a worker. */
export function workerDetached(tab: Debuggee, target: string) {
  if (!tab.workers.delete(target)) return false;
  tab.frames.removeWorker(target);
  tab.frames.removeContexts((context) => context.target === target);
  tab.emulator.forget(target);
  tab.logs.requests.abandonIn(target);
  return true;
}
