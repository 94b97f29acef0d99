// Each session's latest calls, for the person to look through. They stay in the worker's memory, and hold
// nothing that was typed or read.

import { clip } from "../result.ts";
import { Signal } from "../waiting.ts";
import type { Call } from "./call.ts";
import type { Session } from "./sessions.ts";

export type Entry = {
  time: number;
  tool: string;
  site: string;
  control: string;
  outcome: "done" | "may have run" | "did not run";
};

const MOST_ENTRIES = 20;

/** The newest first. */
export const histories: WeakMap<Session, Entry[]> = new WeakMap();
export const historyChanged = new Signal();

const sites: WeakMap<Call, string> = new WeakMap();

/** The first site that a call asks for is the one that it is listed under. */
export function noteSite(call: Call, site: string) {
  if (!sites.has(call)) sites.set(call, site);
}

/** Lists a call or a step of a batch that has ended, if it concerned a site. */
export function logAction(call: Call, tool: unknown, args: unknown, outcome: Entry["outcome"]) {
  const [site, control = ""] = [sites.get(call), call.control];
  sites.delete(call);
  call.control = undefined;
  if (site === undefined) return;
  const entry = {
    time: Date.now(),
    tool: String(tool === "computer" ? Object(args).action : tool).replaceAll("_", " "),
    site,
    control: clip(control, 100),
    outcome,
  };
  histories.set(call.session, [entry, ...(histories.get(call.session) ?? [])].slice(0, MOST_ENTRIES));
  historyChanged.raise();
}
