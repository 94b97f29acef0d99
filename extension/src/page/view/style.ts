// An element's computed style. A value is asked for unless no rule can set it (`style-rules.ts`). It is never guessed from
// similar elements, as a style sheet can single one out by its place or its state.

import { ANYTHING, DISPLAY, GENERATES, PULLED, SIZED, TRAITS, bitsOf, settableOn } from "./style-rules.ts";
import { shadowOf } from "./tree.ts";

const NO_ATTRIBUTES: string[] = [];
const MOST_KEPT = 6000;
/** The children of these may inherit from a part that no script sees. */
const HIDES_SLOT = new Set(["details", "select", "optgroup", "option", "marquee", "object", "summary"]);

const DEFAULT_DISPLAYS = new Map(
  Object.entries({
    block: "div p ul ol dl dt dd h1 h2 h3 h4 h5 h6",
    inline: "span a b strong i em code",
    "list-item": "li",
    "table-row": "tr",
    "table-cell": "td th",
  }).flatMap(([display, tags]) => tags.split(" ").map((tag) => [tag, display] as const)),
);
/** In any other, such as a flexible box, the children are laid out in its own way. */
const KEEPS_DISPLAYS = new Set([...DEFAULT_DISPLAYS.values(), "inline-block", "table-row-group"]);

/** These always give the present values. Making one takes longer than reading it, so a document's first are kept. */
const declarations = {
  "": new WeakMap<Element, CSSStyleDeclaration>(),
  "::before": new WeakMap<Element, CSSStyleDeclaration>(),
  "::after": new WeakMap<Element, CSSStyleDeclaration>(),
};
let kept = 0;

function declarationOf(element: Element, side: keyof typeof declarations) {
  const known = declarations[side].get(element);
  if (known) return known;
  const made = getComputedStyle(element, side);
  if (kept++ < MOST_KEPT) declarations[side].set(element, made);
  return made;
}

const SQUEEZING = ["transform", "rotate", "scale", "zoom"];
const MOVING = PULLED | bitsOf("position", "translate", "offset-path", ...SQUEEZING);
const CUTTING = bitsOf("overflow-x", "overflow-y");

export class Style {
  readonly tag: string;
  /** The names of the element's attributes. */
  readonly attributes: string[];
  readonly display: string;
  readonly #element: Element;
  readonly #outer: Style | undefined;
  /** It is, or is inside, a host, where a shadow root's rules may reach it. */
  readonly #isShadowed: boolean;
  readonly #settable: number;
  /** Neither a rule nor the box around it changes how it is laid out. */
  readonly #isAsByDefault: boolean;
  /** The inherited values that have been asked for, by the index of their trait. */
  #inherited: (string | undefined)[] | undefined;
  #isSqueezed: boolean | undefined;
  #computed: CSSStyleDeclaration | undefined;

  /**
   * @param outer The style of the element that it is drawn in.
   * @param isLaidOut Whether it is known to have a box.
   */
  constructor(element: Element, outer: Style | undefined, isLaidOut: boolean) {
    this.#element = element;
    this.#outer = outer;
    this.tag = element.localName;
    this.attributes = element.hasAttributes() ? element.getAttributeNames() : NO_ATTRIBUTES;
    this.#isShadowed = (outer && outer.#isShadowed) || Boolean(shadowOf(element));
    const isKnowable = outer && !this.#isShadowed && !HIDES_SLOT.has(outer.tag) && !outer.tag.includes("-");
    this.#settable = isKnowable ? settableOn(element, this.tag, this.attributes) : ANYTHING;
    this.#isAsByDefault = isLaidOut && !(this.#settable & DISPLAY) && KEEPS_DISPLAYS.has(outer?.display ?? "");
    this.display = (this.#isAsByDefault && DEFAULT_DISPLAYS.get(this.tag)) || this.computed.display;
  }

  get computed() {
    return (this.#computed ??= declarationOf(this.#element, ""));
  }

  getPropertyValue(property: string): string {
    const trait = TRAITS.get(property);
    if (!trait) return this.computed.getPropertyValue(property);
    const isSettable = (this.#settable & trait.bit) !== 0;
    if (trait.initial !== undefined) return isSettable ? this.computed.getPropertyValue(property) : trait.initial;
    let source = isSettable ? this : this.#outer;
    while (source && !(source.#settable & trait.bit)) source = source.#outer;
    return source ? ((source.#inherited ??= [])[trait.index] ??= source.computed.getPropertyValue(property)) : "";
  }

  /** Whether it is sure to lie where the flow puts it. */
  get isInPlace() {
    return !(this.#settable & MOVING);
  }

  get floats() {
    return (this.#settable & DISPLAY) !== 0 && this.computed.float !== "none";
  }

  /** Whether it is sure to be in place, at its full size, and to cut off nothing that is in it. */
  get isPlainBox() {
    // An input cuts off what is in it, but has room for that unless it is given a size.
    const risks = this.tag === "input" && this.#isAsByDefault ? SIZED : CUTTING;
    return !(this.#settable & (MOVING | risks)) && !this.#mayBeSqueezed();
  }

  #mayBeSqueezed(): boolean {
    return (this.#isSqueezed ??=
      (this.#outer !== undefined && this.#outer.#mayBeSqueezed()) ||
      (!this.isInPlace && SQUEEZING.some((name) => this.getPropertyValue(name) !== TRAITS.get(name)?.initial)));
  }

  /** The style of what a style sheet draws before or after the element, if it draws anything. */
  generated(side: "::before" | "::after") {
    if (!(this.#settable & GENERATES)) return undefined;
    const style = declarationOf(this.#element, side);
    return /^(none|normal|)$/.test(style.content) || style.display === "none" ? undefined : style;
  }
}
