// The page's half of refs. Each node that is read gets a key, a number within this document, and is
// remembered as the thing that it then was. In text a key is written as a placeholder, which the worker turns
// into a ref (`state/refs.ts`), as only the worker knows which numbers the tab has used.

import { childrenOf, isOnPage, pass } from "../view/tree.ts";
import { type Identity, difference, identityOf } from "./identity.ts";

/** Tells this document's keys from any other's, and from the page's own text. */
export const token = crypto
  .getRandomValues(new Uint32Array(2))
  .reduce((all, part) => all + part.toString(16).padStart(8, "0"), "")
  .slice(-12);

const MOST_KEYS = 100_000;
/** The oldest first. */
const entries: Map<number, { node: WeakRef<Node>; identity: Identity }> = new Map();
const latest: WeakMap<Node, number> = new WeakMap();
/**
 * The keys that the action under way has pressed or edited, each with what the elements beside it said just before.
 */
const used: Map<number, Map<Element, string>> = new Map();
let count = 0;

function changeOf(key: number, node: Node, now: Identity) {
  const before = entries.get(key)?.identity ?? now;
  // A name that has come over from a neighbour is no answer to the press: the list has moved up.
  const hasMovedHere = ([other, said]: [Element, string]) =>
    said === node.textContent && said !== before.content && (other.textContent !== said || !other.isConnected);
  const beside = used.get(key);
  return difference(node, before, now, beside !== undefined && ![...beside].some(hasMovedHere));
}

/** The action under way is about to press or edit an element, which may change its name in answer. */
export function noteUse(element: Element) {
  for (const node of [element, ...childrenOf(element).filter((child) => child instanceof Text)]) {
    const key = latest.get(node);
    if (key === undefined || used.has(key) || pass(() => changeOf(key, node, identityOf(node)))) continue;
    const beside = [element.previousElementSibling, element.nextElementSibling].filter((other) => other !== null);
    used.set(key, new Map(beside.map((other) => [other, other.textContent])));
  }
}

/** The action is over, and what it used keeps its ref under the name that it has now. */
export function renewUsed() {
  for (const key of used.keys()) {
    const node = nodeOf(key);
    if (node && latest.get(node) === key) keyFor(node);
  }
  used.clear();
}

/** The node's key, which is a new one if the node has become another thing. */
export function keyFor(node: Node) {
  return pass(() => {
    const identity = identityOf(node);
    const known = latest.get(node) ?? 0;
    const entry = entries.get(known);
    if (entry && !changeOf(known, node, identity)) {
      entry.identity = identity;
      // The order matters only once the oldest are about to be forgotten.
      if (entries.size > MOST_KEYS / 2 && entries.delete(known)) entries.set(known, entry);
      return known;
    }
    const key = ++count;
    entries.set(key, { node: new WeakRef(node), identity });
    latest.set(node, key);
    if (entries.size > MOST_KEYS) for (const old of [...entries.keys()].slice(0, MOST_KEYS / 10)) entries.delete(old);
    return key;
  });
}

function placeholder(key: number) {
  return `ref_${token}_${key}`;
}

export function nodeOf(key: number | undefined) {
  const node = entries.get(key ?? 0)?.node.deref();
  return node && isOnPage(node) ? node : undefined;
}

/** Nothing if the key still names what was read, else the reason to refuse it. */
export function mismatch(key: number) {
  const node = nodeOf(key);
  const ref = placeholder(key);
  if (!node)
    return `${ref} is stale or unknown: its element is not on this page. Call read_page or find for current refs.`;
  const changed = pass(() => changeOf(key, node, identityOf(node)));
  return (
    changed &&
    `${ref} is stale: it was ${changed.was}, and is now ${changed.is} [${refFor(node)}]. Use that ref if you mean it.`
  );
}

export const refFor = (node: Node) => placeholder(keyFor(node));

export const keyCount = () => count;

/** The node that a key names, whatever it has become. Nothing for another document's key. */
export function keyedNode(ofToken: string, key: number) {
  return ofToken === token ? nodeOf(key) : undefined;
}

export const keyedNodes = (ofToken: string, keys: number[]) => keys.map((key) => keyedNode(ofToken, key));
