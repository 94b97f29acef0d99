// Hands a document's library nodes that the debugger has found, and knows only by their numbers.

import { ignore } from "../failure.ts";
import type { Page } from "../tabs/page.ts";
import { PageElement } from "./element.ts";
import type { Frame } from "./frames.ts";
import { askLibrary, tellLibrary } from "./scripts.ts";

/** Other agents' commands get their turn after this many. */
const BATCH = 100;

/**
 * Calls a function of the library with some of the debugger's numbers for nodes, and then those nodes.
 * @param options `isHurried`: it saves the wait for an answer, and so does not try again if the hold is lost just then.
 */
export async function teach(
  page: Page,
  frame: Frame,
  backendNodeIds: number[],
  name: "learnClosedRoots" | "learnListeners",
  { isHurried = false } = {},
) {
  for (let start = 0; start < backendNodeIds.length; start += BATCH) {
    const ids = backendNodeIds.slice(start, start + BATCH);
    const nodes = await Promise.all(
      ids.map(async (id) => {
        const node = new PageElement(page, frame, id);
        return (await node.handle().catch(ignore)) ? node : null;
      }),
    );
    await (isHurried ? tellLibrary : askLibrary)(page, frame, name, [ids, ...nodes]);
  }
}
