// Generated from extension/src by `npm run build`. Do not edit.
"use strict";
(() => {
  // src/page/content/referrer-policy.ts
  fetch("data:,").catch(() => void 0);
})();
