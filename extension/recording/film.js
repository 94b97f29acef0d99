// A session's recording: a picture after each of its actions, in whichever of its tabs. Pictures are taken
// under the same checks as screenshots, and are kept in the worker's memory.

import { ignore } from "../failure.js";
import { capture } from "../reading/capture.js";
import { within } from "../waiting.js";

/**
 * @import {Page} from "../tabs/page.js"
 * @typedef {{picture: import("../reading/capture.js").Picture, label: string, pointer: import("../tabs/element.js").Point[]}} Still
 * @typedef {{stills: Still[], recording: boolean}} Film
 */

export const MOST_STILLS = 60;
const SHRINK = 0.7;
const STILL_MS = 10_000;

/** @type {WeakMap<import("../state/sessions.js").Session, Film>} */
export const films = new WeakMap();

/**
 * Adds a picture, if the session is recording. The action has run, so no trouble here may fail its call.
 * @param {Page} page
 * @param {string} label
 */
export async function recordStill(page, label) {
  const film = films.get(page.call.session);
  if (!film?.recording || film.stills.length >= MOST_STILLS) return;
  const taking = page
    .glance(() => capture(page, SHRINK))
    .then((picture) => {
      if (picture) film.stills.push({ picture, label, pointer: page.pointer });
    });
  await within(page.call.atMost(STILL_MS), taking).catch(ignore);
}
