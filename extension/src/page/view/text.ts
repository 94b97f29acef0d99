// Plain work on text, and what is masked.

import { REVEALED_EVENT } from "../own-world/events.ts";

const SECRET_PURPOSE = /\b(current-password|new-password|cc-csc|one-time-code)\b/i;
const CARD_CODE = /(^|[^a-z])(cvc|cvv|csc)2?([^a-z]|$)|(card|security)[-_ ]?(code|cvc|cvv)|card[-_ ]?verification/i;
const CARD_NUMBER = /card|(^|[^a-z])(cc|pan)([^a-z]|$)/i;
/** Characters that draw nothing, and can carry a message that no person sees. A flag keeps the tags that spell it. */
const BLANKS =
  /(\u{1f3f4}[\u{e0061}-\u{e007a}]{5}\u{e007f})|[\u00ad\u200b\u2060-\u2064\ufeff\ufdd0-\ufdef\p{Co}\u{e0000}-\u{e007f}]|(?<=\p{VS})\p{VS}/gu;
/** A password stays one when the page's "show" button makes its field plain. */
const passwords: WeakSet<Element> = new WeakSet();

export function tidy(written: string) {
  return written.replace(/[\s\u200b\ufeff]+/g, " ").trim();
}

export function withoutBlanks(written: string) {
  return /[^ -~\n]/.test(written) ? written.replace(BLANKS, "$1") : written;
}

/** Text without the marks that say what is struck out or raised, for comparing it with other text. */
export function unmarked(written: string) {
  return written.replace(/~~|\^/g, "");
}

export function dots(written: string) {
  return "•".repeat(Math.min(written.length, 64));
}

export function clip(written: string, limit: number) {
  return written.length <= limit ? written : `${written.slice(0, limit).replace(/[\ud800-\udbff]$/, "")}…`;
}

type Styled = Pick<CSSStyleDeclaration, "getPropertyValue">;

export function masksText(style: Styled) {
  return /^(disc|circle|square)$/.test(style.getPropertyValue("-webkit-text-security"));
}

/** Text as a style draws it: masked, or in another case. */
export function asDrawn(written: string, style: Styled) {
  if (!written.trim()) return written;
  if (masksText(style)) return dots(written.trim());
  const change = style.getPropertyValue("text-transform");
  if (change === "capitalize") return written.replace(/(?<![\p{L}\p{N}'’])\p{Ll}/gu, (first) => first.toUpperCase());
  return change === "uppercase" ? written.toUpperCase() : change === "lowercase" ? written.toLowerCase() : written;
}

/** The person may have typed a password and had it shown before this world first looked. The content script saw that. */
export function isMasked(element: Element) {
  if (holdsSecret(element)) return true;
  if (!(element instanceof HTMLInputElement) || element.type !== "text" || !element.value) return false;
  return !element.dispatchEvent(new Event(REVEALED_EVENT, { cancelable: true, composed: true }));
}

/** Judges by the element, and by what this world has seen of it. */
export function holdsSecret(element: Element) {
  if (element instanceof HTMLInputElement) {
    if (element.type === "password") passwords.add(element);
    if (passwords.has(element) || SECRET_PURPOSE.test(element.getAttribute("autocomplete") ?? "")) return true;
    if (CARD_CODE.test(wordsOn(element)) || isCardNumber(element)) return true;
    const couldBeCode = /^\d{3,4}$/.test(element.value);
    if (couldBeCode && [...(element.labels ?? [])].some((label) => CARD_CODE.test(label.textContent))) return true;
  }
  return masksText(getComputedStyle(element));
}

function wordsOn(input: HTMLInputElement) {
  return `${input.name} ${input.id} ${input.ariaLabel} ${input.placeholder}`;
}

/** Whether a field is declared to hold a card's number, or is called so and holds one. */
export function isCardNumber(element: Element) {
  if (!(element instanceof HTMLInputElement)) return false;
  if (/\bcc-number\b/i.test(element.getAttribute("autocomplete") ?? "")) return true;
  const digits = element.value.replace(/[ -]/g, "");
  if (!/^\d{13,19}$/.test(digits)) return false;
  const luhn = [...digits].reverse().map((digit, at) => Number(at % 2 ? "0246813579"[Number(digit)] : digit));
  const labels = [...(element.labels ?? [])].map((label) => label.textContent);
  return (
    luhn.reduce((sum, digit) => sum + digit) % 10 === 0 && CARD_NUMBER.test(`${wordsOn(element)} ${labels.join(" ")}`)
  );
}
