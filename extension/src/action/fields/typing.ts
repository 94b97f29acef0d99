// Types a text that may run over several fields. It goes on to the next only while each holds what it was given and
// the focus is where it should be, so that no part of it lands in a field that it was not meant for.

import { Failure } from "../../failure.ts";
import { clip } from "../../result.ts";
import type { Page } from "../../tabs/page.ts";
import { hasActed } from "../gate.ts";
import { press } from "../keyboard.ts";
import { parseChord } from "../keys.ts";
import type { Action } from "../perform.ts";
import { ready } from "../ready.ts";
import { type Entry, enterText } from "./entry.ts";
import { KeyGuard, type Seen, findFocus, inspect, inspectAgain } from "./focus.ts";
import { type Verdict, holds, judgeTyping, sameValue } from "./held.ts";
import { chooseSuggestion } from "./options.ts";
import { nextPart, storedValue } from "./text.ts";

/** How long the focus may take to reach a field. */
const FOCUS_MS = 1000;
/** Tab stops at each part of a date and time, and at its button. */
const MOST_PARTS = 9;

export class Typing {
  #page;
  #action;
  /** Those that no Enter has followed, which may well empty a field. */
  #entries: Entry[] = [];
  #remarks: string[] = [];
  /** The parts that have been typed whole, each with its field. */
  #typed: string[] = [];
  #summary = "";
  /** So that a retry does not type those parts again. */
  #sayWhatWasTyped = (error: unknown): never => {
    const typed = this.#typed.slice(-10).join(", and ");
    if (typed) this.#page.call.effect = `Before that, it had typed ${typed}. Check the fields before typing again.`;
    throw error;
  };
  /** Whether the last field offers suggestions, which are worth waiting for. */
  suggests = false;

  constructor(page: Page, action: Action) {
    this.#page = page;
    this.#action = action;
  }

  /** @param start The element that has the focus.
   * @param summary The words for it once all of it has been typed. */
  async type(start: Seen, text: string, summary: string) {
    this.#summary = summary;
    let [seen, rest] = [start, text.replace(/\r\n?/g, "\n")];
    while (rest) {
      if (!/^(\t|\n| (\t|\n|$))/.test(rest) || seen.field.kind === "nothing")
        seen = await this.#field(seen, rest).catch(this.#sayWhatWasTyped);
      const next = nextPart(rest, seen.field.severalLines);
      rest = next.rest;
      const { label, secret } = seen.field;
      if (secret) this.#page.call.passwords.add(next.part);
      seen = (await this.#typePart(seen, next.part, next.key, rest).catch(this.#sayWhatWasTyped)) ?? seen;
      if (next.part) this.#typed.push(`${secret ? "the secret" : JSON.stringify(clip(next.part, 60))} into ${label}`);
    }
  }

  /** Reads the fields back, once the page has settled. Gives what there is to say of them, or fails. */
  async confirm() {
    const remarks = [...this.#remarks];
    for (const entry of this.#entries) {
      const { outcome, remark } = await judge(entry);
      if (outcome === "lost") throw new Failure(`${entry.before.field.label} does not hold the text. ${remark}`);
      remarks.push(remark);
    }
    return remarks.filter(Boolean);
  }

  /** Waits until the focus is on something that takes text. */
  async #field(seen: Seen, text: string) {
    const { call } = this.#page;
    if (text.startsWith("\t")) return seen;
    const takesText = ({ field }: Seen) => !/^(nothing|control|toggle)$/.test(field.kind);
    if (!takesText(seen)) seen = await call.poll(FOCUS_MS, () => findFocus(this.#page), takesText);
    if (!takesText(seen)) {
      const { kind, label } = seen.field;
      throw new Failure(
        `${kind === "nothing" ? "No field has the focus" : `The focus is on ${label}, which takes no text`}, so ${hasActed(call) ? "the rest was not" : "nothing was"} typed. Pass a field's ref, or use the key action for a page that listens to keys itself.`,
      );
    }
    if (!seen.field.disabled && !seen.field.readOnly) return seen;
    await ready(seen.element, seen.field.label, { enabled: true, editable: true });
    return inspect(seen.element);
  }

  /** Types what belongs in one field and the key after it. Gives what has the focus then, if there is more to type. */
  async #typePart(seen: Seen, part: string, key: "Enter" | "Tab" | undefined, rest: string) {
    let entry: Entry | undefined;
    if (part) {
      const saw = await KeyGuard.around(seen, async (guard) => (entry = await enterText(seen, guard, part, key)));
      this.suggests = seen.field.suggests || seen.field.searches;
      if (entry && /^(widget|list|control|toggle)$/.test(seen.field.kind) && entry.fields.length === 1)
        this.#judgeKeysOnly(seen, saw?.reacted ?? true);
      else if (entry) this.#entries.push(entry);
    }
    if (!key) return undefined;
    const last = entry?.fields.at(-1) ?? seen;
    if (entry && !entry.keptFocus)
      throw new Failure(`The field lost the focus after its text, so ${key} was not pressed.`);
    if (!rest) this.#page.summary = this.#summary;
    if (key === "Enter") return this.#enter(last, entry, rest);
    // A full box has passed the focus on already.
    if (entry && entry.fields.length > 1 && !(await inspect(last.element)).field.text) return findFocus(this.#page);
    return this.#tab(last, entry, rest);
  }

  #judgeKeysOnly({ field: { kind, tag, label } }: Seen, reacted: boolean) {
    if (/^(canvas|embed|object)$/.test(tag))
      this.#remarks.push(`The keys went to ${label}, which does not show whether it took them.`);
    else if (kind === "widget" && !reacted)
      throw new Failure(`The keys went to ${label}, which is no field and did nothing with them. Pass a field's ref.`);
  }

  async #enter(seen: Seen, entry: Entry | undefined, rest: string) {
    const page = this.#page;
    await this.#requireHeld("Enter");
    this.suggests = false;
    const picks = entry && seen.field.suggests && !seen.field.searches;
    const chosen = picks ? await chooseSuggestion(seen, entry.text, this.#action) : undefined;
    if (chosen)
      this.#remarks.push(
        `Enter would not have chosen the suggestion ${JSON.stringify(chosen)}, so it was clicked instead.`,
      );
    else await pressOn(seen, "Enter");
    if (!rest) return undefined;

    await this.#action.settle();
    if (page.tab.main.loading || (await page.listFrames())[0]?.loaderId !== page.top.loaderId)
      throw new Failure(
        "Enter loaded another page, so the text after it was not typed. Read the page, then type the rest.",
      );
    const next = await findFocus(page);
    const { text, start, end } = next.field;
    if (isSame(next, seen) && entry && text.includes(entry.text) && start === end && !/^[\t\n]/.test(rest))
      throw new Failure(
        "After Enter the same field has the focus and still holds its text, so the rest was not typed into it. Use \\t to go to the next field.",
      );
    return next;
  }

  async #tab(seen: Seen, entry: Entry | undefined, rest: string) {
    const inParts = seen.field.kind === "stored";
    const complete = inParts && entry !== undefined && storedValue(seen.field.type, entry.text) !== undefined;
    for (let presses = 1; ; presses++) {
      await pressOn(seen, "Tab");
      if (!rest && !complete) return undefined;
      await this.#page.painted();
      const next = await findFocus(this.#page);
      if (!isSame(next, seen) || (inParts && !complete) || (/^[\t\n]/.test(rest) && !complete)) return next;
      if (!complete || presses === MOST_PARTS)
        throw new Failure(
          "The page kept the focus in the same field at Tab, so the text after it was not typed. Type it into its field by ref.",
        );
    }
  }

  /** Nothing is submitted that the fields do not hold. */
  async #requireHeld(key: string) {
    for (const entry of this.#entries.splice(0)) {
      let verdict = await judge(entry);
      if (verdict.outcome !== "held") {
        await this.#action.settle();
        verdict = await judge(entry);
      }
      if (verdict.outcome !== "held")
        throw new Failure(
          `${entry.before.field.label} does not hold the text, so ${key} was not pressed. ${verdict.remark}`,
        );
      this.#remarks.push(verdict.remark);
    }
  }
}

async function pressOn(seen: Seen, key: string) {
  const saw = await KeyGuard.around(seen, () => press(seen.element.page, parseChord(key)));
  if (saw?.stopped) throw new Failure(`The focus left ${seen.field.label}, so ${key} was pressed nowhere.`);
}

function isSame({ element: one }: Seen, { element: other }: Seen) {
  return one.frame.id === other.frame.id && one.backendNodeId === other.backendNodeId;
}

async function judge({ text, before, fields }: Entry): Promise<Verdict> {
  const read = await Promise.all(fields.map(inspectAgain));
  const now = read.flatMap((field) => (field && field.kind !== "widget" ? [field] : []));
  const [first] = now;
  // A page may answer the last character by going on to its next step.
  if (!first || read.includes(undefined) || now.some(({ connected }) => !connected))
    return { outcome: "held", remark: "The page then removed the field." };
  const shown = `${holds(first)}.`;
  if (first.kind === "select")
    return { outcome: first.text.toLowerCase().startsWith(text.toLowerCase()) ? "held" : "lost", remark: shown };
  if (first.kind === "stored") {
    const stored = storedValue(first.type, text);
    if (stored === undefined) return { outcome: first.text ? "held" : "lost", remark: shown };
    return first.text.startsWith(stored.toLowerCase()) || first.text === stored
      ? { outcome: "held", remark: "" }
      : { outcome: "lost", remark: shown };
  }
  if (before.field.kind === "widget") return judgeTyping(text, { ...first, text: "", start: 0, end: 0 }, first);
  const filled = now.filter((field) => field.text);
  if (filled.length < 2) return judgeTyping(text, before.field, first);
  const all = { text: filled.map((field) => field.text).join(""), secret: now.some(({ secret }) => secret) };
  const remark = `${holds(all).replace("field holds", `${filled.length} boxes hold`)}.`;
  const whole = [text, before.field.text + text].some((wanted) => sameValue(wanted, all.text));
  return { outcome: whole ? "held" : "lost", remark };
}
