// The rows that run on the fixture pages: a form, a grid, and single commands.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

import { present } from "../page.js";
import { script } from "./contenders.js";

/**
 * @import {Command, Contender, Key} from "./contenders.js"
 * @import {Row} from "./main.js"
 * @typedef {Awaited<ReturnType<typeof servePages>>} Site
 */

const PORT = 8800;

export async function servePages() {
  /** @type {unknown[]} */
  const submissions = [];
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? "", "http://site");
    if (pathname === "/submit") return (submissions.push(JSON.parse(await text(request))), response.end());
    const file = `fixtures/pages${pathname}`.replace("pages/packages", "node_modules");
    const body = await readFile(file).catch(() => undefined);
    response.writeHead(body ? 200 : 404, { "content-type": file.endsWith(".js") ? "text/javascript" : "text/html" });
    return response.end(body);
  });
  await once(server.listen(PORT, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${PORT}`, submissions, close: () => server.close() };
}

/** @type {(contender: Contender, code: string) => Promise<string>} */
async function evaluate({ key, run }, code) {
  return run({ args: [...(key === "playwright" ? ["--raw"] : []), "eval", code] });
}

/** @type {(site: Site) => Row} */
export function formRow(site) {
  const texts = [
    ..."Given name,Family name,Email,Phone,Street,Town,Postcode".split(","),
    ..."Employer,Position,Website,Referee,Account,Motive,Remarks".split(","),
  ].map((label) => /** @type {const} */ ([label, `My ${label.toLowerCase()}`]));
  const choices = Object.entries({ Country: "Chad", Birthplace: "Laos", Residence: "Peru" });
  const ticks = ["Newsletter", "Remote work", "I agree"];
  const fields = Object.fromEntries([...texts, ...choices, ...ticks.map((label) => [label, "true"])]);
  const labelled = (/** @type {string} */ label) => `await page.getByLabel('${label}', {exact: true})`;
  const commands = {
    tabrelay: script.tabrelay(`fill(${JSON.stringify(fields)}, 'Send'); wait('Received')`),
    playwright: script.playwright(
      [
        ...texts.map(([label, value]) => `${labelled(label)}.fill('${value}')`),
        ...choices.map(([label, value]) => `${labelled(label)}.selectOption('${value}')`),
        ...ticks.map((label) => `${labelled(label)}.check()`),
        "await page.getByRole('button', {name: 'Send'}).click()",
        "await page.getByText('Received').waitFor()",
      ].join("\n"),
    ),
    agentBrowser: script.agentBrowser([
      ...texts.map(([label, value]) => ["find", "label", label, "fill", value]),
      // It cannot choose an option in a list that it finds by label.
      ...choices.map(([label, value]) => ["select", `#${label.toLowerCase()}`, value]),
      ...ticks.map((label) => ["find", "label", label, "check"]),
      ["find", "role", "button", "click", "--name", "Send"],
      ["wait", "--text", "Received"],
    ]),
  };
  return {
    name: "A form of 20 fields",
    rounds: 10,
    goal: 0.5,
    async prepare({ key, open }) {
      await open(`${site.url}/long-form.html`);
      return { command: commands[key], check: () => assert.deepEqual(site.submissions.splice(0), [fields]) };
    },
  };
}

/**
 * What a peer's user has to write for a grid that draws only what is in view. It runs inside the page, where it
 * needs no round trips, and moves on as soon as the rows are drawn. One call reads the columns at one place.
 */
const SCROLL_DOWN = `async (left) => {
  const scroller = (way) => [...document.querySelectorAll('#holder *')].find((one) =>
    one['scroll' + way] > one['client' + way] + 50 && /auto|scroll/.test(getComputedStyle(one).overflow));
  const [down, across, frame] = [scroller('Height'), scroller('Width'), () => new Promise(requestAnimationFrame)];
  const cells = (window.cells ??= []);
  across.scrollLeft = left;
  for (let next = 0; next < records.length; ) {
    down.scrollTop = next * down.querySelector('[row-index]').offsetHeight;
    do await frame(); while (!down.querySelector('[row-index="' + next + '"] [role=gridcell]'));
    await frame();
    for (const cell of down.querySelectorAll('[role=gridcell]')) {
      const row = Number(cell.closest('[row-index]').getAttribute('row-index'));
      (cells[row] ??= [])[cell.ariaColIndex - 1] = cell.textContent;
      next = Math.max(next, row + 1);
    }
  }
}`;
const LEFTS = [0, 900];
const AS_CSV = "cells.map((row) => row.join()).join('\\n')";

/** @type {(site: Site, rows: number) => Row} */
export function gridRow(site, rows) {
  const passes = LEFTS.map((left) => `(${SCROLL_DOWN})(${left})`);
  const commands = {
    tabrelay: { args: ["table"] },
    playwright: script.playwright(
      [...passes, AS_CSV]
        .map((code) => `${code === AS_CSV ? "return" : "await"} page.evaluate(${JSON.stringify(code)})`)
        .join("\n"),
    ),
    agentBrowser: script.agentBrowser([...passes, AS_CSV].map((code) => ["eval", code])),
  };
  /** The rows in CSV, also where that is quoted as JSON. */
  const rowsIn = (/** @type {string} */ printed) => printed.match(/\d+,[^\r\n"\\]+/g);
  return {
    name: `A virtual grid of ${rows.toLocaleString("en")} rows`,
    rounds: 3,
    goal: 0.5,
    async prepare(contender) {
      await contender.open(`${site.url}/ag-grid.html?rows=${rows}`);
      const own = "records.map((record) => Object.values(record).toSpliced(3, 0, 'Ship').join()).join('\\n')";
      const wanted = present(rowsIn(await evaluate(contender, own)));
      assert.equal(wanted.length, rows);
      return {
        command: commands[contender.key],
        check: (printed) =>
          assert.deepEqual(
            rowsIn(printed),
            wanted,
            `${contender.name} gave ${rowsIn(printed)?.length} rows, or wrong ones.`,
          ),
      };
    },
  };
}

/** @type {(site: Site) => Row[]} */
export function verbRows(site) {
  const reading = (/** @type {Key} */ key) => ({ args: [key === "tabrelay" ? "read" : "snapshot"] });
  let made = 0;
  /**
   * Each contender loads and reads the form once a row, and then aims by its own refs.
   * @param {string} name
   * @param {number} goal
   * @param {(contender: Contender, ref: (name: string) => string) => ReturnType<Row["prepare"]>} prepare
   * @returns {Row}
   */
  const row = (name, goal, prepare) => {
    /** @type {Map<Key, string>} */
    const outlines = new Map();
    return {
      name: `From a shell: ${name}`,
      rounds: 40,
      goal,
      against: "agentBrowser",
      async prepare(contender) {
        const { key, open, run } = contender;
        if (!outlines.has(key))
          outlines.set(key, await open(`${site.url}/long-form.html`).then(() => run(reading(key))));
        return prepare(contender, (control) => {
          const [, ref] = present(
            new RegExp(`"${control}".*?\\b(ref_\\d+|\\w*e\\d+)\\]`).exec(outlines.get(key) ?? ""),
          );
          return `${key === "agentBrowser" ? "@" : ""}${ref}`;
        });
      },
    };
  };
  return [
    row("read", 1, async ({ key }) => ({ command: reading(key), check: (printed) => assert.match(printed, /"Send"/) })),
    row("eval", 1.5, async () => {
      const number = ++made + 1e6;
      return {
        command: { args: ["eval", `${number} * 2`] },
        check: (printed) => assert(printed.includes(`${number * 2}`)),
      };
    }),
    row("click", 2, async (contender, ref) => {
      const count = async () => Number(await evaluate(contender, "Number(counted.textContent)"));
      const before = await count();
      return { command: { args: ["click", ref("Count")] }, check: async () => assert.equal(await count(), before + 1) };
    }),
    row("fill", 2, async (contender, ref) => {
      const town = `Town ${++made}.`;
      const check = async () => assert((await evaluate(contender, "town.value")).includes(town));
      return { command: { args: ["fill", ref("Town"), town] }, check };
    }),
  ];
}
