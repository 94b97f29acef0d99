// Scripts and shell commands, beside Playwright CLI and agent-browser. `scripts/bench jobs` runs this.
//
// The clock runs from a command's start to its exit. A wrong result ends the run; a missed goal does not.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";

import { present } from "../page.js";
import { CONTENDERS } from "./contenders.js";
import { giteaRow } from "./gitea.js";
import { formRow, gridRow, servePages, verbRows } from "./pages.js";

/**
 * @import {Command, Contender, Key} from "./contenders.js"
 *
 * @typedef {object} Row
 * @property {string} name
 * @property {number} rounds
 * @property {number} goal The most that tabrelay should take, as a share of the peer's time.
 * @property {Key} [against] That peer, if it is not the faster one.
 * @property {(contender: Contender) => Promise<{command: Command, check: (printed: string) => unknown}>} prepare
 *   Sets the stage for one turn, before the clock starts. `check` throws if the command did not do its work.
 */

const { values: options } = parseArgs({
  options: {
    quick: { type: "boolean" },
    "no-peers": { type: "boolean" },
    only: { type: "string", default: "" },
    rows: { type: "string", default: "5000" },
    trace: { type: "boolean" },
  },
});
const paths = {
  scratch: mkdtempSync(join(tmpdir(), "jobs-")),
  peers: present(process.env.BENCH_PEERS),
  browser: present(process.env.BENCH_BROWSER),
  tabrelay: present(process.env.TABRELAY_BIN),
};

/** @type {(row: Row, contender: Contender) => Promise<number>} */
async function turn(row, contender) {
  const { command, check } = await row.prepare(contender);
  const started = performance.now();
  const printed = await contender.run(command);
  const ms = performance.now() - started;
  if (options.trace)
    console.error(`=== ${contender.name}: ${row.name} (${Math.round(ms)} ms)\n${printed.slice(0, 2000)}`);
  await check(printed);
  return ms;
}

/**
 * The median time of each contender. They take turns, so that a busy spell of the machine falls on all.
 * @type {(row: Row, contenders: Contender[]) => Promise<number[]>}
 */
async function medians(row, contenders) {
  const rounds = options.quick ? Math.ceil(row.rounds / 5) : row.rounds;
  const times = contenders.map(() => /** @type {number[]} */ ([]));
  // The round before the first is a warm-up, which a quick run does without.
  for (let round = options.quick ? 0 : -1; round < rounds; round++) {
    for (let nth = 1; nth <= contenders.length; nth++) {
      const index = (round + nth) % contenders.length;
      const ms = await turn(row, present(contenders[index]));
      if (round >= 0) times[index]?.push(ms);
    }
  }
  return times.map((all) => present(all.sort((a, b) => a - b)[Math.floor(all.length / 2)]));
}

const print = (/** @type {string[]} */ ...cells) => console.log(`| ${cells.join(" | ")} |`);

const site = await servePages();
const gitea = giteaRow(paths.scratch);
const contenders = await Promise.all(
  CONTENDERS.slice(0, options["no-peers"] ? 1 : undefined).map((start) => start(paths)),
);
try {
  const rows = [formRow(site), gridRow(site, Number(options.rows)), gitea, ...verbRows(site)];
  print("Median", ...contenders.map(({ name }) => name), "Ratio", "Goal");
  print("---", ...contenders.map(() => "--:"), "--:", "--:");
  for (const row of rows.filter(({ name }) => new RegExp(options.only, "i").test(name))) {
    const times = await medians(row, contenders);
    const theirs = times.filter((_, at) => at > 0 && (!row.against || contenders[at]?.key === row.against));
    const ratio = present(times[0]) / Math.min(...theirs);
    const verdict = [ratio.toFixed(2), `${row.goal}: ${ratio <= row.goal ? "met" : "**missed**"}`];
    print(
      row.name,
      ...times.map((ms) => `${ms.toFixed(ms < 100 ? 1 : 0)} ms`),
      ...(theirs.length ? verdict : ["–", "–"]),
    );
  }
} finally {
  await Promise.all([...contenders.map(({ close }) => close()), gitea.stop()]);
  site.close();
  rmSync(paths.scratch, { recursive: true, force: true });
}
