// Setting one of the browser's own controls from inside its document.

import type { OnNode, PageElement } from "../../driver/element.ts";
import { Failure } from "../../failure.ts";
import type { Acts } from "../../page/index.ts";
import { commitAct } from "../gate.ts";

/** Gives the words for what was done and what a text field then shows, or fails if the control would not take the value. */
export async function change<N extends "setValue" | "toggle" | "selectOptions">(
  element: PageElement,
  name: N,
  ...args: OnNode<Acts>[N]
) {
  const outcome: { done: string; shown?: string } | { refused: string } = await commitAct(
    element,
    "value",
    name,
    ...args,
  );
  if ("refused" in outcome) throw new Failure(outcome.refused);
  return { shown: "", ...outcome };
}
