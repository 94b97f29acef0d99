// Whether a text says some words, for a wait. It touches no DOM.

/**
 * How a text has some words: `whole`, only as the end of a longer word (`within`), or only straight after a "not"
 * (`denied`).
 */
export type Mention = "whole" | "within" | "denied";

/** The start of a word is not idle: "Unpaid" does not say "paid". A capital after a small letter starts a new one. */
const WITHIN_WORD = /^(\p{Ll}\p{Ll}|\p{Lu}\p{LC})$/u;
/** "No" and "never" are left out, as they are also the labels of buttons that stand in a row with others. */
const DENIAL = /(\bnot|\bcannot|n['’]t)( (yet|be|been)){0,2} $/i;
const LONGEST_DENIAL = 20;

/**
 * Letter case does not count, and a word may go on, as "Success" does in "Successfully". A part of a longer number, as
 * "0 results" is of "10 results", is no mention at all.
 * @param text Has one space between words, and one line break between lines or cells.
 */
export function mentionOf(text: string, words: string) {
  const pattern = words.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&").replace(/\s/g, "\\s");
  let mention: Mention | undefined;
  for (const { index, 0: found } of text.matchAll(new RegExp(pattern, "giu"))) {
    const [before, after] = [text.slice(Math.max(0, index - LONGEST_DENIAL), index), text.charAt(index + found.length)];
    if ((/^\d/.test(found) && /\d[.,]?$/.test(before)) || (/\d$/.test(found) && /\d/.test(after))) continue;
    if (WITHIN_WORD.test(before.slice(-1) + found.charAt(0))) mention ??= "within";
    else if (DENIAL.test(before)) mention = "denied";
    else return "whole";
  }
  return mention;
}
