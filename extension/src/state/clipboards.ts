// What was last copied in each session's tabs, by format. It stays in the worker's memory.

import type { Session } from "./sessions.ts";

export const clipboards = new WeakMap<Session, Record<string, string>>();
