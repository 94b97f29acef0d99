// The text that is drawn though no node holds it: what style sheets put before and after elements, and lists' numbers.

import { type Box, isBox } from "./boxes.ts";
import { childrenOf, memo } from "./tree.ts";

const TOKENS = /([\w-]+)\(((?:"(?:\\.|[^"\\])*"|[^)])*)\)|"((?:\\.|[^"\\])*)"|\//g;
const BULLETS = /^(none|disc|circle|square|disclosure-|")/;
const MOST_COUNTED = 20_000;
const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

/** The words of a pseudo-element's `content`. */
export function generatedWords(element: Element, side: string, content: string) {
  let words = "";
  for (const [token, call, inside = "", quoted] of content.matchAll(TOKENS)) {
    // What follows a slash is the alternative text, which replaces what comes before it.
    if (token === "/") words = "";
    else if (quoted !== undefined) words += unescaped(quoted);
    else if (call === "counter" || call === "counters") {
      const [, name = "", between, kind = "decimal"] = /^([^,]+)(?:, "(.*)")?(?:, (.+))?$/.exec(inside) ?? [];
      const values = memo(countersOfDocument, countersOfDocument).get(element)?.[side]?.get(name) ?? [];
      const numerals = values.slice(between === undefined ? -1 : 0).map((value) => numeral(value, kind));
      words += numerals.join(unescaped(between ?? ""));
    }
  }
  return words;
}

function unescaped(quoted: string) {
  return quoted.replace(
    /\\([\da-f]{1,6}) ?|\\(.)/gi,
    (_, code, one) => one ?? String.fromCodePoint(parseInt(code, 16)),
  );
}

/** The values of the CSS counters at each pseudo-element that shows one, outermost first. No script can ask for them. */
function countersOfDocument() {
  type Counter = { name: string; value: number };
  const shown = new Map<Element, Record<string, Map<string, number[]>>>();
  const counters: Counter[] = [];
  let left = MOST_COUNTED;

  const changesIn = (list: string) =>
    [...list.matchAll(/(\S+) (-?\d+)/g)].map(([, name = "", value]) => ({ name, value: Number(value) }));
  /** @param own Where the counters of the element's own level begin. */
  const apply = (style: CSSStyleDeclaration, own: number) => {
    const innermost = (name: string) => counters.findLast((one) => one.name === name) ?? reset({ name, value: 0 });
    const reset = (counter: Counter) => {
      const at = counters.findLastIndex(({ name }) => name === counter.name);
      return (counters[at >= own ? at : counters.length] = counter);
    };
    changesIn(style.counterReset).forEach(reset);
    for (const { name, value } of changesIn(style.counterIncrement)) innermost(name).value += value;
    for (const { name, value } of changesIn(style.counterSet)) innermost(name).value = value;
  };
  const visit = (element: Element, own: number) => {
    const style = getComputedStyle(element);
    if (left-- <= 0 || style.display === "none") return;
    apply(style, own);
    const inner = counters.length;
    const visitSide = (side: string) => {
      const pseudo = getComputedStyle(element, side);
      if (pseudo.content === "none" || pseudo.display === "none") return;
      apply(pseudo, inner);
      const values = new Map<string, number[]>();
      for (const { name, value } of counters) values.set(name, [...(values.get(name) ?? []), value]);
      shown.set(element, { ...shown.get(element), [side]: values });
    };
    visitSide("::before");
    for (const child of childrenOf(element)) if (child instanceof Element) visit(child, inner);
    visitSide("::after");
    counters.length = inner;
  };
  visit(document.documentElement, 0);
  return shown;
}

/** Gives the items of a list the numbers that are drawn beside them. They must still be in the order of the markup. */
export function numberItems(list: Box) {
  const items = list.children.filter(isBox).filter(({ sight }) => sight.display === "list-item");
  const numberIn = (element: Element, name: string) => parseInt(element.getAttribute(name) ?? "");
  const step = list.element instanceof HTMLOListElement && list.element.reversed ? -1 : 1;
  const start = numberIn(list.element, "start");
  let next = Number.isNaN(start) ? (step < 0 ? items.length : 1) : start;
  for (const item of items) {
    const { style } = item.sight;
    const own = style.attributes.includes("value") ? numberIn(item.element, "value") : NaN;
    if (!Number.isNaN(own)) next = own;
    const kind = style.getPropertyValue("list-style-type");
    if (!BULLETS.test(kind)) item.marker = `${numeral(next, kind)}.`;
    next += step;
  }
}

function numeral(value: number, kind: string) {
  let written = "";
  if (/-(alpha|latin)$/.test(kind)) {
    for (let rest = value; rest > 0; rest = Math.floor((rest - 1) / 26)) {
      written = String.fromCharCode(97 + ((rest - 1) % 26)) + written;
    }
  } else if (kind.endsWith("-roman") && value < 4000) {
    let rest = value;
    for (const [letters, worth] of ROMAN) for (; rest >= worth; rest -= worth) written += letters;
  }
  written ||= String(value).padStart(kind === "decimal-leading-zero" ? 2 : 1, "0");
  return kind.startsWith("upper-") ? written.toUpperCase() : written;
}
