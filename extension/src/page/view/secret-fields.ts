// Which fields hold a secret. The library and the content script both judge by this.

import { REVEALED_EVENT } from "../own-world/events.ts";
import { masksText } from "./text.ts";
import { MAY_BE_HOST } from "./tree.ts";

const SECRET_PURPOSE = /\b(current-password|new-password|cc-csc|one-time-code)\b/i;
/** A password may have been shown before its tab was handed over. Its field then still has such a name. */
const PASSWORD_NAME = /(^|[^a-z])(password|passwd|passphrase|pwd)\]?$/i;
const CARD_CODE = /(^|[^a-z])(cvc|cvv|csc)2?([^a-z]|$)|(card|security)[-_ ]?(code|cvc|cvv)|card[-_ ]?verification/i;
const CARD_NUMBER = /card|(^|[^a-z])(cc|pan)([^a-z]|$)/i;
/** A password stays one when the page's "show" button makes its field plain. */
const passwords: WeakSet<Element> = new WeakSet();
const WIDEST_BOX = 80;
const FEWEST_BOXES = 3;
const MOST_BOXES = 12;

/** The person may have typed a password and had it shown before this world first looked. The content script saw that. */
export function isMasked(element: Element) {
  if (holdsSecret(element)) return true;
  if (!(element instanceof HTMLInputElement) || element.type !== "text" || !element.value) return false;
  return !element.dispatchEvent(new Event(REVEALED_EVENT, { cancelable: true, composed: true }));
}

/** Judges by the element, and by what this world has seen of it. */
export function holdsSecret(element: Element) {
  if (isMarkedSecret(element)) return true;
  // Pages mark only the first box of a code, as that is the one which the browser fills in.
  const row = element instanceof HTMLInputElement && element.value.length === 1 ? boxesOf(element) : [];
  return row.every(({ value }) => value.length <= 1) && row.some(isMarkedSecret);
}

function isMarkedSecret(element: Element) {
  if (element instanceof HTMLInputElement) {
    if (element.type === "password") passwords.add(element);
    if (passwords.has(element) || SECRET_PURPOSE.test(element.getAttribute("autocomplete") ?? "")) return true;
    if (element.type === "text" && [element.name, element.id].some((name) => PASSWORD_NAME.test(name))) return true;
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

/** The row of small boxes, each for a part of one code or number, that a field belongs to. Empty if there is none. */
export function boxesOf(field: HTMLInputElement) {
  if (field.maxLength !== 1 && field.offsetWidth > WIDEST_BOX) return [];
  const isAlike = (other: HTMLInputElement) =>
    other.type === field.type && Math.abs(other.offsetWidth - field.offsetWidth) < 5;
  let row: HTMLInputElement[] = [];
  for (let level = 0, outer = field.parentNode; outer && level < 3; level++, outer = outer.parentNode) {
    const inputs = [...outer.querySelectorAll<HTMLInputElement>("input:not([type=hidden])")];
    // A row may be drawn in groups, but it ends at any other field.
    if (row.length >= FEWEST_BOXES && (inputs.length > MOST_BOXES || !inputs.every(isAlike))) break;
    row = inputs.filter(isAlike);
  }
  return row.length >= FEWEST_BOXES ? row : [];
}

/** All inputs of a document, also those in the shadow roots that `rootOf` gives. */
export function inputsIn(root: Document | ShadowRoot, rootOf: (host: Element) => ShadowRoot | null | undefined) {
  const inputs = [...root.querySelectorAll("input")];
  const hosts = root.querySelectorAll(MAY_BE_HOST);
  for (let at = 0, end = hosts.length; at < end; at++) {
    const shadow = rootOf(hosts[at] as Element);
    if (shadow) inputs.push(...inputsIn(shadow, rootOf));
  }
  return inputs;
}
