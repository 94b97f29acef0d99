// What a report says of a page that has just come: its messages and invalid fields, and then the start of its main
// content, without navigation and without what the last page also had. It is a view of the outline's walk.

import { refFor } from "../refs/keys.ts";
import { line } from "../view/outline.ts";
import { type Item, format, listed } from "../view/shaping.ts";
import { isShown } from "../view/sight.ts";
import { clip } from "../view/text.ts";
import { holds, pass } from "../view/tree.ts";
import { documentItems, itemsOf } from "../view/walk.ts";
import type { Change } from "./changes.ts";
import { hash, thinningLongLists } from "./long-lists.ts";
import { findMessages } from "./messages.ts";

export const MAIN = "main, [role=main]";
const SURROUNDINGS = /^(navigation|banner|contentinfo|complementary)$/;
/** With no name these are worth a line only to keep what is in them together. */
const GROUPING = /^(row|listitem|article|dialog|alertdialog|alert|status)$/;
const MOST_ELEMENTS = 2000;
const MOST_LINES = 20;
/** Content as short as this is given whole, as leaving repeats out would save nothing. */
const FEW_LINES = 5;
const MESSAGE_LINES = 10;
const TEXT_CHARS = 200;
/** Fewer lines in a row than this are the same by chance, as two prices can be. */
const SHORTEST_REPEAT = 3;

interface Row {
  item: Item;
  outer: Row | undefined;
  /** Equal for lines that read the same in the same place, on any page. */
  key: number;
  /** The key of the nearest line with a name, at or above this one. */
  place: number;
  inMain: boolean;
  inSurroundings: boolean;
}

/**
 * @param known The `keys` that this gave for the last page.
 */
export function listDocument(known: number[] = []): { changes: Change[]; keys: number[] } {
  if (!document.body || innerWidth <= 1 || innerHeight <= 1) return { changes: [], keys: [] };
  return pass(() => {
    const messages = findMessages();
    const main = [...document.querySelectorAll(MAIN)].find(isShown);
    const isLarge = document.getElementsByTagName("*").length > MOST_ELEMENTS;
    const repeats = new Set(known);
    const { items, found, keys, omitted } = walkPage(main && isLarge ? main : undefined, repeats);
    const all = rowsOf(items).filter(isWorthLine);
    const rest = all.filter(({ item }) => !messages.some(({ element }) => holds(element, item.node)));
    const inside = rest.filter(({ inSurroundings }) => !inSurroundings);
    const [own, around] = [inside.filter(({ inMain }) => inMain), inside.filter(({ inMain }) => !inMain)];
    // What lies around the main content is of interest only if it is known to be new.
    const content = all.some(({ inMain }) => inMain)
      ? [...own, ...around.filter(({ key }) => known.length && !repeats.has(key))]
      : around;
    const fresh = content.length + omitted.repeated > FEW_LINES ? withoutRepeats(content, repeats) : content;
    // With nothing new to give, the page's start is given, rows and all.
    if (!fresh.length && !messages.length && omitted.repeated) return listDocument();
    const chosen = (fresh.length || messages.length ? fresh : content.length ? content : rest).slice(0, MOST_LINES);
    const changes = wordMessages(messages);
    const isStart = !fresh.length || (fresh.length === content.length && !omitted.repeated);
    const kind = window !== top ? "framed" : isStart ? "page" : "unlike";
    changes.push({
      kind,
      lines: linesOf(chosen),
      more: rest.length - chosen.length + omitted.repeated + omitted.unwanted,
      isPartial: isLarge || found.left < 0 || omitted.repeated + omitted.unwanted > 0,
    });
    return { changes, keys: [...keys, ...all.map(({ key }) => key)] };
  });
}

function walkPage(root: Element | undefined, known: Set<number>) {
  const { omits, keys, omitted } = thinningLongLists(known, MOST_LINES);
  return {
    ...(root ? itemsOf(root, MOST_ELEMENTS, { omits }) : documentItems(MOST_ELEMENTS, { omits })),
    keys,
    omitted,
  };
}

/** Only the messages and invalid fields, which takes no walk of the whole page. */
export function listMessages() {
  return pass(() => wordMessages(findMessages()));
}

function wordMessages(messages: ReturnType<typeof findMessages>) {
  return messages.map(({ element, isField }): Change => {
    if (!isField) {
      const rows = rowsOf(itemsOf(element, MOST_ELEMENTS).items).filter(isWorthLine);
      return { kind: "alert", lines: linesOf(rows.slice(0, MESSAGE_LINES)), more: rows.slice(MESSAGE_LINES).length };
    }
    return { kind: "alert", lines: [line(element) + (element.ariaInvalid === "true" ? "" : " (marked as wrong)")] };
  });
}

function saysSomething({ role, name, interactive, details }: Item) {
  return role !== "main" && !details.includes("(not read)") && (name !== "" || interactive || role === "iframe");
}

/** Not so a list's options, a heading that repeats its group's name, or a slash between two links. */
function isWorthLine({ item, outer }: Row) {
  if (!saysSomething(item) || (item.role === "option" && outer?.item.role === "combobox")) return false;
  return item.interactive || item.role === "iframe" || (item.name !== outer?.item.name && /[^\s/|·›»]/.test(item.name));
}

/** A table's header as one line, so that its controls for sorting leave room for the rows. */
function foldHeaders(items: Item[]): Item[] {
  return items.map((item) => {
    const { role, children } = item;
    const isHeader = role === "row" && children.length > 1 && children.every((cell) => cell.role === "columnheader");
    if (isHeader) return { ...item, name: children.map(({ name }) => name).join(" | "), children: [] };
    return { ...item, children: foldHeaders(children) };
  });
}

function rowsOf(items: Item[]) {
  const latest: Row[] = [];
  return listed(foldHeaders(items), {}).map(({ item, level }) => {
    const outer = latest[level - 1];
    const { role, name, details } = item;
    const key = hash([outer?.place ?? 0, role, name, ...details.filter((one) => one !== "focused")].join("\n"));
    return (latest[level] = {
      item,
      outer,
      key,
      place: name && role !== "main" ? key : (outer?.place ?? 0),
      inMain: role === "main" || (outer?.inMain ?? false),
      inSurroundings: SURROUNDINGS.test(role) || (outer?.inSurroundings ?? false),
    });
  });
}

function withoutRepeats(rows: Row[], known: Set<number>) {
  const kept: Row[] = [];
  let run: Row[] = [];
  for (const row of rows) {
    if (known.has(row.key)) run.push(row);
    else {
      kept.push(...(kept.length && run.length < SHORTEST_REPEAT ? run : []), row);
      run = [];
    }
  }
  return kept;
}

/** Each row under those that tell where it is. Addresses are left to `read_page`, as they would take half the room. */
function linesOf(rows: Row[]) {
  const lines: string[] = [];
  const levels: Map<Row, number> = new Map();
  /** Gives the level of what is inside the row. */
  const write = (row: Row | undefined): number => {
    if (!row) return 0;
    const known = levels.get(row);
    if (known !== undefined) return known;
    const { item } = row;
    const level = write(row.outer);
    if (!saysSomething(item) && !GROUPING.test(item.role)) return level;
    const details = item.details.filter((one) => !one.startsWith("href="));
    const short = { ...item, name: clip(item.name, TEXT_CHARS), details };
    lines.push("  ".repeat(level) + format(short, refFor(item.node), false));
    levels.set(row, level + 1);
    return level + 1;
  };
  for (const row of rows) write(row);
  return lines;
}
