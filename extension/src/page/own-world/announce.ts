// Tells the isolated world (`page/safeguards.ts`) of the two things that no event of the DOM does: that a script opens a
// window, and that it writes to the clipboard.

import { guardClipboard } from "./clipboard.ts";
import { COPIED_EVENT, LEAVE_EVENT, OPENING_EVENT } from "./events.ts";
import { type Wrapper, isNative, runsScripts, wrap } from "./wrap.ts";

const WRAPPED = Symbol.for("tabrelay.announce");

export default function announce() {
  if (Reflect.has(window, WRAPPED) || !runsScripts()) return;
  Object.defineProperty(window, WRAPPED, { configurable: true });
  const isLetBe = (type: string, detail: string) => dispatchEvent(new CustomEvent(type, { detail, cancelable: true }));
  const copied = (formats: object) => void isLetBe(COPIED_EVENT, JSON.stringify(formats));
  const textsOf = async ([item]: ClipboardItem[]) => {
    const read = async (type: string) => [type, await (await item?.getType(type))?.text()];
    return Object.fromEntries(
      await Promise.all(item?.types.filter((type) => type.startsWith("text/")).map(read) ?? []),
    );
  };
  // A page expects null of a window that may not be opened.
  const opening: Wrapper = (open, args) => (isLetBe(OPENING_EVENT, String(args[0] ?? "")) ? open(args) : null);
  const clipboard = globalThis.Clipboard?.prototype;
  const undo = [
    wrap(window, "open", opening),
    // In a handler's attribute, `open` is the document's, which opens a window if it has three arguments.
    wrap(Document.prototype, "open", (open, args, self) => (args.length > 2 ? opening(open, args, self) : open(args))),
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
