(function () {
// Generated from extension/src by `npm run build`. Do not edit.
"use strict";
let tabrelayEntry;

// src/page/own-world/value.ts
function describeValue(root, limit) {
  const ancestors = [];
  let budget = limit;
  const plain = (value) => {
    if (budget-- < 0) return "\u2026";
    if (typeof value === "bigint") return `${value}n`;
    if (typeof value === "function") return `[function ${value.name}]`;
    if (typeof value === "symbol" || typeof value === "number" && !Number.isFinite(value)) return String(value);
    if (typeof value !== "object" || value === null) return value;
    if (ancestors.includes(value)) return "[circular]";
    if (Reflect.get(value, "window") === value) return "[window]";
    if (value instanceof Element)
      return new XMLSerializer().serializeToString(value).replace(/ xmlns="[^"]*"/, "").slice(0, 1e3);
    if (value instanceof Node) return value.textContent ?? value.nodeName;
    if (value instanceof Error || value instanceof RegExp) return String(value);
    if ("toJSON" in value && typeof value.toJSON === "function") return value.toJSON();
    ancestors.push(value);
    const copy2 = Symbol.iterator in value ? Array.from(value, plain) : Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plain(item)]));
    ancestors.pop();
    return copy2;
  };
  const copy = plain(root);
  return (typeof copy === "string" ? copy : JSON.stringify(copy)).slice(0, limit + 1);
}

// <stdin>
tabrelayEntry = describeValue;
return tabrelayEntry.apply(undefined, arguments);
})
