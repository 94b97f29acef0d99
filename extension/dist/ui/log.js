// Generated from extension/src by `npm run build`. Do not edit.

// src/ui/dom.ts
function byId(id) {
  return document.getElementById(id);
}
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  for (const child of children) if (child) made.append(child);
  return made;
}
function fill(id, data, build) {
  const container = byId(id);
  const shown = JSON.stringify(data);
  if (container.dataset.shown === shown) return;
  container.dataset.shown = shown;
  const buttons = () => [...container.querySelectorAll("button")];
  const focused = buttons().find((one) => one === document.activeElement);
  const wasAlone = buttons().length === 1;
  container.replaceChildren(...build(data));
  if (focused)
    buttons().find((one) => wasAlone && buttons().length === 1 || placeOf(one) === placeOf(focused))?.focus();
}
function placeOf(button) {
  return [button.textContent, button.closest("li, section")?.querySelector(".agent, .grow")?.textContent].join();
}
function outcomeOf(outcome) {
  return element("span", /\b(run|no|never|lost)\b/.test(outcome) ? "never" : "muted", outcome);
}

// src/ui/log.ts
var LOOK_MS = 2e3;
var log = { entries: [], on: true, problem: "" };
byId("filter").addEventListener("input", show);
document.addEventListener("visibilitychange", look);
setInterval(look, LOOK_MS);
void look();
async function look() {
  if (document.hidden && log.entries.length) return;
  log = { ...log, ...await chrome.runtime.sendMessage({ reads: "the log" }) };
  show();
}
function show() {
  const words = byId("filter").value.toLowerCase().split(/\s+/);
  const shown = log.entries.filter(({ session, agent, machine, action, address, control, files = [], outcome }) => {
    const text = [session, agent, machine, action, address, control, ...files, outcome].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const state = log.on ? 'Run "tabrelay log" for all of them.' : "The log is turned off by BRIDGE_ACTION_LOG.";
  fill("problem", log.problem, (problem) => problem ? [new Text(problem)] : []);
  fill("count", `${shown.length} of the newest ${log.entries.length} entries. ${state}`, (count) => [new Text(count)]);
  fill("entries", shown, () => shown.map(row));
}
function row({ time, session = "all", agent, machine, action, address = "", control, files = [], outcome }) {
  const detail = (text) => text && element("div", "muted", element("bdi", "", text));
  return element(
    "tr",
    "",
    element("td", "muted", new Date(time).toLocaleString([], { dateStyle: "short", timeStyle: "medium" })),
    element(
      "td",
      "",
      element("bdi", "agent", session),
      detail(agent !== session && agent),
      detail(machine && `on ${machine}`)
    ),
    element("td", "", action, " ", element("bdi", "", control), ...files.map(detail)),
    element("td", "", element("bdi", "", address)),
    element("td", "", outcomeOf(outcome))
  );
}
