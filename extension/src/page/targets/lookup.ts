// Looks a target up among the items of this document's outline, so that it finds what a reading shows and nothing else.

import { listsOf } from "../fields/options.ts";
import { sectionsOf } from "../fields/sections.ts";
import { keyFor, refFor, token } from "../refs/keys.ts";
import { label } from "../view/outline.ts";
import { isField } from "../view/roles.ts";
import { type Item, descend, format } from "../view/shaping.ts";
import { isShown } from "../view/sight.ts";
import { standInFor } from "../view/stand-ins.ts";
import { clip } from "../view/text.ts";
import { frameIds, holds, memo, parentOf, pass } from "../view/tree.ts";
import { type Findings, documentItems, itemOf } from "../view/walk.ts";
import { isPlainControl, mayHaveRival } from "./certainty.ts";
import { itemsIn } from "./places.ts";
import { type Wanted, comparable, likeness, placesOfPhrase, plain, readingsOf } from "./syntax.ts";
import { isPicker, nameWithoutValue, placeOf } from "./wording.ts";

/**
 * What a step does with its element. That decides which of several things with one name is meant. To `inspect` is to
 * `look`, also at what is out of reach if nothing else matches.
 */
export type Use = "press" | "fill" | "upload" | "look" | "inspect" | "table";

export interface Lookup {
  written: string;
  use: Use;
  mostElements: number;
  /** For each reading, whether this frame as a whole lies in the place that it names. */
  inPlace?: boolean[];
  /** The debugger has not been asked which elements listen for clicks, so the answer has to say if it is certain. */
  lacksListeners?: boolean;
}

export interface Match {
  key: number;
  /** Its role, name and ref. */
  name: string;
  /** Its line, with its row. */
  line: string;
  /** It is the first radio button of a group, and was named by the words before that. */
  standsForGroup: boolean;
}

const MOST_LISTED = 8;
/** Of a selector's matches. The others are only counted. */
const MOST_DESCRIBED = 100;
const BARE = { role: "", name: "", details: [], interactive: false, children: [] };
const LEAST_LIKENESS = 0.3;
const POPUP = "[role=listbox], [role=menu], [role=dialog], [role=alertdialog], [role=tree], [role=grid]";

const takesValue = ({ role, node }: Item) =>
  isField(role) ||
  isPicker(role, node) ||
  /^(combobox|listbox|checkbox|radio|switch|radiogroup|menuitem(checkbox|radio))$/.test(role);
const isControl = ({ interactive }: Item) => interactive;
const takesFiles = ({ details }: Item) => details.includes("type=file");
const isTable = ({ role }: Item) => /^(table|grid|treegrid)$/.test(role);
const isGroupOfFields = (item: Item) =>
  item.role === "group" && (sectionsOf(item.node) !== undefined || [...descend(item.children)].some(takesValue));

/** A field may be hidden behind a widget, or have another name for screen readers than its label shows. */
const labelsField = ({ node }: Item) =>
  Boolean((node instanceof Element ? node : parentOf(node))?.closest("label")?.control);

const ANYTHING = [isControl, ({ role }: Item) => !/^(text|heading)$/.test(role), () => true];
/** What a bare name may mean, the likeliest first. Words that are no control's are never pressed by a bare name. */
const KINDS: Record<Use, ((item: Item) => boolean)[]> = {
  press: [isControl],
  fill: [takesValue, isGroupOfFields, isControl],
  upload: [takesFiles, isControl, () => true],
  look: ANYTHING,
  inspect: ANYTHING,
  table: [isTable],
};

/** Whether the middle of an element is in view and covered by nothing. */
function isOnTop(element: Element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  const hit = (element.getRootNode() as Document | ShadowRoot).elementFromPoint(x + width / 2, y + height / 2);
  return hit !== null && holds(element, hit);
}

/** The test for what an open modal dialog leaves in reach: itself, and the lists and menus that open over it. */
function reachOf({ modals }: Findings) {
  const dialogs = modals.filter(({ behind }) => !behind).map(({ node }) => node as Element);
  const modal = dialogs.findLast(isOnTop) ?? dialogs.at(-1);
  return (node: Node) => {
    if (!modal || holds(modal, node)) return true;
    const element = node instanceof Element ? node : parentOf(node);
    return element !== undefined && isOnTop(element.closest(POPUP) ?? element);
  };
}

/** Every item in the order of the page, but for the options of a closed list. */
function flatten(items: Item[], into: Item[] = []) {
  for (const item of items) {
    into.push(item);
    if (item.role !== "combobox" || !(item.node instanceof HTMLSelectElement)) flatten(item.children, into);
  }
  return into;
}

/** The fields that have no name, each with the words that stand before it. Many pages never tie the two together. */
function looseLabels(items: Item[]) {
  const labels = new Map<Item, string>();
  for (const [at, item] of items.entries()) {
    if (!takesValue(item) || !(item.node instanceof Element)) continue;
    const isWrapper = (other: Item) => other.interactive && holds(other.node, item.node);
    const before = items
      .slice(Math.max(0, at - 4), at)
      .findLast((other) => (other.name || other.interactive) && !isWrapper(other));
    const isUnnamed = !item.name || item.name === item.node.getAttribute("placeholder") || item.role === "radio";
    if (isUnnamed && before && !before.interactive) labels.set(item, before.name);
  }
  return labels;
}

/** The boxes that hold nothing but checkboxes, and that stand just after some words. Those are the group's name. */
function looseGroups(items: Item[], isIt: (said: string) => boolean) {
  return items.flatMap((words, at): Item[] => {
    const [first, second] = items.slice(at + 1, at + 3);
    if (words.interactive || first?.role !== "checkbox" || second?.role !== "checkbox" || !isIt(words.name)) return [];
    let box = parentOf(first.node);
    while (box && !holds(box, second.node)) box = parentOf(box);
    const node = box;
    if (!node || items.some((item) => item.role !== "checkbox" && holds(node, item.node))) return [];
    return [{ ...BARE, role: "group", name: words.name, node }];
  });
}

/** Whether a control has the name as a title, on a line above its description or its value. */
function isTitled({ node, interactive }: Item, isIt: (said: string | null) => boolean) {
  if (!interactive || !(node instanceof Element) || !node.firstElementChild) return false;
  const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
  const texts: Node[] = [];
  while (texts.length < 2 && walker.nextNode()) {
    const text = walker.currentNode;
    if (!text.textContent?.trim() || !isShown(text)) continue;
    if (!texts.length && !isIt(text.textContent)) return false;
    texts.push(text);
  }
  const [title, next] = texts.map((text) => text.parentElement?.getBoundingClientRect());
  return title !== undefined && (!next || next.top >= title.bottom - 1);
}

/** The matches for one reading of a target, as groups of which the first that has any counts. */
function matchesOf({ name, role }: Wanted, use: Use, items: Item[]): Item[][] {
  const ofRole = role ? items.filter((item) => item.role === role) : items;
  if (name === undefined) return [ofRole];
  const wanted = comparable(name);
  const isIt = (said: string | null | undefined) => typeof said === "string" && comparable(said) === wanted;
  // A picture and its caption give a control the same words twice.
  const twice = plain(`${name} ${name}`);
  const named = ofRole.filter(
    (item) =>
      isIt(item.name || item.brief) ||
      (isPicker(item.role, item.node) && isIt(nameWithoutValue(item))) ||
      (/\p{L}/u.test(name) && plain(item.name) === twice),
  );
  const loose = looseLabels(items);
  const hinted = ofRole.filter(
    (item) =>
      takesValue(item) &&
      wanted !== "" &&
      ((isIt(loose.get(item)) && (use === "fill" || item.role !== "radio")) ||
        (item.node instanceof Element && isIt(item.node.getAttribute("placeholder")))),
  );
  if (role) return [named, hinted];
  const [first = [], ...others] = KINDS[use].map((isKind) => named.filter(isKind));
  if (use === "fill")
    return [
      first,
      ...others.slice(0, 1),
      [...hinted, ...looseGroups(items, isIt)],
      ...others.slice(1),
      named.filter(labelsField),
    ];
  if (use === "table") return [first];
  const isMissing = !first.length && !hinted.length;
  return [first, hinted, ...others, isMissing ? items.filter((item) => isTitled(item, isIt)) : []];
}

/** A link that fills a menu's item is one control with two lines, and so is a widget with its list or the control that it hides. */
function withoutWrappers(matches: Item[]) {
  if (matches.length > MOST_LISTED) return matches;
  const elements = matches.map(({ node }) => node).filter((node) => node instanceof Element);
  const isPartOfOther = (part: Element) =>
    elements.some(
      (other) => other === standInFor(part) || (other.role === "combobox" && listsOf(other).includes(part)),
    );
  const own = matches.filter(({ node }) => !(node instanceof Element && isPartOfOther(node)));
  return own.filter((outer) => !own.some((inner) => inner.role !== outer.role && isInside(inner, outer)));
}

function isInside(inner: Item, outer: Item) {
  return inner.node !== outer.node && holds(outer.node, inner.node);
}

function lineOf(item: Item) {
  const place = placeOf(item.node, item.name);
  const line = format({ ...item, role: item.role || "group", name: clip(item.name, 80) }, refFor(item.node), true);
  return place ? `${line} in ${JSON.stringify(clip(place, 80))}` : line;
}

function matchOf(item: Item, wanted: Wanted): Match {
  const said = clip(item.name || item.brief || "", 80);
  const name = item.role ? `${item.role}${said && ` ${JSON.stringify(said)}`}` : label(item.node);
  const standsForGroup = item.role === "radio" && !!wanted.name && comparable(wanted.name) !== comparable(item.name);
  const group = standsForGroup ? `the group of ` : "";
  return { key: keyFor(item.node), name: `${group}${name} [${refFor(item.node)}]`, line: lineOf(item), standsForGroup };
}

/** Why a selector cannot be used, if it cannot. */
export function faultOfSelector(css: string) {
  try {
    document.createDocumentFragment().querySelector(css);
    return undefined;
  } catch {
    return `${JSON.stringify(css)} is not a CSS selector.`;
  }
}

/**
 * This document's answer: its best matches, with a rank that is lower for a likelier reading, or else what comes
 * nearest. The frames in it are for the worker to ask.
 */
export function lookUpTarget({ written, use, mostElements, inPlace = [], lacksListeners }: Lookup) {
  return pass(() => {
    const { items: tree, found } = memo(lookUpTarget, () => documentItems(mostElements));
    const isInReach = reachOf(found);
    const all = flatten(tree);
    const counts = ({ node, details }: Item) =>
      !details.includes("inert") && isInReach(node) && (use === "upload" || !details.includes("hidden"));
    const readings = readingsOf(written);
    let missingPhrase: string | undefined;
    const scopes = readings.map(({ places }, at) =>
      (inPlace[at] ? [] : places).reduce((items, phrase) => {
        const inside = itemsIn(items, phrase);
        if (!inside.isMentioned) missingPhrase ??= phrase;
        return inside.items;
      }, all),
    );

    const selected = (css: string) =>
      found.roots
        .flatMap((root) => [...root.querySelectorAll(css)])
        .filter((element) => use === "inspect" || isShown(element) || element.matches("[type=file]"))
        .map((element, at): Item => {
          const item = at < MOST_DESCRIBED ? itemOf(element) : BARE;
          const marks = [!isShown(element) && "hidden", element.closest("[inert]") && "inert"];
          return { ...item, node: element, details: [...item.details, ...marks.flatMap((mark) => mark || [])] };
        });
    let best: { rank: number; wanted: Wanted; items: Item[] } | undefined;
    for (const [at, wanted] of readings.entries()) {
      const groups = wanted.css === undefined ? matchesOf(wanted, use, scopes[at] ?? []) : [selected(wanted.css)];
      const usable = [...groups.map((group) => group.filter(counts)), ...(use === "inspect" ? groups : [])];
      const level = usable.findIndex((group) => group.length);
      const items = usable[level];
      if (!items) continue;
      // A page hides from screen readers what it has put behind a menu, and the copies that it draws for show.
      const inFront = items.filter(({ behind }) => !behind);
      const kept = inFront.length ? inFront : items;
      best = { rank: at * 10 + level, wanted, items: wanted.css === undefined ? withoutWrappers(kept) : kept };
      break;
    }

    const isCertain = () => {
      const [only, second] = best?.items ?? [];
      if (best?.rank !== 0 || !only || second || !isPlainControl(only)) return false;
      const { wanted } = best;
      // No listener makes a field, or gives anything the role of a control.
      if (use === "fill" || wanted.role) return true;
      return !mayHaveRival(only, wanted.name ?? "", all, found.roots);
    };
    const frames = all.flatMap((item) => {
      const id = item.role === "iframe" && counts(item) && frameIds.get(item.node);
      return id ? { id, inPlace: scopes.map((scope) => scope.includes(item)) } : [];
    });
    return {
      token,
      isCertain: !lacksListeners || isCertain(),
      rank: best?.rank,
      count: best?.items.length ?? 0,
      matches: best?.items.slice(0, MOST_LISTED).map((item) => matchOf(item, best.wanted)) ?? [],
      nearest: best ? [] : nearest(readings, use, all, scopes.at(-1) ?? [], counts),
      missingPhrase,
      isBehindModal: !best && found.modals.length > 0,
      tooLarge: found.left < 0,
      frames,
    };
  });
}

/** What the agent may have meant: things with a like name, above all in the place that it named. */
function nearest(readings: Wanted[], use: Use, all: Item[], scope: Item[], counts: (item: Item) => boolean) {
  const { name = "", role, places } = readings.find((one) => one.places.length) ?? readings[0] ?? { places: [] };
  const inScope = new Set(places.length ? scope : []);
  const [isKind = isControl] = KINDS[use];
  const scored = all.flatMap((item) => {
    const hasWords = placesOfPhrase(plain(item.name), plain(name)).length > 0;
    const alike = item.name ? Math.max(likeness(item.name, name), hasWords ? 0.6 : 0) : 0;
    const isOfKind = role ? item.role === role : isKind(item) || item.role === name;
    if (!isOfKind && alike < (item.interactive ? LEAST_LIKENESS : 1)) return [];
    return { item, score: (alike < LEAST_LIKENESS ? 0 : alike) + Number(inScope.has(item)) + Number(isOfKind) / 10 };
  });
  const sorted = scored.sort((a, b) => b.score - a.score).slice(0, 10 * MOST_LISTED);
  // An unknown field is answered with the fields that there are.
  const isWorthIt = ({ score }: { score: number }) => use !== "press" || score > 0.1 || (sorted[0]?.score ?? 0) <= 0.1;
  return sorted
    .filter((one) => isWorthIt(one) && counts(one.item))
    .slice(0, use === "fill" ? 3 * MOST_LISTED : MOST_LISTED)
    .map(({ item, score }) => ({ line: lineOf(item), score }));
}
