// The page's half of refs. Each node that is read gets a key, a number within this document, and is
// remembered as the thing that it then was. In text a key is written as a placeholder, which the worker turns
// into a ref (`state/refs.ts`), as only the worker knows which numbers the tab has used.

import { isOnPage, pass } from "../view/tree.ts";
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
let count = 0;

/** The node's key, which is a new one if the node has become another thing. */
export function keyFor(node: Node) {
  return pass(() => {
    const identity = identityOf(node);
    const known = latest.get(node) ?? 0;
    const entry = entries.get(known);
    const key = entry && !difference(node, entry.identity, identity) ? known : ++count;
    entries.delete(key);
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
  const [node, entry] = [nodeOf(key), entries.get(key)];
  const advice = "Call read_page or find for current refs.";
  if (!node || !entry) return `${placeholder(key)} is stale or unknown: its element is not on this page. ${advice}`;
  const changed = pass(() => difference(node, entry.identity, identityOf(node)));
  return changed && `${placeholder(key)} is stale: it was ${changed.was}, and is now ${changed.is}. ${advice}`;
}

export const refFor = (node: Node) => placeholder(keyFor(node));

export const keyCount = () => count;

/** The node that a key of this document names, or else the reason to refuse it. Nothing for another document's key. */
export function nodeOrMismatch(ofToken: string, key: number) {
  return ofToken === token ? (mismatch(key) ?? nodeOf(key)) : undefined;
}
