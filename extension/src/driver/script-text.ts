// An agent's script is parsed once, and what makes it stoppable and traceable is put into its text.

import { type Program, parse } from "acorn";

export interface Insertion {
  at: number;
  /** It has no line break, so errors name the agent's own lines. */
  text: string;
}

/** Code with a syntax error reads as empty. It is then left as it is, and the browser words the error. */
export function parseScript(code: string): Program {
  const read = (text: string) => parse(text, { ecmaVersion: "latest", allowAwaitOutsideFunction: true });
  try {
    return read(code);
  } catch {
    return read("");
  }
}

/** Insertions at one place keep their order. */
export function withInsertions(code: string, insertions: Insertion[]) {
  const sorted = insertions.toSorted((a, b) => a.at - b.at);
  const pieces = sorted.map(({ at, text }, index) => code.slice(sorted[index - 1]?.at ?? 0, at) + text);
  return pieces.join("") + code.slice(sorted.at(-1)?.at);
}
