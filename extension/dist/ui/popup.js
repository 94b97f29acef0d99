// Generated from extension/src by `npm run build`. Do not edit.

// src/ui/dom.ts
var worker;
function follow(render) {
  worker = chrome.runtime.connect();
  worker.onMessage.addListener(({ view, problem }) => view ? render(view) : byId("problem").textContent = problem);
  worker.onDisconnect.addListener(() => setTimeout(follow, 200, render));
}
function send(command, ...args) {
  byId("problem").textContent = "";
  worker.postMessage({ command, args });
}
function byId(id) {
  return document.getElementById(id);
}
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  for (const child of children) if (child) made.append(child);
  return made;
}
function button(label, pressed, className = "") {
  const made = element("button", className, label);
  made.type = "button";
  made.addEventListener("click", (event) => event.isTrusted && pressed());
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
function placeOf(button2) {
  return [button2.textContent, button2.closest("li, section")?.querySelector(".agent, .grow")?.textContent].join();
}
function outcomeOf(outcome) {
  return element("span", /\b(run|no|never|lost)\b/.test(outcome) ? "never" : "muted", outcome);
}

// src/ui/questions.ts
var WAKE_MS = 500;
var ANSWERS = {
  site: [
    ["Allow once", "once"],
    ["Always allow", "always"],
    ["Never", "never"],
    ["Read only", "read"],
    ["Ask before each action", "ask"]
  ],
  request: [
    ["Done", "yes"],
    ["Can't", "no"]
  ],
  pick: [["Can't", "no"]],
  consent: [
    ["Allow this", "yes"],
    ["Refuse this", "no"]
  ],
  browser: [
    ["Use this browser", "yes"],
    ["Not this one", "no"]
  ]
};
function showQuestions(questions) {
  fill("questions", questions, () => {
    const frames = questions.filter(({ inside }) => inside);
    const all = element(
      "section",
      "card question",
      element("p", "", `All ${frames.length} embedded sites:`),
      choices(frames)
    );
    return [...questions.map(card), ...frames.length > 2 ? [all] : []];
  });
}
function card(question) {
  return element("section", "card question", ...subjectOf(question), choices([question]));
}
function subjectOf({ agent, machine, site, inside, request, consent, tabSite }) {
  const asks = (what) => element("p", "", element("bdi", "agent", agent), machine && element("bdi", "", ` on ${machine}`), what);
  if (site) {
    return [
      asks(" wants to read and act on"),
      element("p", "site", site),
      element("p", "muted", inside ? `It is embedded in a page of ${inside}.` : "It would be signed in as you are.")
    ];
  }
  if (consent) {
    return [
      asks(` ${consent.wants}`),
      element("p", "site", consent.site),
      consent.items.length > 0 && quote(...consent.items.map((item) => element("p", "", item))),
      element("p", "muted", consent.note)
    ];
  }
  if (!request) return [asks(" asks: use this browser?")];
  return [
    asks(
      request.pick ? " asks you to click on something in its tab. The page will not get the click." : " asks for your help in its tab"
    ),
    element("p", "site", tabSite || "(a blank page)"),
    element("p", "muted", "The agent wrote this, not tabrelay or the site:"),
    quote(request.message),
    button("Show the tab", () => send("showTab", request.tabId), "link")
  ];
}
function quote(...parts) {
  return element("blockquote", "", ...parts);
}
function choices(questions) {
  const kind = ["site", "request", "consent"].find((one) => questions[0]?.[one]);
  const answers = ANSWERS[questions[0]?.request?.pick ? "pick" : kind ?? "browser"];
  const buttons = answers.map(([label, given]) => {
    const choice = button(label, () => questions.forEach(({ id }) => send("answer", id, given)), given);
    choice.disabled = true;
    setTimeout(() => choice.disabled = false, WAKE_MS);
    return choice;
  });
  return element("div", "row wrapping", ...buttons);
}

// src/ui/popup.ts
follow(({ host, settings, questions, sessions, shown }) => {
  fill("status", { host, paused: settings.paused }, status);
  fill("pause", settings.paused, (paused) => [
    button(paused ? "Resume" : "Pause all", () => send("pause", !paused), paused ? "yes" : "")
  ]);
  showQuestions(questions);
  fill("shown", shown ?? null, (title) => title === null ? [] : [shownCard(title)]);
  fill(
    "sessions",
    sessions.map((session) => ({ ...session, history: [] })),
    () => sessions.length ? sessions.map(sessionCard) : [element("p", "muted", "No agent is using this browser.")]
  );
  for (const { id, history } of sessions) fill(`history ${id}`, history, () => history.map(historyRow));
  byId("unlisted").textContent = host.allowsUnlisted ? "Sites that are not listed are allowed." : "You are asked about sites that are not listed.";
  fill("sites", settings.sites, (sites) => sites.map(siteRow));
  for (const [id, value] of Object.entries({ name: settings.name ?? "", idle: settings.idleSeconds })) {
    if (byId(id) !== document.activeElement) byId(id).value = String(value);
  }
});
byId("name").addEventListener("input", () => send("rename", byId("name").value));
byId("idle").addEventListener("change", () => send("setIdle", byId("idle").valueAsNumber));
byId("log").append(
  button("Open the log", () => void chrome.tabs.create({ url: chrome.runtime.getURL("ui/log.html") }), "link")
);
byId("add").append(
  button("Allow", () => addSite("always")),
  button("Ask first", () => addSite("ask")),
  button("Read only", () => addSite("read")),
  button("Refuse", () => addSite("never"), "never")
);
byId("show").append(
  button("Show this tab to an agent", () => send("show")),
  button("Point at something", () => {
    send("point");
    setTimeout(close, 100);
  })
);
function shownCard(title) {
  return element(
    "section",
    "card",
    element(
      "div",
      "row",
      element("bdi", "agent grow", title),
      button("Take back", () => send("takeBackShown"), "link")
    ),
    element("p", "muted", "This tab is waiting for an agent. Tell yours to look at it.")
  );
}
function addSite(rule) {
  send("listSite", byId("site").value, rule);
  byId("site").value = "";
}
function status({ host, paused }) {
  if (!host.connected) {
    return [
      element("span", "dot bad"),
      element("span", "", `No host. Run "tabrelay setup", then "tabrelay doctor". ${host.problem}`)
    ];
  }
  const reach = host.shared ? "Shared on a bridge" : "Not shared: agents on this machine only";
  return [element("span", paused ? "dot warn" : "dot good"), element("span", "", paused ? `Paused. ${reach}` : reach)];
}
function sessionCard({ id, label, path, machine, once, stopped, hasCurrentTab, tabs }) {
  const controls = stopped ? [button("Let back", () => send("letBack", id))] : [
    !hasCurrentTab && button("Hand it this tab", () => send("handOver", id)),
    button("End", () => send("end", id), "never")
  ];
  const rows = tabs.map(
    ({ tabId, title, site, isYours }) => element(
      "li",
      "row",
      button(title || "Untitled", () => send("showTab", tabId), "link grow"),
      isYours && element("span", "tag", "yours"),
      element("span", "muted clipped", site)
    )
  );
  const heading = element(
    "div",
    "row wrapping",
    element("bdi", "agent whole", label),
    element("span", "tag", stopped ? "ended" : path),
    ...controls
  );
  const grants = once.map(
    (site) => element(
      "li",
      "row",
      element("span", "grow whole", site),
      element("span", "tag", "allowed once"),
      button("Take back", () => send("revokeOnce", id, site), "link")
    )
  );
  return element(
    "section",
    "card session",
    heading,
    machine && element("p", "muted", "On ", element("bdi", "", machine)),
    element("ul", "", ...rows, ...grants),
    Object.assign(element("ul", "history"), { id: `history ${id}`, ariaLabel: "Recent actions" })
  );
}
function historyRow({
  time,
  action,
  address = "",
  control = "",
  outcome
}) {
  return element(
    "li",
    "row",
    element("span", "muted", new Date(time).toLocaleTimeString([], { hourCycle: "h23" })),
    Object.assign(element("span", "grow", action, " ", element("bdi", "", control)), { title: control }),
    element("span", "muted clipped", URL.parse(address)?.host || address),
    outcomeOf(outcome)
  );
}
function siteRow({ site, rule }) {
  return element(
    "li",
    "row",
    element("span", "grow whole", site),
    element("span", `tag ${rule}`, { always: "always", ask: "ask first", read: "read only", never: "never" }[rule]),
    button("Remove", () => send("listSite", site), "link")
  );
}
