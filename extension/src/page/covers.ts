// Draws each field that shows a secret as a grey box, while a picture is taken. The cover is an animation, which changes
// no value, attribute or layout and sends the page no event. The browser draws it wherever it draws the field.

import { COVER_EVENT, UNCOVER_EVENT } from "./own-world/events.ts";
import { inputsIn, isMasked } from "./view/secret-fields.ts";
import { masksText } from "./view/text.ts";
import { shadowOf } from "./view/tree.ts";

/** With no contrast, all that is opaque has one colour. The shadow makes a see-through field opaque. */
const COVER = { filter: "contrast(0)", boxShadow: "inset 0 0 0 999px gray", color: "transparent" };
/** A cover ends by itself, in case the debugger is lost meanwhile. */
const LONGEST_MS = 60_000;

const covers: Animation[] = [];

/** Gives whether any field had no cover. The content script adds those in closed shadow roots, as it sees them all. */
export function coverSecrets() {
  const wereBare = cover(inputsIn(document, shadowOf));
  return !dispatchEvent(new Event(COVER_EVENT, { cancelable: true })) || wereBare;
}

export function uncoverSecrets() {
  uncover();
  dispatchEvent(new Event(UNCOVER_EVENT));
}

/** Gives whether any had no cover. One whose style defeats the cover counts each time. */
export function cover(fields: HTMLInputElement[]) {
  const bare = fields.filter(showsSecret);
  for (const field of bare) covers.push(field.animate([COVER, COVER], LONGEST_MS));
  return bare.length > 0;
}

export function uncover() {
  for (const animation of covers.splice(0)) animation.cancel();
}

function showsSecret(field: HTMLInputElement) {
  if (!field.value || !/^(text|tel|number|search|email|url)$/.test(field.type) || !isMasked(field)) return false;
  const style = getComputedStyle(field);
  return field.checkVisibility() && !masksText(style) && style.filter !== COVER.filter;
}
