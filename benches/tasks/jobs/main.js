// Scripts and shell commands, beside Playwright CLI and agent-browser. `scripts/bench jobs` runs this.
//
// The clock runs from a command's start to its exit. A wrong result ends the run; a missed goal does not.

import { CONTENDERS, typed } from "../contenders.js";
import { entered, isWanted, options, trace } from "../setup.js";
import { figure, printHead, printRow, ratioAndGoal } from "../table.js";
import { median, takeTurns } from "../turns.js";
import { giteaRow } from "./gitea.js";
import { formRow, gridRow, servePages, verbRows } from "./pages.js";

/**
 * @import {Command, Contender} from "../contenders.js"
 *
 * @typedef {object} Row
 * @property {string} name
 * @property {number} rounds
 * @property {number} goal The most that tabrelay should take, as a share of the faster peer's time.
 * @property {"printed" | "saved"} [output] For a whole job, whose characters are counted: whether the agent reads
 *   its output, or sends that to a file.
 * @property {(contender: Contender) => Promise<Turn>} prepare Sets the stage for one turn, before the clock starts.
 *
 * @typedef {object} Turn
 * @property {Command} command
 * @property {(printed: string) => unknown} check Throws if the command did not do its work.
 * @property {(ended: number) => Promise<number>} [loading] For how many ms pages were loading before that time.
 */

/** A contender's turns in one row end after this long. */
const ROW_SECONDS = 12;
const CHARACTERS_GOAL = 0.5;
const WITHOUT_LOADING_GOAL = 0.5;

/** @type {(row: Row, contender: Contender) => Promise<Record<"ms" | "loading" | "written" | "read", number>>} */
async function turn(row, contender) {
  trace(`\n=== ${contender.name}: ${row.name}`);
  const { command, check, loading } = await row.prepare(contender);
  const started = performance.now();
  const { stdout, stderr } = await contender.run(command);
  const [ms, ended] = [performance.now() - started, Date.now()];
  await check(stdout);
  const read = stderr.length + (row.output === "saved" ? 0 : stdout.length);
  return { ms, loading: (await loading?.(ended)) ?? 0, written: typed(command).length, read };
}

/** @type {(name: string, times: number[], goal: number) => void} */
const printTimes = (name, times, goal) =>
  printRow(name, ...times.map((ms) => `${figure(ms)} ms`), ...ratioAndGoal(times, goal));

const site = await servePages();
const gitea = giteaRow();
const contenders = await Promise.all(entered(CONTENDERS).map((start) => start()));
const columns = [...contenders.map(({ name }) => name), "Ratio", "Goal"];
try {
  const rows = [formRow(site), gridRow(site, Number(options.rows)), gitea, ...verbRows(site)];
  const characters = [];
  printHead("Median", ...columns);
  for (const row of rows.filter(({ name }) => isWanted(name))) {
    const turns = await takeTurns(contenders, { rounds: row.rounds, seconds: ROW_SECONDS }, (one) => turn(row, one));
    const medians = (/** @type {keyof Awaited<ReturnType<typeof turn>>} */ cost) =>
      turns.map((all) => median(all.map((one) => one[cost])));
    printTimes(row.name, medians("ms"), row.goal);
    // What one tool adds to a load is its own cost, so all are spared the same time: the least that any saw.
    const loading = Math.min(...medians("loading"));
    const rest = medians("ms").map((ms) => ms - loading);
    if (loading) printTimes("The same, without the page loads", rest, WITHOUT_LOADING_GOAL);
    if (!row.output) continue;
    const both = medians("written").map((written, at) => /** @type {const} */ ([written, medians("read")[at] ?? NaN]));
    const sums = both.map(([written, read]) => written + read);
    characters.push([row.name, ...both.map((two) => two.join("+")), ...ratioAndGoal(sums, CHARACTERS_GOAL)]);
  }
  if (characters.length) printHead("Characters written+read", ...columns);
  for (const cells of characters) printRow(...cells);
} finally {
  await Promise.all([...contenders.map(({ close }) => close()), gitea.stop()]);
  site.close();
}
