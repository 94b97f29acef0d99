// Tells the worker of two things in a session's tab: what input it has had, and what is in its secret fields. It is a
// content script, as input also arrives while the debugger is not attached. It also answers the other worlds' questions
// about those two things.

import { cover, uncover } from "../covers.ts";
import {
  COVER_EVENT,
  UNCOVER_EVENT,
  CLIPBOARD_ANSWER_EVENT,
  CLIPBOARD_QUESTION_EVENT,
  COMPLETED_EVENT,
  LEAVE_EVENT,
  REVEALED_EVENT,
} from "../own-world/events.ts";
import { boxesOf, holdsSecret, inputsIn, isCardNumber } from "../view/secret-fields.ts";
import { isCustom } from "../view/tree.ts";

export type News =
  { inputAt: number } | { completed: string } | { password: string } | { card: string } | { asks: "isWithPerson" };

declare global {
  var tabrelayIsFollowing: boolean | undefined;
}

/** The start of a secret that is still being typed would mask ordinary values. */
const SHORTEST_UNFINISHED = 6;
const SHORTEST_CARD = 12;
const LONGEST = 256;
const TYPED_INTO = "input:not([type=checkbox], [type=radio], [type=submit], [type=button])";
const INPUT_REST_MS = 200;

const rootless = new WeakSet<Element>();

function follow() {
  const left = new AbortController();
  const on = (types: string[], listener: (event: Event) => unknown) =>
    types.forEach((type) => addEventListener(type, listener, { capture: true, signal: left.signal }));
  // The id goes when the extension is reloaded, and the tab is then the person's.
  const tell = async (news: News): Promise<unknown> =>
    !chrome.runtime?.id || chrome.runtime.sendMessage(news).catch(() => undefined);
  const told = new Map<HTMLInputElement, string>();
  const look = (field: unknown, { isUnfinished = false } = {}) => {
    if (!(field instanceof HTMLInputElement)) return;
    // Asking whether a field is masked makes the browser work out the page's styles, in the middle of its load.
    if (!field.value && field.type !== "password") return;
    // This is asked of an empty one too, so that a password is known as one before a "show" button makes it plain.
    if (!holdsSecret(field) || !field.value) return;
    const value = wholeValueOf(field);
    // A page sends a short code as soon as its last digit is there.
    const isWhole = !isUnfinished || value !== field.value || /^\d{4,}$/.test(value);
    if (value.length < (isWhole ? 1 : SHORTEST_UNFINISHED) || value.length > LONGEST || told.get(field) === value)
      return;
    if (isCardNumber(field) && value.replace(/\D/g, "").length < SHORTEST_CARD) return;
    told.set(field, value);
    void tell(isCardNumber(field) ? { card: value } : { password: value });
  };
  const lookAtAll = () =>
    inputsIn(document, rememberedRootOf).forEach((field) => field.matches(TYPED_INTO) && look(field));

  let toldOfInputAt = 0;
  on(["pointerdown", "keydown", "beforeinput"], ({ isTrusted, timeStamp }) => {
    if (!isTrusted || Date.now() - toldOfInputAt < INPUT_REST_MS) return;
    toldOfInputAt = Date.now();
    void tell({ inputAt: Date.now() - (performance.now() - timeStamp) });
  });
  on([COMPLETED_EVENT], (event) => {
    event.stopImmediatePropagation();
    if (event instanceof CustomEvent) void tell({ completed: String(event.detail).slice(0, LONGEST) });
  });
  on(["input"], (event) => look(fieldOf(event), { isUnfinished: true }));
  on(["change", "focusout"], (event) => look(fieldOf(event)));
  on(["keydown"], (event) => event instanceof KeyboardEvent && event.key === "Enter" && look(fieldOf(event)));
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
  on([COVER_EVENT], (event) => cover(inputsIn(document, rootOf)) && event.preventDefault());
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

/** What a secret field holds, or the whole row of boxes that it is one of. Empty while that row is not full. */
function wholeValueOf(field: HTMLInputElement) {
  const isCard = isCardNumber(field);
  const isPart = (box: HTMLInputElement) => !box.value || (isCard ? isCardNumber(box) : holdsSecret(box));
  const row = isCard || field.value.length === 1 ? boxesOf(field).filter(isPart) : [];
  if (row.length < 2) return field.value;
  return row.every(({ value }) => value) ? row.map(({ value }) => value).join("") : "";
}

function rootOf(host: Element) {
  return host instanceof HTMLElement ? (host.shadowRoot ?? chrome.dom?.openOrClosedShadowRoot(host)) : undefined;
}

/** Like `rootOf`, which is too slow to ask of every element at each click. Only a custom element gets its root late. */
function rememberedRootOf(host: Element) {
  if (rootless.has(host)) return host.shadowRoot;
  const root = rootOf(host);
  if (!root && !isCustom(host)) rootless.add(host);
  return root;
}

/** An event from inside a closed shadow root names only its host. */
function fieldOf(event: Event) {
  let [node] = event.composedPath();
  for (let inner; node instanceof Element && (inner = rootOf(node)?.activeElement);) node = inner;
  return node;
}

if (!globalThis.tabrelayIsFollowing) follow();
globalThis.tabrelayIsFollowing = true;
