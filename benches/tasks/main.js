// Whole tasks on three MCP servers, by scripted solvers. No model takes part. `scripts/bench tasks` runs this.

import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { JOBS, startJupyter } from "./jupyter.js";
import { serveMiniwob } from "./miniwob-site.js";
import { MINIWOB } from "./miniwob-solvers.js";
import { Page } from "./page.js";
import { report } from "./report.js";
import { startServers } from "./servers.js";
import { isWanted, options, paths, trace } from "./setup.js";

/** @typedef {{url: string, instruction?: Promise<string>, solved: () => Promise<boolean>}} Episode */

/** How long a page has to send its reward, once the solver has ended. */
const REWARD_MS = 2000;

const wanted = (/** @type {[string, unknown]} */ [name]) => isWanted(name);

const seats = await startServers();

/**
 * Ends when the solver does. Whether that solved the episode is known a little later.
 * @param {(typeof seats)[number]} seat
 * @param {string} task
 * @param {Episode} episode
 * @param {(page: Page, instruction: string) => Promise<unknown>} solver
 * @returns {Promise<{judged: Promise<import("./report.js").Run>}>}
 */
async function run({ name, client, driver }, task, { url, instruction, solved }, solver) {
  trace(`\n=== ${name}: ${task}`);
  client.resetCounts();
  const [page, started] = [new Page(driver), performance.now()];
  try {
    await page.open(url, instruction);
    await solver(page, (await instruction) ?? "");
  } catch (error) {
    trace(`The solver gave up: ${error}`);
  }
  const since = (/** @type {number} */ time) => (performance.now() - time) / 1000;
  const { calls, written, read } = client;
  const costs = { calls, written, read, characters: written + read, readings: page.readings };
  const times = { seconds: since(started), acting: since(page.firstStep ?? started) };
  return { judged: solved().then((solved) => ({ server: name, task, solved, ...costs, ...times })) };
}

const site = await serveMiniwob(join(paths.peers, "miniwob/miniwob/html"));
/** @type {(task: string, seed: number) => Episode} */
const episode = (task, seed) => {
  const { solved, ...rest } = site.episode(task, seed);
  return { ...rest, solved: () => Promise.race([solved, sleep(REWARD_MS, false)]) };
};
try {
  // Each browser starts before the clock does.
  for (const seat of seats) await seat.driver.open(episode("click-test", 0).url);
  const episodes = [];
  for (const [task, solver] of Object.entries(MINIWOB).filter(wanted)) {
    for (const seed of options.quick ? [1] : [1, 2]) {
      for (const seat of seats) {
        // A page that sends no reward is waited for while the other servers have their turns.
        await episodes.at(-seats.length);
        episodes.push((await run(seat, `${task} ${seed}`, episode(task, seed), solver)).judged);
      }
    }
  }
  report("MiniWoB++", await Promise.all(episodes), { characters: 0.5, seconds: 0.4 });

  const jobs = [];
  for (const seat of Object.entries(JOBS).some(wanted) ? seats : []) {
    const jupyter = await startJupyter(seat.home);
    try {
      for (const [task, job] of Object.entries(JOBS).filter(wanted)) {
        const { judged } = await run(seat, task, jupyter.episode(task, job), (page) => job.solve(page, seat.home));
        jobs.push(await judged);
      }
      await seat.driver.open(episode("click-test", 0).url).catch(trace);
    } finally {
      await jupyter.stop();
    }
  }
  report("JupyterLab", jobs, { characters: 0.5, seconds: 0.8, acting: 0.5 });
} finally {
  await Promise.all(seats.map(({ client }) => client.close()));
  site.close();
}
