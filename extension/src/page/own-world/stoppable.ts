// The page's half of stopping an agent's scripts. `driver/stoppable.ts` has made each of their waits and callbacks go
// through the functions here. What was waiting when a stop came never goes on, which no `catch` can undo. What begins
// later runs as usual, so a function that a script has put in the page's way still serves the page.

import { LEAVE_EVENT, STOP_EVENT } from "./events.ts";

export type Stoppable = ReturnType<typeof stoppable>;

/** @param key Names the symbol under which the functions are found on the window. */
export default function install(key: string) {
  const symbol = Symbol.for(key);
  if (!Reflect.has(window, symbol))
    Object.defineProperty(window, symbol, { configurable: true, value: stoppable(symbol) });
}

function stoppable(symbol: symbol) {
  /** The wrappers of the callbacks that were given since the last stop. A listener is removed by the same one. */
  let live = new WeakMap<object, unknown>();
  const never = () => new Promise<never>(() => undefined);
  const left = new AbortController();
  const stop = () => void (live = new WeakMap());
  const leave = () => (stop(), left.abort(), Reflect.deleteProperty(window, symbol));
  addEventListener(STOP_EVENT, stop, { signal: left.signal });
  addEventListener(LEAVE_EVENT, leave, { signal: left.signal });

  return {
    async wait(awaited: unknown) {
      const began = live;
      try {
        return await awaited;
      } finally {
        if (began !== live) await never();
      }
    },
    async *each(items: AsyncIterable<unknown>) {
      let began = live;
      try {
        for await (const item of items) {
          if (began !== live) await never();
          yield item;
          began = live;
        }
      } finally {
        if (began !== live) await never();
      }
    },
    later(callback: unknown) {
      if (typeof callback !== "function") return callback;
      const began = live;
      const apply = (_: unknown, self: unknown, args: unknown[]) =>
        began === live ? Reflect.apply(callback, self, args) : never();
      if (!live.has(callback)) live.set(callback, new Proxy(callback, { apply }));
      return live.get(callback);
    },
  };
}
