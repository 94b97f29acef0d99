// Tells the isolated world (`page/safeguards.ts`) of what no event of the DOM does: that a script begins a load which
// its document will not hear of, and that it writes to the clipboard.

import { guardClipboard } from "./clipboard.ts";
import {
  COPIED_EVENT,
  LEAVE_EVENT,
  OPENED_EVENT,
  OPENING_EVENT,
  SUBMITTING_EVENT,
  TRAVERSING_EVENT,
} from "./events.ts";
import { type Wrapper, isNative, runsScripts, wrap } from "./wrap.ts";

const WRAPPED = Symbol.for("tabrelay.announce");

export default function announce() {
  if (Reflect.has(window, WRAPPED) || !runsScripts()) return;
  Object.defineProperty(window, WRAPPED, { configurable: true });
  const isLetBe = (type: string, detail: string, at: EventTarget = window) =>
    dispatchEvent.call(at, new CustomEvent(type, { detail, cancelable: true, composed: true }));
  const copied = (formats: object) => void isLetBe(COPIED_EVENT, JSON.stringify(formats));
  const textsOf = async ([item]: ClipboardItem[]) => {
    const read = async (type: string) => [type, await (await item?.getType(type))?.text()];
    return Object.fromEntries(
      await Promise.all(item?.types.filter((type) => type.startsWith("text/")).map(read) ?? []),
    );
  };
  const mayOpen = (args: unknown[]) => isLetBe(OPENING_EVENT, JSON.stringify(args.map((one) => String(one ?? ""))));
  const opening: Wrapper = (open, args) => {
    // A page expects null of a window that may not be opened.
    let given: Window | null = null;
    const take = (event: Event) => (given = (event as UIEvent).view);
    addEventListener(OPENED_EVENT, take);
    const isLet = mayOpen(args);
    removeEventListener(OPENED_EVENT, take);
    if (!isLet) return given;
    // A site whose pop-ups are allowed needs no press. Unlike a tab, a pop-up can give the keyboard back (`windows.ts`).
    return open(navigator.userActivation.isActive ? args : [args[0], args[1], `${args[2] ?? ""},popup`]);
  };
  const traversing = (name: string, steps?: number) =>
    wrap(History.prototype, name, (go, args) => void (isLetBe(TRAVERSING_EVENT, String(steps ?? args[0])) && go(args)));
  const clipboard = globalThis.Clipboard?.prototype;
  const undo = [
    wrap(window, "open", opening),
    // In a handler's attribute, `open` is the document's, which opens a window if it has three arguments.
    wrap(Document.prototype, "open", (open, args, self) => (args.length > 2 ? opening(open, args, self) : open(args))),
    // The click of a link that is on no page never reaches the window.
    wrap(HTMLElement.prototype, "click", (click, args, link) => {
      const opens = link instanceof HTMLAnchorElement && !link.isConnected && link.target && !link.download;
      return void ((!opens || mayOpen([link.href, link.target, `noopener ${link.rel}`])) && click(args));
    }),
    wrap(HTMLFormElement.prototype, "submit", (submit, args, form) =>
      form instanceof HTMLFormElement && !isLetBe(SUBMITTING_EVENT, "", form) ? undefined : submit(args),
    ),
    traversing("back", -1),
    traversing("forward", 1),
    traversing("go"),
    isNative(clipboard, "writeText") &&
      wrap(clipboard, "writeText", (write, args) =>
        (write(args) as Promise<void>).then(() => copied({ "text/plain": String(args[0]) })),
      ),
    isNative(clipboard, "write") &&
      wrap(clipboard, "write", (write, args) =>
        (write(args) as Promise<void>).then(() =>
          textsOf([...(args[0] as ClipboardItem[])]).then(copied, () => copied({})),
        ),
      ),
    guardClipboard(),
    () => Reflect.deleteProperty(window, WRAPPED),
  ];
  addEventListener(LEAVE_EVENT, () => undo.forEach((step) => step && step()), { once: true });
}
