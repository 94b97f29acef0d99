// An element's computed style, read sparingly, as reading it is most of the cost of reading a page.
//
// Elements of one kind have the same tag and attributes, and parents of one kind. A property that has had one value on
// many elements of a kind is not read again for the rest of them. Whether an element is displayed, whether it is wholly
// transparent and where it lies are never taken on trust.

import { memo } from "./tree.ts";

/** Style sheets often set these by an element's place or state, so they are read until a pass has met many elements. */
const FICKLE = /^(display|background-color|-webkit-text-.*)$/;
const EXACT_ELEMENTS = 3000;
const ENOUGH_SAMPLES = 25;
/** The values of these tell records apart, and say nothing of how they look. */
const CONTENT = /^(href|src|srcset|alt|title|name|value|for|aria-label|placeholder)$/;
const NO_ATTRIBUTES: string[] = [];

/** `from` is how many elements a pass must have met before the value is trusted. */
type Sample = { value: string; count: number; from: number };
type Kind = { samples: Map<string, Sample>; inner: Map<string, Kind>; census: { elements: number } };

/** These always give the present values. Making one takes longer than reading it, so a page's first are kept. */
const declarations: WeakMap<Element, CSSStyleDeclaration> = new WeakMap();

const newKind = (census = { elements: 0 }): Kind => ({ samples: new Map(), inner: new Map(), census });

export class Style {
  readonly tag: string;
  /** The names of the element's attributes. */
  readonly attributes: string[];
  readonly #element: Element;
  readonly #kind: Kind;
  #computed: CSSStyleDeclaration | undefined;

  /** @param outer That of its parent. */
  constructor(element: Element, outer: Style | undefined) {
    this.#element = element;
    this.tag = element.localName;
    this.attributes = element.hasAttributes() ? element.getAttributeNames() : NO_ATTRIBUTES;
    let key = this.tag;
    for (const name of this.attributes) {
      const value = CONTENT.test(name) ? "" : (element.getAttribute(name) ?? "");
      const isSerial = name !== "class" && name !== "style" && value.length > 1 && /\d/.test(value);
      key += ` ${name}=${isSerial ? "" : value}`;
    }
    const around = outer ? outer.#kind : memo(Style, newKind);
    let kind = around.inner.get(key);
    if (!kind) around.inner.set(key, (kind = newKind(around.census)));
    this.#kind = kind;
    kind.census.elements += 1;
  }

  /** The browser's own answer, for what is asked rarely. */
  get computed() {
    if (this.#computed) return this.#computed;
    if (this.#kind.census.elements > EXACT_ELEMENTS) return (this.#computed = getComputedStyle(this.#element));
    this.#computed = declarations.get(this.#element);
    if (!this.#computed) declarations.set(this.#element, (this.#computed = getComputedStyle(this.#element)));
    return this.#computed;
  }

  getPropertyValue(property: string) {
    const sample = this.#kind.samples.get(property);
    if (sample && sample.count >= ENOUGH_SAMPLES && this.#kind.census.elements > sample.from) return sample.value;
    const value = this.computed.getPropertyValue(property);
    if (sample) sample.count = sample.value === value ? sample.count + 1 : -Infinity;
    else this.#kind.samples.set(property, { value, count: 1, from: FICKLE.test(property) ? EXACT_ELEMENTS : 0 });
    return value;
  }

  /**
   * The style of what a style sheet draws before or after the element, if it draws anything.
   */
  generated(side: "::before" | "::after") {
    const misses = this.#kind.samples.get(side) ?? { value: "", count: 0, from: 0 };
    if (misses.count >= ENOUGH_SAMPLES) return undefined;
    const style = getComputedStyle(this.#element, side);
    const isDrawn = !/^(none|normal|)$/.test(style.content);
    misses.count = isDrawn ? -Infinity : misses.count + 1;
    this.#kind.samples.set(side, misses);
    return isDrawn && style.display !== "none" ? style : undefined;
  }
}
