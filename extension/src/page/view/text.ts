// Plain work on text.

/** Characters that draw nothing, and can carry a message that no person sees. A flag keeps the tags that spell it. */
const BLANKS =
  /(\u{1f3f4}[\u{e0061}-\u{e007a}]{5}\u{e007f})|[\u00ad\u200b\u2060-\u2064\ufeff\ufdd0-\ufdef\p{Co}\u{e0000}-\u{e007f}]|(?<=\p{VS})\p{VS}/gu;

export function tidy(written: string) {
  // Most text has only single spaces, and replacing each by itself would copy it.
  return written.replace(/[\s\u200b]{2,}|[^\S ]|\u200b/g, " ").trim();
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
