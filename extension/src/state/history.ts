// What agents did and the person decided: each session's latest entries for the popup, and those that the host has yet
// to write to the log. No entry holds anything that was typed, or a page's content beyond the name of a control.

import { clip } from "../result.ts";
import { maskerOf } from "../secrets.ts";
import { Signal } from "../waiting.ts";
import { type Session, labelOf } from "./sessions.ts";

export interface Entry {
  id: string;
  time: string;
  session?: string;
  agent?: string;
  machine?: string;
  action: string;
  address?: string;
  control?: string;
  files?: string[];
  outcome: string;
}

const MOST_SHOWN = 20;
const MOST_UNWRITTEN = 10_000;
const MOST_FILES = 100;

/** The newest first. */
export const histories: WeakMap<Session, Entry[]> = new WeakMap();
export const recorded = new Signal();

export const unwritten = {
  entries: [] as Entry[],
  /** How many have been left out since there was last room. */
  lost: 0,
  confirm(written: Entry[]) {
    this.entries.splice(0, written.length);
    const count = this.lost;
    this.lost = 0;
    if (count)
      record(undefined, { action: `${count} entries were lost, as the log could not be written`, outcome: "lost" });
  },
};

type Facts = Pick<Entry, "action" | "address" | "control" | "files" | "outcome"> & { id?: string };

/** @param session None where the person acts on all of them. */
export function record(session: Session | undefined, facts: Facts) {
  const entry = entryOf(session, facts);
  if (session) histories.set(session, [entry, ...(histories.get(session) ?? [])].slice(0, MOST_SHOWN));
  if (unwritten.entries.length < MOST_UNWRITTEN) unwritten.entries.push(entry);
  else unwritten.lost++;
  recorded.raise();
}

export function entryOf(session: Session | undefined, facts: Facts): Entry {
  const { id = crypto.randomUUID(), action, address, control, files = [], outcome } = facts;
  const more = files.length > MOST_FILES ? [`and ${files.length - MOST_FILES} more`] : [];
  return {
    id,
    time: new Date().toISOString(),
    session: session && tidy(labelOf(session.id)),
    agent: tidy(session?.agent),
    machine: tidy(session?.machine),
    action: tidy(action) ?? "",
    address: tidy(address && bare(address, session)),
    control: tidy(control),
    files: [...files.slice(0, MOST_FILES).flatMap((name) => tidy(name) ?? []), ...more],
    outcome,
  };
}

/** The host cannot read a lone surrogate. */
function tidy(text: unknown) {
  return typeof text === "string" && text ? clip(text, 500).toWellFormed() : undefined;
}

/** An address without its login, query and fragment. Any but a web page's could hold a whole document. */
function bare(address: string, session: Session | undefined) {
  if (!/^https?:/.test(address) || !URL.canParse(address)) return /^(about:blank|[\w.[\]-]+(:\d*)?)/.exec(address)?.[0];
  const { origin, pathname } = new URL(address);
  return maskerOf(session ?? {}).address(origin + pathname.replace(/;[^/]*/g, ""));
}
