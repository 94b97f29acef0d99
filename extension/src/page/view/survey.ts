// Takes in what only the debugger can see of a document (`driver/survey.ts`).

import { nodeOf } from "../refs/keys.ts";
import { frameIds, learnClosedRoot, learnListener } from "./tree.ts";

/** The document, or else the node with this key, if it has few enough elements to ask the debugger about. */
export function surveyRoot(key: number | undefined, mostElements: number) {
  return [document, nodeOf(key)].find(
    (node) =>
      (node instanceof Document || node instanceof Element) && node.getElementsByTagName("*").length <= mostElements,
  );
}

export function learnClosedRoots(_ids: number[], ...roots: (ShadowRoot | null)[]) {
  for (const root of roots) if (root) learnClosedRoot(root);
}

/** @param ids The debugger's numbers for the nodes. */
export function learnListeners(ids: number[], ...nodes: (Node | null)[]) {
  for (const [at, node] of nodes.entries()) if (node) learnListener(ids[at] ?? 0, node);
}

export function learnFrame(owner: Element, frameId: string) {
  frameIds.set(owner, frameId);
}
