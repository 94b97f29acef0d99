// The guard that keeps keys from any element but the one that they are meant for. It also holds back the person's own
// keys, so it lapses by itself unless the worker keeps renewing it.

import { afterAwake, awakeNow } from "../../clock.ts";
import { stopEvent } from "../action/guards.ts";
import { nextFrame } from "../drawing.ts";
import { boxesOf, isMasked } from "../view/secret-fields.ts";
import { focused } from "../view/tree.ts";
import { sharesName } from "./focus.ts";

export type KeysSeen = { stopped: boolean; keyTaken: boolean; reacted: boolean };

interface Guard {
  /** Those that have had the keys, the current one last. */
  fields: HTMLElement[];
  afterKey: (typed: string, goesOn: boolean) => Promise<{ held: boolean; stopped: boolean; fields: number }>;
  end: () => KeysSeen;
}

const KEY_EVENTS = ["keydown", "keypress", "beforeinput"];

let present: Guard | undefined;
let unblock: (() => void) | undefined;

/** Stops every key in this frame for the next `ms`, as they are meant for another frame. */
export function blockKeys(ms: number) {
  unblock?.();
  if (!ms) return;
  const blocking = new AbortController();
  const cancel = afterAwake(ms, () => blocking.abort());
  unblock = () => (cancel(), blocking.abort());
  for (const type of KEY_EVENTS)
    addEventListener(type, (event) => event.isTrusted && stopEvent(event), { capture: true, signal: blocking.signal });
}

/**
 * Lets keys through only while this element has the focus. The focus may pass on in three ways: from a full box to
 * the next, from a widget to the field that it opens, and to an element that has taken this one's place.
 */
export function guardKeys(element: HTMLElement, widget: boolean, leaseMs: number) {
  const ADVANCE_MS = 300;
  present?.end();
  const fields = [element as HTMLElement];
  const current = () => fields.at(-1) ?? element;
  const input = () => (current() instanceof HTMLInputElement ? (current() as HTMLInputElement) : undefined);

  let [stopped, reacted, filled] = [false, false, false];
  let lastKey: Event | undefined;
  /** The text on each side of the last key. */
  let place: { field: HTMLInputElement; head: string; tail: string } | undefined;

  const isFull = (field: HTMLInputElement) =>
    field.value.length === field.maxLength || (field.value.length === 1 && boxesOf(field).length > 0);

  /** Whether the element that has the focus may have the keys. */
  const follow = () => {
    const [field, next, box] = [current(), focused(), input()];
    if (next === field) return true;
    if (!(next instanceof HTMLElement) || !next.matches(":read-write")) return false;
    if (!field.isConnected && sharesName(field, next) && field.getAttribute("type") === next.getAttribute("type")) {
      fields.splice(-1, 1, next);
      return true;
    }
    const opened = widget && fields.length === 1 && lastKey !== undefined;
    const advanced =
      box &&
      next instanceof HTMLInputElement &&
      (filled || place?.field === box) &&
      isFull(box) &&
      box.compareDocumentPosition(next) & Node.DOCUMENT_POSITION_FOLLOWING &&
      (boxesOf(box).includes(next) || (next.value === "" && isMasked(box) === isMasked(next)));
    if (!opened && !advanced) return false;
    fields.push(next);
    filled = false;
    return true;
  };

  const check = (event: Event) => {
    if (!event.isTrusted) return;
    if (stopped || !follow()) {
      // Enter and Tab have done their work by now if their first event got through.
      stopped ||= event.type === "keydown" || !/^(Enter|Tab)$/.test(Reflect.get(lastKey ?? {}, "key"));
      return stopEvent(event);
    }
    if (!(event instanceof KeyboardEvent) || event.type !== "keydown") return;
    reacted ||= lastKey?.defaultPrevented ?? false;
    lastKey = event;
    const field = input();
    if (!field) return;
    if (event.key.length === 1 && !filled && field.maxLength === 1) field.select();
    const { value, selectionStart, selectionEnd } = field;
    place = { field, head: value.slice(0, selectionStart ?? undefined), tail: value.slice(selectionEnd ?? Infinity) };
  };

  const listening = new AbortController();
  let endLease = afterAwake(leaseMs, () => listening.abort());
  for (const type of KEY_EVENTS) addEventListener(type, check, { capture: true, signal: listening.signal });
  const changes = new MutationObserver(() => (reacted = true));
  if (widget) changes.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });

  /** Gives the page the time that a person's typing would: to move on from a full box, or for a mask to place the caret. */
  const keepPace = async (typed: string) => {
    const field = input();
    if (!field || place?.field !== field) return;
    if (field.value !== place.head + typed + place.tail) {
      if (!filled) await nextFrame(100);
      return;
    }
    if (filled || !isFull(field)) return;
    filled = true;
    const started = awakeNow();
    while (focused() === field && awakeNow() - started < ADVANCE_MS) await nextFrame(100);
    const row = field.maxLength === 1 ? boxesOf(field) : [];
    if (focused() === field) row[row.indexOf(field) + 1]?.focus();
  };

  present = {
    fields,
    async afterKey(typed, goesOn) {
      if (goesOn && !stopped) await keepPace(typed);
      endLease();
      endLease = afterAwake(leaseMs, () => listening.abort());
      return { held: follow(), stopped, fields: fields.length };
    },
    end() {
      endLease();
      listening.abort();
      changes.disconnect();
      const keyTaken = lastKey?.defaultPrevented ?? true;
      return { stopped, keyTaken, reacted: reacted || keyTaken };
    },
  };
}

/** @param goesOn Whether more keys follow. */
export function afterKey(typed: string, goesOn: boolean) {
  return present?.afterKey(typed, goesOn);
}

export function endGuard() {
  return present?.end();
}

export function guardedField(index: number) {
  return present?.fields[index];
}
