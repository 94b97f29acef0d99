(function () {
// Generated from extension/src by `npm run build`. Do not edit.
"use strict";
let tabrelayEntry;

// src/page/own-world/events.ts
var PROMPT_EVENT = "tabrelay-prompt";
var LEAVE_EVENT = "tabrelay-leave";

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
function isWrapped(owner, name) {
  return layerOf(Reflect.get(owner, name))?.isOn ?? false;
}
function isNative(owner, name) {
  let present = owner && Reflect.get(owner, name);
  for (let layer = layerOf(present); layer; layer = layerOf(present)) present = layer.inner;
  return typeof present === "function" && Function.prototype.toString.call(present) === `function ${name}() { [native code] }`;
}
function runsScripts() {
  return !matchMedia("(scripting: none)").matches;
}

// src/page/own-world/prompts.ts
var WRAPPED = /* @__PURE__ */ Symbol.for("tabrelay.prompts");
function followPrompts(printQuestion) {
  if (Reflect.has(window, WRAPPED) || !runsScripts()) return;
  Object.defineProperty(window, WRAPPED, { configurable: true });
  const undo = [() => Reflect.deleteProperty(window, WRAPPED)];
  const wrapUntilLeft = (owner, name, wrapper) => undo.push(wrap(owner, name, wrapper));
  addEventListener(LEAVE_EVENT, () => undo.forEach((step) => step()), { once: true });
  const query = navigator.permissions.query.bind(navigator.permissions);
  const tell = (detail) => void dispatchEvent(new CustomEvent(PROMPT_EVENT, { detail }));
  function begin(kind, permission) {
    const end = () => tell(`ends ${kind}`);
    tell(`begins ${kind}`);
    if (!permission) return end;
    const follow2 = (status) => status.state === "prompt" ? status.onchange = end : end();
    query({ name: permission }).then(follow2, end);
    return end;
  }
  function follow(owner, names, kind, permission) {
    const holder = owner.split(".").reduce((outer, name) => Object(outer)[name], window);
    for (const name of names.filter((one) => isNative(holder, one))) {
      wrapUntilLeft(holder, name, (call, args) => {
        const { publicKey, mediation } = Object(args[0]);
        if (kind === "passkey" && (!publicKey || mediation === "conditional")) return call(args);
        const end = begin(kind, permission);
        return call(args).finally(end);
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
  const ask = confirm.bind(window);
  const askBeforePrinting = (view) => {
    if (!isWrapped(view, "print"))
      wrapUntilLeft(view, "print", (print, args) => void (ask(printQuestion) && print(args)));
  };
  askBeforePrinting(window);
  wrapUntilLeft(window, "open", (open, args) => {
    const view = open(args);
    try {
      if (view) askBeforePrinting(view);
    } catch {
    }
    return view;
  });
}

// <stdin>
tabrelayEntry = followPrompts;
return tabrelayEntry.apply(undefined, arguments);
})
