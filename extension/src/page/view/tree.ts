// The document as it is drawn: shadow roots stand in for their hosts' children, and slots hold what is
// assigned to them. It also keeps what only the debugger can see, once `driver/survey.ts` has told it.

const PLAIN_HOSTS = /^(article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$/;
const CHILDLESS = new Set(["input", "iframe", "frame", "video", "audio", "textarea", "progress", "meter", "noscript"]);
/** `content-visibility` does nothing to these. */
const UNCONTAINED = new Set(["inline", "contents", "table-row"]);
/** On a page with no more possible hosts than this, each is checked for a closed root. */
const FEW_HOSTS = 300;
const MOST_SUSPECTS = 2000;
const MOST_SURVEYED = 300_000;

const closed: WeakMap<Element, ShadowRoot> = new WeakMap();
let closedList: WeakRef<ShadowRoot>[] = [];
/** How each looked when it was last checked for a closed root. */
const checked: WeakMap<Element, string> = new WeakMap();
let listening: WeakSet<EventTarget> = new WeakSet();
let listenerNodes: Map<number, WeakRef<Node>> = new Map();
export const frameIds: WeakMap<Node, string> = new WeakMap();
let memos: Map<unknown, unknown> | undefined;

/** Runs synchronous work during which the page does not change, so that `memo` can share what it learns. */
export function pass<T>(work: () => T) {
  if (memos) return work();
  memos = new Map();
  try {
    return work();
  } finally {
    memos = undefined;
  }
}

export function memo<T>(key: unknown, make: () => T): T {
  if (!memos) return make();
  if (!memos.has(key)) memos.set(key, make());
  return memos.get(key) as T;
}

export function shadowOf(element: Element) {
  return element.shadowRoot ?? closed.get(element);
}

export function childrenOf(node: Node): Node[] {
  if (node instanceof HTMLSlotElement) {
    const assigned = node.assignedNodes();
    if (assigned.length) return assigned;
  }
  const children = [];
  const holder = (node instanceof Element && shadowOf(node)) || node;
  for (let child = holder.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

export function parentOf(node: Node): Element | undefined {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return undefined;
  const root = shadowOf(parent);
  if (!root) return parent;
  const slot = (node as Element).assignedSlot;
  return slot ?? [...root.querySelectorAll("slot")].find((one) => one.assignedNodes().includes(node)) ?? parent;
}

export function holds(outer: Node, inner: Node) {
  for (let node: Node | undefined = inner; node; node = parentOf(node)) if (node === outer) return true;
  return false;
}

export function isOnPage(node: Node) {
  return node.isConnected && node.ownerDocument === document;
}

/** Whether the node is drawn, be it off screen or covered. */
export function isShown(node: Node): boolean {
  const element = node instanceof Element ? node : parentOf(node);
  if (!element || !isOnPage(node)) return false;
  if (element !== node && !shownChildrenOf(element, getComputedStyle(element)).includes(node)) return false;
  if (element.checkVisibility({ visibilityProperty: true })) return true;
  const { display, visibility } = getComputedStyle(element);
  const boxless = display === "contents" || (display !== "none" && /^(option|optgroup)$/.test(element.localName));
  const parent = parentOf(element);
  return boxless && visibility === "visible" && parent !== undefined && isShown(parent);
}

/**
 * The children of an element that is drawn, without those that it folds away or keeps as a fallback.
 * @param display Its style's, if that has been read already.
 */
export function shownChildrenOf(element: Element, style: CSSStyleDeclaration, display = "") {
  const tag = element.localName;
  if (CHILDLESS.has(tag)) return [];
  const children = childrenOf(element);
  if (children.length && !UNCONTAINED.has(display) && style.contentVisibility === "hidden") return [];
  if (tag !== "details" || element.hasAttribute("open")) return children;
  return children.filter((child) => child.nodeName === "SUMMARY").slice(0, 1);
}

export function closedRoots() {
  closedList = closedList.filter((root) => root.deref());
  return closedList.flatMap((root) => root.deref() ?? []).filter(isOnPage);
}

export function focused() {
  let element = document.activeElement ?? undefined;
  for (let inner; element && (inner = shadowOf(element)?.activeElement);) element = inner;
  return element;
}

/**
 * The elements that may have a closed shadow root, and have not been checked as they are now. A large page
 * has too many to check all, so there it is the custom elements, and those whose size their children do
 * not explain.
 */
export function suspectedHosts() {
  const hosts: Element[] = [];
  const roots: (Document | ShadowRoot)[] = [document];
  let left = MOST_SURVEYED;
  for (const root of roots) {
    const all = root.querySelectorAll("*");
    for (let at = 0; at < all.length && left-- > 0; at++) {
      const element = all[at] as Element;
      const inner = shadowOf(element);
      if (inner) roots.push(inner);
      else if (PLAIN_HOSTS.test(element.localName) || isCustom(element)) hosts.push(element);
    }
  }
  const suspects = [];
  for (const host of hosts) {
    const look = lookOf(host) || (hosts.length <= FEW_HOSTS ? "plain" : "");
    if (!look || checked.get(host) === look) continue;
    checked.set(host, look);
    if (suspects.push(host) === MOST_SUSPECTS) break;
  }
  return suspects;
}

function isCustom(element: Element) {
  return element instanceof HTMLElement && element.localName.includes("-");
}

/** Empty for an element with no sign of a closed root, else text that changes when one may have come. */
function lookOf(host: Element) {
  const first = host.firstElementChild;
  // A child that no slot takes has no style at all.
  const unexplained = first ? !first.checkVisibility() && !getComputedStyle(first).display : !host.textContent.trim();
  if (!unexplained && !isCustom(host)) return "";
  if (!host.checkVisibility({ contentVisibilityAuto: true }) && !isCustom(host) && !host.checkVisibility()) return "";
  const { width, height } = host.getBoundingClientRect();
  return height || isCustom(host) ? `${Math.round(width)} ${Math.round(height)} ${host.matches(":defined")}` : "";
}

export function learnClosedRoot(root: ShadowRoot) {
  if (closed.has(root.host)) return;
  closed.set(root.host, root);
  closedList.push(new WeakRef(root));
}

/**
 * Makes these the only nodes that listen for clicks, and gives the numbers that it does not know yet.
 * @param ids The debugger's numbers for them.
 */
export function keepListeners(ids: number[]) {
  const known = listenerNodes;
  [listening, listenerNodes] = [new WeakSet(), new Map()];
  return ids.filter((id) => {
    const node = known.get(id)?.deref();
    if (node) learnListener(id, node);
    return !node;
  });
}

export function learnListener(id: number, node: Node) {
  listening.add(node);
  listenerNodes.set(id, new WeakRef(node));
}

export const listens = (element: Element) => listening.has(element) || element.hasAttribute("onclick");
