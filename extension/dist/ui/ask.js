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

// src/ui/ask.ts
follow(({ questions }) => showQuestions(questions));
