// A site that the person has once let read the clipboard can do so unasked, and would hand an agent whatever the person
// has copied anywhere. So in a session's tab it may read only while the person is the one who uses that tab. A site
// without that leave is left to the browser, which asks the person.

import { CLIPBOARD_ANSWER_EVENT, CLIPBOARD_QUESTION_EVENT } from "./events.ts";
import { type Wrapper, wrap } from "./wrap.ts";

const REFUSAL = "An agent cannot read the person's clipboard. Press the keys for pasting instead.";
/** A reading this soon after an agent's paste is a part of it. */
const PASTE_MS = 1000;

/** Gives a function that ends the guard. */
export function guardClipboard() {
  // Monaco reads the clipboard before it applies a paste, and would wait for the person to allow that.
  let pastedAt = -Infinity;
  const notePaste = ({ isTrusted }: Event) => (pastedAt = isTrusted ? -Infinity : performance.now());
  addEventListener("paste", notePaste, true);
  const reading: Wrapper = async (read, args) => {
    if (performance.now() - pastedAt < PASTE_MS) throw new DOMException(REFUSAL, "NotAllowedError");
    const { state } = await navigator.permissions.query({ name: "clipboard-read" as PermissionName });
    if (state === "granted" && !(await isWithPerson())) throw new DOMException(REFUSAL, "NotAllowedError");
    return read(args);
  };
  const unwraps = ["read", "readText"].map((name) => wrap(globalThis.Clipboard?.prototype, name, reading));
  return () => {
    removeEventListener("paste", notePaste, true);
    for (const unwrap of unwraps) unwrap();
  };
}

/** `content/follow.ts` cancels the question to say that it will answer. */
function isWithPerson() {
  return new Promise<boolean>((resolve) => {
    if (dispatchEvent(new Event(CLIPBOARD_QUESTION_EVENT, { cancelable: true }))) return resolve(false);
    addEventListener(CLIPBOARD_ANSWER_EVENT, (event) => resolve(Object(event).detail === true), { once: true });
  });
}
