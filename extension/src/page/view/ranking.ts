// Ranks items against a query, with no model. Each word of the query scores by the best place in which it is
// found: the item's name, then its role, its hints, its row, and its section. Words that are rare on the page
// weigh more, and an item that accounts for the whole query beats one that accounts for a part. This touches
// no DOM: it is tested without a browser, and the worker uses it to merge the matches of several frames.

import { type Item, wordsIn } from "./shaping.ts";

export interface Evidence {
  /** How well each word of the query is matched, from 0 to 1. */
  hits: number[];
  boost: number;
}

/** How many items there are, and how many match each word. */
export type Tally = { items: number; matching: number[] };

export type Match = Evidence & { item: Item; row: string; section: string };

const WEIGHTS = { name: 1, text: 0.8, role: 0.8, hints: 0.6, row: 0.5, section: 0.35 };
/** Text longer than this is a region of the page, and no longer a row. */
const ROW_CHARS = 200;
const FILLERS = new Set("a an the of for to in on at with and or that this is near under my its from".split(" "));
const FIELD = "field input box entry";
const ROWS = /^(row|listitem|article|treeitem|option|clickable)$/;
const LANDMARKS = /^(navigation|banner|contentinfo|complementary|dialog|alertdialog|search|menu|toolbar)$/;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Hangul}]/u;

/** What people call each role. */
const ROLE_WORDS = new Map([
  ["textbox", `${FIELD} text textarea editor bar`],
  ["searchbox", `${FIELD} search bar`],
  ["spinbutton", `${FIELD} number`],
  ["combobox", `${FIELD} dropdown select menu list picker`],
  ["listbox", "list select"],
  ["checkbox", "check box tick toggle"],
  ["switch", "toggle checkbox"],
  ["radio", "button option choice"],
  ["slider", "range input"],
  ["date", `${FIELD} picker`],
  ["datetime", `${FIELD} date time picker`],
  ["time", `${FIELD} picker`],
  ["color", `${FIELD} colour picker`],
  ["button", "btn icon"],
  ["clickable", "button link icon row"],
  ["disclosure", "button summary details"],
  ["link", "anchor"],
  ["menuitem", "menu item"],
  ["image", "picture photo icon logo img"],
  ["heading", "title header"],
  ["columnheader", "column header"],
  ["navigation", "nav menu"],
  ["banner", "header"],
  ["contentinfo", "footer"],
  ["complementary", "sidebar"],
  ["dialog", "modal popup"],
  ["alertdialog", "dialog modal popup"],
  ["alert", "error message"],
  ["iframe", "frame"],
]);
/** Words that pages and people use for one another. */
const SYNONYMS = [
  "delete remove trash bin discard",
  "cart basket bag",
  "login signin",
  "logout signout",
  "signup register",
  "settings preferences options gear",
  "edit modify pencil rename",
  "close dismiss ×",
  "search find",
  "next continue",
  "previous prev back",
  "submit send",
  "add new create",
  "quantity qty",
  "phone telephone tel mobile",
  "zip postcode postal",
  "upload attach",
].map((words) => words.split(" "));
const ORDINALS = ["first", "second", "third", "fourth", "fifth"];

function plain(written: string) {
  const folded = /[^ -~]/.test(written) ? written.normalize("NFKD").replace(/[\u0300-\u036f]/g, "") : written;
  return folded
    .toLowerCase()
    .replace(/\b(log|sign)[ -](in|out|up)\b|\be-(?=mail)/g, (_, verb = "e", way = "") => verb + way);
}

function split(folded: string): string[] {
  return folded.match(/[\p{L}\p{N}\p{M}]+|(?!=)\p{S}/gu) ?? [];
}

/** 1 for the same word, and less for one that begins it, is begun by it or means the same. */
function likeness({ word, kin }: { word: string; kin: string[] }, found: string[]) {
  if (found.includes(word)) return 1;
  if (/^\d/.test(word)) return 0;
  const unspaced = UNSPACED.test(word);
  const akin = (other: string) =>
    unspaced
      ? other.includes(word)
      : Math.min(word.length, other.length) >= 3 &&
        (other.startsWith(word) || (word.startsWith(other) && other.length * 2 >= word.length));
  return found.some(akin) ? 0.7 : kin.some((other) => found.includes(other)) ? 0.65 : 0;
}

/**
 * The items that have anything of the query, in the order of the page.
 * @param hintsOf Words that help to find an item, but are not printed.
 * @param cardOf The text of a row around an item that has no item of its own.
 */
function matchesIn(items: Item[], query: string, hintsOf: (item: Item) => string, cardOf: (item: Item) => string) {
  const all = split(plain(query));
  const telling = all.filter((word) => !FILLERS.has(word));
  const terms = [...new Set(telling.length ? telling : all)]
    .slice(0, 30)
    .map((word) => ({ word, kin: SYNONYMS.find((words) => words.includes(word)) ?? [] }));
  const phrase = ` ${all.join(" ")} `;
  const stems = terms.flatMap(({ word, kin }) => [word.slice(0, 3), ...kin]);
  const none = terms.map(() => 0);
  /** Pages repeat themselves. */
  const known: Map<string, number[]> = new Map([["", none]]);
  const hitsIn = (written: string) => {
    let hits = known.get(written);
    if (hits) return hits;
    const folded = plain(written);
    const words = stems.some((stem) => folded.includes(stem)) ? split(folded) : undefined;
    hits = words ? terms.map((term) => likeness(term, words)) : none;
    known.set(written, (hits = hits.some(Boolean) ? hits : none));
    return hits;
  };
  const roleWords = (role: string) => `${role} ${ROLE_WORDS.get(role) ?? ""}`;

  const matches: Match[] = [];
  const tally: Tally = { items: 0, matching: [...none] };
  const consider = (item: Item, row: string, section: string, landmark: string, label: string) => {
    tally.items += 1;
    const name = hitsIn(item.name || item.brief || label);
    const role = hitsIn(roleWords(item.role));
    const details = item.details.length ? item.details.join(" ").replace(/\b\w+=/g, "") : "";
    const hints = hitsIn(item.interactive ? `${hintsOf(item)} ${details}` : details);
    if (name === none && role === none && hints === none && !item.interactive) return;
    const [inRow, inSection, inLandmark] = [hitsIn(row), hitsIn(section), hitsIn(landmark)];
    const hits = terms.map((_, at) =>
      Math.max(
        (item.role === "text" ? WEIGHTS.text : WEIGHTS.name) * (name[at] ?? 0),
        WEIGHTS.role * (role[at] ?? 0),
        WEIGHTS.hints * (hints[at] ?? 0),
        WEIGHTS.row * (inRow[at] ?? 0) * (1 - Math.min(row.length, ROW_CHARS) / (4 * ROW_CHARS)),
        WEIGHTS.section * Math.max(inSection[at] ?? 0, inLandmark[at] ?? 0),
      ),
    );
    if (!hits.some(Boolean)) return;
    hits.forEach((hit, at) => (tally.matching[at] = (tally.matching[at] ?? 0) + Number(hit > 0)));
    const own = name === none ? [] : split(plain(item.name || label));
    const said = own.join(" ");
    let boost = item.interactive ? 1.5 : 1;
    if (own.length && phrase.includes(` ${said} `)) boost *= phrase === ` ${said} ` ? 1.4 : 1.2;
    else if (own.length) boost *= 1 + 0.1 / own.length + (` ${said} `.includes(phrase) ? 0.1 : 0);
    if (name === none && role === none && hints === none) boost *= 0.6;
    if (item.behind) boost *= 0.6;
    if (item.details.includes("disabled")) boost *= 0.95;
    matches.push({ item, row: row || label, section, hits, boost });
  };

  let previous = "";
  const scan = (some: Item[], row: string, section: string, landmark: string) => {
    let heading = section;
    for (const [at, item] of some.entries()) {
      if (item.role === "heading") heading = item.name;
      // Where no element groups a control with its text, the text just before it is the nearest thing to a row.
      const near = row || (item.interactive ? cardOf(item).slice(0, ROW_CHARS) || textBefore(some, at) : "");
      const label = item.interactive && !item.name && !item.brief ? previous : "";
      consider(item, near, item.role === "heading" ? section : heading, landmark, label);
      if (item.role === "text" || item.role === "cell" || item.role === "term") previous = item.name.slice(-ROW_CHARS);
      if (!item.children.length) continue;
      const isRow = ROWS.test(item.role) || (item.role === "text" && !row);
      const said = isRow ? item.name || wordsIn(item.children, ROW_CHARS, ({ role }) => role !== "button") : "";
      const isSection = item.name && !isRow && !/cell|heading/.test(item.role);
      const inner = LANDMARKS.test(item.role) ? roleWords(item.role) : landmark;
      scan(item.children, said.slice(0, ROW_CHARS) || row, isSection ? item.name : heading, inner);
    }
  };
  scan(items, "", "", "");
  return { matches, tally };
}

function textBefore(siblings: Item[], place: number) {
  let at = place - 1;
  while (at > place - 5 && siblings[at]?.interactive) at -= 1;
  let found = "";
  for (let item; at > place - 8 && (item = siblings[at]) && /^(text|heading|image)$/.test(item.role); at--) {
    found = `${item.name.slice(0, ROW_CHARS)} ${found}`;
    if (item.role === "heading") break;
  }
  return found.trim().slice(0, ROW_CHARS);
}

/** The matches that are worth giving, best first. Equals stay in the order of the page. */
export function best<M extends Evidence>(matches: M[], { items, matching }: Tally) {
  const rarity = matching.map((count) => 1 + Math.log((1 + items) / (1 + count)));
  const scored = matches.map((match) => {
    const sum = match.hits.reduce((total, hit, at) => total + hit * (rarity[at] ?? 0), 0);
    return { match, score: sum * match.hits.filter(Boolean).length * match.boost };
  });
  scored.sort((a, b) => b.score - a.score);
  const least = (scored[0]?.score ?? 0) / 4;
  return scored.filter(({ score }) => score >= least).map(({ match }) => match);
}

/**
 * Moves to the front the one of several like matches that the query asks for by its place, as in "the second
 * Delete button". An ordinal that the best match shows itself, as "First name" does, is no place.
 */
function pickByPlace(ranked: Match[], inPageOrder: Match[], query: string) {
  const [top] = ranked;
  const word = split(plain(query)).find((one) => one === "last" || ORDINALS.includes(one));
  if (!top || !word || plain(`${top.item.name} ${top.row} ${top.section}`).includes(word)) return;
  const covered = ({ hits }: Match) => hits.map(Boolean).join();
  const like = inPageOrder.filter((match) => match.item.role === top.item.role && covered(match) === covered(top));
  const picked = like.at(ORDINALS.indexOf(word));
  if (!picked) return;
  picked.boost = 1.5 * Math.max(...like.slice(0, 1000).map(({ boost }) => boost));
  if (ranked.includes(picked)) ranked.splice(ranked.indexOf(picked), 1);
  ranked.unshift(picked);
}

export function rank(
  items: Item[],
  query: string,
  hintsOf: (item: Item) => string,
  cardOf: (item: Item) => string = () => "",
) {
  const { matches, tally } = matchesIn(items, query, hintsOf, cardOf);
  const ranked = best(matches, tally);
  pickByPlace(ranked, matches, query);
  return { ranked, tally };
}
