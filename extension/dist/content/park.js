// Generated from extension/src by `npm run build`. Do not edit.
"use strict";
(() => {
  // src/page/foreign-frames.ts
  var ON_ITS_WAY_MS = 300;
  function parkForeignFrames() {
    const parked = globalThis.tabrelayParked ??= /* @__PURE__ */ new Map();
    for (const frame of parked.keys()) if (!frame.isConnected) unpark(frame);
    for (const frame of framesIn(document)) {
      if (!frame.src.startsWith("chrome-extension://")) continue;
      const known = parked.get(frame);
      if (known && performance.now() - known.sentAt < ON_ITS_WAY_MS) continue;
      frame.contentWindow?.location.replace("about:blank");
      parked.set(frame, { sentAt: performance.now(), show: known?.show ?? hide(frame) });
    }
  }
  function unpark(frame) {
    globalThis.tabrelayParked?.get(frame)?.show();
    globalThis.tabrelayParked?.delete(frame);
  }
  function* framesIn(root) {
    for (const element of root.querySelectorAll("*")) {
      if (element instanceof HTMLIFrameElement) yield element;
      else if (element instanceof HTMLElement) {
        const inner = chrome.dom.openOrClosedShadowRoot(element);
        if (inner) yield* framesIn(inner);
      }
    }
  }
  function hide(frame) {
    const root = frame.getRootNode();
    const isExtensionsRoot = root instanceof ShadowRoot && root.mode === "closed" && !root.querySelector("input, textarea, select, slot");
    if (!isExtensionsRoot) {
      const hiding = frame.animate({ visibility: ["hidden", "hidden"] }, { fill: "both" });
      return () => hiding.cancel();
    }
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(":host { display: none !important }");
    root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
    return () => void (root.adoptedStyleSheets = root.adoptedStyleSheets.filter((one) => one !== sheet));
  }

  // src/page/content/park.ts
  parkForeignFrames();
})();
