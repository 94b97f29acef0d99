// What the tools ask of the library: lines of the outline, and matches for a query. Refs are made only for
// the lines that are given out.

import { mayOfferTools } from "../debug/page-tools.ts";
import { rowTextOf } from "../refs/identity.ts";
import { nodeOf, refFor, token } from "../refs/keys.ts";
import { seemsClickable } from "./clicks.ts";
import { textOf } from "./document-text.ts";
import { type Gaps, type ShownFrame, framesOf, gapsOf, isUnloaded } from "./gaps.ts";
import { rank } from "./ranking.ts";
import { isField, isInteractive, roleOf } from "./roles.ts";
import { type Item, descend, format, listed } from "./shaping.ts";
import { omittingAfter } from "./start.ts";
import { seemsAsSurveyed } from "./survey.ts";
import { clip } from "./text.ts";
import { frameIds, parentOf, pass } from "./tree.ts";
import { rowsOfTwins } from "./twins.ts";
import { documentItems, itemOf, itemsOf } from "./walk.ts";

/** Deeper lines are indented no further, or a deep page would be mostly spaces. */
const MOST_INDENT = 30;
const SUBTREE_ELEMENTS = 3000;
/** The last lines of a listing that stops short may differ from those of a whole one, so they are never given. */
const SPARE_CHARS = 5000;
const ROW_CHARS = 300;
const RARE_COUNT = 500;
/** Finding cards among plain boxes is slow, so on a larger page the text before a control stands in for its card. */
const CARD_ELEMENTS = 10_000;
const HINTS = ["type", "name", "id", "title", "aria-description", "autocomplete", "data-testid"];

/** `near` is the start of its row, where other lines have the same role and name. */
type Row = { item: Item; level: number; near?: string };

let reading: { rows: Row[]; at: number; interactiveOnly: boolean; caveats: Gaps } | undefined;

function lineOf({ item, level, near }: Row, alone: boolean) {
  const line = "  ".repeat(Math.min(level, MOST_INDENT)) + format(item, refFor(item.node), alone);
  return near ? `${line} near ${JSON.stringify(near)}` : line;
}

/** Walks the document, or the node that `key` names, and gives the first lines. */
export function beginReading(
  {
    key,
    interactiveOnly,
    depth,
    mostElements,
  }: { key?: number; interactiveOnly: boolean; depth?: number; mostElements: number },
  wanted: { skip: number; room: number },
) {
  return pass(() => {
    const root = nodeOf(key);
    const list = (room: number) => {
      const { items, found } =
        key === undefined
          ? documentItems(mostElements, { room, omits: room < Infinity ? omittingAfter(room) : undefined })
          : itemsOf(root instanceof Text ? blockAround(root) : (root ?? document), mostElements);
      const own = root instanceof Text ? [...descend(items)].filter(({ node }) => node === root) : [];
      return { items, found, rows: listed(own.length ? own : items, { interactiveOnly, depth }) as Row[] };
    };
    const isStart = !wanted.skip && !interactiveOnly;
    const start = list(isStart ? wanted.room + 2 * SPARE_CHARS : Infinity);
    // The start is enough only if its lines overflow the room, whatever has been folded or left out of them.
    const length = () => start.rows.reduce((sum, { item }) => sum + format(item, "ref_1", false).length, 0);
    const isShort = start.found.lacksOmitted || (start.found.room < 0 && length() < wanted.room + SPARE_CHARS);
    const { items, found, rows } = isShort ? list(Infinity) : start;
    const twins = interactiveOnly ? rowsOfTwins(items) : undefined;
    if (twins) for (const row of rows) row.near = twins.get(row.item);
    reading = { rows, at: 0, interactiveOnly, caveats: gapsOf(found) };
    return goOnReading(wanted);
  });
}

/** Like `beginReading`, without waiting for the end of a survey. It gives nothing where that would be likely to matter. */
export function beginReadingAhead(...args: Parameters<typeof beginReading>) {
  return seemsAsSurveyed() ? beginReading(...args) : undefined;
}

/**
 * The next lines, after `skip` of them, until they fill `room` characters or one is a frame. The worker
 * reads that frame, and asks again.
 */
export function goOnReading({ skip, room }: { skip: number; room: number }) {
  return pass(() => {
    if (!reading) throw new Error("the page was replaced while it was being read");
    const { rows, interactiveOnly, caveats } = reading;
    const lines = [];
    let skipped = 0;
    let frame: (ShownFrame & { level: number; printed: boolean }) | undefined;
    for (let row; !frame && room >= 0 && (row = rows[reading.at]); reading.at++) {
      const printed = !interactiveOnly || row.item.interactive;
      const { role, node } = row.item;
      if (role === "iframe") {
        const place = { level: row.level + Number(printed), printed: printed && skipped === skip };
        frame = { id: frameIds.get(node), isUnloaded: isUnloaded(node), ...place };
      }
      if (!printed) continue;
      if (skipped < skip) skipped += 1;
      else {
        const line = lineOf(row, interactiveOnly);
        lines.push(line);
        // A placeholder is longer than its ref, so this errs towards a line too many.
        room -= line.length - token.length - 6;
      }
    }
    const done = reading.at >= rows.length;
    if (done || room < 0) reading = undefined;
    return { lines, skipped, frame, done, caveats, mayOfferTools: mayOfferTools() };
  });
}

/**
 * Picks the parts of a very large page that are worth searching: those whose text has a rare word of
 * the query, and all of each such part that is as short as a row.
 */
function mentioning(query: string) {
  let rare: string[] | undefined;
  let row: Element | undefined;
  return (element: Element) => {
    if (row && row.contains(element)) return true;
    rare ??= rareWords(query);
    const said = element.textContent.toLowerCase();
    if (!rare.some((word) => said.includes(word))) return false;
    if (said.length < ROW_CHARS) row = element;
    return true;
  };
}

function rareWords(query: string) {
  const all = document.documentElement.textContent.toLowerCase();
  const words = query.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const counted = words.slice(0, 30).map((word) => ({ word, count: all.split(word, 10_000).length - 1 }));
  const present = counted.filter(({ count }) => count).sort((a, b) => a.count - b.count);
  return present.filter(({ count }, at) => at === 0 || count <= RARE_COUNT).map(({ word }) => word);
}

function hintsOf({ node }: Item) {
  if (!(node instanceof Element)) return "";
  const hints = HINTS.map((name) => node.getAttribute(name) ?? "").join(" ");
  return node.getAttribute("type") === "file" ? `${hints} upload` : hints;
}

/** The best matches in this document, and the frames that are shown in it. */
export function search({ query, most, mostElements }: { query: string; most: number; mostElements: number }) {
  return pass(() => {
    const { items, found } = documentItems(mostElements, { wanted: mentioning(query) });
    const isSmall = mostElements - found.left <= CARD_ELEMENTS;
    const { ranked, tally } = rank(items, query, hintsOf, ({ node }) => (isSmall ? rowTextOf(node) : ""));
    const matches = ranked.slice(0, most).map(({ item, row, section, hits, boost }) => {
      const place = (word: string, said: string): string =>
        said && said !== item.name ? ` ${word} ${JSON.stringify(clip(said, 80))}` : "";
      const line = format({ ...item, name: clip(item.name, 300) }, refFor(item.node), true);
      return { line: line + place("near", row) + place("in", section === row ? "" : section), hits, boost };
    });
    return { matches, count: ranked.length, tally, frames: framesOf(found), caveats: gapsOf(found) };
  });
}

/** The lines of a node and of what is below it. */
export function subtree(
  node: Node,
  { interactiveOnly = false, maxLines = 50 }: { interactiveOnly?: boolean; maxLines?: number } = {},
) {
  return pass(() => {
    const rows = listed(itemsOf(node, SUBTREE_ELEMENTS).items, { interactiveOnly });
    const shown = interactiveOnly ? rows.filter(({ item }) => item.interactive) : rows;
    const lines = shown.slice(0, maxLines).map((row) => lineOf(row, interactiveOnly));
    return { lines, more: shown.length - lines.length };
  });
}

export function describe(node: Node) {
  const { role, name, brief, details, interactive } = pass(() => itemOf(node));
  return { role, name: name || brief || "", details, interactive };
}

/** A node in a few words, for a message. */
export function label(node: Node) {
  const { role, name } = describe(node);
  const said = clip(name, 80) || (isField(role) ? "" : textOf(node, 60));
  const id = node instanceof Element && node.getAttribute("id");
  const kind = role || `<${node.nodeName.toLowerCase()}${id ? ` id=${JSON.stringify(clip(id, 60))}` : ""}>`;
  return said ? `${kind} ${JSON.stringify(said)}` : kind;
}

export function line(node: Node) {
  return pass(() => {
    const item = itemOf(node);
    const name = item.role ? item.name : textOf(node, 200);
    return format({ ...item, role: item.role || (name ? "text" : "group"), name }, refFor(node), true);
  });
}

/** The nearest element at or above a node that takes input. */
export function controlAround(node: Node) {
  return pass(() => {
    for (let at = node instanceof Element ? node : parentOf(node); at; at = parentOf(at)) {
      if (isInteractive(roleOf(at))) return at;
      if (seemsClickable(at) && itemOf(at).interactive) return at;
    }
    return undefined;
  });
}

/** The element whose outline has the line that a piece of text is part of. */
export function blockAround(node: Node): Node {
  for (let at = node instanceof Element ? node : parentOf(node); at; at = parentOf(at)) {
    if (roleOf(at) || !/^(inline|contents)/.test(getComputedStyle(at).display)) return at;
  }
  return node;
}
