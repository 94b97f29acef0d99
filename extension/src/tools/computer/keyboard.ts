// The `type` and `key` actions of `computer`.

import { isPaste, paste } from "../../action/clipboard.ts";
import {
  KeyGuard,
  type Seen,
  fieldOf,
  findFocus,
  focusForText,
  giveFocus,
  requireSame,
} from "../../action/fields/focus.ts";
import { SUGGEST_MS } from "../../action/fields/options.ts";
import { awaitReach } from "../../action/fields/set.ts";
import { Typing } from "../../action/fields/typing.ts";
import { ON_MAC, press } from "../../action/keyboard.ts";
import { type Chord, parseChord } from "../../action/keys.ts";
import { perform } from "../../action/perform.ts";
import { isRef, resolve } from "../../action/resolve.ts";
import { mayMeanCmd, windowShortcut } from "../../action/shortcuts.ts";
import { Failure } from "../../failure.ts";
import type { Block } from "../../result.ts";
import type { Page } from "../../tabs/page.ts";
import { needed } from "../args.ts";

export const KEYBOARD_ACTIONS = { type, key };

async function type(page: Page, args: ToolArguments["computer"]): Promise<Block[]> {
  const text = needed(args, "text");
  await page.admit("all");
  let typing: Typing | undefined;
  return perform(
    page,
    args,
    async (action) => {
      typing = new Typing(page, action);
      const named = args.ref ? await focusOn(page, args.ref) : undefined;
      const done = `Typed ${[...text].length} characters${named?.into ?? ""}.`;
      await typing.type(named ?? (await focusForText(page)), text, done);
      if (typing.suggests) action.patience = SUGGEST_MS;
      return done;
    },
    {
      check: async (done) => [done, ...((await typing?.confirm()) ?? [])].join(" "),
    },
  );
}

async function key(page: Page, args: ToolArguments["computer"]): Promise<Block[]> {
  const written = needed(args, "text");
  const chords = written.split(/\s+/).filter(Boolean).map(parseChord);
  if (!chords.length) throw new Failure('The argument text must name a key, such as "Enter" or "Space".');
  const kept = chords.map((chord) => windowShortcut(chord, ON_MAC)).find((shortcut) => shortcut?.reserved);
  if (kept) throw new Failure(`${kept.name} belongs to the browser's window, which keys cannot reach. ${kept.instead}`);
  const repeat = Math.floor(args.repeat ?? 1);
  await page.admit("all");
  return perform(page, args, async () => {
    let named = args.ref ? await focusOn(page, args.ref) : undefined;
    // Keys can spell a password too.
    if (/(^|[\s+])\S(\s|$)/.test(written.replace(/(ctrl|control|cmd|meta|alt)\+\S+/gi, "")))
      if ((named ?? (await findFocus(page))).field.secret) page.call.passwords.add(written);
    const done = `Pressed ${written}${repeat > 1 ? `, ${repeat} times` : ""}${named?.into ?? ""}.`;
    let pasted = "";
    for (let left = repeat * chords.length, at = 0; left--; at++) {
      if (!left) page.summary = done;
      const chord = chords[at % chords.length] as Chord;
      if (isPaste(chord)) pasted = ` ${await paste(named ?? (await findFocus(page)), chord)}`;
      else await pressChord(page, chord, named);
      // From the first key on, the keys themselves may move the focus.
      named = undefined;
    }
    const hint = ON_MAC && chords.some(mayMeanCmd) ? " This browser runs on macOS, where shortcuts use cmd." : "";
    return done + pasted + hint;
  });
}

/**
 * A shortcut of the browser's window is offered to the page, as an editor may have its own use for it.
 * @param named The element that must get it.
 */
async function pressChord(page: Page, chord: Chord, named?: Seen) {
  const shortcut = windowShortcut(chord, ON_MAC);
  if (!shortcut && !named) return press(page, chord);
  const seen = named ?? (await findFocus(page));
  const saw = await KeyGuard.around(seen, () => press(page, chord));
  if (saw?.stopped) throw new Failure(`The focus left ${seen.field.label}, so the key was pressed nowhere.`);
  if (shortcut && saw && !saw.keyTaken) {
    throw new Failure(
      `The page did not take ${shortcut.name}, and keys cannot reach the browser's own window. ${shortcut.instead}`,
    );
  }
}

async function focusOn(page: Page, ref: string) {
  const named = await resolve(page, ref, "fill");
  await awaitReach(named);
  const seen = await giveFocus(await fieldOf(named), named.name);
  // Taking the focus scrolls, at which a long list gives its rows to other records.
  await requireSame(named);
  return { ...seen, into: isRef(ref) ? "" : ` in ${named.name}` };
}
