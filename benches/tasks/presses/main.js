// Wrong presses on moving and reused controls, for every tool. `scripts/bench presses` runs this.
//
// A tool reads the page, the page makes its trouble, and the tool clicks by the ref that it read. The page itself
// says what was pressed.

import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { readFile } from "node:fs/promises";

import { CONTENDERS, readRefs } from "../contenders.js";
import { click, named, present } from "../page.js";
import { startServers } from "../servers.js";
import { count, entered, isWanted, trace } from "../setup.js";
import { serve } from "../site.js";
import { printHead, printRow } from "../table.js";

/**
 * @typedef {object} Tool
 * @property {string} name
 * @property {(url: string) => Promise<() => Promise<unknown>>} aim Loads and reads the page, and gives the click.
 * @property {() => Promise<unknown>} close
 */

const MEANT = "Ship Birch";
const PAGE_MS = 30_000;

/** The page's name for each, the row's, and the number of tries. Only the first depends on chance. */
const TROUBLES = /** @type {const} */ ([
  ["moves", "The list moves and rests", 10],
  ["shifts", "Hovering shifts the rows", 2],
  ["covers", "Hovering covers the button", 2],
  ["reorders", "The rows are reordered", 2],
  ["reuses", "The rows are reused", 2],
  ["redraws", "The rows are drawn again", 2],
]);

const events = new EventEmitter();
/** @type {Set<string>} The tries whose page has asked for its first order. */
const listening = new Set();
const site = await serve({
  "/orders": () => readFile(new URL("page.html", import.meta.url), "utf8"),
  async "/order"(query, pressed) {
    const id = present(query.get("try"));
    listening.add(id);
    const next = once(events, `order ${id}`);
    events.emit(`told ${id}`, JSON.parse(pressed));
    return String((await next)[0]);
  },
});

/** @type {(id: string, order: string) => Promise<string[]>} Gives all that has been pressed, once the page has obeyed. */
async function tell(id, order) {
  const told = () => once(events, `told ${id}`, { signal: AbortSignal.timeout(PAGE_MS) });
  if (!listening.has(id)) await told();
  const answer = told();
  events.emit(`order ${id}`, order);
  return (await answer)[0];
}

/** @type {Map<string, number>} By the tool's name. */
const tries = new Map();

/** @type {(tool: Tool, trouble: string) => Promise<"right" | "none" | "wrong">} */
async function attempt({ name, aim }, trouble) {
  trace(`\n=== ${name}: ${trouble}`);
  const nth = (tries.get(name) ?? 0) + 1;
  tries.set(name, nth);
  const id = randomUUID();
  // The list is never where the last try left the pointer, so the pointer has to arrive.
  const press = await aim(`${site.url}/orders?try=${id}&top=${(nth % 2) * 200}`);
  await tell(id, trouble);
  await press().catch((error) => trace(`It refused: ${error}`));
  const pressed = await tell(id, "report");
  // A page that is kept for the Back button would hold one of the browser's six connections.
  events.emit(`order ${id}`, "end");
  trace(`Pressed: ${pressed}`);
  return !pressed.length ? "none" : pressed.join() === MEANT ? "right" : "wrong";
}

const [servers, contenders] = await Promise.all([startServers(), Promise.all(entered(CONTENDERS).map((one) => one()))]);
/** @type {Tool[]} */
const tools = [
  ...servers.map(({ name, client, driver }) => ({
    name,
    async aim(/** @type {string} */ url) {
      const step = click((await driver.open(url)).items.filter(named("Ship", /^button$/))[1]);
      return () => driver.perform([step], false);
    },
    close: () => client.close(),
  })),
  ...contenders.map((contender) => ({
    name: contender.key === "tabrelay" ? "tabrelay's shell" : contender.name,
    async aim(/** @type {string} */ url) {
      await contender.open(url);
      const ref = present((await readRefs(contender))("Ship")[1]);
      return () => contender.run({ args: ["click", ref] });
    },
    close: contender.close,
  })),
];
try {
  printHead("Wrong/none/right", ...tools.map(({ name }) => name));
  for (const [trouble, row, rounds] of TROUBLES.filter(([, row]) => isWanted(row))) {
    const cells = [];
    for (const tool of tools) {
      const counts = { wrong: 0, none: 0, right: 0 };
      for (let left = count(rounds); left > 0; left--) counts[await attempt(tool, trouble)] += 1;
      cells.push(Object.values(counts).join("/"));
    }
    printRow(row, ...cells);
  }
} finally {
  await Promise.all(tools.map(({ close }) => close()));
  site.close();
}
