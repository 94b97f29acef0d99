// An MCP client on a child's stdio, which counts what its calls cost.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

const CALL_MS = 90_000;

export const greeting = (name = "bench") => ({
  protocolVersion: "2025-06-18",
  capabilities: {},
  clientInfo: { name, version: "0" },
});

/** @type {(response: any) => string} */
export const textOf = ({ result, error }) =>
  result?.content.map((/** @type {{text?: string}} */ block) => block.text ?? "").join("\n") ?? error.message;

export class McpClient {
  calls = 0;
  /** Characters of tools' names and arguments. */
  written = 0;
  /** Characters of results. */
  read = 0;
  #child;
  #lastId = 0;
  /** @type {Map<number, (response: any) => void>} */
  #waiting = new Map();

  /**
   * @param {string[]} command
   * @param {Record<string, string>} env
   * @param {(line: string) => void} trace
   */
  constructor([program = "", ...args], env, trace) {
    this.trace = trace;
    this.#child = spawn(program, args, { env, cwd: env.HOME, stdio: ["pipe", "pipe", "ignore"] });
    createInterface({ input: this.#child.stdout }).on("line", (line) => {
      const message = JSON.parse(line);
      if (!message.method) this.#waiting.get(message.id)?.(message);
    });
  }

  /** @param {string} [name] */
  async start(name) {
    await this.request("initialize", greeting(name));
    this.#write({ method: "notifications/initialized" });
  }

  resetCounts() {
    this.calls = this.written = this.read = 0;
  }

  async close() {
    this.#child.stdin.end();
    const kill = setTimeout(() => this.#child.kill(), 10_000);
    if (this.#child.exitCode === null) await once(this.#child, "exit");
    clearTimeout(kill);
  }

  /**
   * The text of a tool's result. A failed call throws it.
   * @param {string} name
   * @param {object} args
   * @returns {Promise<string>}
   */
  async call(name, args) {
    const started = performance.now();
    const { result, error } = await this.request("tools/call", { name, arguments: args });
    const text = textOf({ result, error });
    this.calls += 1;
    this.written += name.length + JSON.stringify(args).length;
    this.read += text.length;
    this.trace(`> ${name} ${JSON.stringify(args)} (${Math.round(performance.now() - started)} ms)\n${text}`);
    if (error || result.isError) throw new Error(text);
    return text;
  }

  /**
   * @param {string} method
   * @param {object} params
   * @returns {Promise<any>}
   */
  request(method, params) {
    const id = ++this.#lastId;
    this.#write({ id, method, params });
    return new Promise((resolve, reject) => {
      const timer = setTimeout(reject, CALL_MS, new Error(`${method} got no answer`));
      this.#waiting.set(id, (response) => {
        clearTimeout(timer);
        this.#waiting.delete(id);
        resolve(response);
      });
    });
  }

  /** @param {object} message */
  #write(message) {
    this.#child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }
}
