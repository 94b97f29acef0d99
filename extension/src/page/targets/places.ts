// What `in "Order 1"` means: the smallest row, card, dialog or section that has the phrase. A place is never widened
// because it holds no match, as the control next to it belongs to another record.

import { DIALOG, isDeclaredRow, isRecord, keyTextOf, listAround, rowOf, rowsAround } from "../refs/rows.ts";
import { isField } from "../view/roles.ts";
import type { Item } from "../view/shaping.ts";
import { heldBy } from "../view/states.ts";
import { childrenOf, holds, parentOf } from "../view/tree.ts";
import { comparable, placesOfPhrase, plain } from "./syntax.ts";

export const SECTION = `section, fieldset, form, nav, aside, header, footer, details, figure, table, [role=region],
  [role=group], [role=radiogroup], [role=form], [role=search], [role=navigation], [role=complementary], [role=banner],
  [role=contentinfo], [role=tabpanel], [role=table], [role=grid], [role=treegrid], [role=toolbar], [role=menu],
  [role=menubar], [role=tablist], [role=listbox], [role=tree], [role=alert], [role=status], ${DIALOG}`;
const MOST_MENTIONS = 2000;

interface Place {
  element: Element;
  /** The part of the element's items that is meant, as a heading's section has no element of its own. */
  items: Item[];
  isRow: boolean;
}

/** A page's items in order, and for each element those that it holds. */
class Layout {
  readonly #held = new Map<Element, Item[]>();

  constructor(readonly items: Item[]) {
    for (const item of items) {
      for (let at = elementOf(item); at; at = parentOf(at)) {
        const held = this.#held.get(at);
        if (held) held.push(item);
        else this.#held.set(at, [item]);
      }
    }
  }

  in(element: Element) {
    return this.#held.get(element) ?? [];
  }

  /** Whether a box has a control and some other words, as a row has and a cell has not. */
  looksLikeRow(box: Element) {
    const items = this.in(box);
    return (
      items.some(({ interactive }) => interactive) && items.filter((one) => one.name || one.interactive).length > 1
    );
  }

  isRow(box: Element) {
    if (isDeclaredRow(box)) return true;
    if (/^(td|th|html|body|main|label)$/.test(box.localName) || /cell|header/.test(box.role ?? "")) return false;
    if (isRecord(box) && this.looksLikeRow(box)) return true;
    // A row that has lost its button is no longer built like the others, but begins like them.
    const startOf = (one: Element) => {
      const first = childrenOf(one).find((child) => child instanceof Element || child.textContent?.trim());
      return first instanceof Element ? `${first.localName}.${first.classList[0]}` : "text";
    };
    const isPeer = (other: Element | null) =>
      other?.localName === box.localName &&
      (box.classList[0] ? other.classList.contains(box.classList[0]) : !other.classList.length) &&
      startOf(other) === startOf(box) &&
      this.looksLikeRow(other);
    return isPeer(box.previousElementSibling) || isPeer(box.nextElementSibling);
  }
}

function elementOf({ node }: Item) {
  return node instanceof Element ? node : parentOf(node);
}

function wordsOf({ name, role, node }: Item) {
  const value = node instanceof Element && (isField(role) || role === "combobox") ? heldBy(node, role) : "";
  return plain(`${name} ${value}`);
}

/** The first and the last item of each run of items that spells the phrase. */
function mentionsOf(items: Item[], phrase: string) {
  const said = items.map((item) => ({ item, words: wordsOf(item), start: 0 })).filter(({ words }) => words);
  let text = "";
  for (const one of said) [one.start, text] = [text.length, `${text}${one.words} `];
  let at = 0;
  return placesOfPhrase(text, phrase)
    .slice(0, MOST_MENTIONS)
    .map((start) => {
      while ((said[at + 1]?.start ?? Infinity) <= start) at += 1;
      let end = at;
      while ((said[end + 1]?.start ?? Infinity) < start + phrase.length) end += 1;
      return [said[at]?.item, said[end]?.item] as [Item, Item];
    });
}

/** A grid with frozen columns draws one row in several parts. */
function partsOfRow(row: Element) {
  const [index, grid] = [row.getAttribute("aria-rowindex"), row.closest("[role=grid], [role=treegrid]")];
  const parts = index && grid ? [...grid.querySelectorAll(`[aria-rowindex="${CSS.escape(index)}"][role=row]`)] : [];
  return parts.length > 1 ? parts.filter((part) => part.closest("[role=grid], [role=treegrid]") === grid) : [row];
}

function levelOf({ role, details }: Item) {
  return role === "heading" ? Number(details.find((one) => one.startsWith("level="))?.slice(6) ?? 2) : Infinity;
}

/** The place of one mention of the phrase. */
function placeAround(first: Item, phrase: string, layout: Layout): Place | undefined {
  const start = elementOf(first);
  if (!start) return undefined;
  const heading = layout.items.findLast((item) => item.role === "heading" && holds(item.node, start));
  /** The smallest plain box that has the phrase and a control, for a page that marks out nothing around it. */
  let box: Element | undefined;
  for (let element: Element | undefined = start; element; element = parentOf(element)) {
    const items = layout.in(element);
    const isSection = element.matches(SECTION) && !(element.localName === "header" && heading);
    if (isDeclaredRow(element))
      return { element, items: partsOfRow(element).flatMap((p) => layout.in(p)), isRow: true };
    if (heading && element !== heading.node && holds(element, heading.node)) {
      const after = items.slice(items.indexOf(heading) + 1);
      const end = after.findIndex((item) => levelOf(item) <= levelOf(heading));
      const own = [heading, ...(end < 0 ? after : after.slice(0, end))];
      const isAlone = end < 0 && !items.some((item) => item !== heading && levelOf(item) <= levelOf(heading));
      const goesOn = own.some(
        (item) => (item.interactive || item.role === "iframe") && !holds(heading.node, item.node),
      );
      if (isSection || goesOn || end >= 0 || layout.isRow(element))
        return { element, items: isAlone ? items : own, isRow: false };
    } else if (isSection) {
      const isWhole = first.node === element || comparable(first.name) === comparable(phrase);
      const isTitle = (isWhole && items.find(({ name }) => name) === first) || element.matches(DIALOG);
      return { element, items: isTitle ? items : items.filter((item) => !isInOtherRow(item, start)), isRow: false };
    } else if (!heading && layout.isRow(element)) return { element, items, isRow: true };
    if (!box && layout.looksLikeRow(element)) box = element;
  }
  // Only the controls that have no nearer words are surely the phrase's own.
  const isOwn = (item: Item) => {
    let around = elementOf(item);
    while (around && !layout.in(around).some(({ interactive, name }) => name && !interactive)) {
      if (holds(around, start)) break;
      around = parentOf(around);
    }
    return around !== undefined && holds(around, start);
  };
  return box && box !== document.body ? { element: box, items: layout.in(box).filter(isOwn), isRow: true } : undefined;
}

/** A note such as "Order 1 was shipped" stands in a section whose rows are other records. */
function isInOtherRow(item: Item, mention: Element) {
  const element = elementOf(item);
  const nearest = element && rowsAround(element)[0];
  const holder = nearest?.element.deref();
  return holder !== undefined && !holds(holder, mention) && nearest?.row.texts.some((text) => text !== item.name);
}

/**
 * The items that lie in a place that has the phrase.
 * @param items In the order of the page.
 */
export function itemsIn(items: Item[], written: string) {
  const [phrase, layout] = [plain(written), new Layout(items)];
  const places = mentionsOf(items, phrase).flatMap(([first, last]) => {
    const place = placeAround(first, phrase, layout);
    // The end of one row and the start of the next are no phrase.
    return place && (first === last || (place.isRow && place.items.includes(last))) ? { ...place, first } : [];
  });
  const isNamedSo = ({ element, isRow }: Place) =>
    isRow && plain(keyTextOf({ row: rowOf(element), list: listAround(element) })) === phrase;
  const named = new Set(places.filter(isNamedSo).map(({ element }) => element));
  const lists = new Set([...named].map(parentOf));
  const holdsAnother = (outer: Place) => {
    const own = new Set(outer.items);
    return places.some((inner) => inner.items.length < own.size && own.has(inner.first));
  };
  const smallest = places.filter(
    // Among "Ann" and "Ann Lee", the row that is called "Ann" is meant.
    (place) =>
      (named.has(place.element) || !place.isRow || !lists.has(parentOf(place.element))) && !holdsAnother(place),
  );
  const inside = new Set(smallest.flatMap((place) => place.items));
  return { items: items.filter((item) => inside.has(item)), isMentioned: places.length > 0 };
}
