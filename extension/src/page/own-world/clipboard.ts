// A site that the person has once let read the clipboard can do so unasked. While an agent's action or script runs,
// that would hand the agent whatever the person has copied anywhere. A site without that leave is left to the browser,
// which asks the person.

import { type Wrapper, wrap } from "./wrap.ts";

const REFUSAL = "An agent cannot read the person's clipboard. Press the keys for pasting instead.";
const GUARD = Symbol.for("tabrelay.clipboard");

/** Gives a function that ends the guard. */
export function guardClipboard() {
  const reading: Wrapper = async (read, args) => {
    const { state } = await navigator.permissions.query({ name: "clipboard-read" as PermissionName });
    if (state === "granted") throw new DOMException(REFUSAL, "NotAllowedError");
    return read(args);
  };
  const unwraps = ["read", "readText"].map((name) => wrap(globalThis.Clipboard?.prototype, name, reading));
  return () => unwraps.forEach((unwrap) => unwrap());
}

/** Begins or ends the guard for an agent's script. */
export default function guardForScript(isOn: boolean) {
  Reflect.get(window, GUARD)?.();
  Reflect.deleteProperty(window, GUARD);
  if (isOn) Object.defineProperty(window, GUARD, { configurable: true, value: guardClipboard() });
}
