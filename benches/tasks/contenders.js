// The three command lines at their default settings, each with a headless browser of its own.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

import { newEnvironment, paths, trace } from "./setup.js";

/**
 * @typedef {"tabrelay" | "playwright" | "agentBrowser"} Key
 * @typedef {{args: string[], input?: string}} Command
 * @typedef {{stdout: string, stderr: string}} Printed
 *
 * @typedef {object} Contender
 * @property {Key} key
 * @property {string} name
 * @property {(command: Command) => Promise<Printed>} run A failure throws.
 * @property {(url: string) => Promise<unknown>} open
 * @property {Command} reading Prints the page's outline.
 * @property {() => Promise<unknown>} close
 */

const COMMAND_MS = 300_000;

/**
 * @param {string[]} program
 * @param {Record<string, string>} env
 * @returns {Contender["run"]}
 */
export function runner([program = "", ...first], env) {
  return async (command) => {
    const options = { env, cwd: env.HOME, timeout: COMMAND_MS, maxBuffer: 1 << 26 };
    const started = performance.now();
    const running = promisify(execFile)(program, [...first, ...command.args], options);
    running.child.stdin?.end(command.input);
    const printed = await running.catch((error) => {
      throw new Error(`${program} ${command.args[0]} failed:\n${error.stdout}${error.stderr}`);
    });
    const ms = Math.round(performance.now() - started);
    trace(`> ${typed(command)} (${ms} ms)\n${printed.stdout.slice(0, 2000)}${printed.stderr}`);
    return printed;
  };
}

/** What an agent writes for a command, after the program's name. */
export const typed = (/** @type {Command} */ { args, input = "" }) =>
  `${args.map((arg) => (/^[\w@:/.=-]+$/.test(arg) ? arg : `"${arg}"`)).join(" ")} ${input}`.trim();

/** A browser of tabrelay's, and the environment in which other commands reach it. */
export async function startBrowser() {
  const env = newEnvironment();
  const browser = spawn(paths.tabrelay, ["browser", "temp", "--headless", "--json"], { env });
  const [line] = await once(createInterface({ input: browser.stdout }), "line");
  return {
    env: { ...env, BRIDGE_SOCKET_DIR: String(JSON.parse(line).socket_dir) },
    close: () => (browser.kill(), once(browser, "exit")),
  };
}

/** @type {() => Promise<Contender>} */
async function tabrelay() {
  const { env, close } = await startBrowser();
  const run = runner([paths.tabrelay], env);
  const open = (/** @type {string} */ url) => run({ args: ["open", url] });
  return { key: "tabrelay", name: "tabrelay", run, open, reading: { args: ["read"] }, close };
}

/**
 * @param {Key} key
 * @param {string} name
 * @param {string} loading The verb that loads a page.
 * @param {Contender["run"]} run
 * @returns {Promise<Contender>}
 */
async function peer(key, name, loading, run) {
  await run({ args: ["open"] });
  const open = (/** @type {string} */ url) => run({ args: [loading, url] });
  return { key, name, run, open, reading: { args: ["snapshot"] }, close: () => run({ args: ["close"] }) };
}

function playwright() {
  const run = runner([process.execPath, join(paths.peers, "node_modules/@playwright/cli/playwright-cli.js")], {
    ...newEnvironment(),
    NO_UPDATE_NOTIFIER: "1",
    PLAYWRIGHT_MCP_EXECUTABLE_PATH: paths.browser,
    PLAYWRIGHT_MCP_BROWSER: "chromium",
    PLAYWRIGHT_MCP_SANDBOX: "false",
  });
  return peer("playwright", "Playwright CLI", "goto", run);
}

function agentBrowser() {
  const run = runner([join(paths.peers, `node_modules/agent-browser/bin/agent-browser-linux-${process.arch}`)], {
    ...newEnvironment(),
    AGENT_BROWSER_EXECUTABLE_PATH: paths.browser,
    AGENT_BROWSER_ARGS: "--no-sandbox",
    AGENT_BROWSER_NO_VERSION_CHECK: "1",
  });
  return peer("agentBrowser", "agent-browser", "open", run);
}

export const CONTENDERS = [tabrelay, playwright, agentBrowser];

/**
 * Reads the page, and gives a way to find the refs of the controls with a name, in the order of the page.
 * @param {Contender} contender
 */
export async function readRefs({ key, run, reading }) {
  const { stdout } = await run(reading);
  return (/** @type {string} */ name) =>
    [...stdout.matchAll(new RegExp(`"${name}" \\[.*?\\b(ref_\\d+|\\w*e\\d+)\\]`, "g"))].map(
      ([, ref]) => `${key === "agentBrowser" ? "@" : ""}${ref}`,
    );
}

/** @type {(contender: Contender, code: string) => Promise<string>} */
export async function evaluate({ key, run }, code) {
  return (await run({ args: [...(key === "playwright" ? ["--raw"] : []), "eval", code] })).stdout;
}

/** One script, in the shortest way that each command line takes it. */
export const script = {
  /** @type {(code: string) => Command} */
  tabrelay: (code) => ({ args: ["run", "-"], input: code }),
  /** @type {(code: string) => Command} `--raw` keeps it from printing the code back. */
  playwright: (code) => ({ args: ["--raw", "run-code", `async page => {\n${code}\n}`] }),
  /** @type {(lines: string) => Command} */
  agentBrowser: (lines) => ({ args: ["batch", "--bail", ...lines.split("\n")] }),
};
