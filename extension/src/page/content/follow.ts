// Tells the worker of two things in a session's tab: that it has had input, and what is in its secret fields. It is a
// content script, as the person also types where the debugger is not attached.

import { LEAVE_EVENT } from "../own-world/events.ts";
import { isCardNumber, isMasked } from "../view/text.ts";

export type News = { inputAt: number } | { password: string } | { card: string };

declare global {
  var tabrelayIsFollowing: boolean | undefined;
}

/** A shorter value is one box of a code, or is still being typed. As a secret, it would mask ordinary values. */
const SHORTEST = 3;
const SHORTEST_UNFINISHED = 6;
const SHORTEST_CARD = 12;
const LONGEST = 256;
const INPUT_REST_MS = 200;

function follow() {
  const left = new AbortController();
  const on = (types: string[], listener: (event: Event) => unknown) =>
    types.forEach((type) => addEventListener(type, listener, { capture: true, signal: left.signal }));
  const tell = (news: News) => {
    // The id goes when the extension is reloaded.
    if (chrome.runtime?.id) chrome.runtime.sendMessage(news).catch(() => undefined);
  };
  const told = new WeakMap<Element, string>();
  const look = (field: unknown, shortest: number) => {
    if (!(field instanceof HTMLInputElement)) return;
    const { value } = field;
    // This is asked first, so that a password is known as one before a "show" button makes its field plain.
    if (!isMasked(field) || value.length < shortest || value.length > LONGEST || told.get(field) === value) return;
    if (isCardNumber(field) && value.replace(/\D/g, "").length < SHORTEST_CARD) return;
    told.set(field, value);
    tell(isCardNumber(field) ? { card: value } : { password: value });
  };
  const lookAtAll = () => document.querySelectorAll("input").forEach((field) => look(field, SHORTEST));

  let toldOfInputAt = 0;
  on(["pointerdown", "keydown", "beforeinput"], ({ isTrusted, timeStamp }) => {
    if (!isTrusted || Date.now() - toldOfInputAt < INPUT_REST_MS) return;
    toldOfInputAt = Date.now();
    tell({ inputAt: Date.now() - (performance.now() - timeStamp) });
  });
  on(["input"], (event) => {
    const [field] = event.composedPath();
    // A page sends a short code as soon as its last digit is there.
    look(field, field instanceof HTMLInputElement && /^\d{4,}$/.test(field.value) ? SHORTEST : SHORTEST_UNFINISHED);
  });
  on(["change", "focusout"], (event) => look(event.composedPath()[0], SHORTEST));
  on(
    ["keydown"],
    (event) => event instanceof KeyboardEvent && event.key === "Enter" && look(event.composedPath()[0], SHORTEST),
  );
  // A script fills a field with no event.
  on(["DOMContentLoaded", "click", "submit", "formdata"], lookAtAll);
  on([LEAVE_EVENT], () => {
    left.abort();
    globalThis.tabrelayIsFollowing = false;
  });
  lookAtAll();
}

if (!globalThis.tabrelayIsFollowing) follow();
globalThis.tabrelayIsFollowing = true;
