// Stopping an agent's scripts. The debugger can end only code that is running at that instant, and a script spends
// nearly all its time waiting. So before it runs, each of its waits and callbacks is made to go through
// `page/own-world/stoppable.ts`. A stop ends all that agents' scripts have under way in the tab.

import type { CallExpression, NewExpression, Node, Program } from "acorn";
import { simple } from "acorn-walk";
import type { Stoppable } from "../page/own-world/stoppable.ts";
import type { Insertion } from "./script-text.ts";

export const STOPPABLE = "tabrelay.stoppable";

/** The functions and classes that are given something to call later. */
const CALLS_LATER =
  /^(then|catch|finally|set(Timeout|Interval)|request(AnimationFrame|IdleCallback)|postTask|(add|remove)EventListener|\w+Observer)$/;

/** None for a script that has no wait to stop at. */
export function stopsIn(script: Program) {
  const insertions: Insertion[] = [];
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
  simple(script, {
    AwaitExpression: ({ start, end }) => through("wait", { start: start + "await".length, end }),
    ForOfStatement: (loop) => loop.await && through("each", loop.right),
    CallExpression: callbacks,
    NewExpression: callbacks,
  });
  // Inner nodes are walked first, and where two begin at one place, the outer one has to open first.
  return insertions.reverse();
}
