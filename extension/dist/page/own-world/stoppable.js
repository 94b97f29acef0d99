(function () {
// Generated from extension/src by `npm run build`. Do not edit.
"use strict";
let tabrelayEntry;

// src/page/own-world/events.ts
var STOP_EVENT = "tabrelay-stop";
var LEAVE_EVENT = "tabrelay-leave";

// src/page/own-world/stoppable.ts
function install(key) {
  const symbol = Symbol.for(key);
  if (!Reflect.has(window, symbol))
    Object.defineProperty(window, symbol, { configurable: true, value: stoppable(symbol) });
}
function stoppable(symbol) {
  let live = /* @__PURE__ */ new WeakMap();
  const never = () => new Promise(() => void 0);
  const left = new AbortController();
  const stop = () => void (live = /* @__PURE__ */ new WeakMap());
  const leave = () => (stop(), left.abort(), Reflect.deleteProperty(window, symbol));
  addEventListener(STOP_EVENT, stop, { signal: left.signal });
  addEventListener(LEAVE_EVENT, leave, { signal: left.signal });
  return {
    async wait(awaited) {
      const began = live;
      try {
        return await awaited;
      } finally {
        if (began !== live) await never();
      }
    },
    async *each(items) {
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
    later(callback) {
      if (typeof callback !== "function") return callback;
      const began = live;
      const apply = (_, self, args) => began === live ? Reflect.apply(callback, self, args) : never();
      if (!live.has(callback)) live.set(callback, new Proxy(callback, { apply }));
      return live.get(callback);
    }
  };
}

// <stdin>
tabrelayEntry = install;
return tabrelayEntry.apply(undefined, arguments);
})
