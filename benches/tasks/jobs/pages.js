// The rows that run on the fixture pages: a form, a grid, and single commands.

import assert from "node:assert/strict";

import { evaluate, readRefs, script } from "../contenders.js";
import { present } from "../page.js";
import { serve } from "../site.js";

/**
 * @import {Contender, Key} from "../contenders.js"
 * @import {Row} from "./main.js"
 * @typedef {Awaited<ReturnType<typeof servePages>>} Site
 */

export async function servePages() {
  /** @type {unknown[]} */
  const submissions = [];
  return { ...(await serve({ "/submit": (_, posted) => (submissions.push(JSON.parse(posted)), "") })), submissions };
}

/** An object as a person writes it in a script. */
const literal = (/** @type {(readonly [string, string | boolean])[]} */ entries) =>
  `{${entries.map(([key, value]) => `${key.includes(" ") ? `'${key}'` : key}: ${JSON.stringify(value)}`).join(", ")}}`;

/** @type {(site: Site) => Row} */
export function formRow(site) {
  const texts = [
    ..."Given name,Family name,Email,Phone,Street,Town,Postcode".split(","),
    ..."Employer,Position,Website,Referee,Account,Motive,Remarks".split(","),
  ].map((label) => /** @type {const} */ ([label, `My ${label.toLowerCase()}`]));
  const choices = Object.entries({ Country: "Chad", Birthplace: "Laos", Residence: "Peru" });
  const ticks = ["Newsletter", "Remote work", "I agree"];
  const fields = Object.fromEntries([...texts, ...choices, ...ticks.map((label) => [label, "true"])]);
  const all = literal([...texts, ...choices, ...ticks.map((label) => /** @type {const} */ ([label, true]))]);
  const word = (/** @type {string} */ text) => (text.includes(" ") ? `'${text}'` : text);
  const commands = {
    tabrelay: script.tabrelay(`fill(${all}, 'Send'); wait('Received')`),
    playwright:
      script.playwright(`for (const [k, v] of Object.entries(${literal(texts)})) await page.getByLabel(k).fill(v)
for (const [k, v] of Object.entries(${literal(choices)})) await page.getByLabel(k).selectOption(v)
for (const k of ${JSON.stringify(ticks)}) await page.getByLabel(k).check()
await page.getByRole('button', {name: 'Send'}).click()
await page.getByText('Received').waitFor()`),
    agentBrowser: script.agentBrowser(
      [
        ...texts.map(([label, value]) => `find label ${word(label)} fill ${word(value)}`),
        // It cannot choose an option in a list that it finds by label.
        ...choices.map(([label, value]) => `select #${label.toLowerCase()} ${value}`),
        ...ticks.map((label) => `find label ${word(label)} check`),
        "find role button click --name Send",
        "wait --text Received",
      ].join("\n"),
    ),
  };
  return {
    name: "A form of 20 fields",
    rounds: 10,
    goal: 0.5,
    output: "printed",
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
const SCROLL_DOWN = `window.cells = []; window.pass = async (left) => {
const scroller = (way) => [...document.querySelectorAll('#holder *')].find((one) =>
one['scroll' + way] > one['client' + way] + 50 && /auto|scroll/.test(getComputedStyle(one).overflow));
const down = scroller('Height'), frame = () => new Promise(requestAnimationFrame);
scroller('Width').scrollLeft = left;
for (let next = 0; next < records.length; ) {
down.scrollTop = next * down.querySelector('[row-index]').offsetHeight;
do await frame(); while (!down.querySelector('[row-index="' + next + '"] [role=gridcell]'));
await frame();
for (const cell of down.querySelectorAll('[role=gridcell]')) {
const row = +cell.closest('[row-index]').getAttribute('row-index');
(cells[row] ??= [])[cell.ariaColIndex - 1] = cell.textContent;
next = Math.max(next, row + 1);
} } }; pass(0)`.replaceAll("\n", " ");
const PASSES = [SCROLL_DOWN, "pass(900)", "cells.join('\\n')"];

/** @type {(site: Site, rows: number) => Row} */
export function gridRow(site, rows) {
  const evaluations = PASSES.map((code) => `page.evaluate(${JSON.stringify(code)})`);
  const commands = {
    tabrelay: { args: ["table"] },
    playwright: script.playwright(`await ${evaluations[0]}\nawait ${evaluations[1]}\nreturn ${evaluations[2]}`),
    // Its docs advise against quoting code inside an argument.
    agentBrowser: { args: ["batch", "--bail"], input: JSON.stringify(PASSES.map((code) => ["eval", code])) },
  };
  /** The rows in CSV, also where that is quoted as JSON. */
  const rowsIn = (/** @type {string} */ printed) => printed.match(/\d+,[^\r\n"\\]+/g);
  return {
    name: `A virtual grid of ${rows.toLocaleString("en")} rows`,
    rounds: 3,
    goal: 0.5,
    output: "saved",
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
  let made = 0;
  /**
   * Each contender loads and reads the form once a row, and then aims by its own refs.
   * @param {string} name
   * @param {number} goal
   * @param {(contender: Contender, ref: (name: string) => string) => ReturnType<Row["prepare"]>} prepare
   * @returns {Row}
   */
  const row = (name, goal, prepare) => {
    /** @type {Map<Key, (name: string) => string[]>} */
    const readings = new Map();
    return {
      name: `\`${name}\``,
      rounds: 40,
      goal,
      async prepare(contender) {
        const { key, open } = contender;
        if (!readings.has(key)) {
          await open(`${site.url}/long-form.html`);
          readings.set(key, await readRefs(contender));
        }
        return prepare(contender, (control) => present(readings.get(key)?.(control)[0]));
      },
    };
  };
  return [
    row("read", 1, async ({ reading }) => ({ command: reading, check: (printed) => assert.match(printed, /"Send"/) })),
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
