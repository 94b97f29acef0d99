// Other extensions' frames, such as a password manager's menu. The browser ends the debugger's hold on a tab that has
// one, so while an agent works there each is parked: sent to a blank page, and hidden. It is never read or driven.
//
// Managers take off any attribute or style that is put on their frames, so none is. This runs as a content script,
// since only those can look into a closed shadow root with no debugger.

/** Each parked frame, with when it was last sent to the blank page and what shows it again. */
type Parked = Map<HTMLIFrameElement, { sentAt: number; show: () => void }>;

/** Sending a frame again while it is on its way would only make it start over. */
const ON_ITS_WAY_MS = 300;

declare global {
  var tabrelayParked: Parked | undefined;
}

export function parkForeignFrames() {
  const parked: Parked = (globalThis.tabrelayParked ??= new Map());
  for (const frame of parked.keys()) if (!frame.isConnected) unpark(frame);
  for (const frame of framesIn(document)) {
    if (!frame.src.startsWith("chrome-extension://")) continue;
    const known = parked.get(frame);
    if (known && performance.now() - known.sentAt < ON_ITS_WAY_MS) continue;
    frame.contentWindow?.location.replace("about:blank");
    parked.set(frame, { sentAt: performance.now(), show: known?.show ?? hide(frame) });
  }
}

export function giveBackForeignFrames() {
  for (const frame of globalThis.tabrelayParked?.keys() ?? []) {
    unpark(frame);
    frame.contentWindow?.location.replace(frame.src);
  }
}

function unpark(frame: HTMLIFrameElement) {
  globalThis.tabrelayParked?.get(frame)?.show();
  globalThis.tabrelayParked?.delete(frame);
}

function* framesIn(root: Document | ShadowRoot): Generator<HTMLIFrameElement> {
  for (const element of root.querySelectorAll("*")) {
    if (element instanceof HTMLIFrameElement) yield element;
    else if (element instanceof HTMLElement) {
      const inner = chrome.dom.openOrClosedShadowRoot(element);
      if (inner) yield* framesIn(inner);
    }
  }
}

/** A menu lies over the next field or the button, and would take the presses meant for them even when it is blank. */
function hide(frame: HTMLIFrameElement) {
  const root = frame.getRootNode();
  const isExtensionsRoot =
    root instanceof ShadowRoot && root.mode === "closed" && !root.querySelector("input, textarea, select, slot");
  if (!isExtensionsRoot) {
    const hiding = frame.animate({ visibility: ["hidden", "hidden"] }, { fill: "both" });
    return () => hiding.cancel();
  }
  // From inside its root, this outranks even the host's own important styles.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(":host { display: none !important }");
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  return () => void (root.adoptedStyleSheets = root.adoptedStyleSheets.filter((one) => one !== sheet));
}
