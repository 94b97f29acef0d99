// Stopping an agent's scripts. The debugger can end only code that is running at that instant, and a script spends
// nearly all its time waiting. So before it runs, each of its waits and callbacks is made to go through
// `page/own-world/stoppable.ts`. A stop ends all that agents' scripts have under way in the tab.

import { type CallExpression, type NewExpression, type Node, parse } from "acorn";
import { simple } from "acorn-walk";
import type { Stoppable } from "../page/own-world/stoppable.ts";

export const STOPPABLE = "tabrelay.stoppable";

/** The functions and classes that are given something to call later. */
const CALLS_LATER =
  /^(then|catch|finally|set(Timeout|Interval)|request(AnimationFrame|IdleCallback)|postTask|(add|remove)EventListener|\w+Observer)$/;

/** The same code on the same lines, or nothing if it has no wait to stop at. */
export function stoppableForm(code: string) {
  const insertions: { at: number; text: string }[] = [];
  // A function may be sent to a worker as text, and has to run there too.
  const through = (name: keyof Stoppable, { start, end }: Pick<Node, "start" | "end">) =>
    insertions.push(
      { at: start, text: ` (globalThis[Symbol.for("${STOPPABLE}")]?.${name} ?? (same => same))((` },
      { at: end, text: "))" },
    );
  const callbacks = ({ callee, arguments: given }: CallExpression | NewExpression) => {
    const named = callee.type === "MemberExpression" && !callee.computed ? callee.property : callee;
    if (named.type !== "Identifier" || !CALLS_LATER.test(named.name)) return;
    for (const argument of given)
      if (!/^(Literal|SpreadElement|ObjectExpression)$/.test(argument.type)) through("later", argument);
  };
  try {
    simple(parse(code, { ecmaVersion: "latest", allowAwaitOutsideFunction: true }), {
      AwaitExpression: ({ start, end }) => through("wait", { start: start + "await".length, end }),
      ForOfStatement: (loop) => loop.await && through("each", loop.right),
      CallExpression: callbacks,
      NewExpression: callbacks,
    });
  } catch {
    // The browser words the syntax error.
    return undefined;
  }
  if (!insertions.length) return undefined;
  // Inner nodes are walked first, and where two begin at one place, the outer one has to open first.
  insertions.reverse().sort((a, b) => a.at - b.at);
  const pieces = insertions.map(({ at, text }, index) => code.slice(insertions[index - 1]?.at ?? 0, at) + text);
  return pieces.join("") + code.slice(insertions.at(-1)?.at);
}
