// Which parts of a document are hidden, so that an action can tell what it showed or hid. A style sheet does that
// with no change to the parts themselves, and the browser keeps no record of how they were before.
//
// A small document is simply gone through each time. A large one is gone through once; from then on only the
// hidden parts, and the places that changed or had input, are looked at again.

import { isSeen } from "../view/sight.ts";
import { closedRoots, internals, parentOf, pass, shadowOf } from "../view/tree.ts";

export type Visibility = ReturnType<typeof followVisibility>;

export function followVisibility() {
  const SMALL_DOCUMENT = 1500;
  /** How many elements are looked at below one that changed, and around one that had input. */
  const [BELOW, AROUND] = [3000, 300];
  const MOST_CHANGED = 2000;
  const MOST_FIELDS = 1000;
  /** The document is let go when no action has used it for this long. */
  const IDLE_MS = 120_000;
  const NEVER_SHOWN = /^(head|script|style|template|link|meta|noscript|br|wbr|source|track|datalist)$/;
  const OPAQUE = /^(svg|select|video|audio|canvas)$/;

  /** The hidden elements whose parents are shown. */
  const hidden: Set<Element> = new Set();
  const leftHidden: WeakSet<Element> = new WeakSet();
  const fields: Set<Element> = new Set();
  const roots: Set<Document | ShadowRoot> = new Set();
  /** Since the last look, each with whether it is new. */
  const changed: Map<Element, boolean> = new Map();
  const observer = new MutationObserver(note);
  let size = 0;
  /** Whether more has changed than was gone through. The next action then begins with the whole document. */
  let isBehind = false;
  let idle = 0;
  const self = {
    alive: true,
    hidden,
    fields,
    roots,
    refresh: (...args: Parameters<typeof refresh>) => pass(() => refresh(...args)),
    /** Also of one that has left the page. */
    wasHidden: (element: Element): boolean => hidden.has(element) || leftHidden.has(element),
    onRecords: undefined as ((records: MutationRecord[]) => void) | undefined,
    onRoot: undefined as ((root: Document | ShadowRoot) => void) | undefined,
    /** Whether only the places that changed or had input are looked at again. */
    isLarge: () => size > SMALL_DOCUMENT,
    changedLately: () => new Set(changed.keys()),
    flush: () => note(observer.takeRecords()),
  };

  function note(records: MutationRecord[]) {
    if (records.length) self.onRecords?.(records);
    for (const { type, target, addedNodes } of records) {
      if (changed.size > MOST_CHANGED) return self.onRecords ? void (isBehind = true) : end();
      if (type === "attributes" && target instanceof Element && !changed.has(target)) changed.set(target, false);
      for (const node of addedNodes) if (node instanceof Element) changed.set(node, true);
    }
  }

  function end() {
    self.alive = false;
    clearTimeout(idle);
    observer.disconnect();
    for (const kept of [hidden, fields, roots, changed]) kept.clear();
  }

  function observe(root: Document | ShadowRoot) {
    if (roots.has(root)) return;
    roots.add(root);
    const oldValues = { attributeOldValue: true, characterDataOldValue: true };
    observer.observe(root, { subtree: true, childList: true, ...oldValues });
    self.onRoot?.(root);
  }

  /**
   * Goes through an element and what is below it.
   * @returns How many elements it saw.
   */
  function walk(top: Element, most: number, flipped: ((element: Element, shown: boolean) => void) | undefined): number {
    let count = 0;
    const stack = [top];
    for (let element; count < most && (element = stack.pop()); count++) {
      const tag = element.localName;
      if (NEVER_SHOWN.test(tag)) continue;
      if (!isSeen(element)) {
        if (!hidden.has(element)) flipped?.(element, false);
        hidden.add(element);
        continue;
      }
      if (hidden.delete(element) && flipped) {
        flipped(element, true);
        count += walk(element, most - count, undefined);
        continue;
      }
      const isField = tag === "input" || tag === "textarea" || tag === "select" || internals.has(element);
      if (isField && fields.size < MOST_FIELDS) fields.add(element);
      if (OPAQUE.test(tag)) continue;
      const shadow = shadowOf(element);
      if (shadow) observe(shadow);
      if (tag === "slot") stack.push(...(element as HTMLSlotElement).assignedElements().reverse());
      for (let child = (shadow ?? element).lastElementChild; child; child = child.previousElementSibling)
        stack.push(child);
    }
    return count;
  }

  /**
   * Brings the record up to date, and tells of each element that was shown or hidden since the last time.
   * @param touched Those that had input.
   */
  function refresh(touched: Iterable<Element>, flipped?: (element: Element, shown: boolean) => void) {
    clearTimeout(idle);
    idle = setTimeout(end, IDLE_MS);
    self.flush();
    for (const root of [document, ...closedRoots()]) observe(root);
    for (const element of hidden) if (!element.isConnected && hidden.delete(element)) leftHidden.add(element);
    for (const element of fields) if (!element.isConnected) fields.delete(element);
    for (const root of roots) if (!root.isConnected) roots.delete(root);
    const look = (element: Element | null | undefined, most: number, tell?: typeof flipped): number => {
      const parent = element?.isConnected && parentOf(element);
      return element?.isConnected && (!parent || isSeen(parent)) ? walk(element, most, tell) : 0;
    };

    for (const [element, isNew] of changed) {
      const count = isNew ? look(element, BELOW, undefined) : 0;
      size += count;
      isBehind ||= count >= BELOW;
    }
    if (size <= SMALL_DOCUMENT || (isBehind && !flipped)) {
      isBehind = false;
      size = look(document.documentElement, Infinity, flipped);
    } else {
      for (const element of [...hidden]) if (hidden.has(element) && isSeen(element)) look(element, BELOW, flipped);
      let left = 3 * BELOW;
      for (const [element, isNew] of changed) {
        if (isNew || left <= 0) continue;
        left -= look(element, BELOW, flipped) + look(element.nextElementSibling, AROUND, flipped);
      }
      for (const element of touched) {
        const parent = parentOf(element);
        for (const near of [element.nextElementSibling, parent, parent?.nextElementSibling])
          look(near, AROUND, flipped);
      }
    }
    changed.clear();
  }

  return self;
}
