// What `get_page_text` and `wait_for` ask of a document.

import { writtenText } from "./document-text.ts";
import { walk } from "./drawn.ts";
import { framesOf, gapsOf } from "./gaps.ts";
import { mentionOf } from "./mention.ts";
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

/** Whether a document shows these words, whatever their case and spacing. */
export function sighting(words: string) {
  // A raised figure is a word of its own.
  const folded = (text: string) => unmarked(text.replaceAll("^", " ")).normalize().replace(/\s+/g, " ").trim();
  return pass(() => {
    const { box, found } = walk(document.documentElement, Infinity);
    const shown = box ? writtenText(box, "shown").body : "";
    const mention = mentionOf(folded(shown), folded(withoutBlanks(words)));
    const isUnsure = mention === "within" || document.readyState === "loading";
    const verdict: "shown" | "unknown" | "absent" = mention === "whole" ? "shown" : isUnsure ? "unknown" : "absent";
    return { verdict, frames: framesOf(found) };
  });
}

export function isUsable(node: Node) {
  return isShown(node) && !(node instanceof Element && isDisabled(node));
}
