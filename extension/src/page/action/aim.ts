// Where the pointer meets an element.

import { nextFrame } from "../drawing.ts";
import { listenFirst } from "../early.ts";
import type { Point } from "../geometry.ts";
import { label } from "../view/outline.ts";
import { holds, pass } from "../view/tree.ts";
import { type Gesture, guard } from "./guard.ts";
import { imageOfArea } from "./image-maps.ts";
import { type Fault, type Needs, type Target, targetOf } from "./target.ts";

export interface Aiming {
  key: number | undefined;
  /** Whether it has to be enabled. */
  enabled: boolean;
  /** How to tell that it is still: by its animations alone, by watching it for a frame as well, or not at all. */
  motion: "glance" | "watch" | "ignore";
  /** Whether to scroll it out from under what covers it. */
  scrollsClear: boolean;
  /** Sets the guard for this, if a point is found. */
  gesture?: Gesture;
}

export type Aim = { label: string; listensLate?: boolean } & ({ point: Point } | { fault: Fault; middle?: Point });

/**
 * The places, down and across, at which a covered element is tried. Sticky headers and frozen columns lie along the
 * edges, but may reach past the middle. The middle comes again at the end, so that a refusal leaves the element there.
 */
const PLACES: [ScrollLogicalPosition, ScrollLogicalPosition][] = [
  ["center", "center"],
  ["end", "end"],
  ["start", "start"],
  ["center", "end"],
  ["end", "center"],
  ["center", "start"],
  ["start", "center"],
  ["end", "start"],
  ["start", "end"],
  ["center", "center"],
];

/** Where the node lies in its viewport, as text that differs if it has moved. */
export function placeInView(node: Node) {
  const range = document.createRange();
  range.selectNodeContents(node);
  return JSON.stringify((node instanceof Element ? node : range).getBoundingClientRect());
}

export function isHovered(node: Node) {
  return !node.isConnected || (node instanceof Element ? node : node.parentElement)?.matches(":hover") !== false;
}

/** Whether the pointer has reached this node's frame. The node may be covered by what that brought up. */
export function frameIsHovered(node: Node) {
  return node.ownerDocument?.querySelector(":hover") !== null;
}

/** What the pointer would meet at `point`, if not this element. */
export function obstacleAt(element: Element, point: Point) {
  const hit = (element.getRootNode() as Document | ShadowRoot).elementFromPoint(point.x, point.y);
  return hit === element ? undefined : hit ? label(hit) : "the edge of the window";
}

/** The part of each box that is in the viewport gets a grid of points, its middle first. */
export function pointsIn(boxes: DOMRect[]): Point[] {
  const shares = [0.5, 0.15, 0.85, 0.32, 0.68, 0.03, 0.97];
  return boxes.flatMap((box) => {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    if (width <= 0 || height <= 0) return [];
    return [0.5, 0.15, 0.85].flatMap((down) =>
      shares.map((along) => ({ x: left + width * along, y: top + height * down })),
    );
  });
}

/** Whether an animation that will end is moving the target. One that never ends is not waited for. */
function isAnimated(target: Target) {
  const moves = /^(transform|translate|scale|rotate|left|top|right|bottom|inset|margin|(min|max)?(width|height))/i;
  return [document, ...target.roots()]
    .flatMap((root) => root.getAnimations())
    .some(({ effect, playState }) => {
      if (playState !== "running" || !(effect instanceof KeyframeEffect) || effect.pseudoElement) return false;
      if (!effect.target || effect.getComputedTiming().endTime === Infinity) return false;
      if (!holds(effect.target, target.element)) return false;
      return effect.getKeyframes().some((frame) => Object.keys(frame).some((property) => moves.test(property)));
    });
}

/** A point where the pointer meets this node and no other control, or else why there is none. */
export async function aim(node: Node, { key, enabled, motion, scrollsClear, gesture }: Aiming): Promise<Aim> {
  const target = targetOf(node, key);
  let moved = false;
  if (motion === "watch") {
    const place = async () => {
      await nextFrame(200);
      return JSON.stringify(target.ownBoxes());
    };
    moved = (await place()) !== (await place());
  }

  const look = (): { point: Point } | { fault: Fault; middle?: Point } => {
    const fault = target.fault({ shown: true, enabled });
    if (fault) return { fault };
    if (moved || (motion !== "ignore" && isAnimated(target))) return { fault: { state: "moving" } };
    let middle: Point | undefined;
    for (const boxes of [target.wordBoxes, target.ownBoxes, target.standInBoxes]) {
      const points = pointsIn(boxes());
      middle ??= points[0];
      const point = points.find(({ x, y }) => target.accepts(target.hitAt(x, y)));
      if (point) return { point };
    }
    if (!middle && !target.ownBoxes().some((box) => box.width && box.height)) return { fault: { state: "hidden" } };
    return { fault: target.coveredBy(middle && target.hitAt(middle.x, middle.y)), middle };
  };

  let seen = pass(look);
  for (const place of scrollsClear ? PLACES.keys() : []) {
    if (!("fault" in seen) || seen.fault.state !== "covered") break;
    scrollToPlace(node, place);
    seen = pass(look);
  }
  if (gesture && "point" in seen) guard(target, gesture);

  return { ...seen, label: label(node), listensLate: listenFirst().isLate };
}

/** Sets the guard for a press at a coordinate, where this node now is. */
export function aimAtSpot(node: Node, gesture: Gesture): { label: string; fault?: Fault; passesOn: boolean } {
  const target = targetOf(node, undefined);
  const fault = target.control && target.fault({ enabled: true });
  if (!fault) guard(target, gesture);
  return { fault, label: label(target.control ?? node), passesOn: passesPressOn(node) };
}

/** Why this node cannot take input now, if it cannot. */
export function faultOf(node: Node, key: number | undefined, needs: Needs): { label: string; fault?: Fault } {
  return pass(() => ({ fault: targetOf(node, key).fault(needs), label: label(node) }));
}

/** The middle of what shows of this node, whatever lies over it. */
export function middleOf(node: Node, key: number | undefined): { fault?: Fault; point?: Point } {
  const target = targetOf(node, key);
  return { fault: target.fault({ shown: true }), point: pointsIn(target.ownBoxes())[0] };
}

/** Scrolls a node to one of `PLACES`, if there are that many. */
export function scrollToPlace(node: Node, place: number) {
  const [block, inline] = PLACES[place] ?? [];
  const element = node instanceof Element ? node : node.parentElement;
  const drawn = element instanceof HTMLAreaElement ? imageOfArea(element) : element;
  if (block) drawn?.scrollIntoView({ block, inline, behavior: "instant" });
}

/** Whether a press here goes past the document: to one inside it, to a plug-in, or to the window's scroll bar. */
export function passesPressOn(node: Node) {
  return /^(IFRAME|FRAME|EMBED|OBJECT|HTML)$/.test(node.nodeName);
}
