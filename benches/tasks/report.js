// Prints the runs of one suite as a Markdown table.

import { NONE, printHead, printRow, ratioAndGoal } from "./table.js";

/**
 * @typedef {object} Run One server's attempt at one episode.
 * @property {string} server
 * @property {string} task
 * @property {boolean} solved
 * @property {number} calls
 * @property {number} readings
 * @property {number} written
 * @property {number} read
 * @property {number} characters Those two together.
 * @property {number} seconds
 * @property {number} acting The seconds from the solver's first step, when the page has loaded.
 */

const COSTS = /** @type {const} */ ([
  ["calls", "Calls", 1],
  ["readings", "Readings after the first", 2],
  ["written", "Characters written", 0],
  ["read", "Characters read", 0],
  ["characters", "Both", 0],
  ["seconds", "Seconds", 2],
  ["acting", "Seconds, once loaded", 2],
]);

/**
 * A solver that gives up early costs little, so costs are means over the episodes that every server solved.
 * @param {string} suite
 * @param {Run[]} runs
 * @param {Partial<Record<keyof Run, number>>} goals
 */
export function report(suite, runs, goals) {
  if (!runs.length) return;
  const servers = [...new Set(runs.map(({ server }) => server))];
  const of = (/** @type {string} */ name) => runs.filter(({ server }) => server === name);
  const failed = new Set(runs.filter(({ solved }) => !solved).map(({ task }) => task));

  printHead(suite, ...servers, "Ratio", "Goal");
  const solved = servers.map((name) => `${of(name).filter(({ solved }) => solved).length}`);
  printRow(`Solved, of ${runs.length / servers.length}`, ...solved, NONE, NONE);
  const shared = servers.map((name) => of(name).filter(({ task }) => !failed.has(task)));
  for (const [cost, label, digits] of COSTS) {
    const means = shared.map((all) => all.reduce((sum, run) => sum + run[cost], 0) / all.length);
    printRow(label, ...means.map((mean) => mean.toFixed(digits)), ...ratioAndGoal(means, goals[cost]));
  }
  console.log(`\nCosts are means over the ${shared[0]?.length} episodes that every server solved.`);
  for (const name of servers) {
    const unsolved = of(name).filter(({ solved }) => !solved);
    if (unsolved.length) console.log(`Not solved with ${name}: ${unsolved.map(({ task }) => task).join(", ")}.`);
  }
}
