// A document has at most one guard of presses at a time. This sets it, and answers the worker's questions about it.

import { afterAwake } from "../../clock.ts";
import { countInput, listenFirst } from "../early.ts";
import type { Verdict } from "./guard.ts";

/** Longer than a page may hang, in case the worker dies before it lifts the guard. */
const LIFE_MS = 25_000;

export interface Guard {
  id: string;
  handle: (event: MouseEvent) => void;
  /** So far. */
  verdict: () => Verdict;
  /** Called as the guard is lifted, to bring the verdict to its end. */
  finish?: () => void;
  /** Known at the first press. */
  first?: Promise<Verdict>;
  last?: Promise<Verdict>;
}

let present: Guard | undefined;
/** The answer to a lifting can be lost with the debugger's hold, and is then asked for again. */
let lastLifted: { id: string; verdict: Verdict } | undefined;
let cancelExpiry: (() => void) | undefined;

export function setGuard(guard: Guard) {
  lift();
  present = guard;
  cancelExpiry = afterAwake(LIFE_MS, lift);
  listenFirst().onPress = guard.handle;
  countInput();
}

function lift() {
  const lifted = present;
  present = listenFirst().onPress = undefined;
  cancelExpiry?.();
  lifted?.finish?.();
  if (lifted) lastLifted = { id: lifted.id, verdict: lifted.verdict() };
}

/** Keeps an event from the page, and from having its effect. */
export function stopEvent(event: Event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Sets the guard of a frame that the target is not in, and that is to get nothing. */
export function keepOut(id: string) {
  let verdict: Verdict = { stage: "unseen" };
  const handle = (event: MouseEvent) => {
    stopEvent(event);
    verdict = { stage: "stopped", fault: { state: "covered", detail: "a part of another frame" } };
  };
  setGuard({ id, handle, verdict: () => verdict });
}

export function awaitVerdict(id: string, which: "first" | "last") {
  return present?.id === id ? present[which] : undefined;
}

/** @param how `lift` ends the guard as well. */
export function askGuard(id: string, how: "lift" | "verdict") {
  if (how === "verdict") return present?.id === id ? present.verdict() : undefined;
  if (present?.id === id) lift();
  return lastLifted?.id === id ? lastLifted.verdict : undefined;
}
