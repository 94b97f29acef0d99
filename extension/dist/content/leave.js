// Generated from extension/src by `npm run build`. Do not edit.
"use strict";
(() => {
  // src/page/own-world/events.ts
  var LEAVE_EVENT = "tabrelay-leave";

  // src/page/content/leave.ts
  dispatchEvent(new Event(LEAVE_EVENT));
})();
