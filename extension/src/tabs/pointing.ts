// The person points at an element of a tab, by their own wish or at an agent's request.

import { debuggeeFor, dropDebuggee } from "../driver/debuggees.ts";
import { type Picked, pick } from "../driver/picking.ts";
import { ownerOf } from "../state/sessions.ts";
import { settings } from "../state/settings.ts";
import { changed } from "../state/store.ts";

/** What was pointed at in each tab, until its agent has been told. */
export const pointedAt = new Map<number, Picked>();
/** While the person is pointing in a tab, an agent's click there would be taken for theirs. */
export const pointingIn = new Map<number, AbortController>();

/**
 * Gives whether the person pointed at something.
 * @param isWanted Tried at each change of the sessions, questions and settings.
 */
export async function letPersonPoint(tabId: number, isWanted: () => boolean, limit?: AbortSignal) {
  const [tab, over] = [debuggeeFor(tabId), new AbortController()];
  pointingIn.get(tabId)?.abort();
  pointingIn.set(tabId, over);
  pointedAt.delete(tabId);
  const review = () => (settings.paused || !isWanted()) && over.abort();
  const forget = changed.listen(review);
  // A running call ends first.
  await tab.turns.take(async () => review());
  const ready = () =>
    !over.signal.aborted && void chrome.action.setTitle({ title: "tabrelay: Click on something, or press Escape" });
  const picked = await pick(tab, limit ? AbortSignal.any([over.signal, limit]) : over.signal, ready);
  over.abort();
  forget();
  if (picked) pointedAt.set(tabId, picked);
  if (pointingIn.get(tabId) !== over) return false;
  if (ownerOf(tabId)) tab.detachWhenIdle();
  else await dropDebuggee(tabId);
  pointingIn.delete(tabId);
  void chrome.action.setTitle({ title: "tabrelay" });
  return picked !== undefined;
}
