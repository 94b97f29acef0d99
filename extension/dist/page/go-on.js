(function () {
// Generated from extension/src by `npm run build`. Do not edit.
"use strict";
let tabrelayEntry;

// src/page/go-on.ts
function goOn({ url, replaces, rel = "", referrerPolicy = "" }) {
  if (replaces) location.replace(url);
  else Object.assign(document.createElement("a"), { href: url, rel, referrerPolicy, target: "_self" }).click();
}

// <stdin>
tabrelayEntry = goOn;
return tabrelayEntry.apply(undefined, arguments);
})
