// The part of `sight.ts` that judges text behind a porthole: a box about one line high, behind which the page slides a
// strip. That is how the two sides of a switch, a counter that rolls and a ticker are made.
//
// What a larger box cuts off counts as seen, and so does what merely overflows. A page scrolls those, or unfolds them.

import type { Sight } from "./sight.ts";
import { memo } from "./tree.ts";

/** A porthole may be this high whatever its text, or else this many times the size of its text. */
const [HIGHEST_PIXELS, HIGHEST_EMS] = [40, 2];
/** Text slides sideways only behind one that is no wider. A strip of tabs is, and has arrows to scroll it. */
const WIDEST_PIXELS = 160;
/** Text of which less shows is outside. Lines that are set close overlap a little. */
const LEAST_SHARE = 0.25;
const MOST_TEXTS = 100;
const CUTS = /^(hidden|clip)$/;
const MOVES = /\b(all|transform|translate|margin|top|left|right|bottom|inset)\b/;

/**
 * Whether text has been slid out of a porthole.
 * @param sight Of the element that holds the text.
 * @param place Gives where the text lies, if that is known.
 */
export function isSlidAway(sight: Sight, place: () => DOMRect | undefined) {
  for (let frame = sight.outer?.cutter; frame; frame = frame.outer?.cutter) {
    const { width, height } = frame.rect;
    const em = parseFloat(sight.style.getPropertyValue("font-size"));
    if (height > Math.max(HIGHEST_PIXELS, HIGHEST_EMS * em)) return false;
    const strip = stripIn(frame, sight);
    const rect = strip.some(slides) ? place() : undefined;
    if (!rect?.width || !rect.height) continue;
    if (isAboveOrBelow(rect, frame.rect)) return !isYetToSlideIn(frame, strip);
    const { overflowX, textOverflow } = frame.style.computed;
    const slidesSideways = width <= WIDEST_PIXELS && CUTS.test(overflowX) && textOverflow === "clip";
    if (slidesSideways && isOutside(rect.left, rect.right, frame.rect.left, frame.rect.right)) return true;
  }
  return false;
}

/** Whether it cuts off what lies above and below it, and lets no person scroll there. */
export function cutsOff({ style, display }: Sight) {
  if (style.isPlainBox || display === "inline" || display === "contents") return false;
  return style.tag !== "html" && style.tag !== "body" && CUTS.test(style.getPropertyValue("overflow-y"));
}

export function placeOfText(node: Node) {
  const range = new Range();
  range.selectNodeContents(node);
  return range.getBoundingClientRect();
}

/** What a style sheet adds cannot be measured. If it is a box in the line, it lies at one end of its element. */
export function placeOfGenerated({ rect }: Sight, side: "::before" | "::after", style: CSSStyleDeclaration) {
  const width = parseFloat(style.width);
  if (!width || style.position !== "static" || (style.float !== "left" && style.display !== "inline-block")) return;
  return new DOMRect(side === "::before" ? rect.left : rect.right - width, rect.top, width, rect.height);
}

/** The elements from `sight` up to `frame`. None if one is placed so that `frame` does not cut it off, as a menu is. */
function stripIn(frame: Sight, sight: Sight) {
  const strip = [];
  let isLoose = false;
  for (let at: Sight | undefined = sight; at && at !== frame; at = at.outer) {
    if (at.position === "fixed") return [];
    isLoose = at.position === "absolute" || (isLoose && !holdsPlaced(at));
    strip.push(at);
  }
  return isLoose && !holdsPlaced(frame) ? [] : strip;
}

function holdsPlaced({ position, style }: Sight) {
  return position !== "static" || style.getPropertyValue("transform") !== "none";
}

/** Whether it has been moved, or is made to be. */
function slides({ element, position, style }: Sight) {
  if (style.isInPlace) return false;
  const { transform, translate, marginTop, marginLeft, transitionProperty, transitionDuration } = style.computed;
  if (position === "absolute" || transform !== "none" || translate !== "none") return true;
  if (parseFloat(marginTop) < 0 || parseFloat(marginLeft) < 0) return true;
  if (position === "relative" && element instanceof HTMLElement && (element.style.top || element.style.left))
    return true;
  return /[1-9]/.test(transitionDuration) && MOVES.test(transitionProperty);
}

function isOutside(start: number, end: number, frameStart: number, frameEnd: number) {
  const shown = Math.min(end, frameEnd) - Math.max(start, frameStart);
  return shown < LEAST_SHARE * Math.min(end - start, frameEnd - frameStart);
}

const isAboveOrBelow = (rect: DOMRect, frame: DOMRect) => isOutside(rect.top, rect.bottom, frame.top, frame.bottom);

/** A headline rises into an empty porthole as the page opens, or once it is scrolled to. */
function isYetToSlideIn(frame: Sight, strip: Sight[]) {
  const isMoving = ({ element }: Sight) => element.getAnimations().some(({ playState }) => playState === "running");
  return (frame.rect.top >= innerHeight || strip.some(isMoving)) && memo(frame, () => showsNoText(frame));
}

function showsNoText({ element, rect }: Sight) {
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let count = 0, node; count < MOST_TEXTS && (node = texts.nextNode()); count++) {
    const place = placeOfText(node);
    if (node.nodeValue?.trim() && place.height && !isAboveOrBelow(place, rect)) return false;
  }
  return true;
}
