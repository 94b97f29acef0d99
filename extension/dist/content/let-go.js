// Generated from extension/src by `npm run build`. Do not edit.
"use strict";
(() => {
  // src/page/foreign-frames.ts
  function giveBackForeignFrames() {
    for (const frame of globalThis.tabrelayParked?.keys() ?? []) {
      unpark(frame);
      frame.contentWindow?.location.replace(frame.src);
    }
  }
  function unpark(frame) {
    globalThis.tabrelayParked?.get(frame)?.show();
    globalThis.tabrelayParked?.delete(frame);
  }

  // src/page/own-world/events.ts
  var LET_GO_EVENT = "tabrelay-let-go";

  // src/page/content/let-go.ts
  dispatchEvent(new Event(LET_GO_EVENT));
  giveBackForeignFrames();
})();
