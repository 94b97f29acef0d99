// Tells controls of the same role and name apart, for an outline that leaves out the text around them.

import { writtenText } from "./document-text.ts";
import { boxFor } from "./drawn.ts";
import { type Item, descend } from "./shaping.ts";
import { type Sight, sightOf } from "./sight.ts";
import { clip, tidy } from "./text.ts";

const MOST_PIECES = 8;
const PIECE_CHARS = 60;
const ROW_CHARS = 600;

/** For each control that has a twin, the start of its row: as much as it takes to differ from the twins' rows. */
export function rowsOfTwins(items: Item[]) {
  const textBefore = new Map<Item, string>();
  const controls = [];
  let latest = "";
  for (const item of descend(items)) {
    if (item.interactive) textBefore.set(item, latest);
    if (item.interactive) controls.push(item);
    if (item.name && (!item.interactive || item.role === "link")) latest = item.name;
  }
  const rows = new Map<Item, string>();
  const likeness = ({ role, name, brief, details }: Item) =>
    `${role} ${name || brief} ${details.find((detail) => detail.startsWith("href="))}`;
  for (const twins of Map.groupBy(controls, likeness).values()) {
    if (twins.length < 2) continue;
    const pieces = ownParts(twins).map((part, at) => {
      const twin = twins[at] as Item;
      const said = piecesOf(part).filter((piece) => piece !== twin.name);
      return said.length ? said : [clip(textBefore.get(twin) ?? "", PIECE_CHARS)];
    });
    const starts = new Map<string, number>();
    const startsOf = (some: string[]) => some.map((_, at) => some.slice(0, at + 1).join(" | "));
    for (const start of pieces.flatMap(startsOf)) starts.set(start, (starts.get(start) ?? 0) + 1);
    for (const [at, twin] of twins.entries()) {
      const own = startsOf(pieces[at] ?? []);
      // A row's bare number is too little to know it by.
      rows.set(twin, own.find((start) => starts.get(start) === 1 && /\p{L}/u.test(start)) ?? own.at(-1) ?? "");
    }
  }
  return rows;
}

/** For each twin, the largest part of the page that holds no other. */
function ownParts(twins: Item[]) {
  const sights = twins.map(({ node }) => (node instanceof Element ? sightOf(node) : undefined));
  const shared = new Set<Sight>();
  const met = new Set<Sight>();
  for (let at of sights) {
    for (; at && !met.has(at); at = at.outer) met.add(at);
    for (; at && !shared.has(at); at = at.outer) shared.add(at);
  }
  return sights.map((sight) => {
    let part = sight;
    while (part?.outer && !shared.has(part.outer)) part = part.outer;
    return part;
  });
}

function piecesOf(part: Sight | undefined) {
  const box = part && boxFor(part.element, ROW_CHARS);
  const pieces = box
    ? writtenText(box, "words", ROW_CHARS)
        .body.split(/[\n\t]/)
        .map(tidy)
    : [];
  return pieces
    .filter(Boolean)
    .slice(0, MOST_PIECES)
    .map((piece) => clip(piece, PIECE_CHARS));
}
