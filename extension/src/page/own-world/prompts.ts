// The browser's own prompts, of which the debugger tells nothing. The functions that bring them up are wrapped, for as
// long as the tab is a session's. A page can forge what this says, so the worker takes only the kind of prompt from it.

import { LEAVE_EVENT, PROMPT_EVENT } from "./events.ts";
import { type Wrapper, isNative, isWrapped, runsScripts, wrap } from "./wrap.ts";

export type PromptKind =
  | "passkey"
  | "location"
  | "notifications"
  | "camera"
  | "screen"
  | "device"
  | "clipboard"
  | "payment"
  | "save"
  | "folder";

const WRAPPED = Symbol.for("tabrelay.prompts");

/** @param printQuestion What `print` asks first. */
export default function followPrompts(printQuestion: string) {
  if (Reflect.has(window, WRAPPED) || !runsScripts()) return;
  Object.defineProperty(window, WRAPPED, { configurable: true });
  const undo: (() => unknown)[] = [() => Reflect.deleteProperty(window, WRAPPED)];
  const wrapUntilLeft = (owner: object | undefined, name: string, wrapper: Wrapper) =>
    undo.push(wrap(owner, name, wrapper));
  addEventListener(LEAVE_EVENT, () => undo.forEach((step) => step()), { once: true });

  const query = navigator.permissions.query.bind(navigator.permissions);
  const tell = (detail: string) => void dispatchEvent(new CustomEvent(PROMPT_EVENT, { detail }));

  /**
   * Tells that a prompt may be up, and gives the function that tells of its end.
   * @param permission With an answer for this stored, the browser asks nothing.
   */
  function begin(kind: PromptKind, permission?: string) {
    const end = () => tell(`ends ${kind}`);
    tell(`begins ${kind}`);
    if (!permission) return end;
    const follow = (status: PermissionStatus) => (status.state === "prompt" ? (status.onchange = end) : end());
    query({ name: permission as PermissionName }).then(follow, end);
    return end;
  }

  /** For a function that gives a promise, which is settled once the prompt has been answered. */
  function follow(owner: string, names: string[], kind: PromptKind, permission?: string) {
    const holder: object | undefined = owner.split(".").reduce((outer, name) => Object(outer)[name], window);
    for (const name of names.filter((one) => isNative(holder, one))) {
      wrapUntilLeft(holder, name, (call, args) => {
        // A passkey that is only offered in a field's list of suggestions brings up no prompt.
        const { publicKey, mediation } = Object(args[0]);
        if (kind === "passkey" && (!publicKey || mediation === "conditional")) return call(args);
        const end = begin(kind, permission);
        return (call(args) as Promise<unknown>).finally(end);
      });
    }
  }

  follow("CredentialsContainer.prototype", ["get", "create"], "passkey");
  follow("Notification", ["requestPermission"], "notifications", "notifications");
  follow("PushManager.prototype", ["subscribe"], "notifications", "notifications");
  follow("MediaDevices.prototype", ["getUserMedia"], "camera", "microphone");
  follow("MediaDevices.prototype", ["getDisplayMedia"], "screen");
  for (const bus of ["Bluetooth", "USB", "HID", "Serial"])
    follow(`${bus}.prototype`, ["requestDevice", "requestPort"], "device");
  follow("Clipboard.prototype", ["read", "readText"], "clipboard", "clipboard-read");
  follow("PaymentRequest.prototype", ["show"], "payment");
  follow("window", ["showSaveFilePicker"], "save");
  follow("window", ["showDirectoryPicker"], "folder");
  for (const name of ["getCurrentPosition", "watchPosition"])
    wrapUntilLeft(Geolocation.prototype, name, (call, args) => (begin("location", "geolocation"), call(args)));

  // The print window stops a page until somebody closes it, and the debugger cannot. So `print` first asks a question,
  // which the debugger can answer. With no debugger there, the person sees it, and can still print.
  const ask = confirm.bind(window);
  const askBeforePrinting = (view: Window) => {
    if (!isWrapped(view, "print"))
      wrapUntilLeft(view, "print", (print, args) => void (ask(printQuestion) && print(args)));
  };
  askBeforePrinting(window);
  // Pages often print from a window that they open, before the debugger can reach it.
  wrapUntilLeft(window, "open", (open, args) => {
    const view = open(args) as Window | null;
    try {
      if (view) askBeforePrinting(view);
    } catch {
      // It shows another site.
    }
    return view;
  });
}
