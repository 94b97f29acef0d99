// A session's recording: a picture after each of its actions, in whichever of its tabs. Pictures are taken
// under the same checks as screenshots, and are kept in the worker's memory.

import { ignore } from "../failure.ts";
import type { Point } from "../page/geometry.ts";
import { type Picture, capture } from "../reading/capture.ts";
import type { Session } from "../state/sessions.ts";
import type { Page } from "../tabs/page.ts";
import { within } from "../waiting.ts";

export type Still = { picture: Picture; label: string; pointer: Point[] };

export type Film = { stills: Still[]; recording: boolean };

export const MOST_STILLS = 60;
const SHRINK = 0.7;
const STILL_MS = 10_000;

export const films: WeakMap<Session, Film> = new WeakMap();

/** Adds a picture, if the session is recording. The action has run, so no trouble here may fail its call. */
export async function recordStill(page: Page, label: string) {
  const film = films.get(page.call.session);
  if (!film?.recording || film.stills.length >= MOST_STILLS) return;
  const taking = page
    .glance(() => capture(page, SHRINK))
    .then((picture) => {
      if (picture) film.stills.push({ picture, label, pointer: page.pointer });
    });
  await within(page.call.atMost(STILL_MS), taking).catch(ignore);
}
