// Whole tasks on three MCP servers, by scripted solvers. No model takes part. `scripts/bench tasks` runs this.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";

import { JOBS, startJupyter } from "./jupyter.js";
import { McpClient } from "./mcp.js";
import { serveMiniwob } from "./miniwob-site.js";
import { MINIWOB } from "./miniwob-solvers.js";
import { Page, present } from "./page.js";
import { report } from "./report.js";
import { SERVERS } from "./servers.js";

/** @typedef {{url: string, instruction?: Promise<string>, solved: () => Promise<boolean>}} Episode */

/** How long a page has to send its reward, once the solver has ended. */
const REWARD_MS = 2000;

const { values: options } = parseArgs({
  options: {
    quick: { type: "boolean" },
    "no-peers": { type: "boolean" },
    only: { type: "string", default: "" },
    trace: { type: "boolean" },
  },
});
const peers = present(process.env.BENCH_PEERS);
const scratch = mkdtempSync(join(tmpdir(), "tasks-"));
const trace = (/** @type {string} */ line) => options.trace && console.error(line);
const wanted = (/** @type {[string, unknown]} */ [name]) => new RegExp(options.only).test(name);

const seats = await Promise.all(
  SERVERS.slice(0, options["no-peers"] ? 1 : undefined).map(async (server) => {
    const home = mkdtempSync(join(scratch, "home-"));
    const paths = {
      home,
      peers,
      browser: present(process.env.BENCH_BROWSER),
      tabrelay: present(process.env.TABRELAY_BIN),
    };
    const env = {
      HOME: home,
      PATH: "/usr/bin:/bin",
      BRIDGE_CHROME_PATH: paths.browser,
      CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1",
    };
    const client = new McpClient(server.command(paths), env, trace);
    await client.start();
    return { name: server.name, home, client, driver: server.drive(client, paths) };
  }),
);

/**
 * @param {(typeof seats)[number]} seat
 * @param {string} task
 * @param {Episode} episode
 * @param {(page: Page, instruction: string) => Promise<unknown>} solver
 * @returns {Promise<import("./report.js").Run>}
 */
async function run({ name, client, driver }, task, { url, instruction, solved }, solver) {
  trace(`\n=== ${name}: ${task}`);
  client.calls = client.characters = 0;
  const [page, started] = [new Page(driver), performance.now()];
  try {
    await page.open(url, instruction);
    await solver(page, (await instruction) ?? "");
  } catch (error) {
    trace(`The solver gave up: ${error}`);
  }
  const seconds = (performance.now() - started) / 1000;
  const { calls, characters } = client;
  return { server: name, task, solved: await solved(), calls, characters, seconds, readings: page.readings };
}

const site = await serveMiniwob(join(peers, "miniwob/miniwob/html"));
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
      for (const seat of seats) episodes.push(await run(seat, `${task} ${seed}`, episode(task, seed), solver));
    }
  }
  report("MiniWoB++", episodes);

  const jobs = [];
  for (const seat of Object.entries(JOBS).some(wanted) ? seats : []) {
    const jupyter = await startJupyter(seat.home);
    try {
      for (const [task, job] of Object.entries(JOBS).filter(wanted)) {
        jobs.push(await run(seat, task, jupyter.episode(task, job), (page) => job.solve(page, seat.home)));
      }
      await seat.driver.open(episode("click-test", 0).url).catch(trace);
    } finally {
      await jupyter.stop();
    }
  }
  report("JupyterLab", jobs);
} finally {
  await Promise.all(seats.map(({ client }) => client.close()));
  site.close();
  rmSync(scratch, { recursive: true, force: true });
}
