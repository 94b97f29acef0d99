// Ranks a page's items against a query, with no model. Each word of the query scores by the best place in
// which it is found: the item's name, then its role, its hints, and the text near it. Words that are rare
// on the page weigh more, and an item that accounts for the whole query beats one that accounts for a part.

import { descend, textOf } from "./outline.js";

/** @import {Item} from "./outline.js" */

const WEIGHTS = { name: 1, role: 0.8, hints: 0.6, near: 0.45 };
/** Text longer than this is a region of the page, and no longer near anything in it. */
const NEAR_CHARS = 200;
/** Past this, the longer the text near an item, the less each word of it says about that item. */
const CLOSE_CHARS = 40;
const FILLERS = new Set("a an the of for to in on at with and or that this is next near".split(" "));
const FIELD = "field input box entry";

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
  ["button", "btn"],
  ["clickable", "button link"],
  ["disclosure", "button summary details"],
  ["link", "anchor"],
  ["menuitem", "menu item"],
  ["image", "picture photo icon logo img"],
  ["heading", "title header"],
  ["navigation", "nav menu"],
  ["dialog", "modal popup"],
  ["iframe", "frame"],
]);

/**
 * The items that match, best first, each with the text near it.
 * @param {Item[]} tree
 * @param {string} query
 */
export function rank(tree, query) {
  const all = wordsOf(query);
  const telling = all.filter((word) => !FILLERS.has(word));
  const words = [...new Set(telling.length ? telling : all)].slice(0, 30);
  const phrase = ` ${all.join(" ")} `;

  const candidates = [...withSurroundings(tree)].map(({ item, near }) => {
    const name = wordsOf(item.name);
    const fields = [
      { weight: WEIGHTS.name * (item.role === "text" ? 0.8 : 1), found: name },
      { weight: WEIGHTS.role, found: wordsOf(`${item.role} ${ROLE_WORDS.get(item.role) ?? ""}`) },
      { weight: WEIGHTS.hints, found: wordsOf(`${item.hints} ${item.details.join(" ").replace(/\b\w+=/g, "")}`) },
      { weight: WEIGHTS.near * Math.min(1, CLOSE_CHARS / (near.length || 1)), found: wordsOf(near) },
    ];
    const scores = fields.map(({ weight, found }) => words.map((word) => weight * likeness(word, found)));
    const hits = words.map((_, at) => Math.max(...scores.map((field) => field[at] ?? 0)));
    const own = scores.slice(0, -1).some((field) => field.some(Boolean));
    return { item, near, hits, own, exact: name.length > 0 && phrase.includes(` ${name.join(" ")} `) };
  });

  const rarity = words.map(
    (_, at) => 1 + Math.log((1 + candidates.length) / (1 + candidates.filter(({ hits }) => hits[at]).length)),
  );
  const scored = candidates
    .filter(({ item, own, hits }) => own || (item.interactive && hits.some(Boolean)))
    .map(({ item, near, hits, exact }) => {
      const sum = hits.reduce((total, hit, at) => total + hit * (rarity[at] ?? 0), 0);
      const covered = hits.filter(Boolean).length / words.length;
      return { item, near, score: sum * covered * (exact ? 1.2 : 1) * (item.interactive ? 1.5 : 1) };
    })
    .sort((a, b) => b.score - a.score);
  return scored.filter(({ score }) => score >= (scored[0]?.score ?? 0) / 4);
}

/**
 * Each item worth naming, with the text of the smallest part of the page around it that has other text, or
 * for a control with no such part, the text just before it.
 * @param {Item[]} tree
 */
function* withSurroundings(tree) {
  /** @type {Map<Item, {near: string, echo: string}>} `echo` is the name of the nearest item above that has one. */
  const around = new Map();
  let previous = "";
  for (const item of descend(tree)) {
    const { near = "", echo = "" } = around.get(item) ?? {};
    const own = item.children.length > 1 ? textOf(item, NEAR_CHARS) : "";
    for (const child of item.children) {
      const adds = own && own.length <= NEAR_CHARS && !onlyControls(item) && own !== textOf(child, NEAR_CHARS);
      around.set(child, { near: adds ? own : near, echo: item.name || echo });
    }
    if (item.role && !(item.role === "text" && echo.includes(item.name))) {
      yield { item, near: item.interactive && !item.name ? previous : near };
    }
    if (item.role === "text") previous = item.name.slice(-NEAR_CHARS);
  }
}

/**
 * A row of buttons says nothing about what they act on.
 * @param {Item} item
 * @returns {boolean}
 */
function onlyControls(item) {
  return item.interactive || (item.role !== "text" && item.children.every(onlyControls));
}

/** @param {string} written */
function wordsOf(written) {
  const plain = written
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
  return [...(plain.match(/[\p{L}\p{N}\p{M}]+|[\p{S}]/gu) ?? [])].filter((word) => word !== "=");
}

/**
 * 1 for the same word, less for one that begins or contains it.
 * @param {string} word
 * @param {string[]} found
 */
function likeness(word, found) {
  if (found.includes(word)) return 1;
  if (/^\d/.test(word)) return 0;
  const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Hangul}]/u.test(word);
  const akin = (/** @type {string} */ other) =>
    unspaced
      ? other.includes(word)
      : Math.min(word.length, other.length) >= 3 && (other.startsWith(word) || word.startsWith(other));
  return found.some(akin) ? 0.7 : 0;
}
