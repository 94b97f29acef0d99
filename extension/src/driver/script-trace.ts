// The browser drops a script's answer when another extension's frame ends the debugger's hold, as a password manager's
// menu does a moment after a field has got the focus. A script that may meet that leaves a trace in its page: that it has
// begun, and its value. So it is run again only if it never began, and otherwise its value is fetched.

import { parse } from "acorn";

const TRACE = 'globalThis[Symbol.for("tabrelay.trace")]';

/** `unknown`: it has begun, and is still running, has thrown, or does not end in an expression. */
export type Fate = "never began" | "has a value" | "unknown";

export class ScriptTrace {
  /** Code that gives the value of the latest script. */
  static readonly VALUE = `${TRACE}.value`;

  readonly #id = JSON.stringify(crypto.randomUUID());

  /** Code that gives the script's `Fate`. If that is that it never began, it can no longer begin. */
  readonly fate = `${TRACE}?.id !== ${this.#id}
    ? (${TRACE} = {calledOff: ${this.#id}}, "never began")
    : "value" in ${TRACE} ? "has a value" : "unknown"`;

  /** Code that removes the trace. */
  readonly erase = `${TRACE}?.id === ${this.#id} && delete ${TRACE}`;

  /** The same code on the same lines, leaving the trace. Nothing if it cannot be read. */
  leftBy(code: string) {
    const statements = statementsOf(code);
    const last = statements.at(-1);
    if (!last) return undefined;
    // "use strict" has to stay at the top.
    const { start } = statements.find((one) => !("directive" in one)) ?? last;
    const begin = `if (${TRACE}?.calledOff === ${this.#id}) throw 0; void (${TRACE} = {id: ${this.#id}});`;
    if (last.type !== "ExpressionStatement") return code.slice(0, start) + begin + code.slice(start);
    const end = code[last.end - 1] === ";" ? last.end - 1 : last.end;
    const kept = `;(${TRACE} ?? {}).value = (${code.slice(last.start, end)})`;
    return code.slice(0, start) + begin + code.slice(start, last.start) + kept + code.slice(end);
  }
}

function statementsOf(code: string) {
  try {
    return parse(code, { ecmaVersion: "latest", allowAwaitOutsideFunction: true }).body;
  } catch {
    return [];
  }
}
