(function () {
// Generated from extension/src by `npm run build`. Do not edit.
"use strict";
let tabrelayEntry;

// src/page/own-world/events.ts
var LEAVE_EVENT = "tabrelay-leave";
var OPENING_EVENT = "tabrelay-opening";
var SUBMITTING_EVENT = "tabrelay-submitting";
var TRAVERSING_EVENT = "tabrelay-traversing";
var OPENED_EVENT = "tabrelay-opened";
var COPIED_EVENT = "tabrelay-copied";
var CLIPBOARD_QUESTION_EVENT = "tabrelay-clipboard-question";
var CLIPBOARD_ANSWER_EVENT = "tabrelay-clipboard-answer";

// src/page/own-world/wrap.ts
var LAYER = /* @__PURE__ */ Symbol.for("tabrelay.layer");
function layerOf(value) {
  return typeof value === "function" ? Reflect.get(value, LAYER) : void 0;
}
function wrap(owner, name, wrapper) {
  const inner = owner && Reflect.get(owner, name);
  if (!owner || typeof inner !== "function") return () => void 0;
  const layer = { inner, isOn: true };
  const wrapped = new Proxy(inner, {
    apply: (_, self, args) => layer.isOn ? wrapper((given) => Reflect.apply(inner, self, given), args, self) : Reflect.apply(inner, self, args),
    get: (_, key, receiver) => key === LAYER ? receiver === wrapped ? layer : void 0 : Reflect.get(inner, key)
  });
  Reflect.set(owner, name, wrapped);
  return () => {
    layer.isOn = false;
    for (let top = layerOf(Reflect.get(owner, name)); top && !top.isOn; top = layerOf(top.inner))
      Reflect.set(owner, name, top.inner);
  };
}
function isNative(owner, name) {
  let present = owner && Reflect.get(owner, name);
  for (let layer = layerOf(present); layer; layer = layerOf(present)) present = layer.inner;
  return typeof present === "function" && Function.prototype.toString.call(present) === `function ${name}() { [native code] }`;
}
function runsScripts() {
  return !matchMedia("(scripting: none)").matches;
}

// src/page/own-world/clipboard.ts
var REFUSAL = "An agent cannot read the person's clipboard. Press the keys for pasting instead.";
var PASTE_MS = 1e3;
function guardClipboard() {
  let pastedAt = -Infinity;
  const notePaste = ({ isTrusted }) => pastedAt = isTrusted ? -Infinity : performance.now();
  addEventListener("paste", notePaste, true);
  const reading = async (read, args) => {
    if (performance.now() - pastedAt < PASTE_MS) throw new DOMException(REFUSAL, "NotAllowedError");
    const { state } = await navigator.permissions.query({ name: "clipboard-read" });
    if (state === "granted" && !await isWithPerson()) throw new DOMException(REFUSAL, "NotAllowedError");
    return read(args);
  };
  const unwraps = ["read", "readText"].map((name) => wrap(globalThis.Clipboard?.prototype, name, reading));
  return () => {
    removeEventListener("paste", notePaste, true);
    for (const unwrap of unwraps) unwrap();
  };
}
function isWithPerson() {
  return new Promise((resolve) => {
    if (dispatchEvent(new Event(CLIPBOARD_QUESTION_EVENT, { cancelable: true }))) return resolve(false);
    addEventListener(CLIPBOARD_ANSWER_EVENT, (event) => resolve(Object(event).detail === true), { once: true });
  });
}

// src/page/own-world/announce.ts
var WRAPPED = /* @__PURE__ */ Symbol.for("tabrelay.announce");
function announce() {
  if (Reflect.has(window, WRAPPED) || !runsScripts()) return;
  Object.defineProperty(window, WRAPPED, { configurable: true });
  const isLetBe = (type, detail, at = window) => dispatchEvent.call(at, new CustomEvent(type, { detail, cancelable: true, composed: true }));
  const copied = (formats) => void isLetBe(COPIED_EVENT, JSON.stringify(formats));
  const textsOf = async ([item]) => {
    const read = async (type) => [type, await (await item?.getType(type))?.text()];
    return Object.fromEntries(
      await Promise.all(item?.types.filter((type) => type.startsWith("text/")).map(read) ?? [])
    );
  };
  const mayOpen = (args) => isLetBe(OPENING_EVENT, JSON.stringify(args.map((one) => String(one ?? ""))));
  const opening = (open, args) => {
    let given = null;
    const take = (event) => given = event.view;
    addEventListener(OPENED_EVENT, take);
    const isLet = mayOpen(args);
    removeEventListener(OPENED_EVENT, take);
    if (!isLet) return given;
    return open(navigator.userActivation.isActive ? args : [args[0], args[1], `${args[2] ?? ""},popup`]);
  };
  const traversing = (name, steps) => wrap(History.prototype, name, (go, args) => void (isLetBe(TRAVERSING_EVENT, String(steps ?? args[0])) && go(args)));
  const clipboard = globalThis.Clipboard?.prototype;
  const undo = [
    wrap(window, "open", opening),
    // In a handler's attribute, `open` is the document's, which opens a window if it has three arguments.
    wrap(Document.prototype, "open", (open, args, self) => args.length > 2 ? opening(open, args, self) : open(args)),
    // The click of a link that is on no page never reaches the window.
    wrap(HTMLElement.prototype, "click", (click, args, link) => {
      const opens = link instanceof HTMLAnchorElement && !link.isConnected && link.target && !link.download;
      return void ((!opens || mayOpen([link.href, link.target, `noopener ${link.rel}`])) && click(args));
    }),
    wrap(
      HTMLFormElement.prototype,
      "submit",
      (submit, args, form) => form instanceof HTMLFormElement && !isLetBe(SUBMITTING_EVENT, "", form) ? void 0 : submit(args)
    ),
    traversing("back", -1),
    traversing("forward", 1),
    traversing("go"),
    isNative(clipboard, "writeText") && wrap(
      clipboard,
      "writeText",
      (write, args) => write(args).then(() => copied({ "text/plain": String(args[0]) }))
    ),
    isNative(clipboard, "write") && wrap(
      clipboard,
      "write",
      (write, args) => write(args).then(
        () => textsOf([...args[0]]).then(copied, () => copied({}))
      )
    ),
    guardClipboard(),
    () => Reflect.deleteProperty(window, WRAPPED)
  ];
  addEventListener(LEAVE_EVENT, () => undo.forEach((step) => step && step()), { once: true });
}

// <stdin>
tabrelayEntry = announce;
return tabrelayEntry.apply(undefined, arguments);
})
