(function () {
// Generated from extension/src by `npm run build`. Do not edit.
"use strict";
let tabrelayEntry;

// src/page/own-world/hand-over.ts
function handOver(node, name) {
  const key = Symbol.for(name);
  const take = () => {
    Reflect.deleteProperty(globalThis, key);
    return node.nodeType === node.TEXT_NODE ? node.parentElement ?? node : node;
  };
  Reflect.defineProperty(globalThis, key, { value: take, configurable: true });
}

// <stdin>
tabrelayEntry = handOver;
return tabrelayEntry.apply(undefined, arguments);
})
