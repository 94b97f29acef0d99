// The browser drops a script's answer when another extension's frame ends the debugger's hold, as a password manager's
// menu does a moment after a field has got the focus. A script that may meet that leaves a trace in its page: that it has
// begun, and its value. So it is run again only if it never began, and otherwise its value is fetched.

import type { Program } from "acorn";
import type { Insertion } from "./script-text.ts";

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

  /** What makes a script leave the trace. They go before any others at the same places. */
  marksIn({ body }: Program, code: string): Insertion[] {
    const last = body.at(-1);
    if (!last) return [];
    // "use strict" has to stay at the top.
    const { start } = body.find((one) => !("directive" in one)) ?? last;
    const text = `if (${TRACE}?.calledOff === ${this.#id}) throw 0; void (${TRACE} = {id: ${this.#id}});`;
    if (last.type !== "ExpressionStatement") return [{ at: start, text }];
    return [
      { at: start, text },
      { at: last.start, text: `;(${TRACE} ?? {}).value = (` },
      { at: code[last.end - 1] === ";" ? last.end - 1 : last.end, text: ")" },
    ];
  }
}
