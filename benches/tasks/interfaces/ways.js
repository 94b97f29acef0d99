// The five ways to call a tool. Each has a session of its own in one browser.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

import { runner } from "../contenders.js";
import { comesTrue } from "../jupyter.js";
import { McpClient, greeting, textOf } from "../mcp.js";
import { present } from "../page.js";
import { paths, trace } from "../setup.js";

/**
 * @typedef {{call: [string, object], code: string, args: string[]}} Step As a tool's call, a script and a command.
 * @typedef {object} Way
 * @property {string} name
 * @property {(step: Step) => Promise<{text: string, ms: number}>} take A failure throws.
 * @property {() => unknown} [close]
 *
 * @typedef {(env: Record<string, string>) => Promise<Way>} Start
 */

const HTTP_ADDRESS = "127.0.0.1:8931";

/** @type {(take: (step: Step) => Promise<string>) => Way["take"]} */
const timed = (take) => async (step) => {
  const started = performance.now();
  return { text: await take(step), ms: performance.now() - started };
};

/** @type {(name: string, callFor: (step: Step) => [string, object]) => Start} */
const onStdio = (name, callFor) => async (env) => {
  const client = new McpClient([paths.tabrelay, "mcp"], env, trace);
  await client.start();
  return { name, take: timed((step) => client.call(...callFor(step))), close: () => client.close() };
};

/** @type {Start} */
async function overHttp(env) {
  const server = spawn(paths.tabrelay, ["mcp", "--http", HTTP_ADDRESS, "--no-auth"], { env, stdio: "ignore" });
  const headers = new Headers({ "content-type": "application/json", accept: "application/json, text/event-stream" });
  const post = async (/** @type {object} */ message) => {
    const body = JSON.stringify({ jsonrpc: "2.0", ...message });
    const response = await fetch(`http://${HTTP_ADDRESS}/mcp`, { method: "POST", headers, body });
    const session = response.headers.get("mcp-session-id");
    if (session) headers.set("mcp-session-id", session);
    return response.text();
  };
  let id = 0;
  const greet = () => post({ id, method: "initialize", params: greeting() }).then(Boolean, () => false);
  assert(await comesTrue(10, greet), "The HTTP server did not start.");
  await post({ method: "notifications/initialized" });
  const take = timed(async ({ call: [name, args] }) => {
    const body = await post({ id: ++id, method: "tools/call", params: { name, arguments: args } });
    // It is the last line of JSON, whether or not it comes as an event.
    const response = JSON.parse(present(body.match(/\{.*/g)?.at(-1)));
    assert(response.result && !response.result.isError, body);
    return textOf(response);
  });
  return { name: "HTTP", take, close: () => (server.kill(), once(server, "exit")) };
}

/** @type {Start} */
async function shell(env) {
  const run = runner([paths.tabrelay], env);
  return { name: "Shell", take: timed(async ({ args }) => (await run({ args })).stdout) };
}

/** @type {Start} `library.rs` makes the calls, and times them itself. */
async function library(env) {
  const program = spawn(present(process.env.BENCH_LIBRARY), { env, stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface({ input: program.stdout })[Symbol.asyncIterator]();
  return {
    name: "Library",
    async take({ call }) {
      program.stdin.write(`${JSON.stringify(call)}\n`);
      return JSON.parse((await lines.next()).value);
    },
    close: () => program.stdin.end(),
  };
}

export const WAYS = [
  onStdio("Stdio", ({ call }) => call),
  overHttp,
  onStdio("Script", ({ code }) => ["run_script", { code: `return ${code}` }]),
  shell,
  library,
];
