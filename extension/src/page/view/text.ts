// The text that nodes show and the values that fields hold. Whatever is masked becomes dots here, and
// everything else in the library gets its text from here.

import { isShown, memo, parentOf, shownChildrenOf } from "./tree.ts";

const SECRET_PURPOSE = /\b(current-password|new-password|cc-csc)\b/i;
const CARD_CODE = /(^|[^a-z])(cvc|cvv|csc)2?([^a-z]|$)|(card|security)[-_ ]?(code|cvc|cvv)|card[-_ ]?verification/i;
/** Asking for generated content is slow, so it stops for a kind of element after this many had none. */
const GENERATED_TRIES = 25;
const MOST_VISITED = 5000;
/** A password stays one when the page's "show" button makes its field plain. */
const passwords: WeakSet<Element> = new WeakSet();

export function tidy(written: string) {
  return written.replace(/[\s\u200b\ufeff]+/g, " ").trim();
}

export function dots(written: string) {
  return "•".repeat(Math.min(written.length, 64));
}

export function clip(written: string, limit: number) {
  return written.length <= limit ? written : `${written.slice(0, limit).replace(/[\ud800-\udbff]$/, "")}…`;
}

export function masksText(style: CSSStyleDeclaration) {
  return /^(disc|circle|square)$/.test(style.getPropertyValue("-webkit-text-security"));
}

/** Text as a style draws it: masked, or in another case. */
export function asDrawn(written: string, style: CSSStyleDeclaration) {
  if (!written.trim()) return written;
  if (masksText(style)) return dots(written.trim());
  const change = style.textTransform;
  if (change === "capitalize") return written.replace(/(?<![\p{L}\p{N}'’])\p{Ll}/gu, (first) => first.toUpperCase());
  return change === "uppercase" ? written.toUpperCase() : change === "lowercase" ? written.toLowerCase() : written;
}

export function isMasked(element: Element) {
  if (element instanceof HTMLInputElement) {
    if (element.type === "password") passwords.add(element);
    if (passwords.has(element) || SECRET_PURPOSE.test(element.getAttribute("autocomplete") ?? "")) return true;
    const words = `${element.name} ${element.id} ${element.ariaLabel} ${element.placeholder}`;
    if (CARD_CODE.test(words)) return true;
    const couldBeCode = /^\d{3,4}$/.test(element.value);
    if (couldBeCode && [...(element.labels ?? [])].some((label) => CARD_CODE.test(label.textContent))) return true;
  }
  return masksText(getComputedStyle(element));
}

/** What a field, a list of choices or an editor holds. */
export function valueOf(element: Element) {
  let value;
  if (element instanceof HTMLSelectElement) value = [...element.selectedOptions].map(({ label }) => label).join(", ");
  else if (element instanceof HTMLInputElement && element.files) {
    value = [...element.files].map(({ name }) => name).join(", ");
  } else if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) value = element.value;
  else value = linesOf(element, Infinity).join("\n");
  return isMasked(element) ? dots(value) : value;
}

/** The words that a style sheet puts before and after an element. An icon font's private characters are none. */
export function generatedText(element: Element): [string, string] | undefined {
  const misses = memo(generatedText, () => new Map() as Map<string, number>);
  const kind = `${element.localName} ${marksOf(element)} ${marksOf(element.parentElement)}`;
  const missed = misses.get(kind) ?? 0;
  if (missed >= GENERATED_TRIES) return undefined;
  const [before, after] = [generated(element, "::before"), generated(element, "::after")];
  misses.set(kind, before || after ? -Infinity : missed + 1);
  return before || after ? [before, after] : undefined;
}

/** What a style sheet is likely to pick an element by. */
function marksOf(element: Element | null) {
  return element?.hasAttributes() ? `${element.getAttribute("class")} ${element.getAttributeNames().length}` : "";
}

function generated(element: Element, side: string) {
  const style = getComputedStyle(element, side);
  const { content } = style;
  if (!content.includes('"') || style.display === "none" || style.visibility !== "visible") return "";
  // What follows a slash is the alternative text, which replaces what comes before it.
  let found = "";
  for (const [token, quoted] of content.matchAll(/[\w-]+\((?:"(?:\\.|[^"\\])*"|[^)])*\)|"((?:\\.|[^"\\])*)"|\//g)) {
    found = token === "/" ? "" : found + (quoted ?? "");
  }
  found = found
    .replace(/\\([\da-f]{1,6}) ?|\\(.)/gi, (_, code, plain) => plain ?? String.fromCodePoint(parseInt(code, 16)))
    .replace(/\p{Co}/gu, "");
  if (!found.trim()) return "";
  return asDrawn(style.display === "inline" ? found : ` ${found} `, style);
}

/** The visible text at and below a node, a line for each block, until there is more than `limit` of it. */
function linesOf(root: Node, limit: number) {
  const lines = [""];
  let [length, visited] = [0, 0];
  const endLine = () => void (lines.at(-1)?.trim() ? lines.push("") : (lines[lines.length - 1] = ""));
  const add = (node: Node, around: CSSStyleDeclaration) => {
    if (length > limit || (limit < Infinity && ++visited > MOST_VISITED)) return;
    if (node instanceof Text) {
      if (around.visibility !== "visible") return;
      const spaced = around.whiteSpaceCollapse === "collapse" ? node.data.replace(/[ \t\r\n]+/g, " ") : node.data;
      lines[lines.length - 1] += asDrawn(spaced.replace(/[\u200b\ufeff]/g, ""), around);
      length += spaced.trim().length;
    } else if (node instanceof Element && !/^(select|style|script|title|desc)$/.test(node.localName)) {
      const style = getComputedStyle(node);
      const isPlaceholder = node.getAttribute("contenteditable") === "false" && style.pointerEvents === "none";
      if (style.display === "none" || isPlaceholder) return;
      if (node.localName === "br") return void lines.push("");
      const isBlock = !/^(inline|contents|ruby)/.test(style.display);
      if (isBlock) endLine();
      for (const child of shownChildrenOf(node, style)) add(child, style);
      if (isBlock) endLine();
    }
  };
  const holder = root instanceof Element ? root : parentOf(root);
  if (holder) add(root, getComputedStyle(holder));
  while (lines.length && !lines.at(-1)?.trim()) lines.pop();
  return lines;
}

/** The visible text at and below a node, on one line. */
export function textOf(node: Node, limit: number) {
  const drawn = isShown(node) || (node instanceof Element && node.checkVisibility());
  return drawn ? clip(tidy(linesOf(node, limit).join(" ")), limit) : "";
}
