// Why a person cannot see or press an element, each reason with the element and the styles that are to blame.

import { pointsIn } from "../action/aim.ts";
import { targetOf } from "../action/target.ts";
import type { Point } from "../geometry.ts";
import { isDisabled } from "../view/roles.ts";
import { isLegible, sightOf } from "../view/sight.ts";
import { holds, parentOf, pass } from "../view/tree.ts";
import { identify } from "./naming.ts";

export interface Obstacle {
  reason: string;
  /** The culprit's properties that cause it. */
  properties: string[];
}

type Finding = Obstacle & { culprit: Element };

/** Each way in which an element that is laid out is kept from the eye. */
const VEILS = {
  transparent: { words: "is transparent", properties: ["opacity", "filter"] },
  boxed: {
    words: "has no room, and cuts off what is in it",
    properties: ["overflow", "height", "max-height", "width"],
  },
  away: {
    words: "is placed where no scrolling reaches",
    properties: ["position", "inset", "transform", "translate", "margin"],
  },
  erased: {
    words: "is clipped away, scaled to nothing or placed outside the window",
    properties: ["clip", "clip-path", "transform", "scale", "position", "inset"],
  },
};

let culprits: Element[] = [];

/** The culprit of one of the obstacles that were last listed. */
export function culpritOf(index: number) {
  return culprits[index];
}

/**
 * Also gives the point of the viewport at which the element can be pressed now, if there is one.
 * @param spot For a frame, the only point that matters.
 */
export function obstaclesOf(element: Element, spot?: Point | null): { obstacles: Obstacle[]; point?: Point } {
  return pass(() => {
    const chain = [];
    for (let at: Element | undefined = element; at; at = parentOf(at)) chain.push(at);
    const [hidden, locked] = [whyHidden(element, chain), whyLocked(element, chain)];
    const isHit = !hidden.length && !locked.some(({ stopsPointer }) => stopsPointer);
    const { finding, point } = isHit ? reach(element, chain, spot) : {};
    const findings = [...hidden, ...locked, ...(finding ? [finding] : [])];
    culprits = findings.map(({ culprit }) => culprit);
    return { obstacles: findings.map(({ reason, properties }) => ({ reason, properties })), point };
  });
}

function subject(culprit: Element, element: Element) {
  return culprit === element ? "it" : `its ancestor ${identify(culprit)}`;
}

function whyHidden(element: Element, chain: Element[]) {
  const findings: Finding[] = [];
  const blame = (culprit: Element | undefined, words: string, ...properties: string[]) =>
    culprit && findings.push({ culprit, reason: `Hidden: ${subject(culprit, element)} ${words}.`, properties });
  const sight = sightOf(element);
  if (!sight) {
    const having = (property: string, value: string) =>
      chain.findLast((at) => getComputedStyle(at).getPropertyValue(property) === value);
    const undisplayed = having("display", "none");
    blame(
      undisplayed,
      undisplayed?.hasAttribute("hidden") ? "has the attribute hidden" : "is not displayed",
      "display",
    );
    const isShut = (at: Element, level: number) =>
      level > 0 && at.matches("details:not([open])") && chain[level - 1]?.localName !== "summary";
    blame(chain.find(isShut), "is closed");
    blame(having("content-visibility", "hidden"), "does not draw its content", "content-visibility");
    if (!findings.length) blame(element, "is not drawn, as no slot or parent shows it");
    return findings;
  }
  if (!sight.visible) blame(element, "is invisible", "visibility");
  if (sight.veil) blame(sight.veil.from.element, VEILS[sight.veil.how].words, ...VEILS[sight.veil.how].properties);
  if (findings.length) return findings;
  const texts = [...element.childNodes].filter((child) => child instanceof Text && child.data.trim());
  if (
    !targetOf(element, undefined)
      .ownBoxes()
      .some(({ width, height }) => width && height)
  )
    blame(element, "has no area", "width", "height");
  else if (texts.length && !texts.some((text) => isLegible(sight, text)))
    blame(
      element,
      "has text that is too faint, small, blurred or cut off to be read",
      "color",
      "background-color",
      "font-size",
      "filter",
    );
  return findings;
}

function hasArea(element: Element) {
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0;
}

function whyLocked(element: Element, chain: Element[]) {
  const findings: (Finding & { stopsPointer: boolean })[] = [];
  const blame = (culprit: Element, reason: string, stopsPointer: boolean, ...properties: string[]) =>
    findings.push({ culprit, reason, stopsPointer, properties });
  const control = targetOf(element, undefined).control ?? element;
  if (isDisabled(control)) {
    const [selector, attribute] = control.matches(":disabled")
      ? [":disabled[disabled]", "disabled"]
      : ["[aria-disabled=true]", 'aria-disabled="true"'];
    const culprit = chain.find((at) => at.matches(selector)) ?? control;
    blame(culprit, `Disabled: ${subject(culprit, element)} has the attribute ${attribute}.`, false);
  }
  if (element.matches("input[readonly], textarea[readonly]"))
    blame(element, "Read-only: it has the attribute readonly.", false);
  const inert = chain.find((at) => at.hasAttribute("inert"));
  const modals = [...document.querySelectorAll("dialog:modal")];
  const modal = modals.some((one) => holds(one, element)) ? undefined : modals.at(-1);
  if (inert) blame(inert, `Inert: ${subject(inert, element)} has the attribute inert.`, true);
  else if (modal) blame(modal, `Inert: the modal dialog ${identify(modal)} is open.`, true);
  if (getComputedStyle(element).pointerEvents === "none" && control === element)
    blame(element, "The pointer passes through it.", true, "pointer-events");
  return findings;
}

/** Looks where the element is, and if need be where scrolling would bring it. The page is then scrolled back. */
function reach(element: Element, chain: Element[], spot?: Point | null): { finding?: Finding; point?: Point } {
  const target = targetOf(element, undefined);
  const points = () => (spot ? [spot] : pointsIn([...target.ownBoxes(), ...target.standInBoxes()]));
  const isOwn = (hit: Element | undefined) => target.accepts(hit) || (hit !== undefined && holds(element, hit));
  const free = () => points().find(({ x, y }) => isOwn(target.hitAt(x, y)));
  const isDrawnAt = ({ x, y }: Point) =>
    (element.getRootNode() as Document | ShadowRoot).elementsFromPoint(x, y).some((hit) => holds(element, hit));
  const point = free();
  if (point) return { point };
  const clipper = points().some(isDrawnAt) ? undefined : clipperOf(element, chain);
  if (clipper) {
    const reason = `Hidden: it lies outside ${subject(clipper, element)}, which cuts it off.`;
    return { finding: { culprit: clipper, reason, properties: ["overflow", "height"] } };
  }
  if (spot && !pointsIn([new DOMRect(spot.x, spot.y, 1, 1)]).length) return {};

  const places = chain.map((at) => ({ at, left: at.scrollLeft, top: at.scrollTop }));
  // Scrolling inside a frame would move the page around it too, which could not be undone from here.
  const options = { block: "center", inline: "center", behavior: "instant" } as const;
  if (!spot && window === top) element.scrollIntoView(options);
  try {
    if (free()) return {};
    const covered = points().find(isDrawnAt);
    const hit = covered && target.hitAt(covered.x, covered.y);
    if (hit) return { finding: coverOf(element, hit) };
    const cut = chain.find((at) => getComputedStyle(at).clipPath !== "none" || getComputedStyle(at).clip !== "auto");
    if (cut && points().length)
      return {
        finding: {
          culprit: cut,
          reason: `Hidden: ${subject(cut, element)} is clipped away.`,
          properties: ["clip-path", "clip"],
        },
      };
    if (window !== top && isWithinScrolling(element)) return {};
    const placed = chain.find((at) => isPlaced(at)) ?? element;
    const reason = `Out of reach: no scrolling brings it into the window, as ${subject(placed, element)} is placed outside.`;
    return { finding: { culprit: placed, reason, properties: ["position", "inset", "transform", "margin"] } };
  } finally {
    for (const { at, left, top } of places) at.scrollTo({ left, top, behavior: "instant" });
  }
}

function isWithinScrolling(element: Element) {
  const { right, bottom } = element.getBoundingClientRect();
  return right + scrollX > 0 && bottom + scrollY > 0;
}

function isPlaced(element: Element) {
  const { position, transform, translate } = getComputedStyle(element);
  return position !== "static" || transform !== "none" || translate !== "none";
}

/** The ancestor that cuts the element off and that a person cannot scroll. */
function clipperOf(element: Element, chain: Element[]) {
  const box = element.getBoundingClientRect();
  for (const at of chain.slice(1).filter((one) => !one.matches("html, body"))) {
    const [{ overflowX, overflowY }, edge] = [getComputedStyle(at), at.getBoundingClientRect()];
    const isBeside = Math.min(box.right, edge.right) <= Math.max(box.left, edge.left);
    const isBeyond = Math.min(box.bottom, edge.bottom) <= Math.max(box.top, edge.top);
    if ((isBeside && /hidden|clip/.test(overflowX)) || (isBeyond && /hidden|clip/.test(overflowY))) return at;
    if (/auto|scroll/.test(overflowX + overflowY)) return hasArea(at) ? undefined : at;
  }
  return undefined;
}

/** What the pointer meets is often a part of the thing that has been laid over the element. */
function coverOf(element: Element, hit: Element): Finding {
  let culprit = hit;
  for (let at: Element | undefined = hit; at && !holds(at, element); at = parentOf(at)) {
    if (!isPlaced(at)) continue;
    culprit = at;
    if (getComputedStyle(at).position !== "relative") break;
  }
  return { culprit, reason: `Covered by ${identify(culprit)}.`, properties: ["position", "z-index"] };
}
