(function () {
// Generated from extension/src by `npm run build`. Do not edit.
"use strict";
let tabrelayEntry;

// src/page/own-world/wrap.ts
function wrap(owner, name, wrapper) {
  const original = owner && Reflect.get(owner, name);
  if (!owner || typeof original !== "function") return () => void 0;
  const wrapped = new Proxy(original, {
    apply: (_, self, args) => wrapper((given) => Reflect.apply(original, self, given), args, self)
  });
  Reflect.set(owner, name, wrapped);
  return () => void (Reflect.get(owner, name) === wrapped && Reflect.set(owner, name, original));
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
