(function () {
// Generated from extension/src by `npm run build`. Do not edit.
"use strict";
let tabrelayEntry;

// src/page/own-world/follow.ts
function follow({ url, from, referrerPolicy, form }, where) {
  const rel = referrerPolicy === "no-referrer" ? "noreferrer" : "noopener";
  if (where === "stand-in" && URL.parse(from)?.origin === origin) history.replaceState(null, "", from);
  if (!form) return void (where === "stand-in" ? location.replace(url) : open(url, "_blank", `popup,${rel}`));
  const { fields, ...attributes } = form;
  const target = where === "stand-in" ? "_self" : "_blank";
  const sender = Object.assign(document.createElement("form"), attributes, { action: url, target, rel, hidden: true });
  const inputs = fields.map(
    ([name, value]) => Object.assign(document.createElement("input"), value === null ? { type: "file" } : { type: "hidden", value }, {
      name
    })
  );
  sender.append(...inputs);
  document.documentElement.append(sender);
  HTMLFormElement.prototype.submit.call(sender);
  if (where === "pop-up") Element.prototype.remove.call(sender);
}

// <stdin>
tabrelayEntry = follow;
return tabrelayEntry.apply(undefined, arguments);
})
