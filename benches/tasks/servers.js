// The three servers at their default settings: how each is started, which of its calls do a solver's steps in
// the fewest turns, and how its results are read.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { McpClient } from "./mcp.js";
import { WAIT_MS } from "./page.js";
import { entered, newEnvironment, paths, trace } from "./setup.js";

/**
 * @import {Item, Step} from "./page.js"
 *
 * @typedef {object} Told What a result says of the page.
 * @property {Item[]} items
 * @property {boolean} whole Whether that is a reading of the whole page, rather than a report of changes.
 * @property {boolean} [cut] Whether a report says that it left lines out.
 * @property {{role: string, name: string}[]} [gone] What has left the page.
 *
 * @typedef {object} Driver
 * @property {(url: string) => Promise<Told>} open Loads a page, and reads it.
 * @property {() => Promise<Told>} read
 * @property {(steps: Step[], look: boolean) => Promise<Told | undefined>} perform With `look`, the solver
 *   will want to know what came of them.
 * @property {(text: string) => Promise<Told | undefined>} waitFor
 * @property {boolean} [setsDates] Whether setting a read-only field picks the day in its calendar.
 *
 * @typedef {{name: string, command: string[], drive: (client: McpClient, home: string) => Driver}} Server
 */

const QUOTED = String.raw`"(?:\\.|[^"\\])*"`;
const AS_ROOT = process.getuid?.() === 0;

/** @param {string | undefined} written */
const unquote = (written) => (written?.startsWith('"') ? String(JSON.parse(written)) : (written ?? ""));

/**
 * Splits steps into runs of fields, which a server fills in one call, and single other steps.
 * @param {Step[]} steps
 */
function runsOf(steps) {
  /** @type {[Step, ...Step[]][]} */
  const runs = [];
  for (const step of steps) {
    const last = runs.at(-1);
    if (step.do === "set" && last?.[0].do === "set") last.push(step);
    else runs.push([step]);
  }
  return runs;
}

/** @type {Server} */
const tabrelay = {
  name: "tabrelay",
  command: [paths.tabrelay, "mcp", "--launch", "temp", "--headless"],
  drive(client) {
    /** @type {number | undefined} */
    let tabId;
    const line = new RegExp(String.raw`(\w+)(?: (${QUOTED}))? \[(ref_\d+)\](.*)`);
    const itemsIn = (/** @type {string} */ text) =>
      text.split("\n").flatMap((written) => {
        const [, role = "", name, ref, states = ""] = line.exec(written) ?? [];
        const value = unquote(new RegExp(`value=(${QUOTED})`).exec(states)?.[1]);
        const item = { role, name: unquote(name), ref: ref ?? "", value, states };
        if (role === "row") return item.name.split(" | ").map((cell) => ({ ...item, role: "cell", name: cell }));
        return ref ? item : [];
      });
    /** @type {(text: string) => Told} */
    const report = (text) => {
      const sections = text.match(/^(Gone|Drawn again).*(\n .*)*/gm)?.join("\n") ?? "";
      const gone = [...sections.matchAll(new RegExp(`^ +(\\w+) (${QUOTED})`, "gm"))];
      return {
        items: itemsIn(text),
        whole: false,
        cut: /^\[\d+ more line/m.test(text),
        gone: gone.map(([, role = "", name]) => ({ role, name: unquote(name) })),
      };
    };
    /** @type {(step: Step) => [string, object]} */
    const callFor = ({ do: verb, item, to, text }) => {
      const ref = item?.ref;
      if (verb === "upload") return ["file_upload", { ref, paths: [text] }];
      if (verb === "drag") return ["computer", { action: "left_click_drag", start_ref: ref, ref: to?.ref }];
      const action = { click: "left_click", doubleClick: "double_click", rightClick: "right_click" }[String(verb)];
      return ["computer", { action: action ?? verb, ref, text }];
    };
    /** @type {(steps: Step[]) => [string, object][]} A form's call also presses the button that follows its fields. */
    const callsFor = (steps) => {
      const runs = runsOf(steps);
      const isSubmit = (/** @type {number} */ at) => runs[at - 1]?.[0].do === "set" && runs[at]?.[0].do === "click";
      return runs.flatMap((run, at) => {
        if (run[0].do !== "set") return isSubmit(at) ? [] : [callFor(run[0])];
        const fields = Object.fromEntries(run.map(({ item, text }) => [item?.ref, text]));
        return [["fill_form", { fields, submit: isSubmit(at + 1) ? runs[at + 1]?.[0].item?.ref : undefined }]];
      });
    };
    const read = async () => ({ items: itemsIn(await client.call("read_page", {})), whole: true });
    return {
      read,
      setsDates: true,
      async open(url) {
        const result = await client.call("navigate", { tabId, url, changes: false });
        tabId ??= Number(/\d+/.exec(result)?.[0]);
        return read();
      },
      async perform(steps, look) {
        const actions = callsFor(steps).map(([name, input]) => ({
          name,
          input: look ? input : { ...input, changes: false },
        }));
        const [first, second] = actions;
        return report(
          await (first && !second ? client.call(first.name, first.input) : client.call("browser_batch", { actions })),
        );
      },
      waitFor: async (text) => report(await client.call("wait_for", { text, timeout: WAIT_MS / 1000 })),
    };
  },
};

/** @type {Server} */
const playwright = {
  name: "Playwright MCP",
  command: [
    ...[process.execPath, join(paths.peers, "node_modules/@playwright/mcp/cli.js"), "--headless", "--isolated"],
    ...["--executable-path", paths.browser, ...(AS_ROOT ? ["--no-sandbox"] : [])],
  ],
  drive(client, home) {
    const line = new RegExp(String.raw`^( *)- '?(\w+)(?: (${QUOTED}))?((?: \[[^\]]*\])*)'?(?:: ?(.*))?$`);
    /** @type {(yaml: string) => Told} */
    const parse = (yaml) => {
      /** @type {string[]} A piece of text has no ref, and is reached through the element around it. */
      const refs = [];
      const items = yaml.split("\n").flatMap((written) => {
        const [, indent, role = "", name, states = "", text] = line.exec(written) ?? [];
        if (indent === undefined) return [];
        const depth = indent.length / 2;
        const ref = (refs[depth] = /ref=(\w+)/.exec(states)?.[1] ?? refs[depth - 1] ?? "");
        const holds = /^(textbox|spinbutton|combobox)$/.test(role);
        const shown = text?.startsWith('"') ? text.slice(1, -1).replace(/\\(["\\])/g, "$1") : (text ?? "");
        return { role, name: unquote(name) || (holds ? "" : shown), ref, value: holds ? shown : "", states };
      });
      return { items, whole: true };
    };
    /** Each action leaves a snapshot in a file, which costs no further call to read. */
    const saved = (/** @type {string} */ result) => {
      const file = /\[Snapshot\]\((.*)\)/.exec(result)?.[1];
      if (!file) return undefined;
      const yaml = readFileSync(join(home, file), "utf8");
      client.read += yaml.length;
      client.trace(yaml);
      return parse(yaml);
    };
    const read = async () => parse(await client.call("browser_snapshot", {}));
    /** @type {(run: [Step, ...Step[]]) => Promise<string>} */
    const run = async (steps) => {
      const [{ do: verb, item, to, text }] = steps;
      const target = item?.ref;
      if (Array.isArray(text)) return client.call("browser_select_option", { target, values: text });
      if (verb === "set") {
        const typeOf = (role = "") => (/^(checkbox|radio|combobox|slider)$/.test(role) ? role : "textbox");
        const fields = steps.map(({ item, text }) => ({
          target: item?.ref,
          name: "",
          type: typeOf(item?.role),
          value: String(text),
        }));
        return client.call("browser_fill_form", { fields });
      }
      if (verb === "type") return client.call("browser_type", { target, text });
      if (verb === "key") return client.call("browser_press_key", { key: text });
      if (verb === "hover") return client.call("browser_hover", { target });
      if (verb === "drag") return client.call("browser_drag", { startTarget: target, endTarget: to?.ref });
      const how = { doubleClick: { doubleClick: true }, rightClick: { button: "right" } }[String(verb)];
      const clicked = await client.call("browser_click", { target, ...how });
      return verb === "upload" ? client.call("browser_file_upload", { paths: [text] }) : clicked;
    };
    return {
      read,
      async open(url) {
        const result = await client.call("browser_navigate", { url });
        if (!result.includes('"beforeunload" dialog')) return saved(result) ?? read();
        // The page before was still saving. These two calls are left out of the counts, but not out of the time.
        await client.call("browser_handle_dialog", { accept: true });
        client.resetCounts();
        return saved(await client.call("browser_navigate", { url })) ?? read();
      },
      async perform(steps, look) {
        let last = "";
        for (const one of runsOf(steps)) last = await run(one);
        return look ? saved(last) : undefined;
      },
      waitFor: async (text) => saved(await client.call("browser_wait_for", { text })),
    };
  },
};

/** @type {Server} */
const devtools = {
  name: "chrome-devtools-mcp",
  command: [
    ...[
      process.execPath,
      join(paths.peers, "node_modules/chrome-devtools-mcp/out/Default/gen/src/bin/chrome-devtools-mcp.js"),
    ],
    ...[
      "--no-usage-statistics",
      "--no-performance-crux",
      "--headless",
      "--isolated",
      "--executablePath",
      paths.browser,
    ],
    ...(AS_ROOT ? ["--chromeArg=--no-sandbox"] : []),
  ],
  drive(client) {
    /** @type {(name: string, args?: object) => Promise<string>} */
    const call = (name, args) => client.call(name, { pageId: 1, ...args });
    /** @type {(text: string) => Told | undefined} Its names are not escaped, so they end where the states begin. */
    const parse = (text) => {
      const items = text
        .split(/^ *uid=/m)
        .slice(1)
        .flatMap((written) => {
          const [, ref = "", role = "text", name = "", states = ""] =
            /^(\w+)(?: (\w+))?(?: "(.*?)")?((?: \w+(?:=".*?")?)*)\s*$/s.exec(written) ?? [];
          const value = /\bvalue="(.*?)"(?: |$)/s.exec(states)?.[1] ?? "";
          return role === "RootWebArea"
            ? []
            : { role: role === "StaticText" ? "text" : role.toLowerCase(), name: name.trim(), ref, value, states };
        });
      return items.length ? { items, whole: true } : undefined;
    };
    const read = async () => parse(await call("take_snapshot")) ?? { items: [], whole: true };
    /** @type {(run: [Step, ...Step[]], includeSnapshot: boolean) => Promise<string>} */
    const run = async (steps, includeSnapshot) => {
      const [{ do: verb, item, to, text }] = steps;
      const uid = item?.ref;
      if (verb === "set") {
        const elements = steps.flatMap(({ item, text }) =>
          [text].flat().map((one) => ({ uid: item?.ref, value: String(one) })),
        );
        return call("fill_form", { elements, includeSnapshot });
      }
      if (verb === "type") return call("fill", { uid, value: text, includeSnapshot });
      if (verb === "key") return call("press_key", { key: text, includeSnapshot });
      if (verb === "hover") return call("hover", { uid, includeSnapshot });
      if (verb === "drag") return call("drag", { from_uid: uid, to_uid: to?.ref, includeSnapshot });
      if (verb === "upload") return call("upload_file", { uid, filePaths: [text], includeSnapshot });
      if (verb === "rightClick") throw new Error("It has no call for a right click.");
      return call("click", { uid, dblClick: verb === "doubleClick", includeSnapshot });
    };
    return {
      read,
      open: (url) => call("navigate_page", { type: "url", url }).then(read),
      async perform(steps, look) {
        const runs = runsOf(steps);
        let last = "";
        for (const one of runs) last = await run(one, look && one === runs.at(-1));
        return parse(last);
      },
      waitFor: async (text) => parse(await call("wait_for", { text: [text], timeout: WAIT_MS })),
    };
  },
};

/** Starts each server that takes part. */
export function startServers() {
  return Promise.all(
    entered([tabrelay, playwright, devtools]).map(async ({ name, command, drive }) => {
      const env = { ...newEnvironment(), CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1" };
      const client = new McpClient(command, env, trace);
      await client.start();
      return { name, home: env.HOME, client, driver: drive(client, env.HOME) };
    }),
  );
}
