// What every suite of `scripts/bench` begins with: its options, the programs to measure, and a scratch folder.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";

import { present } from "./page.js";

export const { values: options } = parseArgs({
  options: {
    quick: { type: "boolean" },
    "no-peers": { type: "boolean" },
    only: { type: "string", default: "" },
    rows: { type: "string", default: "5000" },
    trace: { type: "boolean" },
  },
});

export const paths = {
  scratch: mkdtempSync(join(tmpdir(), "bench-")),
  peers: present(process.env.BENCH_PEERS),
  browser: present(process.env.BENCH_BROWSER),
  tabrelay: present(process.env.TABRELAY_BIN),
};
process.on("exit", () => rmSync(paths.scratch, { recursive: true, force: true, maxRetries: 5 }));

/** An environment with nothing of the user's. */
export const newEnvironment = () => ({
  HOME: mkdtempSync(join(paths.scratch, "home-")),
  PATH: "/usr/bin:/bin",
  BRIDGE_CHROME_PATH: paths.browser,
});

export const trace = (/** @type {string} */ line) => options.trace && console.error(line);

export const isWanted = (/** @type {string} */ name) => new RegExp(options.only, "i").test(name);

/** How many of something to make, where a full run makes `full`. */
export const count = (/** @type {number} */ full) => (options.quick ? Math.ceil(full / 5) : full);

/**
 * Those of the tools that take part. tabrelay is the first.
 * @type {<T>(tools: T[]) => T[]}
 */
export const entered = (tools) => tools.slice(0, options["no-peers"] ? 1 : undefined);
