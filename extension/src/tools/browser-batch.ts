// `browser_batch`: steps in order, under the same checks as single calls. The first failure ends it, and
// the agent still gets what the earlier steps gave.

import { beginStep } from "../action/gate.ts";
import { explain } from "../action/outcome.ts";
import { Failure } from "../failure.ts";
import { type Block, roomTaken, sizeOfBlock, text } from "../result.ts";
import type { Call } from "../state/call.ts";
import type { Tool } from "./tool.ts";

const MOST_STEPS = 100;
/** What is kept for each step to come, and what a step may give even when the others have taken it all. */
const LEAST_ROOM = 80;
/** Well within what the browser lets one message to the host hold. */
const MOST_OUTPUT = 24 * 1024 * 1024;

export function batch(runTool: (call: Call, name: string, input: unknown) => Promise<Block[]>): Tool<"browser_batch"> {
  return async (call, args) => {
    const steps = args.actions;
    if (steps.length > MOST_STEPS) throw new Failure(`A batch can hold ${MOST_STEPS} steps. Split it up.`);
    if (steps.some(({ name }) => name === "browser_batch"))
      throw new Failure("A batch cannot hold a batch. List all the steps in one.");
    const blocks: Block[] = [];
    let { room } = call;
    for (const [index, { name, input }] of steps.entries()) {
      const step = `Step ${index + 1} of ${steps.length} (${name})`;
      beginStep(call);
      call.effect = undefined;
      try {
        const size = blocks.reduce((sum, block) => sum + sizeOfBlock(block), 0);
        if (size > MOST_OUTPUT) throw new Failure("The batch's output is too large. Send the rest in another.");
        call.room = Math.max(LEAST_ROOM, room - (steps.length - index - 1) * LEAST_ROOM);
        const given = [text(`${step}:`), ...(await runTool(call, name, input))];
        for (const block of given) room -= block.type === "text" ? roomTaken(call, block.text) : 0;
        blocks.push(...given);
      } catch (error) {
        const others = `${index ? " The steps before it ran." : ""}${index + 1 < steps.length ? " The steps after it did not run." : ""}`;
        const { message } = explain(call, error);

        throw new Failure(`${step} failed: ${message}${others}`, {
          complete: true,
          before: blocks,
        });
      }
    }
    return blocks;
  };
}
