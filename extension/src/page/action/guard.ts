// The guard stands between the browser and the page while the button goes down and up. The page can change after
// the pointer has been aimed, not least because the pointer has arrived, so each event is checked as it happens.
//
// - A press that would reach anything but the target is stopped, with the rest of its gesture.
// - If the press was right and the target then moves or is covered, the release and the click are taken from what
//   is now under the pointer and given to the target.
// - If the page takes the target out and puts it back, the browser makes no click, so the guard does.
// - If the target has become another thing by then, nothing gets the click.

import { afterPage } from "../after-page.ts";
import { listenFirst } from "../early.ts";
import { COMPLETED_EVENT } from "../own-world/events.ts";
import { controlAround } from "../view/outline.ts";
import { holds, pass, shadowOf } from "../view/tree.ts";
import { setGuard, stopEvent } from "./guards.ts";
import type { Fault, Target } from "./target.ts";

export interface Gesture {
  id: string;
  presses: number;
  /** Whether the release is checked as well as the press. */
  whole: boolean;
  /** The button stays down, for a drag. Let go where it was pressed, it makes no click. */
  held: boolean;
  /** The target is whatever was at a coordinate, and only another control is kept off. */
  bySpot: boolean;
}

export interface Verdict {
  /** `stopped`: the page got nothing. `cut`: the target got a press, but not the whole gesture. */
  stage: "unseen" | "stopped" | "pressed" | "cut" | "done";
  /** With `done`, what the target became in answer to the press, so that it got no click. */
  fault?: Fault;
}

export function guard(target: Target, { id, presses, whole, held, bySpot }: Gesture) {
  const [first, last] = [Promise.withResolvers<Verdict>(), Promise.withResolvers<Verdict>()];
  let verdict: Verdict = { stage: "unseen" };
  let count = 0;
  /** A frame can be taken away with no warning. */
  let mayLeave = window !== top;
  /**
   * The present press. `answered`: the page's own handlers took the target away. `missed`: why the release did not
   * reach the target.
   */
  let press:
    | {
        hit: Element;
        events: MouseEvent[];
        answered: boolean;
        wasRemoved: () => boolean;
        missed?: Fault;
        release?: MouseEvent;
      }
    | undefined;

  function hitOf(event: MouseEvent) {
    const outer = event.composedPath().find((one) => one instanceof Element);
    return bySpot || !outer || !isHost(outer) ? outer : target.hitAt(event.clientX, event.clientY, outer);
  }

  function isHost(element: Element) {
    return shadowOf(element) || target.roots().some(({ host }) => host === element);
  }

  function faultAt(hit: Element | undefined): Fault | undefined {
    return pass(() => {
      if (!bySpot)
        return (
          target.fault({ shown: true, enabled: true }) ?? (target.accepts(hit) ? undefined : target.coveredBy(hit))
        );
      const control = hit && controlAround(hit);
      const isSame = !control || control === target.control || holds(control, target.element);
      return isSame ? undefined : target.coveredBy(hit);
    });
  }

  /** Gives a function that tells whether the element has been out of the document since now, if only for a moment. */
  function followRemoval(element: Element) {
    const line: Set<Node> = new Set();
    let node: Node | null = element;
    for (; node; node = node instanceof ShadowRoot ? node.host : node.parentNode) line.add(node);
    let wasRemoved = false;
    const note = (records: MutationRecord[]) =>
      (wasRemoved ||= records.some(({ removedNodes }) => [...removedNodes].some((one) => line.has(one))));
    const observer = new MutationObserver(note);
    for (const one of line) observer.observe(one, { childList: true });
    lifted.signal.addEventListener("abort", () => observer.disconnect());
    return () => note(observer.takeRecords());
  }

  function conclude(reached: Verdict) {
    verdict = reached;
    first.resolve(verdict);
    if (verdict.stage !== "pressed") last.resolve(verdict);
    tellBeforeLeaving();
  }

  /** If the debugger's hold has ended meanwhile, a document that goes takes its verdict with it. */
  function tellBeforeLeaving() {
    if (mayLeave && verdict.stage === "done" && !verdict.fault)
      dispatchEvent(new CustomEvent(COMPLETED_EVENT, { detail: id }));
  }

  function pressing(event: MouseEvent) {
    if (press?.release) endPress();
    if (verdict.stage === "cut") return stopEvent(event);
    if (!press) {
      const hit = hitOf(event);
      // What a coordinate's first click brings up is meant to get the second.
      const fault = bySpot && count ? undefined : faultAt(hit);
      if (fault || !hit) {
        stopEvent(event);
        return conclude({ stage: count ? "cut" : "stopped", fault });
      }
      count += 1;
      // For typing, which must know whether the focus is still where the last click put it.
      listenFirst().lastPressed = hit;
      press = { hit, events: [], answered: false, wasRemoved: followRemoval(hit) };
      conclude({ stage: whole ? "pressed" : "done" });
    }
    const present = press;
    present.events.push(event);
    if (!whole) return;
    const look = () => (present.answered ||= target.fault({ shown: true, enabled: true }) !== undefined);
    afterPage(event, look, lifted.signal);
  }

  function releasing(event: MouseEvent) {
    if (!count) return stopEvent(event);
    if (!press) return;
    const present = press;
    if (!present.release) {
      present.release = event;
      setTimeout(() => press === present && endPress());
      const hit = hitOf(event);
      const isCaptured = event instanceof PointerEvent && hit?.hasPointerCapture(event.pointerId);
      if (whole) present.missed = faultAt(isCaptured ? present.hit : hit);
    }
    if (!present.missed) return;
    // The page still has to hear that the button is up, or it would go on dragging.
    stopEvent(event);
    const isThere = present.missed.state !== "stale" && present.hit.isConnected;
    (isThere ? present.hit : document.documentElement).dispatchEvent(copyOf(event, event.type));
  }

  function clicking(event: MouseEvent) {
    const [down] = press?.events ?? [];
    const isAbandoned = held && down && Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < 2;
    if (isAbandoned || !count) return stopEvent(event);
    if (!press || !whole) return;
    // The handlers of the release may have given the node to another record.
    const fault = press.missed ? undefined : target.fault({});
    if (fault && target.element.isConnected) press.missed = fault;
    if (press.missed) stopEvent(event);
    endPress(!press.missed);
  }

  /** Settles what the present press came to. */
  function endPress(clicked = false) {
    const ended = press;
    press = undefined;
    if (!ended?.release || !whole) return;
    const { missed, hit, release } = ended;
    const isClaimed = ended.events.some((event) => event.defaultPrevented);
    const isWhole = clicked || (!missed && hit.isConnected && !ended.wasRemoved());
    const fault = isWhole ? undefined : target.fault({ shown: true, enabled: true });
    if (fault) {
      const isAnother = fault.state === "stale" && target.element.isConnected;
      const isAnswer = !isAnother && count === presses && (ended.answered || isClaimed || !missed);
      return conclude({ stage: isAnswer ? "done" : "cut", fault });
    }
    conclude({ stage: count < presses ? "pressed" : "done" });
    if (isWhole) return;
    // A menu that opens at the press lies over its button by design, and a click could close it again.
    const opensMenu = isClaimed || target.element.closest("[aria-haspopup], [aria-expanded]");
    if (missed && opensMenu && target.liesAt(release.clientX, release.clientY)) return;
    const receiver = hit.isConnected ? hit : target.element;
    receiver.dispatchEvent(copyOf(release, "click"));
    if (count === 2) receiver.dispatchEvent(copyOf(release, "dblclick"));
  }

  function copyOf(event: MouseEvent, type: string) {
    const { clientX, clientY, screenX, screenY, button, ctrlKey, shiftKey, altKey, metaKey } = event;
    const init = { clientX, clientY, screenX, screenY, button, ctrlKey, shiftKey, altKey, metaKey };
    const Kind = type === "mouseup" || type === "dblclick" ? MouseEvent : PointerEvent;
    const pointer = { pointerId: 1, pointerType: "mouse", isPrimary: true, detail: type === "pointerup" ? 0 : count };
    return new Kind(type, { ...init, ...pointer, bubbles: true, cancelable: true, composed: true, view: window });
  }

  function handle(event: MouseEvent) {
    if (verdict.stage === "stopped" || verdict.stage === "cut") stopEvent(event);
    else if (event.type.endsWith("down")) pressing(event);
    else if (event.type.endsWith("up")) releasing(event);
    else if (event.type === "click") clicking(event);
    else if (event.type === "dblclick" && whole && !target.accepts(hitOf(event))) stopEvent(event);
  }

  function finish() {
    if (press?.release) endPress();
    lifted.abort();
    first.resolve(verdict);
    last.resolve(verdict);
  }

  const lifted = new AbortController();
  const beginLeaving = () => ((mayLeave = true), tellBeforeLeaving());
  globalThis.navigation?.addEventListener("navigate", beginLeaving, { signal: lifted.signal });
  setGuard({ id, handle, finish, verdict: () => verdict, first: first.promise, last: last.promise });
}
