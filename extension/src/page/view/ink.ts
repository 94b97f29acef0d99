// The part of `sight.ts` that judges text by its size, its sharpness and its colour.

import type { Sight } from "./sight.ts";
import { memo, shadowOf } from "./tree.ts";

export type Colour = [red: number, green: number, blue: number, alpha: number];

const SMALLEST_PIXELS = 2;
const FAINTEST = 0.05;
/** Of 255, in each of red, green and blue. */
const LEAST_CONTRAST = 8;
/** Letters run together when they are blurred by this share of their size. */
const MOST_BLUR = 0.2;
const FARTHEST_INDENT = -500;
const MOST_SEARCHED = 20_000;
const PICTURE = /^(img|video|canvas|svg|iframe|embed|object)$/;
const WHITE: Colour = [255, 255, 255, 1];

const colours = new Map<string, Colour>();
let pen: OffscreenCanvasRenderingContext2D | null | undefined;

export function isInkVisible(sight: Sight) {
  const { element, style } = sight;
  // A drawing has units and paints of its own.
  if (!(element instanceof HTMLElement)) return true;
  const size = parseFloat(style.getPropertyValue("font-size"));
  if (size < SMALLEST_PIXELS || isBlurred(sight, size)) return false;
  if (parseFloat(style.getPropertyValue("text-indent")) < FARTHEST_INDENT) return false;
  const ink = colourOf(style.getPropertyValue("-webkit-text-fill-color"));
  if (ink[3] < FAINTEST)
    return isOutlined(sight, MOST_BLUR * size) || isCutFromBackground(sight) || liesOnPicture(sight, undefined);
  const { colour, owner } = backdropOf(sight);
  if (!colour || contrastOf(ink, colour) >= LEAST_CONTRAST) return true;
  for (let at: Sight | undefined = sight; at && at !== owner.outer; at = at.outer)
    if (hasPattern(at.element)) return true;
  return isOutlined(sight) || liesOnPicture(sight, owner);
}

/** In pixels. What is coming into focus is judged by how it ends. */
export function blurOf(element: Element, filter: string) {
  const ends = element
    .getAnimations()
    .map(
      ({ playState, effect }) => playState === "running" && effect instanceof KeyframeEffect && effect.getKeyframes(),
    )
    .map((frames) => frames && frames.at(-1)?.filter);
  return Number(/\bblur\(([\d.]+)px/.exec(String(ends.findLast(Boolean) || filter))?.[1] ?? 0);
}

/** What fades in on scrolling often comes into focus as well. */
export function isBlurred({ blur, awaited }: Sight, size: number) {
  return blur >= MOST_BLUR * size && !awaited;
}

function contrastOf(a: Colour, b: Colour) {
  return Math.max(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1]), Math.abs(a[2] - b[2]));
}

/** A computed colour can be written in many colour spaces, all of which a canvas reads. */
function colourOf(written: string): Colour {
  let colour = colours.get(written);
  if (colour) return colour;
  let parts = /^rgba?\(/.test(written) ? written.match(/[\d.]+/g)?.map(Number) : undefined;
  if (!parts && (pen ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true }))) {
    pen.reset();
    pen.fillStyle = written;
    pen.fillRect(0, 0, 1, 1);
    parts = [...pen.getImageData(0, 0, 1, 1).data].map((part, at) => (at === 3 ? part / 255 : part));
  }
  const [red = 0, green = 0, blue = 0, alpha = 1] = parts ?? [];
  if (colours.size > 1000) colours.clear();
  colours.set(written, (colour = [red, green, blue, alpha]));
  return colour;
}

/** The nearest background colour at or behind an element, if it is known and plain, and the element that has it. */
function backdropOf(sight: Sight): { colour: Colour | undefined; owner: Sight } {
  if (sight.backdrop) return sight.backdrop;
  const colour = colourOf(sight.style.getPropertyValue("background-color"));
  if (colour[3] > 0) return (sight.backdrop = { colour: colour[3] === 1 ? colour : undefined, owner: sight });
  if (sight.outer) return (sight.backdrop = backdropOf(sight.outer));
  // A frame lets the page behind it show through, and a page that allows a dark scheme may be dark.
  const allowsDark =
    sight.style.computed.colorScheme.includes("dark") ||
    document.querySelector("meta[name=color-scheme][content*=dark]");
  return (sight.backdrop = { colour: window === top && !allowsDark ? WHITE : undefined, owner: sight });
}

/** @param mostBlur Of a shadow that is all there is to see. Its third length is twice what a filter would name. */
function isOutlined({ style }: Sight, mostBlur = Infinity) {
  const { textShadow, webkitTextStrokeWidth } = style.computed;
  const isSharp = [...textShadow.matchAll(/px \S+px ([\d.]+)px/g)].some(([, radius]) => Number(radius) / 2 < mostBlur);
  return isSharp || parseFloat(webkitTextStrokeWidth) > 0;
}

function isCutFromBackground(sight: Sight | undefined): boolean {
  return (
    sight !== undefined && (sight.style.computed.backgroundClip.includes("text") || isCutFromBackground(sight.outer))
  );
}

/** Whether the element paints more than a plain colour behind its text, or changes the colours. */
function hasPattern(element: Element) {
  const { backgroundImage, boxShadow, mixBlendMode, backdropFilter, borderImageSource } = getComputedStyle(element);
  if ([backgroundImage, backdropFilter, borderImageSource].some((value) => value !== "none")) return true;
  if (boxShadow.includes("inset") || mixBlendMode !== "normal") return true;
  return ["::before", "::after"].some((side) => {
    const style = getComputedStyle(element, side);
    return style.content !== "none" && hasBackground(style);
  });
}

function hasBackground(style: CSSStyleDeclaration) {
  return style.backgroundImage !== "none" || colourOf(style.backgroundColor)[3] > 0;
}

/**
 * Whether something else is drawn in the same place: the photograph behind a white heading, or the canvas on which a
 * viewer of documents has painted the text that it keeps transparent.
 * @param within The element whose background the text matches. Any background inside it then counts as a picture.
 */
export function liesOnPicture(sight: Sight, within: Sight | undefined) {
  const { left, top, width, height } = sight.rect;
  const [x, y] = [left + width / 2, top + height / 2];
  const around = new Set<Element>();
  for (let at: Sight | undefined = sight; at; at = at.outer) around.add(at.element);
  return placesIn(within?.element ?? document.documentElement).some(({ element, rect }) => {
    if (x < rect.left || x > rect.right || y < rect.top || y > rect.bottom || around.has(element)) return false;
    if (!within) return element instanceof HTMLCanvasElement || element instanceof HTMLImageElement;
    return PICTURE.test(element.localName) || hasBackground(getComputedStyle(element)) || hasPattern(element);
  });
}

function placesIn(holder: Element) {
  const known = memo(placesIn, () => new Map<Element, { element: Element; rect: DOMRect }[]>());
  let places = known.get(holder);
  if (places) return places;
  known.set(holder, (places = []));
  const roots: ParentNode[] = [holder, ...[shadowOf(holder) ?? []].flat()];
  for (const root of roots) {
    for (const element of root.querySelectorAll("*")) {
      if (places.push({ element, rect: element.getBoundingClientRect() }) > MOST_SEARCHED) return places;
      const inner = shadowOf(element);
      if (inner) roots.push(inner);
    }
  }
  return places;
}
