// Tells a document's library what no script in it can see for itself: closed shadow roots, custom elements' roles, which elements
// listen for clicks, and which frame each frame element holds. The answers cross the worker that all agents
// share, so each kind has a bound.

import { ignore } from "../failure.ts";
import type { Page } from "../tabs/page.ts";
import { HANDLES } from "./driver.ts";
import { PageElement } from "./element.ts";
import type { Frame } from "./frames.ts";
import { revealInternals } from "./internals.ts";
import { findListeners } from "./listeners.ts";
import { callLibrary } from "./scripts.ts";
import { teach } from "./teaching.ts";

/** The debugger lists all listeners or none, so it is not asked about more elements than this. */
const MOST_ELEMENTS_ASKED = 20_000;
/** A closed root can hold others, which show only once it is known. */
const MOST_ROUNDS = 8;

/** @param key The node that is about to be read, if not the whole document. */
export async function survey(page: Page, frame: Frame, key?: number) {
  await Promise.all([surveyListeners(page, frame, key, MOST_ELEMENTS_ASKED), surveyForText(page, frame)]);
}

export async function surveyListeners(page: Page, frame: Frame, key: number | undefined, mostElements: number) {
  const root = await PageElement.from(page, frame, "surveyRoot", key, mostElements);
  if (root) await listenersOrNone(root);
}

/** Like `survey`, but only if the document has no more than this many elements. */
export async function surveyIfSmall(page: Page, frame: Frame, mostElements: number) {
  const root = await PageElement.from(page, frame, "surveyRoot", undefined, mostElements);
  if (root) await Promise.all([listenersOrNone(root), surveyForText(page, frame)]);
}

/** A frame whose scripts are switched off may have no world to ask in, and has no listeners either. */
function listenersOrNone({ page, frame, backendNodeId }: PageElement) {
  return findListeners(page, frame, backendNodeId).catch(ignore);
}

/** All but the listeners, on which no text depends. */
export async function surveyForText(page: Page, frame: Frame) {
  const inner = page.frames.filter(({ parentId }) => parentId === frame.id);
  await Promise.all([revealInsides(page, frame), ...inner.map((one) => markOwner(page, one).catch(ignore))]);
  page.check();
}

type Described = { weakLocalObjectReference?: number; value?: { backendNodeId: number; shadowRoot?: Described } };

/** What elements keep to themselves. The debugger shows a closed root when it describes the host. */
async function revealInsides(page: Page, frame: Frame) {
  for (let round = 1; ; round++) {
    const { deepSerializedValue } = await callLibrary(page, frame, "value", "suspects", [], {
      objectGroup: HANDLES,
      serializationOptions: { serialization: "deep", maxDepth: 2, additionalParameters: { maxNodeDepth: 0 } },
    });
    const lists: { value?: Described[] }[] = deepSerializedValue?.value ?? [];
    const [hosts = [], custom = []] = lists.map(({ value }) => value);
    const roots = hosts.flatMap(({ value }) => value?.shadowRoot?.value?.backendNodeId ?? []);
    // A node that is in both lists is described only in the first.
    const byReference = new Map(hosts.map((host) => [host.weakLocalObjectReference, host.value]));
    const ids = custom.flatMap(
      (one) => (one.value ?? byReference.get(one.weakLocalObjectReference))?.backendNodeId ?? [],
    );
    const [, hasMore] = await Promise.all([
      teach(page, frame, roots, "learnClosedRoots"),
      revealInternals(page, frame, ids),
    ]);
    if (!(roots.length || hasMore) || round === MOST_ROUNDS) return;
  }
}

async function markOwner(page: Page, frame: Frame) {
  await (await PageElement.holding(page, frame)).ask("learnFrame", frame.id);
}
