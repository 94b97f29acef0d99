// The page that lists the newest entries of the log.

import type { readLog } from "../host/log.ts";
import type { Entry } from "../state/history.ts";
import { byId, element, fill, outcomeOf } from "./dom.ts";

const LOOK_MS = 2000;

let log: Awaited<ReturnType<typeof readLog>> = { entries: [], on: true, problem: "" };

byId("filter").addEventListener("input", show);
document.addEventListener("visibilitychange", look);
setInterval(look, LOOK_MS);
void look();

async function look() {
  if (document.hidden && log.entries.length) return;
  log = { ...log, ...(await chrome.runtime.sendMessage({ reads: "the log" })) };
  show();
}

function show() {
  const words = byId("filter").value.toLowerCase().split(/\s+/);
  const shown = log.entries.filter(({ session, agent, machine, action, address, control, files = [], outcome }) => {
    const text = [session, agent, machine, action, address, control, ...files, outcome].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const state = log.on ? 'Run "tabrelay log" for all of them.' : "The log is turned off by BRIDGE_ACTION_LOG.";
  fill("problem", log.problem, (problem) => (problem ? [new Text(problem)] : []));
  fill("count", `${shown.length} of the newest ${log.entries.length} entries. ${state}`, (count) => [new Text(count)]);
  fill("entries", shown, () => shown.map(row));
}

function row({ time, session = "all", agent, machine, action, address = "", control, files = [], outcome }: Entry) {
  const detail = (text: string | false | undefined) => text && element("div", "muted", element("bdi", "", text));
  return element(
    "tr",
    "",
    element("td", "muted", new Date(time).toLocaleString([], { dateStyle: "short", timeStyle: "medium" })),
    element(
      "td",
      "",
      element("bdi", "agent", session),
      detail(agent !== session && agent),
      detail(machine && `on ${machine}`),
    ),
    element("td", "", action, " ", element("bdi", "", control), ...files.map(detail)),
    element("td", "", element("bdi", "", address)),
    element("td", "", outcomeOf(outcome)),
  );
}
