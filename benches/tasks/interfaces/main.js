// tabrelay's main tools through each of its interfaces, on pages of three sizes. `scripts/bench interfaces` runs this.

import assert from "node:assert/strict";

import { startBrowser } from "../contenders.js";
import { isWanted } from "../setup.js";
import { serve } from "../site.js";
import { printHead, printRow } from "../table.js";
import { median, takeTurns } from "../turns.js";
import { forum } from "./forum.js";
import { WAYS } from "./ways.js";

/** @import {Step, Way} from "./ways.js" */

const SIZES = [100, 3000, 30_000];
const TURNS = { rounds: 15, seconds: 0.8 };

/** @type {(url: string) => Step} */
const open = (url) => ({ call: ["navigate", { url }], code: `open('${url}')`, args: ["open", url] });

/**
 * Each gives a step, and what its result must show. `n` is new in each turn.
 * @type {Record<string, (n: number) => Step & {shows: RegExp}>}
 */
const TOOLS = {
  read: () => ({ call: ["read_page", {}], code: "read()", args: ["read"], shows: /link "Post 5"/ }),
  text: () => ({ call: ["get_page_text", {}], code: "text()", args: ["text"], shows: /Post 5/ }),
  find: () => ({
    call: ["find", { query: "Reply field" }],
    code: "find('Reply field')",
    args: ["find", "Reply field"],
    shows: /textbox/,
  }),
  click: () => ({
    call: ["computer", { action: "left_click", ref: "Follow" }],
    code: "click('Follow')",
    args: ["click", "Follow"],
    shows: /Changed/,
  }),
  fill: (n) => ({
    call: ["fill_form", { fields: { Reply: `No. ${n}` } }],
    code: `fill({Reply: 'No. ${n}'})`,
    args: ["fill", `Reply=No. ${n}`],
    shows: RegExp(`No. ${n}`),
  }),
  eval: (n) => ({
    call: ["javascript_tool", { action: "javascript_exec", text: `${n} * 1001` }],
    code: `js('${n} * 1001')`,
    args: ["eval", `${n} * 1001`],
    shows: RegExp(`${n * 1001}`),
  }),
  screenshot: () => ({
    call: ["computer", { action: "screenshot" }],
    code: "screenshot()",
    args: ["screenshot"],
    shows: /screenshot|\.jpg/i,
  }),
};

const pages = new Map(SIZES.map((size) => [`${size}`, forum(size)]));
const site = await serve({ "/forum": (query) => pages.get(query.get("elements") ?? "") ?? "" });
const browser = await startBrowser();
const ways = await Promise.all(WAYS.map((start) => start(browser.env)));
let made = 0;

/** @type {(way: Way, step: Step & {shows: RegExp}) => Promise<number>} */
async function turn(way, step) {
  const { text, ms } = await way.take(step);
  assert(step.shows.test(text), `${way.name}: ${step.code} gave ${text.slice(0, 1000)}`);
  return ms;
}

try {
  // A new browser's first load is slow enough to use up a way's turns.
  for (const way of ways) await way.take(open(`${site.url}/forum?elements=${SIZES[0]}`));
  /** @type {Map<string, number[][]>} For each tool and size, the median of each way. */
  const medians = new Map();
  for (const size of SIZES) {
    /** @type {(typeof TOOLS)[string]} */
    const load = (n) => ({ ...open(`${site.url}/forum?elements=${size}&n=${n}`), shows: RegExp(`&n=${n}`) });
    const tools = Object.entries({ open: load, ...TOOLS }).filter(([name]) => name === "open" || isWanted(name));
    for (const [name, stepFor] of tools) {
      const times = await takeTurns(ways, TURNS, (way) => turn(way, stepFor(++made)));
      medians.set(name, [...(medians.get(name) ?? []), times.map(median)]);
    }
  }
  const show = (ms = NaN) => ms.toFixed(ms < 10 ? 1 : 0);
  printHead("Median ms, small/large/tenfold", ...ways.map(({ name }) => name));
  for (const [name, bySize] of medians)
    printRow(`\`${name}\``, ...ways.map((_, at) => bySize.map((byWay) => show(byWay[at])).join("/")));
} finally {
  await Promise.all(ways.map(({ close }) => close?.()));
  await browser.close();
  site.close();
}
