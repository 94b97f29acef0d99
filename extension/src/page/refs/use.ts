// Tells the refs which control an action presses or edits, as that one may change its name in answer.

import { controlAround } from "../view/outline.ts";
import { roleOf } from "../view/roles.ts";
import { holds, pass } from "../view/tree.ts";
import { holdsValue } from "./identity.ts";
import { noteUse, renewUsed } from "./keys.ts";

/** How far above what was hit a thing that is no control, such as a cell, may be. */
const MOST_LEVELS = 3;

/** @param over Aborted when the action ends. */
export function followUse(over: AbortSignal) {
  function hear(event: Event) {
    // A key such as Tab only passes by a button, and a click that the page makes is not the session's.
    if (event instanceof KeyboardEvent && event.key !== "Enter" && event.key !== " ") return;
    if (event.type !== "input" && !event.isTrusted) return;
    const path = event.composedPath().filter((one) => one instanceof Element);
    const control = path[0] && controlAround(path[0]);
    // A field or a picker may be named anew as it opens, at the press. A button that does so must not get the release.
    if (event.type === "pointerdown" && !(control && holdsValue(roleOf(control)))) return;
    for (const element of control ? path.filter((one) => holds(control, one)) : path.slice(0, MOST_LEVELS))
      noteUse(element);
  }
  for (const type of ["pointerdown", "click", "keydown", "input"])
    addEventListener(type, hear, { capture: true, passive: true, signal: over });
  over.addEventListener("abort", () => pass(renewUsed));
}
