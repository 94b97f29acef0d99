// Wrapping a function among the page's own scripts, so that the page gets the very same values as without.

export type Wrapper = (call: (args: unknown[]) => unknown, args: unknown[], self: unknown) => unknown;

/** Gives a function that takes the wrapper off again. */
export function wrap(owner: object | undefined, name: string, wrapper: Wrapper) {
  const original: unknown = owner && Reflect.get(owner, name);
  if (!owner || typeof original !== "function") return () => undefined;
  const wrapped = new Proxy(original, {
    apply: (_, self, args) => wrapper((given) => Reflect.apply(original, self, given), args, self),
  });
  Reflect.set(owner, name, wrapped);
  return () => void (Reflect.get(owner, name) === wrapped && Reflect.set(owner, name, original));
}

/**
 * Whether this is still the browser's own function. The promise that such a function gives is new and bare, so one
 * that follows it is the same to the page. A function of the page's may know its promise, or have added to it.
 */
export function isNative(owner: object | undefined, name: string) {
  const present: unknown = owner && Reflect.get(owner, name);
  return (
    typeof present === "function" &&
    Function.prototype.toString.call(present) === `function ${name}() { [native code] }`
  );
}

/** In a frame that may run no scripts there is nothing to follow, and each listener would put an error in its console. */
export function runsScripts() {
  return !matchMedia("(scripting: none)").matches;
}
