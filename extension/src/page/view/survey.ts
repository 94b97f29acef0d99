// Takes in what only the debugger can see of a document (`driver/survey.ts`).

import { nodeOf } from "../refs/keys.ts";
import { isSeen } from "./sight.ts";
import {
  type Internals,
  MAY_BE_HOST,
  frameIds,
  internals,
  isCustom,
  learnClosedRoot,
  learnListener,
  shadowOf,
} from "./tree.ts";

const HOSTS = /^(article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$|-/;
/** On a page with no more possible hosts than this, each is checked for a closed root. */
const FEW_HOSTS = 300;
const MOST_SUSPECTS = 2000;
const MOST_SURVEYED = 300_000;
/** Asking for a role makes the browser build its accessibility tree, which is slow on a page with more elements. */
const FEW_ELEMENTS = 3000;
const MOST_ASKED_FOR_ROLES = 300;
/** Of one tag, before it is taken to give itself no role. */
const TRIES_FOR_ROLE = 3;

/** How each looked when it was last checked for a closed root. */
const checked: WeakMap<Element, string> = new WeakMap();
const askedForRole: WeakSet<Element> = new WeakSet();
const triesByTag: Map<string, number> = new Map();
const tagsWithRoles: Set<string> = new Set();
let surveyed = { elements: 0, isSame: false };
/** The shadow roots that the latest survey met, unless the page was too large for it to meet all. */
let shadowRoots: WeakRef<ShadowRoot>[] | undefined;

/** What a survey is to find out. */
export interface Scope {
  /** The listeners of the document, or else of the node with this key, if that has no more elements than this. */
  listenersUpTo: number;
  key?: number;
  /** The closed roots and the custom elements' roles. A document is small if its listeners are asked for. */
  insides: "always" | "if small" | "never";
}

/** What to ask the debugger about: for a closed shadow root, for a role in `ElementInternals`, and for listeners. */
export function takeStock({ listenersUpTo, key, insides }: Scope) {
  const isSmall = (node: Node | undefined) =>
    (node instanceof Document || node instanceof Element) && node.getElementsByTagName("*").length <= listenersUpTo;
  const root = [document, nodeOf(key)].find(isSmall);
  const wantsInsides = insides === "always" || (insides === "if small" && root);
  const found = wantsInsides ? suspects() : [[], []];
  if (root === document) {
    const elements = document.getElementsByTagName("*").length;
    const isSame = elements === surveyed.elements && elements <= FEW_ELEMENTS && !found.flat().length;
    surveyed = { elements, isSame };
  } else surveyed.isSame = false;
  return [...found, root ? [root] : []];
}

/** Whether the survey that is under way is unlikely to find news, on a page that costs little to read twice if it does. */
export const seemsAsSurveyed = () => surveyed.isSame;

function suspects() {
  const hosts: Element[] = [];
  const roots: (Document | ShadowRoot)[] = [document];
  const custom: Element[] = [];
  let [count, left] = [0, MOST_SURVEYED];
  for (const root of roots) {
    count += root instanceof Document ? root.getElementsByTagName("*").length : root.querySelectorAll("*").length;
    const all = root.querySelectorAll(MAY_BE_HOST);
    for (let at = 0, end = all.length; at < end && left-- > 0; at++) {
      const element = all[at] as Element;
      const tag = element.localName;
      if (!HOSTS.test(tag)) continue;
      const inner = shadowOf(element);
      if (inner) roots.push(inner);
      else hosts.push(element);
      if (tag.includes("-")) custom.push(element);
    }
  }
  shadowRoots = left < 0 ? undefined : roots.slice(1).map((root) => new WeakRef(root as ShadowRoot));
  const forRoles = custom.filter((element) => mayHaveRole(element, count <= FEW_ELEMENTS));
  return [unchecked(hosts), forRoles.slice(0, MOST_ASKED_FOR_ROLES)];
}

/** Whether a dialog may be shown anywhere, judged without a walk. */
export function mayHoldDialog() {
  if (!shadowRoots || tagsWithRoles.size) return true;
  const roots = [document, ...shadowRoots.flatMap((root) => root.deref() ?? [])];
  return roots.some((root) => [...root.querySelectorAll("dialog, [role*=dialog i]")].some(isSeen));
}

function mayHaveRole(element: Element, isSmallPage: boolean) {
  const tag = element.localName;
  if (element.hasAttribute("role") || !element.matches(":defined") || !element.checkVisibility()) return false;
  if (tagsWithRoles.has(tag)) return true;
  if (askedForRole.has(element) || !(isSmallPage || element.matches("[tabindex], :enabled, :disabled"))) return false;
  const tries = triesByTag.get(tag) ?? 0;
  triesByTag.set(tag, tries + 1);
  askedForRole.add(element);
  return tries < TRIES_FOR_ROLE;
}

/**
 * The hosts that have not been checked as they are now. A large page has too many to check all, so there it is the
 * custom elements, and those whose size their children do not explain.
 */
function unchecked(hosts: Element[]) {
  const found = [];
  for (const host of hosts) {
    const look = lookOf(host) || (hosts.length <= FEW_HOSTS ? "plain" : "");
    if (!look || checked.get(host) === look) continue;
    checked.set(host, look);
    if (found.push(host) === MOST_SUSPECTS) break;
  }
  return found;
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

/** Gives whether a tag is new among those that have roles, as there may then be more elements to ask about. */
export function learnInternals(all: Internals[], ...elements: Element[]) {
  const before = tagsWithRoles.size;
  for (const [at, element] of elements.entries()) {
    if (all[at]) internals.set(element, all[at]);
    tagsWithRoles.add(element.localName);
  }
  return tagsWithRoles.size > before;
}

export function learnClosedRoots(_ids: number[], ...roots: (ShadowRoot | null)[]) {
  for (const root of roots) if (root) learnClosedRoot(root);
}

/** @param ids The debugger's numbers for the nodes. */
export function learnListeners(ids: number[], ...nodes: (Node | null)[]) {
  for (const [at, node] of nodes.entries()) if (node) learnListener(ids[at] ?? 0, node);
}

export function learnFrame(owner: Element, frameId: string) {
  frameIds.set(owner, frameId);
}
