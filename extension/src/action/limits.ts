// What a session may do at all, whatever the site allows. The gate asks this before each deed.

import { Failure } from "../failure.ts";
import type { Call } from "../state/call.ts";
import type { Deed } from "./gate.ts";

/** A deed that is not listed counts as acting, so a new kind is refused until it is judged harmless. */
const READING: Deed[] = ["load", "scroll", "tab"];

/** @param deed `force` discards unsaved work or sends a form again, so it is more than the load or the closing. */
export function requireMayDo(call: Call, deed: Deed | "force") {
  if (!call.isReadOnly || READING.some((harmless) => harmless === deed)) return;
  throw new Failure(
    "This session is read only: it may open and close its own tabs, load pages, read and scroll, and nothing else. " +
      "To follow a link, navigate to its address. To act, the person has to turn off BRIDGE_READ_ONLY, " +
      "or pair this machine without --read-only.",
  );
}
