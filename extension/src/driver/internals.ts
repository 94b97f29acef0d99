// The roles and states that custom elements give themselves through `ElementInternals`. No script can read those from
// outside, but the browser's accessibility tree has them.

import type { Protocol } from "devtools-protocol";
import { ignore } from "../failure.ts";
import type { Internals } from "../page/view/tree.ts";
import type { Page } from "../tabs/page.ts";
import { PageElement } from "./element.ts";
import type { Frame } from "./frames.ts";
import { askLibrary } from "./scripts.ts";

const STATES = new Set(
  "checked pressed expanded selected disabled required readonly invalid level valuetext modal".split(" "),
);

/** By frame, the elements that had a role of that kind when their document was last surveyed. */
const known: WeakMap<Page["tab"], Map<string, { loaderId: string; ids: number[] }>> = new WeakMap();

/**
 * @param backendNodeIds Those that may have a role.
 * @returns Whether there may be more to ask about.
 */
export async function revealInternals(page: Page, frame: Frame, backendNodeIds: number[]) {
  if (!backendNodeIds.length) return false;
  const read = await Promise.all(backendNodeIds.map((id) => internalsOf(page, frame, id).catch(ignore)));
  const found = read.filter((one) => one !== undefined);
  const frames = known.get(page.tab) ?? new Map();
  known.set(page.tab, frames.set(frame.id, { loaderId: frame.loaderId, ids: found.map(({ id }) => id) }));
  const nodes = found.map(({ element }) => element);
  const all = found.map(({ internals }) => internals);
  return found.length > 0 && (await askLibrary(page, frame, "learnInternals", [all, ...nodes])) === true;
}

/** Asks again for the states of the elements that are known to have some. On most pages there are none. */
export async function refreshInternals(page: Page, frame: Frame) {
  const last = known.get(page.tab)?.get(frame.id);
  if (last?.loaderId === frame.loaderId) await revealInternals(page, frame, last.ids);
}

async function internalsOf(page: Page, frame: Frame, id: number) {
  const { nodes } = await page.send(
    "Accessibility.getPartialAXTree",
    { backendNodeId: id, fetchRelatives: false },
    frame,
  );
  const [node] = nodes;
  if (!node || node.ignored || node.role?.type !== "role" || /^(generic|none)$/.test(node.role.value)) return undefined;
  const element = new PageElement(page, frame, id);
  await element.handle();
  return { id, element, internals: { role: node.role.value, states: statesOf(node) } satisfies Internals };
}

function statesOf({ properties = [], name, value }: Protocol.Accessibility.AXNode) {
  const states: Internals["states"] = {};
  for (const { name, value } of properties) if (STATES.has(name)) states[name] = String(value.value);
  if (typeof value?.value === "number") states.valuenow = String(value.value);
  // Any other source of a name is one that the library reads, and masks, for itself.
  const source = name?.sources?.find(({ value, superseded }) => value && !superseded);
  if (source?.attribute === "aria-label") states.label = String(name?.value);
  return states;
}
