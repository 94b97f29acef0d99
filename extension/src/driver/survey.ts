// Tells a document's library what no script in it can see for itself: closed shadow roots, custom elements' roles, which elements
// listen for clicks, and which frame each frame element holds. The answers cross the worker that all agents
// share, so each kind has a bound.

import { ignore } from "../failure.ts";
import type { Scope } from "../page/view/survey.ts";
import type { Page } from "../tabs/page.ts";
import { PageElement } from "./element.ts";
import type { Frame } from "./frames.ts";
import { HANDLES } from "./handles.ts";
import { revealInternals } from "./internals.ts";
import { findListeners } from "./listeners.ts";
import { callLibrary } from "./scripts.ts";
import { teach } from "./teaching.ts";

/** The debugger lists all listeners or none, so it is not asked about more elements than this. */
const MOST_ELEMENTS_ASKED = 20_000;
/** A closed root can hold others, which show only once it is known. */
const MOST_ROUNDS = 8;

/**
 * @param key The node that is about to be read, if not the whole document.
 * @returns Whether the library is known to have had nothing to learn.
 */
export function survey(page: Page, frame: Frame, key?: number) {
  return take(page, frame, { key, listenersUpTo: MOST_ELEMENTS_ASKED, insides: "always" });
}

/** Like `survey`, but only if the document has no more than this many elements. */
export function surveyIfSmall(page: Page, frame: Frame, mostElements: number) {
  return take(page, frame, { listenersUpTo: mostElements, insides: "if small" });
}

/** Like `surveyIfSmall`, for the listeners alone. */
export function surveyListeners(page: Page, frame: Frame, mostElements: number) {
  return take(page, frame, { listenersUpTo: mostElements, insides: "never" });
}

/** All but the listeners, on which no text depends. */
export function surveyForText(page: Page, frame: Frame) {
  return take(page, frame, { listenersUpTo: -1, insides: "always" });
}

async function take(page: Page, frame: Frame, scope: Scope) {
  const inner = scope.insides === "never" ? [] : page.frames.filter(({ parentId }) => parentId === frame.id);
  const marking = Promise.all(inner.map((one) => markOwner(page, one).catch(ignore)));
  const stocktaking = takeStock(page, frame, scope);
  const isWhole = scope.key === undefined && scope.listenersUpTo === MOST_ELEMENTS_ASKED;
  const listening = findListeners(
    page,
    frame,
    scope.insides === "if small" ? "new document" : isWhole ? "as before" : undefined,
    stocktaking.then(({ root }) => root, ignore),
  );
  // A frame whose scripts are switched off may have no world to ask in, and has no listeners either.
  const [isAsBefore] = await Promise.all([
    listening.catch(ignore),
    stocktaking.then((stock) => revealInsides(page, frame, stock)),
    marking,
  ]);
  page.check();
  const { closedRoots, custom } = await stocktaking;
  return isAsBefore === true && !closedRoots.length && !custom.length;
}

type Described = { weakLocalObjectReference?: number; value?: { backendNodeId: number; shadowRoot?: Described } };
type Stock = Awaited<ReturnType<typeof takeStock>>;

/** The debugger's numbers for the nodes to ask about. It shows a closed root when it describes the host. */
async function takeStock(page: Page, frame: Frame, scope: Scope) {
  const { deepSerializedValue } = await callLibrary(page, frame, "value", "takeStock", [scope], {
    objectGroup: HANDLES,
    serializationOptions: { serialization: "deep", maxDepth: 2, additionalParameters: { maxNodeDepth: 0 } },
  });
  const lists: { value?: Described[] }[] = deepSerializedValue?.value ?? [];
  const [hosts = [], custom = [], [root] = []] = lists.map(({ value }) => value);
  // A node that is in several lists is described only in the first.
  const described = [...hosts, ...custom].filter(({ value }) => value);
  const byReference = new Map(described.map((one) => [one.weakLocalObjectReference, one.value]));
  const idOf = (one: Described) => (one.value ?? byReference.get(one.weakLocalObjectReference))?.backendNodeId;
  return {
    closedRoots: hosts.flatMap(({ value }) => value?.shadowRoot?.value?.backendNodeId ?? []),
    custom: custom.flatMap((one) => idOf(one) ?? []),
    root: root && idOf(root),
  };
}

/** What elements keep to themselves. */
async function revealInsides(page: Page, frame: Frame, { closedRoots, custom }: Stock, round = 1): Promise<void> {
  const [, hasMore] = await Promise.all([
    teach(page, frame, closedRoots, "learnClosedRoots"),
    revealInternals(page, frame, custom),
  ]);
  if (!(closedRoots.length || hasMore) || round === MOST_ROUNDS) return;
  return revealInsides(page, frame, await takeStock(page, frame, { listenersUpTo: -1, insides: "always" }), round + 1);
}

async function markOwner(page: Page, frame: Frame) {
  await (await PageElement.holding(page, frame)).ask("learnFrame", frame.id);
}
