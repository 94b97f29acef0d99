// Wrapping a function among the page's own scripts, so that the page gets the very same values as without.

export type Wrapper = (call: (args: unknown[]) => unknown, args: unknown[], self: unknown) => unknown;

interface Layer {
  inner: unknown;
  isOn: boolean;
}

/** Several of tabrelay's scripts may wrap one function, and they come off in any order. */
const LAYER = Symbol.for("tabrelay.layer");

function layerOf(value: unknown): Layer | undefined {
  return typeof value === "function" ? Reflect.get(value, LAYER) : undefined;
}

/** Gives a function that takes the wrapper off again. One that the page has wrapped in turn stays, and does nothing. */
export function wrap(owner: object | undefined, name: string, wrapper: Wrapper) {
  const inner: unknown = owner && Reflect.get(owner, name);
  if (!owner || typeof inner !== "function") return () => undefined;
  const layer = { inner, isOn: true };
  const wrapped: unknown = new Proxy(inner, {
    apply: (_, self, args) =>
      layer.isOn ? wrapper((given) => Reflect.apply(inner, self, given), args, self) : Reflect.apply(inner, self, args),
    get: (_, key, receiver) => (key === LAYER ? (receiver === wrapped ? layer : undefined) : Reflect.get(inner, key)),
  });
  Reflect.set(owner, name, wrapped);
  return () => {
    layer.isOn = false;
    for (let top = layerOf(Reflect.get(owner, name)); top && !top.isOn; top = layerOf(top.inner))
      Reflect.set(owner, name, top.inner);
  };
}

export function isWrapped(owner: object, name: string) {
  return layerOf(Reflect.get(owner, name))?.isOn ?? false;
}

/**
 * Whether this is still the browser's own function, under any wrappers of tabrelay's. The promise that such a function
 * gives is new and bare, so one that follows it is the same to the page. A function of the page's may know its promise,
 * or have added to it.
 */
export function isNative(owner: object | undefined, name: string) {
  let present: unknown = owner && Reflect.get(owner, name);
  for (let layer = layerOf(present); layer; layer = layerOf(present)) present = layer.inner;
  return (
    typeof present === "function" &&
    Function.prototype.toString.call(present) === `function ${name}() { [native code] }`
  );
}

/** In a frame that may run no scripts there is nothing to follow, and each listener would put an error in its console. */
export function runsScripts() {
  return !matchMedia("(scripting: none)").matches;
}
