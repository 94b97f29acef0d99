// Makes items short without losing anything: running text becomes one item, and text that only repeats a
// name goes. It touches no DOM, so it is tested without a browser.

import { withMarks } from "./boxes.ts";

/** One line of an outline, with those below it. */
export interface Item {
  role: string;
  name: string;
  /** Its value and states, ready to print. */
  details: string[];
  interactive: boolean;
  node: Node;
  children: Item[];
  /** Stands in for the name when the children are not printed. */
  brief?: string;
  /** It flows with the text around it. */
  inline?: boolean;
  /** The page has set it aside, as it does with what lies behind a dialog. */
  behind?: boolean;
  /** Its name is a guess. */
  guessed?: boolean;
  /** It is a control that takes input though it cannot be seen, such as one that shows under the pointer. */
  faint?: boolean;
}

/** A piece of running text, with its spaces. */
export type Words = { words: string; node: Node };

/** What a walk of the page meets. Null is the edge of a block. */
export type Part = Item | Words | null;

const NAME_CHARS = 200;
const TEXT_CHARS = 2000;
const MEANINGFUL = /[\p{L}\p{N}]/u;

/** Text items for a text of any length, split at spaces where it can be. */
export function textItems(written: string, node: Node) {
  const items: Item[] = [];
  for (let start = 0; start < written.length;) {
    let end = start + TEXT_CHARS;
    if (end < written.length) {
      const space = written.slice(start, end).lastIndexOf(" ");
      if (space > TEXT_CHARS / 2) end = start + space + 1;
      else if (/[\ud800-\udbff]/.test(written.charAt(end - 1))) end -= 1;
    }
    items.push({
      role: "text",
      name: written.slice(start, end),
      details: [],
      interactive: false,
      node,
      children: [],
    });
    start = end;
  }
  return items;
}

/** Joins each run of words into one item. The links of a sentence stay in it, and follow as its children. */
export function joinText(parts: Part[]) {
  const [only] = parts;
  if (parts.length === 1 && only && "role" in only) return [only];
  const items: Item[] = [];
  let run: (Item | Words)[] = [];
  const addText = (pieces: (Item | Words)[], own: Words[]) => {
    const longest = own.reduce((a, b) => (b.words.trim().length > a.words.trim().length ? b : a));
    const written = pieces.map((piece) => ("words" in piece ? piece.words : piece.name)).join("");
    const texts = textItems(withMarks(written).replace(/ {2,}/g, " ").replace(/\0/g, " ").trim(), longest.node);
    for (const piece of pieces) if ("role" in piece) texts.at(-1)?.children.push(piece);
    for (const item of texts) items.push(item);
  };
  const endRun = () => {
    if (!run.length) return;
    const own = run.filter((piece) => "words" in piece).filter(({ words }) => /[^\s\0]/.test(words));
    const hasLinks = run.some((piece) => "role" in piece);
    if (own.length && (!hasLinks || (own.length > 1 && own.some(({ words }) => MEANINGFUL.test(words))))) {
      addText(run, own);
    } else {
      for (const piece of run) {
        if ("role" in piece) items.push(piece);
        else if (/[^\s\0|·•,./\ufdd7]/.test(piece.words)) addText([piece], [piece]);
      }
    }
    run = [];
  };
  for (const part of parts) {
    if (part && ("words" in part || part.inline)) run.push(part);
    else {
      endRun();
      if (part) items.push(part);
    }
  }
  endRun();
  return items.filter((item, at) => !isLabel(item, items[at + 1]) && !isLabel(item, items[at - 1]));
}

function isLabel(item: Item, control: Item | undefined) {
  if (item.role !== "text" || item.children.length || !control?.interactive) return false;
  return (
    control.name === item.name && item.name.length <= NAME_CHARS && !/^(link|button|clickable)$/.test(control.role)
  );
}

/**
 * Drops the children that say no more than the item's name does. A name that was made of the content
 * repeats all of it. Any other repeats only its equal or, on a control, whole words of itself: "25" is news
 * in a section called "Order 25".
 */
export function dropEchoes(item: Item, fromContent: boolean) {
  if (!item.name || item.name.length > NAME_CHARS || !item.children.length) return;
  const squeeze = (written: string) => written.replace(item.interactive ? /[^\p{L}\p{N}]/gu : /\s/g, "");
  const name = squeeze(item.name);
  item.children = item.children.flatMap((child) => {
    if (child.interactive || !/^(text|image)$/.test(child.role)) return child;
    const isGlyph = item.interactive && child.role === "text" && /^\D$/u.test(child.name);
    const echoes = fromContent
      ? name.includes(squeeze(child.name))
      : child.name === item.name ||
        (item.interactive && /\p{L}/u.test(child.name) && ` ${item.name} `.includes(` ${child.name} `));
    return echoes || isGlyph ? child.children : child;
  });
}

/**
 * What stands for an item in the outline: a cell takes its text as its name, and a wrapper of one thing
 * gives way to it.
 */
export function simplify(item: Item): Item | undefined {
  if (item.name || item.interactive) return item;
  const [only, second] = item.children;
  const isCell = /^(cell|gridcell|rowheader|term|definition)$/.test(item.role);
  if (isCell && only?.role === "text" && !second && only.name.length <= NAME_CHARS) {
    return Object.assign(item, { name: only.name, children: only.children });
  }
  if (item.details.length) return item;
  if (only && !second && (item.role === "listitem" || (isCell && only.interactive)))
    return Object.assign(only, { inline: false });
  return only || !/^(alert|status|log|list|listitem|group|form|figure|article|banner|contentinfo)$/.test(item.role)
    ? item
    : undefined;
}

/** Every item of a tree, in the order of the page. */
export function* descend(items: Item[]): Generator<Item> {
  const stack = [items.values()];
  while (stack.length) {
    const item = stack.at(-1)?.next().value;
    if (!item) stack.pop();
    else {
      yield item;
      if (item.children.length) stack.push(item.children.values());
    }
  }
}

/** What items say, on one line, until there is more than `limit` of it. */
export function wordsIn(items: Item[], limit: number, counts: (item: Item) => boolean = () => true) {
  let found = "";
  let visits = limit;
  const add = (some: Item[]) => {
    for (const item of some) {
      if (found.length > limit + 1 || visits-- <= 0) return;
      if (!item.name) add(item.children);
      else if (counts(item)) found += ` ${item.name}`;
    }
  };
  add(items);
  return found.slice(1);
}

/** A table's row as one line, with a bar between cells and its controls below it, if its cells are plain. */
function foldRow(row: Item): Item {
  const cells = row.children;
  const isPlain = (cell: Item) =>
    /^(cell|rowheader)$/.test(cell.role) && !cell.details.length && cell.children.every((child) => child.interactive);
  if (row.name || cells.length < 2 || !cells.some(isPlain)) return row;
  if (!cells.every((cell) => (isPlain(cell) || cell.interactive) && !cell.name.includes("|"))) return row;
  const end = cells.findLastIndex((cell) => isPlain(cell) && cell.name) + 1;
  const name = cells
    .slice(0, end)
    .map((cell) => cell.name)
    .join(" | ");
  if (name.length > TEXT_CHARS) return row;
  return { ...row, name, children: cells.flatMap((cell) => (cell.interactive ? cell : cell.children)) };
}

/** The items to print, each with its depth. A row that is asked for on its own keeps its cells. */
export function listed(
  items: Item[],
  { interactiveOnly = false, depth = Infinity }: { interactiveOnly?: boolean; depth?: number },
) {
  const rows: { item: Item; level: number }[] = [];
  const add = (some: Item[], level: number) => {
    for (const whole of some) {
      const item = whole.role === "row" && level > 0 && !interactiveOnly ? foldRow(whole) : whole;
      const wanted = !interactiveOnly || item.interactive;
      if (wanted || item.role === "iframe") rows.push({ item, level });
      if (level + Number(wanted) < depth) add(item.children, level + Number(wanted));
    }
  };
  add(items, 0);
  return rows;
}

/** @param alone Whether its children are left out. */
export function format({ role, name, brief, details }: Item, ref: string, alone: boolean) {
  let said = name || (alone && brief) || "";
  if (role !== "text" && role !== "row" && said.length > NAME_CHARS)
    said = `${said.slice(0, NAME_CHARS).replace(/[\ud800-\udbff]$/, "")}…`;
  return `${role}${said && ` ${JSON.stringify(said)}`} [${ref}]${details.length ? ` ${details.join(" ")}` : ""}`;
}
