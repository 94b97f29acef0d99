// `browser_batch`: steps in order, under the same checks as single calls. The first failure ends it, and
// the agent still gets what the earlier steps gave.

import { Failure } from "../failure.js";
import { explain, text } from "./result.js";

/** @import {Block} from "./result.js" */

const MOST_STEPS = 100;
/** Well within what the browser lets one message to the host hold. */
const MOST_OUTPUT = 24 * 1024 * 1024;

/**
 * @param {(call: import("../host/call.js").Call, name: string, input: unknown) => Promise<Block[]>} runTool
 * @returns {import("./index.js").Tool}
 */
export function batch(runTool) {
  return async (call, args) => {
    const steps = args.objects("actions").map((step) => ({ name: step.string("name"), input: step.raw("input") }));
    if (steps.length > MOST_STEPS) throw new Failure(`A batch can hold ${MOST_STEPS} steps. Split it up.`);
    if (steps.some(({ name }) => name === "browser_batch"))
      throw new Failure("A batch cannot hold a batch. List all the steps in one.");
    /** @type {Block[]} */
    const blocks = [];
    for (const [index, { name, input }] of steps.entries()) {
      const step = `Step ${index + 1} of ${steps.length} (${name})`;
      Object.assign(call, { acted: false, outcome: undefined });
      try {
        const size = blocks.reduce((sum, block) => sum + (block.type === "text" ? block.text : block.data).length, 0);
        if (size > MOST_OUTPUT) throw new Failure("The batch's output is too large. Send the rest in another.");
        blocks.push(text(`${step}:`), ...(await runTool(call, name, input)));
      } catch (error) {
        const others = `${index ? " The steps before it ran." : ""}${index + 1 < steps.length ? " The steps after it did not run." : ""}`;
        throw new Failure(`${step} failed: ${explain(call, error).message}${others}`, {
          complete: true,
          before: blocks,
        });
      }
    }
    return blocks;
  };
}
