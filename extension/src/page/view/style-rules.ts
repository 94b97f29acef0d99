// Which of the properties that a reading needs can be set on an element at all, by the page's style sheets or the
// browser's own. Where none can, the value is known without asking, and asking is most of the cost of a reading.
//
// It errs only towards "can": a rule counts for every element that has the last name in its selector, whatever the rest
// says. Nothing is kept from one pass to the next, as a script can change a rule unseen.

import { keysOfAttribute, subjectsOf } from "./selectors.ts";
import { memo } from "./tree.ts";

/** `initial`: its value where nothing sets it. One that has none is inherited. */
type Trait = { bit: number; index: number; initial: string | undefined };

const INHERITED =
  `font-size text-indent -webkit-text-fill-color white-space-collapse -webkit-text-security text-transform
    cursor direction -webkit-text-decorations-in-effect`.split(/\s+/);
const INITIAL = {
  position: "static",
  opacity: "1",
  "clip-path": "none",
  filter: "none",
  "overflow-x": "visible",
  "overflow-y": "visible",
  "content-visibility": "visible",
  "background-color": "rgba(0, 0, 0, 0)",
  content: "normal",
  transform: "none",
  translate: "none",
  rotate: "none",
  scale: "none",
  zoom: "1",
  "offset-path": "none",
  "backface-visibility": "visible",
};
export const TRAITS = new Map<string, Trait>(
  [...INHERITED.map((name) => [name, undefined] as const), ...Object.entries(INITIAL)].map(([name, initial], index) => [
    name,
    { bit: 1 << index, index, initial },
  ]),
);

export const bitsOf = (...names: string[]) => names.reduce((bits, name) => bits | (TRAITS.get(name)?.bit ?? 0), 0);

/** A margin may be negative. */
export const PULLED = 1 << TRAITS.size;
/** A style sheet may draw something before or after the element. */
export const GENERATES = PULLED << 1;
/** It may be laid out otherwise than its tag is by default. */
export const DISPLAY = PULLED << 2;
/** It may have another size than the browser gives it. */
export const SIZED = PULLED << 3;
export const ANYTHING = -1;

const TEXT = bitsOf(...INHERITED);
const OVERFLOW = bitsOf("overflow-x", "overflow-y");
const DECORATION = bitsOf("-webkit-text-decorations-in-effect");
const COLOUR = bitsOf("-webkit-text-fill-color");
/** What a declaration changes besides its own property. */
const SIDE_EFFECTS = new Map<string, number>([
  ["all", ANYTHING],
  ...["color", "color-scheme", "forced-color-adjust"].map((name) => [name, COLOUR] as const),
  ...["position", "float", "display", "writing-mode"].map((name) => [name, DECORATION | DISPLAY] as const),
  ["text-decoration-line", DECORATION],
  ...["overflow-x", "overflow-y", "overflow-inline", "overflow-block"].map((name) => [name, OVERFLOW] as const),
]);

/** What the browser's own style sheet sets. It may set anything on any other element. */
const BY_BROWSER = new Map(
  Object.entries({
    "div span p li ul ol dl dt dd tr td th tbody thead tfoot b strong i em br": 0,
    "article aside blockquote figure figcaption footer header main nav section time": 0,
    a: COLOUR | DECORATION | bitsOf("cursor"),
    "label code pre small sub sup u s del ins h1 h2 h3 h4 h5 h6": TEXT,
    "input button img": TEXT | OVERFLOW | bitsOf("background-color"),
  }).flatMap(([tags, bits]) => tags.split(" ").map((tag) => [tag, bits] as const)),
);
/** Other attributes may stand for a style, as `hidden`, `dir` and `bgcolor` do. */
const STYLELESS =
  /^(aria-|data-|(class|id|style|href|title|role|name|rel|target|type|value|for|src|alt|scope|tabindex|(col|row)span)$)/;
const SIZING = /width|height|size|sizing|padding|appearance|contain|aspect|overflow/;
const STYLES_NO_ELEMENT =
  /^CSS(Font\w+|Keyframes|LayerStatement|Property|Namespace|CounterStyle|Page|ViewTransition|PositionTry)Rule$/;

/** A rule takes about as long to read as an element, so the rules are read only once a pass has met more elements. */
const FIRST_TRY = 16;

type Filed = { declarations: CSSStyleDeclaration; isGenerated: boolean };

class Rules {
  readonly #byKey = new Map<string, Filed[]>();
  readonly #bitsByKey = new Map<string, number>();
  readonly #bitsByAttribute = new Map<string, number>();
  readonly #animated = new Set(document.getAnimations().map(({ effect }) => (effect as KeyframeEffect | null)?.target));
  #left;

  constructor(mostRules: number) {
    this.#left = mostRules;
  }

  /** Gives false if there are too many rules, or some of a kind that is not known. It throws for another site's sheet. */
  add(rules: CSSRuleList, selectors = "*"): boolean {
    if ((this.#left -= rules.length) < 0) return false;
    for (const rule of rules) {
      const own = rule instanceof CSSStyleRule ? rule.selectorText : rule instanceof CSSScopeRule ? "*" : selectors;
      if (rule instanceof CSSStyleRule || rule instanceof CSSNestedDeclarations) {
        for (const { key, isGenerated } of subjectsOf(own)) {
          const filed = this.#byKey.get(key) ?? [];
          if (filed.push({ declarations: rule.style, isGenerated }) === 1) this.#byKey.set(key, filed);
        }
        if (rule instanceof CSSStyleRule && !this.add(rule.cssRules, own)) return false;
      } else if (rule instanceof CSSImportRule) {
        if (rule.styleSheet && !this.add(rule.styleSheet.cssRules)) return false;
      } else if (!STYLES_NO_ELEMENT.test(rule.constructor.name)) {
        if (!(rule instanceof CSSGroupingRule && this.add(rule.cssRules, own))) return false;
      }
    }
    return true;
  }

  settableOn(element: Element, tag: string, attributes: string[]) {
    if (!BY_BROWSER.has(tag)) return ANYTHING;
    let bits = this.#bitsFor(tag);
    if (!(element instanceof HTMLElement) || this.#animated.has(element)) return ANYTHING;
    for (const name of attributes) bits |= this.#bitsForAttribute(element, name);
    return attributes.includes("style") ? bits | setBy(element.style) : bits;
  }

  #bitsForAttribute(element: Element, name: string) {
    const value = name === "class" || name === "id" ? (element.getAttribute(name) ?? "") : "";
    const whole = value ? `${name}=${value}` : name;
    let bits = this.#bitsByAttribute.get(whole);
    if (bits !== undefined) return bits;
    bits = STYLELESS.test(name) ? 0 : ANYTHING;
    for (const key of keysOfAttribute(name, value)) bits |= this.#bitsFor(key);
    this.#bitsByAttribute.set(whole, bits);
    return bits;
  }

  #bitsFor(key: string): number {
    let bits = this.#bitsByKey.get(key);
    if (bits !== undefined) return bits;
    bits = /^[a-z]/.test(key) ? (BY_BROWSER.get(key) ?? ANYTHING) | this.#bitsFor("*") : 0;
    for (const { declarations, isGenerated } of this.#byKey.get(key) ?? []) {
      const set = setBy(declarations);
      bits |= !isGenerated ? set : set & bitsOf("content") && GENERATES;
    }
    this.#bitsByKey.set(key, bits);
    return bits;
  }
}

function setBy(declarations: CSSStyleDeclaration) {
  let bits = 0;
  for (const name of declarations) {
    bits |= bitsOf(name) | (SIDE_EFFECTS.get(name) ?? 0);
    if (SIZING.test(name)) bits |= SIZED;
    if (name.startsWith("margin-") && !/^(\d|auto)/.test(declarations.getPropertyValue(name))) bits |= PULLED;
  }
  return bits;
}

function readRules(mostRules: number) {
  if (document.fullscreenElement) return undefined;
  try {
    const lists = [...document.styleSheets, ...document.adoptedStyleSheets].map(({ cssRules }) => cssRules);
    if (lists.reduce((sum, { length }) => sum + length, 0) > mostRules) return undefined;
    const rules = new Rules(mostRules);
    return lists.every((list) => rules.add(list)) ? rules : undefined;
  } catch {
    return undefined;
  }
}

const newTally = () => ({ elements: 0, nextTry: FIRST_TRY, rules: undefined as Rules | undefined });

/** The bits of what can be set on an element of the document's own tree, which no shadow root's rules reach. */
export function settableOn(element: Element, tag: string, attributes: string[]) {
  const tally = memo(newTally, newTally);
  if (!tally.rules && ++tally.elements === tally.nextTry) {
    tally.rules = readRules(tally.elements);
    tally.nextTry *= 2;
  }
  return tally.rules?.settableOn(element, tag, attributes) ?? ANYTHING;
}
