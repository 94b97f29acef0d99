// Pasting. The system's clipboard may hold anything that the person has copied, on a refused site too, and they can copy
// again at any moment. So a session pastes from its own record of what was last copied in its tabs, and the real keys
// are pressed only with the person's yes.

import { Failure } from "../failure.ts";
import { requireConsent } from "../sites/consent.ts";
import { siteOfFrame } from "../sites/describe.ts";
import { clipboards } from "../state/clipboards.ts";
import { host } from "../state/settings.ts";
import { KeyGuard, type Seen } from "./fields/focus.ts";
import { commitAct } from "./gate.ts";
import { insert, press } from "./keyboard.ts";
import { BITS, type Chord } from "./keys.ts";
import { requireMayDo } from "./limits.ts";

const NOBODY_TO_ASK =
  "Nothing has been copied in this session's tabs, and this browser has nobody to ask about the person's clipboard. " +
  "Use the action type for the text, or have the person launch the browser with BRIDGE_SITES=ask.";

export function isPaste({ modifiers, key: { key } }: Chord) {
  if (key === "Insert") return Boolean(modifiers & BITS.Shift);
  return key.toLowerCase() === "v" && Boolean(modifiers & (BITS.Control | BITS.Meta));
}

/** Gives a sentence on whose clipboard it was. */
export async function paste(seen: Seen, chord: Chord) {
  const { page, frame } = seen.element;
  const { call } = page;
  requireMayDo(call, "key");
  const own = clipboards.get(call.session);
  if (!own) {
    if (host.allowsUnlisted) throw new Failure(NOBODY_TO_ASK);
    await requireConsent(call, {
      wants: "wants to paste your clipboard into",
      site: siteOfFrame(page.tab.frames.sources(frame.id)),
      items: [],
      note: "The agent and the site can then read whatever you copied last.",
    });
    // The yes was for this document.
    if (page.tab.frames.get(frame.id)?.loaderId !== frame.loaderId)
      throw new Failure("The page was replaced while the person was being asked. Read the new page.");
  }
  const saw = await KeyGuard.around(seen, () => (own ? pasteOwn(seen, own, chord) : press(page, chord)));
  if (saw?.stopped) throw new Failure(`The focus left ${seen.field.label}, so nothing was pasted.`);
  return own ? "That pasted what was last copied in this session's tabs." : "That pasted the person's clipboard.";
}

/** An editor is offered every format. Markup from one site could run code in another, so any other field gets text. */
async function pasteOwn({ element, field }: Seen, formats: Record<string, string>, { modifiers, key }: Chord) {
  const text = formats["text/plain"] ?? "";
  const isPlain = key.key !== "Insert" && modifiers & BITS.Shift;
  if (await commitAct(element, "value", "offerPaste", isPlain ? { "text/plain": text } : formats)) return;
  await insert(element.page, field.kind !== "line" ? text : text.replace(/[\r\n]+$/, "").replace(/\r?\n/g, " "));
}
