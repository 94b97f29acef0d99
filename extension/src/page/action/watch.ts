// Notes what changes in a document during one action, and tells whether it has come to rest.

import { atNextFrame, isFrameAskedFor, nextFrame, nextTask } from "../drawing.ts";
import { ATTACHED_EVENT, CAUSES_EVENT } from "../own-world/events.ts";
import { followUse } from "../refs/use.ts";
import { focused, internals } from "../view/tree.ts";
import { valueOf } from "../view/values.ts";
import { type Visibility, followVisibility } from "./visibility.ts";

export type Watch = ReturnType<typeof watch>;

export type Unrest = "script" | "animation" | "drawing" | undefined;

let present: Watch | undefined;
let followed: Visibility | undefined;

function watch(visibility: Visibility, id: string) {
  const MOST_NOTED = 20_000;
  const LONGEST_ANIMATION_MS = 2000;
  const MOST_DRAWING_FRAMES = 3;

  const LIFE_MS = 15 * 60_000;
  /** An animation of these alone neither moves nor shows anything. */
  const PAINT = /color|shadow|background|outline|border|filter|fill|stroke|^(offset|computedOffset|easing|composite)$/i;

  const stopped = new AbortController();
  const stateOf = (field: Element) =>
    field instanceof HTMLInputElement
      ? `${field.checked} ${field.indeterminate} ${field.value}`
      : field instanceof HTMLTextAreaElement
        ? field.value
        : JSON.stringify(internals.get(field) ?? valueOf(field));
  const animations = () => [...visibility.roots].slice(0, 200).flatMap((root) => root.getAnimations());
  const animated = ({ effect }: Animation): Element | null => (effect instanceof KeyframeEffect ? effect.target : null);

  const kindOf = (element: Element | null): string =>
    [element, element?.parentElement]
      .map((one) => `${one?.localName}#${one?.id.replace(/\d/g, "")}.${one?.classList[0]}`)
      .join();

  const changedBefore = visibility.changedLately();
  visibility.refresh([]);
  const seen = {
    /** What was changing with no action. */
    changedBefore,
    /** The nodes that were added or removed. */
    placed: new Map() as Map<Node, { wasThere: boolean; parent: Node }>,
    /** What each text node said at first. */
    texts: new Map() as Map<Node, string>,
    /** What each attribute was at first. */
    attributes: new Map() as Map<Element, Map<string, string | null>>,
    /** Whether each element that was shown or hidden was shown at first. */
    flipped: new Map() as Map<Element, boolean>,
    /** The elements that got a shadow root while they were on the page. */
    hosts: new Set() as Set<Element>,
    /** Whether a closed shadow root was made, which only the debugger can find. */
    madeClosedRoot: false,
    /** What each field held at first. */
    values: new Map([...visibility.fields].map((field) => [field, stateOf(field)])) as Map<Element, string>,
    edited: new Set() as Set<Element>,
    /** Those that had input, the latest last. */
    touched: new Set() as Set<Element>,
    scrolled: new Set() as Set<Element>,
    /** The fields for which the browser would not send a form. */
    invalid: new Set() as Set<Element>,
    focus: focused(),
    selection: String(getSelection()),
    title: document.title,
    wheeled: false,
    keyed: false,
  };
  /** What was moving anyway, or began to with no cause in the action. A feed's next row is of the same kind. */
  const restless = new Set(animations().map((animation) => kindOf(animated(animation))));
  const grown: WeakSet<Node> = new WeakSet();
  const awaited: Set<Animation> = new Set();
  /** Those whose end the page has yet to hear of. That takes a frame, which on a busy machine comes late. */
  const unannounced: Set<Animation> = new Set();
  let [mutations, mutationsLookedAt, drawingFrames] = [0, 0, 0];
  let [grew, stirred] = [false, true];

  visibility.onRecords = (records) => {
    mutations += records.length;
    for (const { type, target, addedNodes, removedNodes, attributeName, oldValue } of records) {
      if (seen.placed.size + seen.attributes.size + seen.texts.size > MOST_NOTED) return;
      if (type === "characterData" && !seen.texts.has(target)) seen.texts.set(target, oldValue ?? "");
      if (attributeName && target instanceof Element) {
        const old = seen.attributes.get(target) ?? new Map();
        if (!old.has(attributeName)) seen.attributes.set(target, old.set(attributeName, oldValue));
      }
      for (const node of removedNodes)
        if (!seen.placed.has(node)) seen.placed.set(node, { wasThere: true, parent: target });
      for (const node of addedNodes) {
        if (!seen.placed.has(node)) seen.placed.set(node, { wasThere: false, parent: target });
        if (!(node instanceof Element) || grown.has(target)) continue;
        grown.add(target);
        grew = true;
      }
    }
  };

  function hear(event: Event) {
    const element = event.composedPath().find((one) => one instanceof Element);
    if (event.type === "scroll") {
      if (seen.touched.size) seen.scrolled.add(element ?? document.scrollingElement ?? document.documentElement);
      return;
    }
    if (!element) return;
    // A script that only asks whether a form is valid causes this too, but then the field is not shown as wrong.
    if (event.type === "invalid") return void seen.invalid.add(element);
    stirred = true;
    seen.wheeled ||= event.type === "wheel";
    seen.keyed ||= event.type === "keydown";
    // A field that was typed into earlier reports a change when it loses the focus.
    if (event.type === "change" && seen.values.has(element)) return;
    if (event.type === "input" || event.type === "change") seen.edited.add(element);
    seen.touched.delete(element);
    if (seen.touched.size < 20) seen.touched.add(element);
  }
  const options = { capture: true, passive: true, signal: stopped.signal };
  for (const type of ["pointerdown", "keydown", "wheel", "input", "drop"]) addEventListener(type, hear, options);
  function hearOfRoot({ target }: Event) {
    if (!(target instanceof Element)) seen.madeClosedRoot = true;
    else if (seen.hosts.size < MOST_NOTED) seen.hosts.add(target);
    mutations += 1;
  }
  addEventListener(ATTACHED_EVENT, hearOfRoot, options);
  followUse(stopped.signal);
  /** The latest input, and whether a frame has been drawn since. */
  let latest: { isDrawn: boolean } | undefined;
  let hadRealInput = false;
  const expectFrame = ({ type, isTrusted }: Event) => {
    if (type === "keyup" && !isTrusted) return;
    hadRealInput ||= type !== "input";
    const input = { isDrawn: false };
    latest = input;
    atNextFrame(() => {
      input.isDrawn = true;
      // A short one may be over by the next look.
      if (latest === input) noteAnimations(stirred);
    });
  };
  for (const type of ["pointerdown", "pointerup", "keydown", "keyup", "input"])
    addEventListener(type, expectFrame, options);
  // These do not leave a shadow root.
  visibility.onRoot = (root) => {
    for (const type of ["change", "invalid", "scroll"]) root.addEventListener(type, hear, options);
    if (root !== document) root.addEventListener(ATTACHED_EVENT, hearOfRoot, options);
  };
  visibility.roots.forEach(visibility.onRoot);

  /** Notes what has been shown or hidden since the last look. */
  function look() {
    visibility.refresh(
      seen.touched,
      (element, shown) => seen.flipped.has(element) || seen.flipped.set(element, !shown),
    );
    mutationsLookedAt = mutations;
  }

  function matters(animation: Animation) {
    const [element, effect] = [animated(animation), animation.effect as KeyframeEffect];
    if (!element || effect.pseudoElement?.match(/before|after/)) return false;
    if (!(Number(effect.getComputedTiming().endTime) <= LONGEST_ANIMATION_MS)) return false;
    // A ripple or a turning arrow has nothing to read.
    if (!element.textContent.trim() && !element.querySelector("input, button, img, slot")) return false;
    return effect.getKeyframes().some((frame) => Object.keys(frame).some((property) => !PAINT.test(property)));
  }

  /** @param mayBeCaused Whether new ones may follow from the action. */
  function noteAnimations(mayBeCaused: boolean) {
    for (const animation of animations()) {
      const element = animated(animation);
      if (!element || awaited.has(animation) || restless.has(kindOf(element))) continue;
      if (!mayBeCaused) restless.add(kindOf(element));
      else if (matters(animation)) {
        awaited.add(animation);
        if (animation.playState === "running") unannounced.add(animation);
        animation.addEventListener("finish", () => unannounced.delete(animation), options);
      }
    }
  }

  /**
   * What the action has started here that is still going on.
   * @param answered Whether a request of the action has ended since the last time.
   */
  function unrest(answered: boolean): Unrest {
    visibility.flush();

    // A slow timer is waited for only while there is nothing else to show for the action.
    const scripted = isDue("soon") || (!mutations && !seen.edited.size && isDue("late"));
    noteAnimations(stirred || answered);
    const drawing = grew && drawingFrames++ < MOST_DRAWING_FRAMES;
    [grew, stirred] = [false, scripted || drawing];
    const ending = [...unannounced].filter((one) => one.playState === "finished" && unannounced.delete(one));
    const moving = ending.length > 0 || [...awaited].some(({ playState }) => playState === "running");
    // What is shown only for a moment would be missed at the end.
    if ((scripted || moving) && mutations > mutationsLookedAt) look();
    if (scripted) return "script";
    if (moving) return "animation";
    return drawing ? "drawing" : undefined;
  }

  function stop() {
    clearTimeout(expiry);
    stopped.abort();
    visibility.onRecords = visibility.onRoot = undefined;
    present = undefined;
  }
  const expiry = setTimeout(stop, LIFE_MS);

  /** Whether a frame has been drawn since the latest input. It says so once. */
  function takeDrawn() {
    const isDrawn = latest?.isDrawn ?? false;
    latest = undefined;
    return isDrawn;
  }

  let callsHeard = 0;
  /** A count that grows whenever the page changes its document, or starts anything in answer to the action. */
  function reactions() {
    visibility.flush();
    if (isDue("news")) callsHeard += 1;
    return mutations + callsHeard;
  }

  /** Whether the action has only set values from inside, and the page has made nothing of them that a frame could bring. */
  function isIgnored() {
    if (hadRealInput || seen.wheeled || !seen.edited.size || reactions() > 0 || isFrameAskedFor()) return false;
    // A page reads a file in ways that are not followed.
    if ([...seen.edited].some((field) => field.matches("[type=file]"))) return false;
    look();
    return seen.flipped.size === 0;
  }

  return { id, isIgnored, reactions, takeDrawn, seen, visibility, stateOf, look, unrest, stop };
}

export function startWatch(id: string) {
  present?.stop();
  if (!followed?.alive) followed = followVisibility();
  present = watch(followed, id);
}

/** The watch with this id, unless another has taken its place. */
export function watchNamed(id: string) {
  return present?.id === id ? present : undefined;
}

/**
 * Waits for a frame to be drawn after the input, and says what is still going on. A frame that is off screen draws
 * none, so there it waits only after input, and not for long. A value that the page ignores needs no frame.
 */
export async function unrestAfterFrame(answered: boolean): Promise<Unrest> {
  if (present?.takeDrawn()) await nextTask();
  else if (!answered && (await staysIgnored())) return undefined;
  else if (window === top || present?.seen.touched.size) await nextFrame(window === top ? 1000 : 100);
  return present?.unrest(answered);
}

async function staysIgnored() {
  if (!present?.isIgnored()) return false;
  await nextTask();
  return present?.isIgnored() && !present.unrest(false);
}

/** Whether a press or a key has arrived during the watch. */
export function hasHeardInput() {
  return Boolean(present?.seen.touched.size);
}

/** Whether a timer or an answer that the action set going is due. */
export function isScriptDue() {
  return isDue("soon");
}

/** With no watch nothing is known, so no two counts are equal. */
export function countReactions() {
  return present?.reactions() ?? NaN;
}

function isDue(when: "soon" | "late" | "news") {
  return !dispatchEvent(new Event(`${CAUSES_EVENT}:${when}`, { cancelable: true }));
}

export function stopWatch(id: string) {
  if (present && present.id !== id) return;
  present?.stop();
  dispatchEvent(new Event(`${CAUSES_EVENT}:stop`));
}
