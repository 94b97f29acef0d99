// The toolbar popup: who is using the browser, and the person's controls over them.

import type { Rule } from "../sites/rules.ts";
import type { View } from "./backend.ts";
import { button, byId, element, fill, follow, outcomeOf, send } from "./dom.ts";
import { showQuestions } from "./questions.ts";

follow(({ host, settings, questions, sessions, shown }) => {
  fill("status", { host, paused: settings.paused }, status);
  fill("pause", settings.paused, (paused) => [
    button(paused ? "Resume" : "Pause all", () => send("pause", !paused), paused ? "yes" : ""),
  ]);
  showQuestions(questions);
  fill("shown", shown ?? null, (title) => (title === null ? [] : [shownCard(title)]));
  // A busy agent's history changes all the time, and must not replace its "End" button under the pointer.
  fill(
    "sessions",
    sessions.map((session) => ({ ...session, history: [] })),
    () => (sessions.length ? sessions.map(sessionCard) : [element("p", "muted", "No agent is using this browser.")]),
  );
  for (const { id, history } of sessions) fill(`history ${id}`, history, () => history.map(historyRow));
  byId("unlisted").textContent = host.allowsUnlisted
    ? "Sites that are not listed are allowed."
    : "You are asked about sites that are not listed.";
  fill("sites", settings.sites, (sites) => sites.map(siteRow));
  for (const [id, value] of Object.entries({ name: settings.name ?? "", idle: settings.idleSeconds })) {
    if (byId(id) !== document.activeElement) byId(id).value = String(value);
  }
});

// The popup closes without a `change` event, so the name is kept as it is typed.
byId("name").addEventListener("input", () => send("rename", byId("name").value));
byId("idle").addEventListener("change", () => send("setIdle", byId("idle").valueAsNumber));
byId("log").append(
  button("Open the log", () => void chrome.tabs.create({ url: chrome.runtime.getURL("ui/log.html") }), "link"),
);
byId("add").append(
  button("Allow", () => addSite("always")),
  button("Ask first", () => addSite("ask")),
  button("Read only", () => addSite("read")),
  button("Refuse", () => addSite("never"), "never"),
);

byId("show").append(
  button("Show this tab to an agent", () => send("show")),
  button("Point at something", () => {
    send("point");
    // An open popup would take the first click.
    setTimeout(close, 100);
  }),
);

function shownCard(title: string) {
  return element(
    "section",
    "card",
    element(
      "div",
      "row",
      element("bdi", "agent grow", title),
      button("Take back", () => send("takeBackShown"), "link"),
    ),
    element("p", "muted", "This tab is waiting for an agent. Tell yours to look at it."),
  );
}

function addSite(rule: Rule) {
  send("listSite", byId("site").value, rule);
  byId("site").value = "";
}

function status({ host, paused }: { host: View["host"]; paused: boolean }) {
  if (!host.connected) {
    return [
      element("span", "dot bad"),
      element("span", "", `No host. Run "tabrelay setup", then "tabrelay doctor". ${host.problem}`),
    ];
  }
  const reach = host.shared ? "Shared on a bridge" : "Not shared: agents on this machine only";
  return [element("span", paused ? "dot warn" : "dot good"), element("span", "", paused ? `Paused. ${reach}` : reach)];
}

function sessionCard({ id, label, path, machine, once, stopped, hasCurrentTab, tabs }: View["sessions"][number]) {
  const controls = stopped
    ? [button("Let back", () => send("letBack", id))]
    : [
        !hasCurrentTab && button("Hand it this tab", () => send("handOver", id)),
        button("End", () => send("end", id), "never"),
      ];
  const rows = tabs.map(({ tabId, title, site, isYours }) =>
    element(
      "li",
      "row",
      button(title || "Untitled", () => send("showTab", tabId), "link grow"),
      isYours && element("span", "tag", "yours"),
      element("span", "muted clipped", site),
    ),
  );
  const heading = element(
    "div",
    "row wrapping",
    element("bdi", "agent whole", label),
    element("span", "tag", stopped ? "ended" : path),
    ...controls,
  );
  const grants = once.map((site) =>
    element(
      "li",
      "row",
      element("span", "grow whole", site),
      element("span", "tag", "allowed once"),
      button("Take back", () => send("revokeOnce", id, site), "link"),
    ),
  );
  return element(
    "section",
    "card session",
    heading,
    machine && element("p", "muted", "On ", element("bdi", "", machine)),
    element("ul", "", ...rows, ...grants),
    Object.assign(element("ul", "history"), { id: `history ${id}`, ariaLabel: "Recent actions" }),
  );
}

function historyRow({
  time,
  action,
  address = "",
  control = "",
  outcome,
}: View["sessions"][number]["history"][number]) {
  return element(
    "li",
    "row",
    element("span", "muted", new Date(time).toLocaleTimeString([], { hourCycle: "h23" })),
    Object.assign(element("span", "grow", action, " ", element("bdi", "", control)), { title: control }),
    element("span", "muted clipped", URL.parse(address)?.host || address),
    outcomeOf(outcome),
  );
}

function siteRow({ site, rule }: View["settings"]["sites"][number]) {
  return element(
    "li",
    "row",
    element("span", "grow whole", site),
    element("span", `tag ${rule}`, { always: "always", ask: "ask first", read: "read only", never: "never" }[rule]),
    button("Remove", () => send("listSite", site), "link"),
  );
}
