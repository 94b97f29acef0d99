// Tells a document's library what no script in it can see for itself: closed shadow roots, custom elements' roles, which elements
// listen for clicks, and which frame each frame element holds. The answers cross the worker that all agents
// share, so each kind has a bound.

import { ignore } from "../failure.ts";
import type { Page } from "../tabs/page.ts";
import { HANDLES } from "./driver.ts";
import { PageElement } from "./element.ts";
import type { Frame } from "./frames.ts";
import { revealInternals } from "./internals.ts";
import { askLibrary, callLibrary } from "./scripts.ts";

const PRESSES = new Set(["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"]);
/** A framework listens for every kind of event at its root, on behalf of all that is inside. */
const FRAMEWORK_LISTENERS = 40;
/** The debugger lists all listeners or none, so it is not asked about more elements than this. */
const MOST_ELEMENTS_ASKED = 20_000;
const MOST_LISTENING = 1000;
/** A closed root can hold others, which show only once it is known. */
const MOST_ROUNDS = 8;
/** Other agents' commands get their turn after this many. */
const BATCH = 100;

/** @param key The node that is about to be read, if not the whole document. */
export async function survey(page: Page, frame: Frame, key?: number) {
  const listening = PageElement.from(page, frame, "surveyRoot", key, MOST_ELEMENTS_ASKED).then(
    // A frame whose scripts are switched off may have no world to ask in, and has no listeners either.
    (root) => root && findListeners(page, frame, root.backendNodeId).catch(ignore),
  );
  await Promise.all([listening, surveyForText(page, frame)]);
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

/** @param root The node at and below which to look. */
async function findListeners(page: Page, frame: Frame, root: number) {
  const all = await listenersBelow(page, frame, root);
  // The list reaches into frames of the same process. A node of theirs must never be resolved here: it would
  // keep this frame's prototypes, and fail every `instanceof` in its own.
  const inner = page.frames.filter(({ parentId, target }) => parentId === frame.id && target === frame.target);
  const foreign = await Promise.all(inner.map((one) => listenersInFrame(page, frame, one).catch(ignore)));
  const foreignIds = new Set(foreign.flatMap((some) => some ?? []).map(({ backendNodeId }) => backendNodeId));
  const listeners = all.filter(({ backendNodeId }) => !foreignIds.has(backendNodeId));
  const ids = [...Map.groupBy(listeners, ({ backendNodeId }) => backendNodeId ?? 0)]
    .filter(([id, own]) => id && own.length < FRAMEWORK_LISTENERS && own.some(({ type }) => PRESSES.has(type)))
    .map(([id]) => id)
    .slice(0, MOST_LISTENING);
  await teach(page, frame, await page.ask(frame, "keepListeners", ids), "learnListeners");
}

async function listenersBelow(page: Page, frame: Frame, backendNodeId: number) {
  // The handle must be of the page's own world: with one of an isolated world, Chromium 156's renderer crashes
  // at about the fifth asking. It is in no group, or the debugger would describe each listener's function too.
  const { objectId = "" } = (await page.send("DOM.resolveNode", { backendNodeId }, frame)).object;
  const { listeners } = await page.send("DOMDebugger.getEventListeners", { objectId, depth: -1, pierce: true }, frame);
  page.send("Runtime.releaseObject", { objectId }, frame).catch(ignore);
  return listeners;
}

async function listenersInFrame(page: Page, parent: Frame, frame: Frame) {
  const { backendNodeId } = await page.send("DOM.getFrameOwner", { frameId: frame.id }, parent);
  return listenersBelow(page, parent, backendNodeId);
}

/** Calls a function of the library with some of the debugger's numbers for nodes, and then those nodes. */
async function teach(page: Page, frame: Frame, backendNodeIds: number[], name: "learnClosedRoots" | "learnListeners") {
  for (let start = 0; start < backendNodeIds.length; start += BATCH) {
    const ids = backendNodeIds.slice(start, start + BATCH);
    const nodes = await Promise.all(
      ids.map(async (id) => {
        const node = new PageElement(page, frame, id);
        return (await node.handle().catch(ignore)) ? node : null;
      }),
    );
    await askLibrary(page, frame, name, [ids, ...nodes]);
  }
}

async function markOwner(page: Page, frame: Frame) {
  await (await PageElement.holding(page, frame)).ask("learnFrame", frame.id);
}
