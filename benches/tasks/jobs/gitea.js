// A whole job in Gitea: file an issue with a label, then close it with a comment. Gitea's own API judges it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { evaluate, script } from "../contenders.js";
import { comesTrue } from "../jupyter.js";
import { paths } from "../setup.js";

/**
 * @import {ChildProcess} from "node:child_process"
 * @import {Contender, Key} from "../contenders.js"
 * @import {Row} from "./main.js"
 */

const PORT = 8801;
const SITE = `http://127.0.0.1:${PORT}`;
const ISSUES = `${SITE}/ada/engine/issues`;
const PASSWORD = "analytical-engine";

/** @type {(path: string, posted?: object) => Promise<any>} */
async function api(path, posted) {
  const headers = { authorization: `Basic ${btoa(`ada:${PASSWORD}`)}`, "content-type": "application/json" };
  const response = await fetch(`${SITE}/api${path}`, {
    headers,
    ...(posted && { method: "POST", body: JSON.stringify(posted) }),
  });
  assert(response.ok, `${path}: ${response.status}`);
  return response.json();
}

const SIGN_IN = {
  tabrelay: script.tabrelay(`fill({'Username or Email Address': 'ada', Password: '${PASSWORD}'}, 'button "Sign In"')`),
  playwright: script.playwright(`await page.fill('#user_name', 'ada'); await page.fill('#password', '${PASSWORD}')
    await page.keyboard.press('Enter'); await page.waitForURL('${SITE}/')`),
  agentBrowser: script.agentBrowser(
    `fill #user_name ada\nfill #password ${PASSWORD}\npress Enter\nwait --text Repositories`,
  ),
};

/** Gitea puts this in every page. It notes when the page's load began and ended, by the wall clock. */
const LOAD_TIMER = `<script>addEventListener("load", () => {
  sessionStorage.loads += " " + Math.round(performance.timeOrigin) + "-" + Date.now();
})</script>`;

/** @type {(contender: Contender, from: number, to: number) => Promise<number>} */
async function timeLoading(contender, from, to) {
  const loaded = "new Promise((done) => (document.readyState == 'complete' ? done() : addEventListener('load', done)))";
  const noted = await evaluate(contender, `${loaded}.then(() => sessionStorage.loads)`);
  const loads = [...noted.matchAll(/(\d+)-(\d+)/g)];
  const ms = loads.map(([, began, ended]) => Math.min(Number(ended), to) - Math.max(Number(began), from));
  assert(
    ms.some((one) => one > 0),
    `No load was noted: ${noted}`,
  );
  return ms.reduce((sum, one) => sum + Math.max(one, 0), 0);
}

/** @param {string} title */
const job = (title) => ({
  tabrelay: script.tabrelay(`open('${ISSUES}')
click('New Issue')
fill({Title: '${title}', 'Leave a comment': 'It jams.'})
click('Labels'); click('bug'); click('Create Issue')
fill({'Leave a comment': 'Oiled it.'}, 'Close with Comment')
wait('closed this issue')`),
  playwright: script.playwright(`await page.goto('${ISSUES}')
await page.getByRole('link', {name: 'New Issue'}).click()
await page.waitForLoadState()
await page.getByPlaceholder('Title').fill('${title}')
await page.getByPlaceholder('Leave a comment').fill('It jams.')
await page.getByText('Labels', {exact: true}).click()
await page.getByRole('link', {name: 'bug'}).click()
await page.getByRole('button', {name: 'Create Issue'}).click()
await page.waitForURL(/issues\\/\\d/)
await page.getByRole('textbox', {name: 'Leave a comment'}).fill('Oiled it.')
await page.getByRole('button', {name: 'Close with Comment'}).click()
await page.getByText('closed this issue').waitFor()`),
  agentBrowser: script.agentBrowser(`open ${ISSUES}
find role link click --name 'New Issue'
wait --text 'Create Issue'
wait --load load
find placeholder Title fill '${title}'
find placeholder 'Leave a comment' fill 'It jams.'
find text Labels click --exact
find text bug click --exact
find role button click --name 'Create Issue'
wait --text 'Close Issue'
wait --load load
find role textbox fill 'Oiled it.' --name 'Leave a comment'
find role button click --name 'Close with Comment'
wait --text 'closed this issue'`),
});

/** @type {() => Row & {stop: () => Promise<unknown>}} */
export function giteaRow() {
  /** @type {ChildProcess | undefined} */
  let server;
  /** @type {Set<Key>} */
  const signedIn = new Set();
  let made = 0;
  const start = async () => {
    const folder = join(paths.scratch, "gitea");
    mkdirSync(join(folder, "custom/templates/custom"), { recursive: true });
    writeFileSync(join(folder, "custom/templates/custom/header.tmpl"), LOAD_TIMER);
    // Under root, Gitea runs as another user.
    chmodSync(paths.scratch, 0o711);
    chmodSync(join(folder, "custom"), 0o777);
    server = spawn("scripts/gitea", [folder, `${PORT}`], { stdio: "ignore" });
    assert(await comesTrue(60, () => api("/healthz").catch(() => false)), "Gitea did not start.");
    await api("/v1/user/repos", { name: "engine", issue_labels: "Default", auto_init: true });
  };
  return {
    name: "A whole job in Gitea",
    rounds: 5,
    goal: 0.8,
    output: "printed",
    async prepare(contender) {
      const { key, open, run } = contender;
      if (!server) await start();
      if (!signedIn.has(key)) await open(`${SITE}/user/login`).then(() => run(SIGN_IN[key]));
      signedIn.add(key);
      const number = ++made;
      const check = async () => {
        const { title, body, labels, state, comments } = await api(`/v1/repos/ada/engine/issues/${number}`);
        const names = labels.map((/** @type {{name: string}} */ { name }) => name);
        assert.deepEqual([title, body, names, state, comments], [`Jam ${number}`, "It jams.", ["bug"], "closed", 1]);
      };
      const began = Date.now();
      return { command: job(`Jam ${number}`)[key], check, loading: (ended) => timeLoading(contender, began, ended) };
    },
    stop: async () => server?.kill() && once(server, "exit"),
  };
}
