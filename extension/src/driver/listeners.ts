// Tells a document's library which of its elements listen for clicks. Only the debugger can see that.

import { ignore } from "../failure.ts";
import type { Page } from "../tabs/page.ts";
import type { PageElement } from "./element.ts";
import type { Frame } from "./frames.ts";
import { teach } from "./teaching.ts";

const PRESSES = new Set(["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"]);
/** A framework listens for every kind of event at its root, on behalf of all that is inside. */
const FRAMEWORK_LISTENERS = 40;
const MANY_LISTENERS = 1000;
const MOST_LISTENING = 1000;

/** What was last found in a frame. Most pages keep their listeners, and then one command says so. */
interface Found {
  loaderId: string;
  /** The tab's count of lost holds. A new hold may give the same handle to something else. */
  losses: number;
  root: number;
  /** The handle of `root`. */
  objectId: string;
  /** Those that the library knows to listen. */
  ids: Set<number>;
  /** How many listeners of any kind the debugger listed. */
  count: number;
}

const lastFound: WeakMap<Page["tab"], Map<string, Found>> = new WeakMap();

/** The handle of a tab's new top document. It ends with that document. */
const arrivals: WeakMap<Page["tab"], { loaderId: string; losses: number; objectId: Promise<string | undefined> }> =
  new WeakMap();

/** Gets the handle of a top document while that loads, so that its listeners can be asked for as soon as it has. */
export function expectListeners({ tab }: Page, { loaderId }: Frame) {
  const objectId = tab
    .send("Runtime.evaluate", { expression: "document" })
    .then(({ result }) => result.objectId, ignore);
  arrivals.set(tab, { loaderId, losses: tab.losses, objectId });
}

/** Whether listing a document's listeners took longer last time than a whole action does. */
export function hasManyListeners(page: Page, frame: Frame) {
  const last = lastFound.get(page.tab)?.get(frame.id);
  return last?.loaderId === frame.loaderId && last.count > MANY_LISTENERS;
}

/**
 * @param finding Gives the node at and below which to look, if there is one.
 * @param likely What that is likely to be, which is then asked about at once: the same node as last time, or a new
 * document that is as small as the last.
 * @returns Whether the library had nothing to learn.
 */
export async function findListeners(
  page: Page,
  frame: Frame,
  likely: "as before" | "new document" | undefined,
  finding: Promise<number | undefined>,
) {
  const byFrame = lastFound.get(page.tab) ?? new Map<string, Found>();
  lastFound.set(page.tab, byFrame);
  const [last, { losses }] = [byFrame.get(frame.id), page.tab];
  const isCurrent = last?.loaderId === frame.loaderId && last.losses === losses;
  const askAgain = (found: Found) =>
    found.losses === page.tab.losses ? listenersOf(page, frame, found.objectId).catch(ignore) : undefined;
  const early = isCurrent && likely === "as before" ? askAgain(last) : undefined;
  const followsSmall = last && last.loaderId !== frame.loaderId && last.count <= MANY_LISTENERS;
  const ofArrival = followsSmall && likely === "new document" ? listenersOfArrival(page, frame) : undefined;
  const root = await finding;
  if (root === undefined && !early && !ofArrival) return false;
  for (const id of byFrame.keys()) if (id === frame.id || !page.tab.frames.has(id)) byFrame.delete(id);
  const known = isCurrent && last.root === root ? last : undefined;
  if (isCurrent && !known && losses === page.tab.losses) release(page, frame, last.objectId);
  // A document that has outgrown the limit is forgotten, so that it is not asked about at once again.
  if (root === undefined) return false;

  // The list reaches into frames of the same process. A node of theirs must never be resolved here: it would
  // keep this frame's prototypes, and fail every `instanceof` in its own.
  const inner = page.frames.filter(({ parentId, target }) => parentId === frame.id && target === frame.target);
  const { objectId, listeners } =
    (await (known ? (early ?? askAgain(known)) : ofArrival)) ?? (await listenersBelow(page, frame, root));
  const foreign = await Promise.all(inner.map((one) => listenersInFrame(page, frame, one).catch(ignore)));
  const foreignIds = new Set(foreign.flatMap((some) => some ?? []).map(({ backendNodeId }) => backendNodeId));
  const own = listeners.filter(({ backendNodeId }) => !foreignIds.has(backendNodeId));
  const ids = [...Map.groupBy(own, ({ backendNodeId }) => backendNodeId ?? 0)]
    .filter(([id, some]) => id && some.length < FRAMEWORK_LISTENERS && some.some(({ type }) => PRESSES.has(type)))
    .map(([id]) => id)
    .slice(0, MOST_LISTENING);

  const added = ids.filter((id) => !known?.ids.has(id));
  // Its library knows of no listeners yet, and only a report is waiting for these.
  const hasJustArrived = (await ofArrival) !== undefined;
  const mayHaveLost = !hasJustArrived && known?.ids.size !== ids.length - added.length;
  await Promise.all([
    mayHaveLost && page.ask(frame, "keepListeners", ids),
    teach(page, frame, added, "learnListeners", { isHurried: hasJustArrived }),
  ]);
  byFrame.set(frame.id, {
    loaderId: frame.loaderId,
    losses,
    root,
    objectId,
    ids: new Set(ids),
    count: listeners.length,
  });
  return !mayHaveLost && !added.length;
}

/** The kinds of event that the page listens for on this very element, which has no others inside it. */
export async function eventsHeardBy({ page, frame, backendNodeId }: PageElement) {
  const { objectId, listeners } = await listenersBelow(page, frame, backendNodeId);
  release(page, frame, objectId);
  return new Set(listeners.map(({ type }) => type));
}

/** It is not asked again under a new hold, which would not know the handle. */
async function listenersOf(page: Page, frame: Frame, objectId: string) {
  return {
    objectId,
    ...(await page.call.race(
      page.tab.send("DOMDebugger.getEventListeners", { objectId, depth: -1, pierce: true }, frame.target),
    )),
  };
}

async function listenersOfArrival(page: Page, frame: Frame) {
  const arrival = arrivals.get(page.tab);
  const objectId =
    arrival?.loaderId === frame.loaderId && arrival.losses === page.tab.losses && (await arrival.objectId);
  return objectId ? listenersOf(page, frame, objectId).catch(ignore) : undefined;
}

function listenersBelow(page: Page, frame: Frame, backendNodeId: number) {
  return page.repeating(async () => {
    // The handle must be of the page's own world: with one of an isolated world, Chromium 156's renderer crashes
    // at about the fifth asking. It is in no group, or the debugger would describe each listener's function too.
    const { objectId = "" } = (await page.tab.send("DOM.resolveNode", { backendNodeId }, frame.target)).object;
    return listenersOf(page, frame, objectId);
  });
}

async function listenersInFrame(page: Page, parent: Frame, frame: Frame) {
  const { backendNodeId } = await page.send("DOM.getFrameOwner", { frameId: frame.id }, parent);
  const { objectId, listeners } = await listenersBelow(page, parent, backendNodeId);
  release(page, parent, objectId);
  return listeners;
}

function release(page: Page, frame: Frame, objectId: string) {
  page.tab.send("Runtime.releaseObject", { objectId }, frame.target).catch(ignore);
}
