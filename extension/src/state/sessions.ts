// Which tabs belong to which session. This table alone grants access: a tab group only shows it.

import type { Emulation } from "../driver/emulation.ts";
import type { Mock } from "../driver/mocks.ts";
import { settings } from "./settings.ts";
import { changed, load, store } from "./store.ts";

/** A tab in a session. */
export interface Member {
  tabId: number;
  /** The session opened it, and the person has not looked at it. */
  disposable: boolean;
  /** The person handed it over, so it is theirs. */
  handed?: boolean;
  /** Whether its present page has had a key or a press, the agent's or the person's. */
  hasInput?: boolean;
  /** False in a window that has no groups, such as a page's pop-up. */
  grouped: boolean;
  /** Its group, if it is in another window than the session's own. */
  groupId?: number;
  /** Set by `resize_window`. */
  viewport?: { width: number; height: number };
  /** Pixels of its latest screenshot per CSS pixel. */
  shotScale?: number;
  /** Set by `emulate`. */
  emulation?: Emulation;
  /** Set by `mock_request`, and never empty. */
  mocks?: Mock[];
  /** The place where the person had pinned it. */
  pinnedAt?: number;
  /** The ids that it had before the browser replaced it. */
  formerIds?: number[];
}

export interface Session {
  id: string;
  groupId: number | null;
  tabs: Member[];
  /** Sites that the person allowed for this session only. */
  once: string[];
  /** What the agent calls itself, with a number if another session has that name. */
  agent?: string;
  /** Where the agent runs, if that is known to be elsewhere. */
  machine?: string;
  /** The path of its latest call. */
  path: string;
  usedAt: number;
  /** The person ended it; its calls are refused until they let it back. */
  stopped: boolean;
  /** The same in each session that one agent gets when it restarts its server. Named sessions have none. */
  agentKey?: string;
  /** Its relay has gone. It is kept only so that the person's "End" holds for the agent's next session. */
  over?: boolean;
}

/** What a call says of its agent. */
type Caller = { agent?: unknown; agentKey?: unknown; machine?: unknown };

/** A named session never says that it has ended, so one with no tabs is forgotten after this long. */
const FORGET_MS = 60 * 60 * 1000;

const PAUSED = "The person has paused all agents in this browser. Ask them to resume in the tabrelay popup.";
const ENDED = "The person has ended this session. Ask them to let it back in the tabrelay popup.";

export const sessions: Map<string, Session> = new Map();

/** Those that began under an earlier worker, and so have lost whatever is kept only in memory. */
export const restoredSessions = new WeakSet<Session>();

export async function restoreSessions() {
  for (const session of (await load<Session[]>("session", "sessions")) ?? []) {
    sessions.set(session.id, session);
    restoredSessions.add(session);
  }
}

export function saveSessions() {
  changed.raise();
  return store("session", "sessions", [...sessions.values()]);
}

/** The session that a call names, made at its first call. */
export function sessionFor(id: string, path: string, caller: Caller = {}) {
  const now = Date.now();
  const session: Session = sessions.get(id) ?? {
    id,
    groupId: null,
    tabs: [],
    once: [],
    path: "",
    usedAt: now,
    stopped: false,
  };
  session.usedAt = now;
  if (!sessions.has(id)) inheritEnd(session, caller);
  const machine = printable(caller.machine) || undefined;
  if (session.path !== path || session.machine !== machine) {
    Object.assign(session, { path, machine });
    session.agent ||= unusedName(printable(caller.agent));
    sessions.set(id, session);
    for (const other of sessions.values()) {
      if (!other.tabs.length && !other.stopped && now - other.usedAt > FORGET_MS) sessions.delete(other.id);
    }
    void saveSessions();
  }
  return session;
}

/** A new session starts as ended if the person has ended an earlier one of its agent. */
function inheritEnd(session: Session, { agent, agentKey }: Caller) {
  if (typeof agentKey !== "string") return;
  session.agentKey = `${printable(agentKey)} ${printable(agent)}`;
  for (const earlier of endedAlike(session)) {
    session.stopped = true;
    if (earlier.over) sessions.delete(earlier.id);
  }
}

function endedAlike({ agentKey }: Session) {
  return [...sessions.values()].filter((other) => other.stopped && agentKey && other.agentKey === agentKey);
}

/** Call it when a session's relay has gone. Returns whether the session stays, for its agent's next one. */
export function keepIfEndedByPerson(session: Session) {
  const alike = endedAlike(session);
  if (!session.stopped || alike.length !== 1) return false;
  session.over = true;
  void saveSessions();
  return true;
}

/** Undoes the person's "End", for this session and for those that its agent starts later. */
export function letBack(session: Session) {
  for (const each of [session, ...endedAlike(session)]) {
    each.stopped = false;
    if (each.over) sessions.delete(each.id);
  }
  return saveSessions();
}

export function ownerOf(tabId: number) {
  for (const session of sessions.values()) {
    const member = session.tabs.find((tab) => tab.tabId === tabId);
    if (member) return { session, member };
  }
  return undefined;
}

const NAME_CHARS = 32;

/**
 * A session's name for the person: the one that it was given, or else its agent's. A relay's ids are 32 hex
 * digits, with the name after them if there is one.
 */
export function labelOf(id: string) {
  const [, digits, name = digits ? "" : id] = /^(?:named-)?([0-9a-f]{32})(?:-(.+))?$/s.exec(id) ?? [];
  // A long name comes cut, and two sessions' may differ only past the cut.
  if (digits && [...name].length >= NAME_CHARS) return `${printable(name)}… ${digits.slice(-4)}`;
  return printable(name) || sessions.get(id)?.agent || `agent ${digits?.slice(0, 6) ?? ""}`.trim();
}

function printable(name: unknown) {
  return typeof name === "string" ? [...name.replace(/\p{C}/gu, "").trim()].slice(0, NAME_CHARS).join("") : "";
}

function unusedName(name: string) {
  const taken = new Set([...sessions.values()].map(({ agent }) => agent));
  let unused = name;
  for (let nth = 2; name && taken.has(unused); nth++) unused = `${name} ${nth}`;
  return unused;
}

/** Why the person lets a session do nothing now, if they do not. */
export function refusalFor(session: Session) {
  return settings.paused ? PAUSED : session.stopped ? ENDED : undefined;
}
