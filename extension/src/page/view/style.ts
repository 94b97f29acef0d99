// An element's computed style. Reading it is most of the cost of reading a page, but it is never guessed from similar
// elements: a style sheet can single one out by its place or its state.

const NO_ATTRIBUTES: string[] = [];
const MOST_KEPT = 6000;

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

export class Style {
  readonly tag: string;
  /** The names of the element's attributes. */
  readonly attributes: string[];
  readonly computed: CSSStyleDeclaration;
  readonly #element: Element;

  constructor(element: Element) {
    this.#element = element;
    this.tag = element.localName;
    this.attributes = element.hasAttributes() ? element.getAttributeNames() : NO_ATTRIBUTES;
    this.computed = declarationOf(element, "");
  }

  getPropertyValue(property: string) {
    return this.computed.getPropertyValue(property);
  }

  /** The style of what a style sheet draws before or after the element, if it draws anything. */
  generated(side: "::before" | "::after") {
    const style = declarationOf(this.#element, side);
    return /^(none|normal|)$/.test(style.content) || style.display === "none" ? undefined : style;
  }
}
