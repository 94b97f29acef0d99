// What `get_page_text` and `wait_for` ask of a document.

import { writtenText } from "./document-text.ts";
import { walk } from "./drawn.ts";
import { framesOf, gapsOf } from "./gaps.ts";
import { type Mention, mentionOf } from "./mention.ts";
import { isDisabled } from "./roles.ts";
import { isShown } from "./sight.ts";
import { unmarked, withoutBlanks } from "./text.ts";
import { pass } from "./tree.ts";

/**
 * What a person can read in the document, with what its fields hold.
 * @param limit Writing stops a little past this many characters.
 */
export function documentText(markdown: boolean, limit: number) {
  return pass(() => {
    const { box, found } = walk(document.documentElement, Infinity);
    const written = box ? writtenText(box, markdown ? "markdown" : "text", limit) : { body: "", isPartial: false };
    return { ...written, frames: framesOf(found), caveats: gapsOf(found) };
  });
}

/**
 * Words are `denied` if they show only after a "not". They are `unknown` if they do not show so far, but the document is
 * still arriving, or if they only end a longer word.
 */
export type Sighting = "shown" | "denied" | "unknown" | "absent";

const SIGHTINGS: Record<Mention, Sighting> = { whole: "shown", denied: "denied", within: "unknown" };

/** Whether a document shows these words, whatever their case and spacing. */
export function sighting(words: string) {
  // A raised figure is a word of its own.
  const folded = (text: string) =>
    unmarked(text.replaceAll("^", " "))
      .normalize()
      .replace(/\s+/g, (gap) => (/[\n\t]/.test(gap) ? "\n" : " "))
      .trim();
  return pass(() => {
    const { box, found } = walk(document.documentElement, Infinity);
    const shown = box ? writtenText(box, "shown").body : "";
    const mention = mentionOf(folded(shown), folded(withoutBlanks(words)));
    const unmentioned = document.readyState === "loading" ? "unknown" : "absent";
    const verdict: Sighting = mention ? SIGHTINGS[mention] : unmentioned;
    return { verdict, frames: framesOf(found) };
  });
}

export function isUsable(node: Node) {
  return isShown(node) && !(node instanceof Element && isDisabled(node));
}
