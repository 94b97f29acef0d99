// Tells the worker of two things in a session's tab: that it has had input, and what is in its secret fields. It is a
// content script, as the person also types where the debugger is not attached. It also answers the other worlds'
// questions about those two things.

import { cover, uncover } from "../covers.ts";
import {
  COVER_EVENT,
  UNCOVER_EVENT,
  CLIPBOARD_ANSWER_EVENT,
  CLIPBOARD_QUESTION_EVENT,
  LEAVE_EVENT,
  REVEALED_EVENT,
} from "../own-world/events.ts";
import { holdsSecret, isCardNumber } from "../view/text.ts";

export type News = { inputAt: number } | { password: string } | { card: string } | { asks: "isWithPerson" };

declare global {
  var tabrelayIsFollowing: boolean | undefined;
}

/** A shorter value is one box of a code, or is still being typed. As a secret, it would mask ordinary values. */
const SHORTEST = 3;
const SHORTEST_UNFINISHED = 6;
const SHORTEST_CARD = 12;
const LONGEST = 256;
const TYPED_INTO = "input:not([type=checkbox], [type=radio], [type=submit], [type=button])";
const INPUT_REST_MS = 200;

function follow() {
  const left = new AbortController();
  const on = (types: string[], listener: (event: Event) => unknown) =>
    types.forEach((type) => addEventListener(type, listener, { capture: true, signal: left.signal }));
  // The id goes when the extension is reloaded, and the tab is then the person's.
  const tell = async (news: News): Promise<unknown> =>
    !chrome.runtime?.id || chrome.runtime.sendMessage(news).catch(() => undefined);
  const told = new Map<HTMLInputElement, string>();
  const look = (field: unknown, shortest: number) => {
    if (!(field instanceof HTMLInputElement)) return;
    const { value } = field;
    // Asking whether a field is masked makes the browser work out the page's styles, in the middle of its load.
    if (value.length < shortest && field.type !== "password") return;
    // This is asked first, so that a password is known as one before a "show" button makes its field plain.
    if (!holdsSecret(field) || value.length < shortest || value.length > LONGEST || told.get(field) === value) return;
    if (isCardNumber(field) && value.replace(/\D/g, "").length < SHORTEST_CARD) return;
    told.set(field, value);
    void tell(isCardNumber(field) ? { card: value } : { password: value });
  };
  const lookAtAll = () => document.querySelectorAll(TYPED_INTO).forEach((field) => look(field, SHORTEST));

  let toldOfInputAt = 0;
  on(["pointerdown", "keydown", "beforeinput"], ({ isTrusted, timeStamp }) => {
    if (!isTrusted || Date.now() - toldOfInputAt < INPUT_REST_MS) return;
    toldOfInputAt = Date.now();
    void tell({ inputAt: Date.now() - (performance.now() - timeStamp) });
  });
  on(["input"], (event) => {
    const field = fieldOf(event);
    // A page sends a short code as soon as its last digit is there.
    look(field, field instanceof HTMLInputElement && /^\d{4,}$/.test(field.value) ? SHORTEST : SHORTEST_UNFINISHED);
  });
  on(["change", "focusout"], (event) => look(fieldOf(event), SHORTEST));
  on(["keydown"], (event) => event instanceof KeyboardEvent && event.key === "Enter" && look(fieldOf(event), SHORTEST));
  // A script fills a field with no event.
  on(["DOMContentLoaded", "click", "submit", "formdata"], lookAtAll);
  on([REVEALED_EVENT], (event) => {
    event.stopImmediatePropagation();
    const [field] = event.composedPath();
    if (!(field instanceof HTMLInputElement)) return;
    // Some pages show a password by putting a plain field in the place of its own.
    const standsIn = [...told].some(([other, value]) => value === field.value && !other.checkVisibility());
    if (standsIn || holdsSecret(field)) event.preventDefault();
  });
  on([COVER_EVENT], (event) => cover([...told.keys()]) && event.preventDefault());
  on([UNCOVER_EVENT], uncover);
  on([CLIPBOARD_QUESTION_EVENT], async (event) => {
    event.preventDefault();
    dispatchEvent(new CustomEvent(CLIPBOARD_ANSWER_EVENT, { detail: await tell({ asks: "isWithPerson" }) }));
  });
  on([LEAVE_EVENT], () => {
    left.abort();
    globalThis.tabrelayIsFollowing = false;
  });
  lookAtAll();
}

/** An event from inside a closed shadow root names only its host. */
function fieldOf(event: Event) {
  let [node] = event.composedPath();
  for (let inner; node instanceof HTMLElement && (inner = chrome.dom?.openOrClosedShadowRoot(node)?.activeElement);)
    node = inner;
  return node;
}

if (!globalThis.tabrelayIsFollowing) follow();
globalThis.tabrelayIsFollowing = true;
