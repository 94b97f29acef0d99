// The three command lines at their default settings, each with a headless browser of its own.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

/**
 * @typedef {"tabrelay" | "playwright" | "agentBrowser"} Key
 * @typedef {{args: string[], input?: string}} Command
 *
 * @typedef {object} Contender
 * @property {Key} key
 * @property {string} name
 * @property {(command: Command) => Promise<string>} run Gives what it printed. A failure throws.
 * @property {(url: string) => Promise<unknown>} open
 * @property {() => Promise<unknown>} close
 *
 * @typedef {{scratch: string, browser: string, peers: string, tabrelay: string}} Paths
 */

const COMMAND_MS = 300_000;

/** @param {Paths} paths */
function newHome({ scratch }) {
  return { HOME: mkdtempSync(join(scratch, "home-")), PATH: "/usr/bin:/bin" };
}

/**
 * @param {string[]} program
 * @param {Record<string, string>} env
 * @returns {Contender["run"]}
 */
function runner([program = "", ...first], env) {
  return async ({ args, input }) => {
    const options = { env, cwd: env.HOME, timeout: COMMAND_MS, maxBuffer: 1 << 26 };
    const running = promisify(execFile)(program, [...first, ...args], options);
    running.child.stdin?.end(input);
    const { stdout } = await running.catch((error) => {
      throw new Error(`${program} ${args[0]} failed:\n${error.stdout}${error.stderr}`);
    });
    return stdout;
  };
}

/** @type {(paths: Paths) => Promise<Contender>} */
async function tabrelay(paths) {
  const env = { ...newHome(paths), BRIDGE_CHROME_PATH: paths.browser };
  const browser = spawn(paths.tabrelay, ["browser", "temp", "--headless", "--json"], { env });
  const [line] = await once(createInterface({ input: browser.stdout }), "line");
  const run = runner([paths.tabrelay], { ...env, BRIDGE_SOCKET_DIR: JSON.parse(line).socket_dir });
  return {
    key: "tabrelay",
    name: "tabrelay",
    run,
    open: (url) => run({ args: ["open", url] }),
    close: () => (browser.kill(), once(browser, "exit")),
  };
}

/** @type {(paths: Paths) => Promise<Contender>} */
async function playwright(paths) {
  const run = runner([process.execPath, join(paths.peers, "node_modules/@playwright/cli/playwright-cli.js")], {
    ...newHome(paths),
    NO_UPDATE_NOTIFIER: "1",
    PLAYWRIGHT_MCP_EXECUTABLE_PATH: paths.browser,
    PLAYWRIGHT_MCP_BROWSER: "chromium",
    PLAYWRIGHT_MCP_SANDBOX: "false",
  });
  await run({ args: ["open"] });
  return {
    key: "playwright",
    name: "Playwright CLI",
    run,
    open: (url) => run({ args: ["goto", url] }),
    close: () => run({ args: ["close"] }),
  };
}

/** @type {(paths: Paths) => Promise<Contender>} */
async function agentBrowser(paths) {
  const run = runner([join(paths.peers, `node_modules/agent-browser/bin/agent-browser-linux-${process.arch}`)], {
    ...newHome(paths),
    AGENT_BROWSER_EXECUTABLE_PATH: paths.browser,
    AGENT_BROWSER_ARGS: "--no-sandbox",
    AGENT_BROWSER_NO_VERSION_CHECK: "1",
  });
  await run({ args: ["open"] });
  return {
    key: "agentBrowser",
    name: "agent-browser",
    run,
    open: (url) => run({ args: ["open", url] }),
    close: () => run({ args: ["close"] }),
  };
}

export const CONTENDERS = [tabrelay, playwright, agentBrowser];

/** One script, as each command line takes it. */
export const script = {
  /** @type {(code: string) => Command} */
  tabrelay: (code) => ({ args: ["run", "-"], input: code }),
  /** @type {(code: string) => Command} */
  playwright: (code) => ({ args: ["--raw", "run-code", `async (page) => {\n${code}\n}`] }),
  /** @type {(commands: string[][]) => Command} */
  agentBrowser: (commands) => ({ args: ["batch", "--bail"], input: JSON.stringify(commands) }),
};
