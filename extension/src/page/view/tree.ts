// The document as it is drawn: shadow roots stand in for their hosts' children, and slots hold what is
// assigned to them. It also keeps what only the debugger can see, once `driver/survey.ts` has told it.

/** `states` holds values by the names of ARIA's attributes, without `aria-`. */
export type Internals = { role: string; states: Record<string, string> };

/** Leaves out the commonest elements that can have no shadow root, which the browser does much faster than a script. */
export const MAY_BE_HOST = ":not(a, td, tr, li, input, option, img, b, i, svg, path)";

const closed: WeakMap<Element, ShadowRoot> = new WeakMap();
let closedList: WeakRef<ShadowRoot>[] = [];
let listening: WeakSet<EventTarget> = new WeakSet();
let listenerNodes: Map<number, WeakRef<Node>> = new Map();
/** What custom elements have told the browser of themselves through `ElementInternals`. */
export const internals: WeakMap<Element, Internals> = new WeakMap();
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
  let value = memos.get(key);
  if (value === undefined && !memos.has(key)) memos.set(key, (value = make()));
  return value as T;
}

export function shadowOf(element: Element) {
  return element.shadowRoot ?? closed.get(element);
}

/** Like `querySelectorAll`, and also among what is assigned to the slots in an element. */
export function allIn(element: Element, selector: string): Element[] {
  return [...element.querySelectorAll(`${selector}, slot`)].flatMap((one) =>
    one instanceof HTMLSlotElement
      ? one.assignedElements({ flatten: true }).flatMap((own) => (own.matches(selector) ? own : allIn(own, selector)))
      : one,
  );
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

export function closedRoots() {
  closedList = closedList.filter((root) => root.deref());
  return closedList.flatMap((root) => root.deref() ?? []).filter(isOnPage);
}

export function focused() {
  let element = document.activeElement ?? undefined;
  for (let inner; element && (inner = shadowOf(element)?.activeElement);) element = inner;
  return element;
}

export function isCustom(element: Element) {
  return element instanceof HTMLElement && element.localName.includes("-");
}

export function learnClosedRoot(root: ShadowRoot) {
  if (closed.has(root.host)) return;
  closed.set(root.host, root);
  closedList.push(new WeakRef(root));
}

/** Forgets the listeners of all nodes but those that have these numbers of the debugger's. */
export function keepListeners(ids: number[]) {
  const known = listenerNodes;
  [listening, listenerNodes] = [new WeakSet(), new Map()];
  for (const id of ids) {
    const node = known.get(id)?.deref();
    if (node) learnListener(id, node);
  }
}

export function learnListener(id: number, node: Node) {
  listening.add(node);
  listenerNodes.set(id, new WeakRef(node));
}

export const listens = (element: Element) => listening.has(element) || element.hasAttribute("onclick");
