(function () {
// Generated from extension/src by `npm run build`. Do not edit.
"use strict";
let tabrelayEntry;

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

// src/page/own-world/clipboard.ts
var REFUSAL = "An agent cannot read the person's clipboard. Press the keys for pasting instead.";
var GUARD = /* @__PURE__ */ Symbol.for("tabrelay.clipboard");
function guardClipboard() {
  const reading = async (read, args) => {
    const { state } = await navigator.permissions.query({ name: "clipboard-read" });
    if (state === "granted") throw new DOMException(REFUSAL, "NotAllowedError");
    return read(args);
  };
  const unwraps = ["read", "readText"].map((name) => wrap(globalThis.Clipboard?.prototype, name, reading));
  return () => unwraps.forEach((unwrap) => unwrap());
}
function guardForScript(isOn) {
  Reflect.get(window, GUARD)?.();
  Reflect.deleteProperty(window, GUARD);
  if (isOn) Object.defineProperty(window, GUARD, { configurable: true, value: guardClipboard() });
}

// <stdin>
tabrelayEntry = guardForScript;
return tabrelayEntry.apply(undefined, arguments);
})
