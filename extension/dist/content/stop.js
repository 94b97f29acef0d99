// Generated from extension/src by `npm run build`. Do not edit.
"use strict";
(() => {
  // src/page/own-world/events.ts
  var STOP_EVENT = "tabrelay-stop";

  // src/page/content/stop.ts
  dispatchEvent(new Event(STOP_EVENT));
})();
