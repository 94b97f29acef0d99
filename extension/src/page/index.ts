// The library that tools use inside a page. It is installed once in each document's isolated world, which shares the
// page's DOM but not its variables. So the work of reading a page falls on that page's process, and not on the worker
// that all agents share.

import * as acts from "./acts.ts";
import * as queries from "./queries.ts";
import { keyCount, token } from "./refs/keys.ts";

/** The functions that the worker may call at any time, as they change nothing that the page stores or sends. */
export type Queries = typeof queries;
/** The functions that change the page, which only the gate may call. */
export type Acts = typeof acts;

/** A function's value as JSON, which crosses the debugger much faster than the objects that it spells. */
export interface Spelled {
  /** An array that holds the value, or nothing if there is none. */
  answer: string;
  token: string;
  keyCount: number;
}

export interface Library {
  /** A window can outlive its first document, and the next one needs a library of its own. */
  document: Document;
  value(name: keyof Queries | keyof Acts, args: unknown[]): unknown;
  json(name: keyof Queries | keyof Acts, args: unknown[]): Promise<Spelled>;
  /** Like `json`, with an id before the arguments. If the function's latest call had that id, its answer is given again. */
  once(name: keyof Queries | keyof Acts, args: unknown[]): Promise<Spelled>;
}

declare global {
  var tabrelay: Library | undefined;
}

export default function install() {
  if (globalThis.tabrelay?.document === document) return;
  const functions = { ...queries, ...acts };
  const value: Library["value"] = (name, args) => Reflect.apply(functions[name], undefined, args);
  const json: Library["json"] = async (name, args) => {
    const answer = JSON.stringify([await value(name, args)].filter((one) => one !== undefined));
    return { answer, token, keyCount: keyCount() };
  };
  const latest: Map<string, { id: unknown; answer: Promise<Spelled> }> = new Map();
  const once: Library["once"] = (name, [id, ...args]) => {
    const known = latest.get(name);
    const answer = known && known.id === id ? known.answer : json(name, args);
    latest.set(name, { id, answer });
    return answer;
  };
  globalThis.tabrelay = { document, value, json, once };
}
