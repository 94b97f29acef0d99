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

// src/page/own-world/print.ts
var GUARDED = /* @__PURE__ */ Symbol.for("tabrelay.print");
function askBeforePrinting(question) {
  const ask = confirm.bind(window);
  const guard = (view) => {
    if (Reflect.get(view.print, GUARDED)) return;
    wrap(view, "print", (print, args) => void (ask(question) && print(args)));
    Object.defineProperty(view.print, GUARDED, { value: true });
  };
  if (Reflect.get(window.print, GUARDED)) return;
  guard(window);
  wrap(window, "open", (open, args) => {
    const view = open(args);
    try {
      if (view) guard(view);
    } catch {
    }
    return view;
  });
}

// <stdin>
tabrelayEntry = askBeforePrinting;
return tabrelayEntry.apply(undefined, arguments);
})
