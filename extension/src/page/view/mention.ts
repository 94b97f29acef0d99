// Whether a text says some words, for a wait. It touches no DOM.

/** The start of a word is not idle: "Unpaid" does not say "paid". A capital after a small letter starts a new one. */
const WITHIN_WORD = /^(\p{Ll}\p{Ll}|\p{Lu}\p{LC})$/u;

/**
 * Letter case does not count, and a word may go on, as "Success" does in "Successfully". The words are `within` the text
 * if they only end a longer word. A part of a longer number, as "0 results" is of "10 results", is no mention at all.
 */
export function mentionOf(text: string, words: string) {
  let mention: "whole" | "within" | undefined;
  for (const { index, 0: found } of text.matchAll(new RegExp(words.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"), "giu"))) {
    const [before, after] = [text.slice(Math.max(0, index - 2), index), text.charAt(index + found.length)];
    if ((/^\d/.test(found) && /\d[.,]?$/.test(before)) || (/\d$/.test(found) && /\d/.test(after))) continue;
    if (!WITHIN_WORD.test(before.slice(-1) + found.charAt(0))) return "whole";
    mention = "within";
  }
  return mention;
}
