// Answers a page's questions about where it is, while its tab emulates a place.

import { wrap } from "./wrap.ts";

/**
 * Answers the page's questions about where it is. The debugger's own way needs the person to grant the site
 * their real place first.
 * @param place With none, the browser answers again.
 */
export default function pretendPlace(place: { latitude: number; longitude: number } | null) {
  const key = Symbol.for("tabrelay.place");
  const update: ((next: typeof place) => void) | undefined = Reflect.get(globalThis, key);
  if (update) return update(place);
  if (!place) return;
  const watches: Map<unknown, unknown> = new Map();
  let lastWatch = 1e6;
  const tell = (callback: unknown) => {
    const unknown = { altitude: null, altitudeAccuracy: null, heading: null, speed: null };
    setTimeout(callback as PositionCallback, 0, {
      coords: { ...place, accuracy: 10, ...unknown },
      timestamp: Date.now(),
    });
  };
  const replace = (owner: object, name: string, instead: (args: unknown[], real: () => unknown) => unknown) =>
    wrap(owner, name, (call, args) => (place ? instead(args, () => call(args)) : call(args)));
  replace(Geolocation.prototype, "getCurrentPosition", ([callback]) => tell(callback));
  replace(Geolocation.prototype, "watchPosition", ([callback]) => {
    watches.set(++lastWatch, callback);
    tell(callback);
    return lastWatch;
  });
  replace(Geolocation.prototype, "clearWatch", ([id], real) => void (watches.delete(id) || real()));
  replace(Permissions.prototype, "query", async ([wanted], real) => {
    const status = await real();
    return Object(wanted).name === "geolocation"
      ? Object.defineProperty(status, "state", { value: "granted" })
      : status;
  });
  Object.defineProperty(globalThis, key, {
    value(next: typeof place | null) {
      place = next;
      if (place) watches.forEach(tell);
      else watches.clear();
    },
  });
}
