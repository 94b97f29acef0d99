// Five jobs in JupyterLab. Each is judged by the files that the application leaves on disk.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { click, key, named, set, type } from "./page.js";

/**
 * @import {Page} from "./page.js"
 * @typedef {object} Job
 * @property {Record<string, string>} [files] What the folder holds at the start.
 * @property {(page: Page, home: string) => Promise<unknown>} solve
 * @property {(read: (name: string) => string) => boolean} isDone
 */

const ADDRESS = "http://127.0.0.1:8899";
const CODE =
  'def total(rows):\n    if not rows:\n        return {"sum": 0}\n    return {"sum": sum(r["n"] for r in rows)}';
const TABLE = "name,n\nä,1\n";

/** @type {(page: Page, ...path: (string | RegExp)[]) => Promise<void>} */
async function menu(page, ...path) {
  for (const name of path) {
    // JupyterLab gives no role to an item that opens a submenu.
    const item = name === path[0] ? page.known(named(name, /^menuitem/)) : page.fresh(named(name));
    await page.look(click(await item));
  }
}

/** @type {(page: Page, name: string) => Promise<import("./page.js").Item>} */
async function file(page, name) {
  await page.waitFor(name);
  return page.known(({ name: shown }) => shown.includes(name));
}

/** @type {Record<string, Job>} */
export const JOBS = {
  "jupyter: write and save a module": {
    files: { "sums.py": "" },
    async solve(page) {
      await page.look({ do: "doubleClick", item: await file(page, "sums.py") });
      await page.do(
        type(await page.fresh(({ role, name }) => role === "textbox" && !/filter/i.test(name)), CODE),
        key("Control+s"),
      );
    },
    isDone: (read) => read("sums.py") === CODE,
  },
  "jupyter: run a new notebook": {
    async solve(page) {
      await page.waitFor("Python 3");
      await page.look(click(await page.known(named(/^Python 3/))));
      await page.waitFor("Idle");
      await page.look(
        type(await page.known(({ role, name }) => role === "textbox" && !/filter/i.test(name)), "1234 * 5678"),
        key("Shift+Enter"),
      );
      await page.waitFor("7006652");
      await page.look(key("Control+s"));
      await page.do(click(await page.fresh(named(/^Rename/, /^button$/))));
    },
    isDone: (read) => read("Untitled.ipynb").includes("7006652"),
  },
  "jupyter: upload a table": {
    files: { "notes.txt": "" },
    async solve(page, home) {
      writeFileSync(join(home, "table.csv"), TABLE);
      await file(page, "notes.txt");
      await page.do({
        do: "upload",
        item: await page.known(named(/^Upload/, /^button$/)),
        text: join(home, "table.csv"),
      });
    },
    isDone: (read) => read("table.csv") === TABLE,
  },
  "jupyter: save a copy under a new name": {
    files: { "draft.txt": "first words" },
    async solve(page) {
      await page.look({ do: "doubleClick", item: await file(page, "draft.txt") });
      await page.waitFor("first words");
      await menu(page, "File", /^Save Text As/);
      const field = await page.fresh(({ role, value }) => role === "textbox" && value.endsWith("draft.txt"));
      await page.do(
        set(field, field.value.replace("draft", "final")),
        click(await page.fresh(named("Save", /^button$/))),
      );
    },
    isDone: (read) => read("final.txt") === "first words",
  },
  "jupyter: choose the dark theme": {
    async solve(page) {
      await page.waitFor("Python 3");
      await menu(page, "Settings", /^Theme$/, /^JupyterLab Dark$/);
    },
    isDone: (read) =>
      read("../../settings/@jupyterlab/apputils-extension/themes.jupyterlab-settings").includes('"JupyterLab Dark"'),
  },
};

/**
 * Waits up to `seconds` for something that another process brings about.
 * @param {number} seconds
 * @param {() => boolean | Promise<boolean>} holds
 */
export async function comesTrue(seconds, holds) {
  for (let left = seconds * 10; left > 0; left--, await sleep(100)) if (await holds()) return true;
  return false;
}

/** @param {string} home */
export async function startJupyter(home) {
  const root = join(home, "files");
  /** @type {(path: string, text: string) => void} */
  const write = (path, text) => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  };
  const server = spawn("scripts/jupyter", [home, new URL(ADDRESS).port], {
    env: { PATH: "/usr/bin:/bin" },
    stdio: "ignore",
  });
  const answers = () =>
    fetch(`${ADDRESS}/api`).then(
      ({ ok }) => ok,
      () => false,
    );
  if (!(await comesTrue(60, answers))) throw new Error("JupyterLab did not start.");
  return {
    async stop() {
      server.kill();
      await once(server, "exit");
    },
    /**
     * @param {string} task
     * @param {Job} job
     */
    episode(task, { files = {}, isDone }) {
      const name = task.replace(/\W+/g, "-");
      rmSync(join(root, name), { recursive: true, force: true });
      mkdirSync(join(root, name));
      for (const [path, text] of Object.entries(files)) write(join(root, name, path), text);
      const read = (/** @type {string} */ path) =>
        existsSync(join(root, name, path)) ? readFileSync(join(root, name, path), "utf8") : "";
      return { url: `${ADDRESS}/lab/workspaces/${name}/tree/${name}`, solved: () => comesTrue(5, () => isDone(read)) };
    },
  };
}
