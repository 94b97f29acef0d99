// Whether a person can see a node. Nothing else in the library decides that.
//
// What is scrolled out of view or covered by something else counts as seen, as scrolling or closing the cover shows it.

import { type Colour, blurOf, isBlurred, isInkVisible, liesOnPicture } from "./ink.ts";
import { cutsOff, isSlidAway, placeOfGenerated, placeOfText } from "./portholes.ts";
import { isInteractive, roleOf } from "./roles.ts";
import { Style } from "./style.ts";
import { childrenOf, frameIds, isOnPage, listens, memo, parentOf, pass, shadowOf } from "./tree.ts";

/**
 * How an element that is laid out is kept from the eye: it is transparent, inside a box with no room, beyond where the
 * page can be scrolled to, or cut or shrunk to nothing.
 */
type Veil = { how: "transparent" | "boxed" | "away" | "erased"; from: Sight };

/** What can be seen of an element that is laid out. */
export class Sight {
  readonly element;
  readonly outer;
  readonly style;
  readonly display;
  readonly position;
  /** By its `visibility`, which what is inside it may overrule. */
  visible = true;
  veil: Veil | undefined;
  /** It is transparent for now, and looks as if it fades in once it is scrolled to. */
  awaited: boolean;
  /** It is, or is inside, something that is `aria-hidden` or `inert`. */
  setAside: boolean;
  /** It is, or is inside, a table with a column that is collapsed, which the style of its cells does not tell. */
  readonly hasCollapsedColumn: boolean;
  /** By how many pixels it is blurred. */
  blur: number;
  /** What is behind its text, once `ink.ts` has asked. */
  backdrop: { colour: Colour | undefined; owner: Sight } | undefined;
  #rect: DOMRect | undefined;
  #children: Node[] | undefined;
  #cutter: Sight | null | undefined;

  constructor(element: Element, outer: Sight | undefined, style: Style, display: string) {
    this.element = element;
    this.outer = outer;
    this.style = style;
    this.display = display;
    this.position = style.getPropertyValue("position");
    this.veil = outer?.veil;
    this.awaited = outer?.awaited ?? false;
    this.blur = outer?.blur ?? 0;
    this.setAside = outer?.setAside ?? false;
    this.hasCollapsedColumn = style.tag === "table" ? collapsesColumn(element) : (outer?.hasCollapsedColumn ?? false);
  }

  get children() {
    return (this.#children ??= childrenOf(this.element));
  }

  /** The nearest element, from this one outwards, that cuts off what overflows it. */
  get cutter(): Sight | undefined {
    if (this.#cutter === undefined) this.#cutter = cutsOff(this) ? this : (this.outer?.cutter ?? null);
    return this.#cutter ?? undefined;
  }

  get rect() {
    return (this.#rect ??= this.element.getBoundingClientRect());
  }
}

const CLEAR = { visibilityProperty: true, opacityProperty: true };
const FAINTEST = 0.05;
const CHILDLESS = new Set("input iframe frame video audio canvas textarea progress meter noscript img br".split(" "));
/** `content-visibility` and `overflow` do nothing to these. */
const UNCONTAINED = new Set(["inline", "contents", "table-row", "table-row-group"]);
const ANNOUNCEMENT = "[role=alert], [role=status], [role=tooltip], [role=dialog], [aria-live]";

const knownSights = () => new Map<Element, Sight | undefined>();

/** Nothing if neither the element nor anything in it is laid out. */
export function sightOf(element: Element): Sight | undefined {
  const known = memo(knownSights, knownSights);
  const unknown = [];
  let at: Element | undefined = element;
  for (; at && !known.has(at); at = parentOf(at)) unknown.push(at);
  let sight = at && known.get(at);
  if (at && !sight) return undefined;
  for (const one of unknown.reverse()) if (!(sight = sightInside(sight, one))) break;
  return sight;
}

/** Like `sightOf`, for a walk that has that of the element's parent at hand. */
export function sightInside(outer: Sight | undefined, element: Element) {
  const known = memo(knownSights, knownSights);
  if (known.has(element)) return known.get(element);
  const sight = look(element, outer);
  known.set(element, sight);
  return sight;
}

/** An element's sight if this pass has that already. It holds answers that are slow to ask the browser for again. */
export const knownSightOf = (element: Element) => memo(knownSights, knownSights).get(element);

export const styleOf = (element: Element) => knownSightOf(element)?.style ?? getComputedStyle(element);

function look(element: Element, outer: Sight | undefined): Sight | undefined {
  const isPlain = element.checkVisibility(CLEAR);
  const style = new Style(element, outer?.style, isPlain);
  const { display } = style;
  if (display === "none") return undefined;
  const isBoxless = display === "contents" || style.tag === "option" || style.tag === "optgroup";
  if (!isPlain && !element.checkVisibility() && !(isBoxless && outer && !foldsAway(outer, element))) return undefined;
  const sight = new Sight(element, outer, style, display);
  sight.visible = isPlain || style.computed.visibility === "visible";
  const isSetAside =
    style.attributes.includes("inert") ||
    (style.attributes.includes("aria-hidden") && element.getAttribute("aria-hidden") === "true");
  sight.setAside ||= isSetAside;
  if (isBoxless) return sight;
  if (sight.veil && escapes(sight, sight.veil)) sight.veil = undefined;
  if (sight.veil && sight.veil.how !== "transparent") return sight;

  const opacity = (isPlain ? style : style.computed).getPropertyValue("opacity");
  const filter = style.getPropertyValue("filter");
  if (sight.blur && element.matches(":modal, :popover-open")) sight.blur = 0;
  if (filter !== "none") sight.blur = Math.hypot(sight.blur, blurOf(element, filter));
  const how = veilOf(sight, Number(opacity), filter) ?? (isSetAside && isBesideItsFrame(sight) ? "erased" : undefined);
  if (!how || isArriving(element)) return sight;
  if (how === "transparent" && !sight.veil && fadesInOnScroll(sight)) sight.awaited = true;
  else sight.veil = { how, from: sight };
  return sight;
}

function collapsesColumn(table: Element) {
  const groups = [...table.children].filter(({ localName }) => localName === "colgroup");
  return groups
    .flatMap((group) => [group, ...group.children])
    .some((one) => getComputedStyle(one).visibility === "collapse");
}

function veilOf(sight: Sight, opacity: number, filter: string): Veil["how"] | undefined {
  const { style, position, display } = sight;
  if (isPathEmpty(style.getPropertyValue("clip-path"))) return "erased";
  if (sight.hasCollapsedColumn && display === "table-cell" && !sight.rect.width) return "erased";
  if (!style.isPlainBox && style.tag !== "html" && style.tag !== "body" && !flowsAsText(sight)) {
    const { rect } = sight;
    const isThin = rect.width <= 4 || rect.height <= 4;
    const thin = isThin && (display !== "inline" || style.tag === "iframe") ? thinVeilOf(sight) : undefined;
    if (thin) return thin;
    if (position !== "static" && isClippedAway(style.getPropertyValue("clip"), sight)) return "erased";
    if (style.getPropertyValue("backface-visibility") === "hidden" && facesAway(sight)) return "erased";
    if (position === "fixed" && isOutsideWindow(sight)) return "erased";
    if (isBeforeStart(sight) && isDisplaced(sight)) return "away";
  }
  if (opacity < FAINTEST) return "transparent";
  // An application that paints on a canvas lays its text over that in this way.
  return filter.includes("opacity(0)") && !liesOnPicture(sight, undefined) ? "transparent" : undefined;
}

/** Such an element is wherever the text around it is, so it need not be measured. */
function flowsAsText({ style, position, display }: Sight) {
  if (display !== "inline" || position !== "static" || CHILDLESS.has(style.tag)) return false;
  return !style.getPropertyValue("margin-left").startsWith("-");
}

function thinVeilOf({ element, rect, style, display }: Sight): Veil["how"] | undefined {
  if (!(element instanceof HTMLElement) || style.tag === "img") return undefined;
  const { offsetWidth, offsetHeight, clientWidth, clientHeight } = element;
  if ((rect.width < 1 && offsetWidth > 4) || (rect.height < 1 && offsetHeight > 4)) return "erased";
  if (display.startsWith("table-row")) return undefined;
  const { overflowX, overflowY } = style.computed;
  return (clientWidth <= 1 && overflowX !== "visible") || (clientHeight <= 1 && overflowY !== "visible")
    ? "boxed"
    : undefined;
}

function isClippedAway(clip: string, { position }: Sight) {
  if (clip === "auto" || (position !== "absolute" && position !== "fixed")) return false;
  const [top = NaN, right = NaN, bottom = NaN, left = NaN] = clip.slice("rect(".length).split(",").map(parseFloat);
  return right - left <= 1 || bottom - top <= 1;
}

/** Whether it has been turned over, by itself or with the card that it is one side of. */
function facesAway(sight: Sight) {
  const turned = new DOMMatrix(sight.style.computed.transform);
  for (let at = sight.outer; at?.style.computed.transformStyle === "preserve-3d"; at = at.outer)
    turned.preMultiplySelf(new DOMMatrix(at.style.computed.transform));
  return turned.m33 < 0;
}

function isPathEmpty(path: string) {
  if (path === "none") return false;
  const [, shape, inside = ""] = /^(\w+)\((.*)\)/.exec(path) ?? [];
  if (shape === "circle" || shape === "ellipse") return parseFloat(inside) === 0;
  if (shape === "polygon") {
    const points = inside.split(",").map((point) => point.trim().replace(/\b0%/g, "0px").split(" "));
    return [0, 1].some((axis) => points.every((point) => point[axis] === points[0]?.[axis]));
  }
  const shares = inside.split(" ").map((side) => (side.endsWith("%") ? parseFloat(side) : 0));
  const [top = 0, right = top, bottom = top, left = right] = shares;
  return shape === "inset" && (top + bottom >= 100 || left + right >= 100);
}

function isOutsideWindow({ element, rect }: Sight) {
  const isOutside = rect.right <= 0 || rect.bottom <= 0 || rect.left >= innerWidth || rect.top >= innerHeight;
  // Inside a transformed element, what is fixed scrolls with that element.
  return isOutside && rect.width > 0 && rect.height > 0 && !(element as HTMLElement).offsetParent;
}

/** Whether it lies above or beside the place at which all scrolling around it ends. */
function isBeforeStart({ rect, outer }: Sight) {
  if ((rect.right > 0 || rect.left >= 0) && (rect.bottom > 0 || rect.top >= 0)) return false;
  const { x, y } = reachIn(outer);
  return (rect.left + x < 0 && rect.right + x <= 0) || (rect.top + y < 0 && rect.bottom + y <= 0);
}

/** How far to the right and down scrolling can bring what is in an element. */
function reachIn(sight: Sight | undefined): { x: number; y: number } {
  const known = memo(reachIn, () => new Map<Sight | undefined, { x: number; y: number }>());
  let reach = known.get(sight);
  if (reach) return reach;
  if (sight?.outer) {
    reach = reachIn(sight.outer);
    const { element, style } = sight;
    if (element !== document.scrollingElement && style.getPropertyValue("overflow-x") !== "visible") {
      const { scrollWidth, clientWidth, scrollHeight, clientHeight, scrollTop } = element;
      const runsUpwards = style.computed.flexDirection === "column-reverse" || style.computed.transform !== "none";
      reach = {
        x: reach.x + scrollWidth - clientWidth,
        y: reach.y + (runsUpwards ? scrollHeight - clientHeight : scrollTop),
      };
    }
  } else {
    const root = document.documentElement;
    const { direction, writingMode } = getComputedStyle(document.body ?? root);
    const runsLeft = direction === "rtl" || writingMode === "vertical-rl";
    reach = { x: scrollX + (runsLeft ? root.scrollWidth - root.clientWidth : 0), y: scrollY };
  }
  known.set(sight, reach);
  return reach;
}

/** Whether it was moved out of its place. What merely flows in a box that a script scrolls was not. */
function isDisplaced({ position, style, outer }: Sight) {
  if (outer && isBeforeStart(outer)) return false;
  const { transform, translate, marginLeft, marginTop } = style.computed;
  const hasMargin = parseFloat(marginLeft) < 0 || parseFloat(marginTop) < 0;
  return position !== "static" || transform !== "none" || translate !== "none" || hasMargin;
}

/** Whether it lies outside a box that cuts off what overflows it, as the other slides of a carousel do. */
function isBesideItsFrame({ rect, outer }: Sight) {
  let frame = outer;
  while (frame && frame.style.getPropertyValue("overflow-x") === "visible") frame = frame.outer;
  if (!frame || !/hidden|clip/.test(frame.style.computed.overflowX) || rect.width < 100) return false;
  return rect.left >= frame.rect.right - 1 || rect.right <= frame.rect.left + 1;
}

/** Whether an element is placed so that what veils its parent does not veil it. */
function escapes(sight: Sight, { how, from }: Veil) {
  const { position, element } = sight;
  if (how === "away") return sight.rect.width > 0 && !isBeforeStart(sight);
  if (position !== "fixed" && position !== "absolute") return false;
  if (element.matches(":modal, :popover-open")) return true;
  if (how !== "boxed") return false;
  for (let at = sight.outer; at && at !== from.outer; at = at.outer) {
    if ((position === "absolute" && at.position !== "static") || at.style.computed.transform !== "none") return false;
  }
  return true;
}

/** What is fading or sliding in begins unseen. So does what waits for an animation that scrolling drives. */
function isArriving(element: Element) {
  return element
    .getAnimations()
    .some(({ playState, effect }) => playState === "running" && effect instanceof KeyframeEffect && mayReveal(effect));
}

function mayReveal(effect: KeyframeEffect) {
  const last = effect.getKeyframes().at(-1) ?? {};
  const ends = Object.entries(last).filter(([name]) =>
    /^(opacity|transform|scale|translate|(maxH|h)eight)$/.test(name),
  );
  const endsUnseen = ends.some(([, value]) => /^0(px)?$|^scale.?\(0\)/.test(String(value)));
  return ends.length > 0 && !endsUnseen && !Number(effect.getTiming().delay);
}

function fadesInOnScroll({ element, position, rect, style }: Sight) {
  if (rect.top < innerHeight || (position !== "static" && position !== "relative")) return false;
  if (rect.width < 100 || element.matches(ANNOUNCEMENT)) return false;
  const { transitionDuration, transform, translate, animationName } = style.computed;
  return /[1-9]/.test(transitionDuration) || [transform, translate, animationName].some((value) => value !== "none");
}

/** The children of an element, without those that it folds away or keeps as a fallback. */
export function laidOutIn(sight: Sight) {
  if (CHILDLESS.has(sight.style.tag)) return [];
  const { children } = sight;
  return children.length && foldsAway(sight) ? children.filter((child) => !foldsAway(sight, child)) : children;
}

/** Whether an element does not lay out this child, or else some of its children. */
function foldsAway({ element, style, display }: Sight, child?: Node) {
  const { tag } = style;
  if (CHILDLESS.has(tag) || (tag === "object" && frameIds.has(element))) return true;
  if (!UNCONTAINED.has(display) && style.getPropertyValue("content-visibility") === "hidden") return true;
  if (tag !== "details" || style.attributes.includes("open")) return false;
  return child !== element.querySelector(":scope > summary");
}

export const isClear = (sight: Sight) => sight.visible && !sight.veil;

/** Whether a piece of the text that an element holds itself can be read. */
export function isLegible(sight: Sight, text: Node) {
  return isClear(sight) && isInkVisible(sight) && !isSlidAway(sight, () => placeOfText(text));
}

/** Like `isLegible`, for what a style sheet adds. A page may shrink its own text to nothing, and draw that in its place. */
export function isGeneratedLegible(sight: Sight, side: "::before" | "::after", style: CSSStyleDeclaration) {
  const size = parseFloat(style.fontSize);
  if (!isClear(sight) || size <= 1 || isBlurred(sight, size)) return false;
  return !isSlidAway(sight, () => placeOfGenerated(sight, side, style));
}

/**
 * Whether a control that cannot be seen is still there to be used. Pages show buttons only under the pointer, and draw
 * their own checkboxes and editors over hidden native ones.
 */
export function isWithinReach(sight: Sight): boolean {
  const { veil, outer, style } = sight;
  if (!veil || !sight.visible) return sight.visible;
  if (sight.setAside) return false;
  if (veil.from === sight) return true;
  if (style.tag === "option" || style.tag === "optgroup") return outer !== undefined && isWithinReach(outer);
  if (veil.how === "transparent") return style.getPropertyValue("pointer-events") !== "none";
  return veil.from === outer && /^(input|textarea|select)$/.test(style.tag) && childrenOf(outer.element).length === 1;
}

/** Whether it is hidden in one of the ways that pages use for words that are meant for screen readers alone. */
export function isForScreenReaders({ veil }: Sight) {
  if (!veil || veil.how === "transparent") return false;
  const { position, rect } = veil.from;
  return position === "absolute" || position === "fixed" || (rect.width <= 1 && rect.height <= 1);
}

/** Whether a person can see the node. */
export function isSeen(node: Node) {
  return pass(() => {
    const sight = sightAround(node);
    return sight !== undefined && (node instanceof Text && node.data.trim() ? isLegible(sight, node) : isClear(sight));
  });
}

/** Whether a person can see the node, or else it is part of a control that is within reach. */
export function isShown(node: Node): boolean {
  return pass(() => {
    if (isSeen(node)) return true;
    for (let at = sightAround(node); at?.veil && at.visible; at = at.outer) {
      const { element, style } = at;
      const isControl =
        isInteractive(roleOf(element)) || listens(element) || style.getPropertyValue("cursor") === "pointer";
      if (isControl && isWithinReach(at)) return true;
    }
    return false;
  });
}

function sightAround(node: Node) {
  const element = node instanceof Element ? node : parentOf(node);
  const sight = element && isOnPage(node) ? sightOf(element) : undefined;
  // What no slot takes is not drawn.
  if (element && node.parentNode === element && shadowOf(element)) return undefined;
  return sight && (element === node || !foldsAway(sight, node)) ? sight : undefined;
}
