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

// src/page/own-world/place.ts
function pretendPlace(place) {
  const key = /* @__PURE__ */ Symbol.for("tabrelay.place");
  const update = Reflect.get(globalThis, key);
  if (update) return update(place);
  if (!place) return;
  const watches = /* @__PURE__ */ new Map();
  let lastWatch = 1e6;
  const tell = (callback) => {
    const unknown = { altitude: null, altitudeAccuracy: null, heading: null, speed: null };
    setTimeout(callback, 0, {
      coords: { ...place, accuracy: 10, ...unknown },
      timestamp: Date.now()
    });
  };
  const replace = (owner, name, instead) => wrap(owner, name, (call, args) => place ? instead(args, () => call(args)) : call(args));
  replace(Geolocation.prototype, "getCurrentPosition", ([callback]) => tell(callback));
  replace(Geolocation.prototype, "watchPosition", ([callback]) => {
    watches.set(++lastWatch, callback);
    tell(callback);
    return lastWatch;
  });
  replace(Geolocation.prototype, "clearWatch", ([id], real) => void (watches.delete(id) || real()));
  replace(Permissions.prototype, "query", async ([wanted], real) => {
    const status = await real();
    return Object(wanted).name === "geolocation" ? Object.defineProperty(status, "state", { value: "granted" }) : status;
  });
  Object.defineProperty(globalThis, key, {
    value(next) {
      place = next;
      if (place) watches.forEach(tell);
      else watches.clear();
    }
  });
}

// <stdin>
tabrelayEntry = pretendPlace;
return tabrelayEntry.apply(undefined, arguments);
})
